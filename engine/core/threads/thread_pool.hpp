#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace lorikeet {

class Host;

/// Unlike the standard library's count, this one respects affinity masks and container quotas.
int processor_count();

/// All of a host's threads but one, which help whoever runs a loop. Use it through parallel_for().
class ThreadPool {
public:
    explicit ThreadPool(Host& host);

    /// Whether this thread is inside a loop's task.
    static bool is_inside_task();

    void run(int count, const std::function<void(int)>& task, int most_helpers);

private:
    struct Loop;

    void serve(const std::stop_token& stop);
    void work_on(Loop& loop, std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable_any opened_;
    std::condition_variable left_;
    std::vector<Loop*> open_;
    std::atomic<unsigned> loops_opened_ = 0;
    std::vector<std::jthread> threads_;
};

} // namespace lorikeet
