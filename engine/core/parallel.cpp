#include "engine/core/parallel.hpp"

#include "engine/core/stopwatch.hpp"

#include <opencv2/core/utility.hpp>

#include <atomic>
#include <climits>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace lorikeet {
namespace {

thread_local bool inside_task = false;
thread_local int thread_limit = INT_MAX;

int processor_count() {
    // Unlike std::thread's count, this one respects affinity masks and container quotas.
    static const int count = cv::getNumberOfCPUs();
    return count;
}

struct Loop {
    const std::function<void(int)>* task;
    int count;
    int most_helpers;
    std::atomic<int> next = 0;
    std::atomic<int> helpers = 0;
    std::exception_ptr failure;
};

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

class ThreadPool {
public:
    ThreadPool() {
        // OpenCV is called from inside our tasks, so threads of its own would only compete with them.
        cv::setNumThreads(0);
        for (int i = 1; i < processor_count(); ++i) {
            threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
        }
    }

    void run(Loop& loop) {
        std::unique_lock lock(mutex_);
        open_.push_back(&loop);
        ++loops_opened_;
        opened_.notify_all();
        work_on(loop, lock);
        linger(lock, [&] { return loop.helpers == 0; });
        left_.wait(lock, [&] { return loop.helpers == 0; });
    }

private:
    void serve(const std::stop_token& stop) {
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

    void work_on(Loop& loop, std::unique_lock<std::mutex>& lock) {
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

    std::mutex mutex_;
    std::condition_variable_any opened_;
    std::condition_variable left_;
    std::vector<Loop*> open_;
    std::atomic<unsigned> loops_opened_ = 0;
    std::vector<std::jthread> threads_;
};

} // namespace

int thread_count() {
    return std::min(processor_count(), thread_limit);
}

ThreadLimit::ThreadLimit(std::optional<int> most) : before_(thread_limit) {
    thread_limit = std::clamp(most.value_or(before_), 1, before_);
}

ThreadLimit::~ThreadLimit() {
    thread_limit = before_;
}

void parallel_for(int count, const std::function<void(int)>& task) {
    static ThreadPool pool;
    if (count <= 1 || inside_task || thread_count() == 1) {
        for (int i = 0; i < count; ++i) {
            task(i);
        }
        return;
    }
    Loop loop{.task = &task, .count = count, .most_helpers = thread_count() - 1};
    pool.run(loop);
    if (loop.failure) {
        std::rethrow_exception(loop.failure);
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
