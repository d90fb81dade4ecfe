#include "engine/bench/timeline.hpp"

#include "engine/bench/waits/wait.hpp"

#include <fmt/format.h>

#include <numeric>

namespace lorikeet::bench {
using Lane = Activity::Lane;

std::vector<Activity> timeline_of(std::span<const gpu::WorkTimes> submissions) {
    std::vector<Activity> timeline;
    std::array<double, 3> shifts{1e300, 0, -1e300};
    for (const gpu::WorkTimes& work : submissions) {
        const auto [upload, compute, download] = work.began_ms;
        const double compute_ms = std::reduce(work.dispatch_ms.begin(), work.dispatch_ms.end());
        if (work.upload_ms > 0) {
            timeline.push_back({Lane::upload, upload, work.upload_ms});
            shifts[0] = std::min(shifts[0], compute - upload - work.upload_ms);
        }
        timeline.push_back({Lane::compute, compute, compute_ms});
        if (work.download_ms > 0) {
            timeline.push_back({Lane::download, download, work.download_ms});
            shifts[2] = std::max(shifts[2], compute + compute_ms - download);
        }
    }
    double first = 1e300;
    for (Activity& activity : timeline) {
        activity.start_ms += shifts.at(std::size_t(activity.lane));
        first = std::min(first, activity.start_ms);
    }
    for (Activity& activity : timeline) {
        activity.start_ms -= first;
    }
    return timeline;
}

double length_of(std::span<const Activity> timeline) {
    double length = 1e-9;
    for (const Activity& activity : timeline) {
        length = std::max(length, activity.start_ms + activity.ms);
    }
    return length;
}

std::string overlap_text(std::span<const Activity> timeline) {
    double all_ms = 0;
    double copies_ms = 0;
    for (const Activity& activity : timeline) {
        all_ms += activity.ms;
        copies_ms += activity.lane != Lane::compute ? activity.ms : 0;
    }
    if (copies_ms < 0.02 * all_ms) {
        return "The steps reach the computer's memory themselves, so there is next to nothing to copy.";
    }
    return all_ms > 1.05 * length_of(timeline)
               ? fmt::format("The photo goes through in tiles, so that {} of copies and steps fit into {}.",
                             wait_text(all_ms), wait_text(length_of(timeline)))
               : "Here, overlapping the copies with the steps gains nothing.";
}

} // namespace lorikeet::bench
