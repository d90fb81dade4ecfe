#include "engine/core/threads/parallel.hpp"

#include "engine/core/threads/host.hpp"
#include "engine/core/threads/thread_pool.hpp"

#include <climits>

namespace lorikeet {
namespace {

thread_local int thread_limit = INT_MAX;

} // namespace

int thread_count() {
    const Host* const host = Host::current();
    return std::min(host != nullptr ? host->thread_count() : processor_count(), thread_limit);
}

ThreadLimit::ThreadLimit(std::optional<int> most) : before_(thread_limit) {
    thread_limit = std::clamp(most.value_or(before_), 1, before_);
}

ThreadLimit::~ThreadLimit() {
    thread_limit = before_;
}

void parallel_for(int count, const std::function<void(int)>& task) {
    Host* const host = Host::current();
    if (thread_count() > 1 && count > 1 && host != nullptr && !ThreadPool::is_inside_task()) {
        host->threads().run(count, task, thread_count() - 1);
        return;
    }
    for (int i = 0; i < count; ++i) {
        task(i);
    }
}

void parallel_rows(Size size, const std::function<void(int)>& task) {
    constexpr int band_pixels = 1 << 16;
    const int band = divide_up(band_pixels, size.width);
    parallel_for(divide_up(size.height, band), [&](int index) {
        for (int y = index * band; y < std::min((index + 1) * band, size.height); ++y) {
            task(y);
        }
    });
}

} // namespace lorikeet
