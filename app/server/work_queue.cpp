#include "app/server/work_queue.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/host.hpp"

#include <fmt/format.h>

#include <future>

namespace lorikeet::server {

WorkQueue::Place::Place(WorkQueue& queue) : queue_(queue) {
    if (++queue.taken_ > queue.places_) {
        --queue.taken_;
        throw Refusal(busy, "the server is busy and its queue is full", {{"Retry-After", "1"}});
    }
}

Reply WorkQueue::Place::run(const Job& job, const platform::File& body, const std::function<bool()>& has_client_left) {
    const Stopwatch watch;
    const std::stop_source stop;
    // On a thread of its own, which leaves this one to watch. Its scratch memory goes with it.
    std::future<Reply> result =
        std::async(std::launch::async, for_this_host([&] {
                       const Budget::Share turn(queue_.turns_, 1, stop.get_token());
                       const double waited = watch.milliseconds();
                       Reply reply = job(body, stop.get_token());
                       std::string& timing = reply.headers["Server-Timing"];
                       timing = fmt::format("queue;dur={:.1f}{}{}", waited, timing.empty() ? "" : ", ", timing);
                       return reply;
                   }));
    while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        const bool has_left = has_client_left();
        if (has_left || watch.milliseconds() > 1000 * queue_.seconds_) {
            stop.request_stop();
            throw has_left
                ? Refusal(client_gone, "the client hung up")
                : Refusal(out_of_time, fmt::format("the work was not done within the limit of {} s", queue_.seconds_));
        }
    }
    return result.get();
}

} // namespace lorikeet::server
