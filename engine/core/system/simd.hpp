#pragma once

#include <cstdint>
#include <cstring>

/// Before a loop whose turns touch no memory that another turn writes.
#ifdef __clang__
#define LORIKEET_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define LORIKEET_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace lorikeet {

enum class Simd : std::uint8_t { baseline, avx2, avx512 };

/// The widest instructions that this processor has, or fewer if LORIKEET_SIMD says `avx2` or `baseline`.
Simd simd_level();

/// The floats in one vector register. A loop that takes one of these as its argument can use the register's type.
template <int Count>
struct Lanes {
    static constexpr int count = Count;
    // NOLINTNEXTLINE(modernize-use-using): GCC drops a dependent vector_size from an alias
    typedef float Floats __attribute__((vector_size(Count * sizeof(float))));

    /// Neither needs an aligned address.
    static void add_product(Floats& sum, float weight, const float* from) {
        Floats loaded;
        std::memcpy(&loaded, from, sizeof(loaded));
        sum += weight * loaded;
    }
    static void store(const Floats& value, float* to) { std::memcpy(to, &value, sizeof(value)); }
};

namespace detail {

template <int Count, class Loop>
void run_with_lanes(Loop& loop) {
    if constexpr (requires { loop(); }) {
        loop();
    } else {
        loop(Lanes<Count>());
    }
}

template <class Loop>
[[gnu::flatten, gnu::noinline]] void run_baseline(Loop loop) {
    run_with_lanes<4>(loop);
}

#ifdef __x86_64__
template <class Loop>
[[gnu::flatten, gnu::target("avx2,fma")]] void run_avx2(Loop loop) {
    run_with_lanes<8>(loop);
}

template <class Loop>
[[gnu::flatten, gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma")]] void run_avx512(Loop loop) {
    run_with_lanes<16>(loop);
}
#endif

} // namespace detail

/// Compiles `loop`, and all that it calls, once for each instruction set, and runs the best one. Capture by value:
/// the compiler must assume that a store can change anything captured by reference.
template <class Loop>
void vectorised(Loop loop) {
#ifdef __x86_64__
    const Simd level = simd_level();
    if (level == Simd::avx512) {
        detail::run_avx512(loop);
        return;
    }
    if (level == Simd::avx2) {
        detail::run_avx2(loop);
        return;
    }
#endif
    detail::run_baseline(loop);
}

} // namespace lorikeet
