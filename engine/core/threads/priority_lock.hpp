#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <set>
#include <stop_token>

namespace lorikeet {

/// Most urgent first. Timing is never interrupted, or it would measure the interruption.
enum class Priority : std::uint8_t { preview, timing, background };

/// A lock that lets the most urgent waiter in first, and equals in the order they came.
class PriorityLock {
public:
    class Hold {
    public:
        /// Waits for the turn. Throws Cancelled if `stop` comes first.
        Hold(PriorityLock& lock, Priority priority, std::stop_token stop = {});
        Hold(const Hold&) = delete;
        Hold& operator=(const Hold&) = delete;
        ~Hold();

        /// Whether more urgent work is waiting. Any thread may ask.
        [[nodiscard]] bool should_yield() const;
        /// Lets that work run, and waits for the turn again.
        void yield();

    private:
        void acquire();
        void release();

        PriorityLock& lock_;
        std::pair<Priority, std::uint64_t> ticket_;
        std::stop_token stop_;
        bool held_ = false;
    };

private:
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::set<std::pair<Priority, std::uint64_t>> waiting_;
    std::uint64_t tickets_ = 0;
    bool taken_ = false;
};

} // namespace lorikeet
