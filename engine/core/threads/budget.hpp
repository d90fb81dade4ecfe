#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <stop_token>

namespace lorikeet {

/// Shares out so many bytes among threads, in the order that they ask. Whoever wants more than all gets it alone.
class Budget {
public:
    explicit Budget(std::size_t bytes) : bytes_(bytes) {}

    class Share {
    public:
        /// Waits for it. Throws Cancelled if `stop` comes first.
        Share(Budget& budget, std::size_t bytes, const std::stop_token& stop);
        Share(const Share&) = delete;
        Share& operator=(const Share&) = delete;
        ~Share();

    private:
        Budget& budget_;
        std::list<std::size_t>::iterator claim_;
    };

private:
    std::size_t bytes_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    /// Granted or not, the oldest first.
    std::list<std::size_t> claims_;
};

} // namespace lorikeet
