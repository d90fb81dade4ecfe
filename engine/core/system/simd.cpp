#include "engine/core/system/simd.hpp"

#include "engine/core/system/platform.hpp"

namespace lorikeet {
namespace {

Simd detect() {
#ifdef __x86_64__
    const auto cap = platform::environment("LORIKEET_SIMD");
    if (cap != "baseline" && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
        return wide && cap != "avx2" ? Simd::avx512 : Simd::avx2;
    }
#endif
    return Simd::baseline;
}

} // namespace

Simd simd_level() {
    static const Simd level = detect();
    return level;
}

} // namespace lorikeet
