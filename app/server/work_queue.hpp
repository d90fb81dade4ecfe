#pragma once

#include "app/server/routes.hpp"
#include "engine/core/threads/budget.hpp"

#include <atomic>

namespace lorikeet::server {

/// Lets a few jobs run at once, in the order that they came, and a bounded number wait.
class WorkQueue {
public:
    explicit WorkQueue(const Options& options)
        : places_(options.jobs + options.queue), turns_(std::size_t(options.jobs)), seconds_(options.timeout) {}

    /// Taken before the upload, since a body takes memory too.
    class Place {
    public:
        /// Throws a Refusal if there is none.
        explicit Place(WorkQueue& queue);
        Place(const Place&) = delete;
        Place& operator=(const Place&) = delete;
        ~Place() { --queue_.taken_; }

        /// Waits for the turn, and runs the job. It is stopped, with a Refusal, if time runs out or the client leaves.
        Reply run(const Job& job, const platform::File& body, const std::function<bool()>& has_client_left);

    private:
        WorkQueue& queue_;
    };

private:
    int places_;
    std::atomic<int> taken_ = 0;
    Budget turns_;
    double seconds_;
};

} // namespace lorikeet::server
