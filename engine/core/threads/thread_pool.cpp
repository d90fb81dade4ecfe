#include "engine/core/threads/thread_pool.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/host.hpp"

#include <opencv2/core/utility.hpp>

#include <exception>

namespace lorikeet {
namespace {

thread_local bool inside_task = false;

/// Stays awake for a moment, without the lock. A network's layers follow each other faster than a thread wakes up.
template <class Condition>
void linger(std::unique_lock<std::mutex>& lock, Condition is_over) {
    constexpr double most_ms = 0.2;
    lock.unlock();
    for (const Stopwatch watch; !is_over() && watch.milliseconds() < most_ms;) {
        std::this_thread::yield();
    }
    // Its holders never keep it long.
    while (!lock.try_lock()) {
        std::this_thread::yield();
    }
}

} // namespace

struct ThreadPool::Loop {
    const std::function<void(int)>* task;
    int count;
    int most_helpers;
    std::atomic<int> next = 0;
    std::atomic<int> helpers = 0;
    std::exception_ptr failure;
};

int processor_count() {
    static const int count = [] {
        // OpenCV is called from inside our tasks, so threads of its own would only compete with them.
        cv::setNumThreads(0);
        return cv::getNumberOfCPUs();
    }();
    return count;
}

ThreadPool::ThreadPool(Host& host) {
    for (int i = 1; i < host.thread_count(); ++i) {
        threads_.emplace_back([this, &host](const std::stop_token& stop) {
            host.adopt_this_thread();
            serve(stop);
        });
    }
}

bool ThreadPool::is_inside_task() {
    return inside_task;
}

void ThreadPool::run(int count, const std::function<void(int)>& task, int most_helpers) {
    Loop loop{.task = &task, .count = count, .most_helpers = most_helpers};
    std::unique_lock lock(mutex_);
    open_.push_back(&loop);
    ++loops_opened_;
    opened_.notify_all();
    work_on(loop, lock);
    linger(lock, [&] { return loop.helpers == 0; });
    left_.wait(lock, [&] { return loop.helpers == 0; });
    if (loop.failure) {
        std::rethrow_exception(loop.failure);
    }
}

void ThreadPool::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (opened_.wait(lock, stop, [&] { return !open_.empty(); })) {
        Loop& loop = *open_.back();
        if (++loop.helpers == loop.most_helpers) {
            open_.pop_back();
        }
        work_on(loop, lock);
        if (--loop.helpers == 0) {
            left_.notify_all();
        }
        linger(lock, [this, seen = loops_opened_.load(), is_open = !open_.empty()] {
            return is_open || loops_opened_ != seen;
        });
    }
}

void ThreadPool::work_on(Loop& loop, std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    std::exception_ptr failure;
    inside_task = true;
    try {
        for (int i = loop.next++; i < loop.count; i = loop.next++) {
            (*loop.task)(i);
        }
    } catch (...) {
        failure = std::current_exception();
        loop.next = loop.count;
    }
    inside_task = false;
    lock.lock();
    if (!loop.failure) {
        loop.failure = failure;
    }
    std::erase(open_, &loop);
}

} // namespace lorikeet
