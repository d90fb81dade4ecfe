#pragma once

#include "engine/gpu/stream.hpp"

namespace lorikeet::bench {

/// A stretch of a GPU's work on one picture.
struct Activity {
    enum class Lane : std::uint8_t { upload, compute, download };

    Lane lane = Lane::compute;
    double start_ms = 0;
    double ms = 0;
};

inline constexpr std::array<std::string_view, 3> lane_names{"upload", "compute", "download"};

/// On one clock, from zero. The queues' own clocks are matched so that the tightest handover takes no time.
std::vector<Activity> timeline_of(std::span<const gpu::WorkTimes> submissions);

double length_of(std::span<const Activity> timeline);

/// What a timeline shows, in a sentence.
std::string overlap_text(std::span<const Activity> timeline);

} // namespace lorikeet::bench
