#include "engine/core/threads/abandonable.hpp"

#include "engine/core/error.hpp"

#include <atomic>
#include <cstdio>
#include <future>
#include <thread>

namespace lorikeet {
namespace {

std::atomic<int> still_running = 0;

} // namespace

std::string run_abandonable(std::function<std::string()> work, const std::stop_token& stop) {
    auto task = std::make_unique<std::packaged_task<std::string()>>(std::move(work));
    std::future<std::string> result = task->get_future();
    std::thread thread([task = std::move(task)]() mutable {
        (*task)();
        task = nullptr;
        --still_running;
    });
    ++still_running;
    while (result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        if (stop.stop_requested()) {
            thread.detach();
            throw Cancelled();
        }
    }
    thread.join();
    return result.get();
}

bool abandoned_work_runs() {
    return still_running > 0;
}

int exit_if_work_is_abandoned(int status) {
    if (abandoned_work_runs()) {
        std::fflush(nullptr);
        std::_Exit(status);
    }
    return status;
}

} // namespace lorikeet
