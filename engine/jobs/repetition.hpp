#pragma once

#include "engine/core/stopwatch.hpp"
#include "engine/gpu/adapters.hpp"

#include <algorithm>
#include <functional>
#include <vector>

/// How every benchmark turns runs into a figure.
namespace lorikeet::jobs {

/// What `run` returns, after a warm-up: at least three times, and then until the budget is spent.
template <class Run>
auto repeat(const Run& run, double budget_ms) {
    constexpr std::size_t fewest = 3;
    constexpr std::size_t most = 101;
    run(); // It compiles and allocates.
    std::vector<decltype(run())> results;
    const Stopwatch watch;
    while (results.size() < fewest || (results.size() < most && watch.milliseconds() < budget_ms)) {
        results.push_back(run());
    }
    return results;
}

template <class Result, class Figure>
double median(std::vector<Result> results, Figure figure) {
    const auto middle = results.begin() + std::ssize(results) / 2;
    std::ranges::nth_element(results, middle, {}, figure);
    return std::invoke(figure, *middle);
}

/// A GPU that idled while the CPU was timed runs at a fifth of its clock, until it has been busy a while.
template <class Run>
void wake_up(const gpu::Adapter& adapter, const Run& run) {
    constexpr double wake_up_ms = 700;
    for (const Stopwatch watch; !adapter.software() && watch.milliseconds() < wake_up_ms;) {
        run();
    }
}

} // namespace lorikeet::jobs
