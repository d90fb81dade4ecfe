#include "engine/bench/waits/wait.hpp"

#include <fmt/format.h>

namespace lorikeet::bench {

double Wait::ms_of(Stage::Kind kind) const {
    double sum = 0;
    for (const Stage& stage : stages) {
        sum += stage.kind == kind ? stage.ms : 0;
    }
    return sum;
}

std::string wait_text(double milliseconds) {
    const auto in = [&](double unit_ms, std::string_view unit) {
        const double value = milliseconds / unit_ms;
        return fmt::format("{:.{}f} {}", value, int(value < 9.95) + int(value < 0.995), unit);
    };
    if (milliseconds < 999.5) {
        return in(1, "ms");
    }
    return milliseconds < 120'000 ? in(1000, "s") : in(60'000, "min");
}

} // namespace lorikeet::bench
