#include "engine/batch/batch.hpp"

#include "engine/core/threads/host.hpp"
#include "engine/core/threads/parallel.hpp"

namespace lorikeet::batch {

Batch::Batch(Engines engines, const BatchOptions& options, const BatchList& list, Listener listener)
    : processor_(std::move(engines), options, list), listener_(std::move(listener)) {}

Batch::~Batch() {
    std::unique_lock lock(mutex_);
    is_closing_ = true;
    lock.unlock();
    for (std::jthread& thread : threads_) {
        thread.request_stop();
    }
}

void Batch::add_threads() {
    while (!is_closing_ &&
           std::ssize(threads_) < std::min<std::ptrdiff_t>(processor_.useful_jobs(), std::ssize(waiting_) + in_hand_)) {
        threads_.emplace_back(for_this_host([this](const std::stop_token& stop) { serve(stop); }));
    }
}

void Batch::add(std::size_t number, BatchItem item) {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace_back(number, std::move(item));
    add_threads();
    changed_.notify_all();
}

void Batch::withdraw(const std::set<std::size_t>& numbers) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(waiting_, [&](const auto& entry) { return numbers.contains(entry.first); });
    changed_.notify_all();
}

void Batch::set_paused(bool paused) {
    const std::scoped_lock lock(mutex_);
    paused_ = paused;
    changed_.notify_all();
}

bool Batch::wait_for(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, time, [&] { return waiting_.empty() && in_hand_ == 0; });
}

void Batch::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !waiting_.empty() && !paused_; }) && !stop.stop_requested()) {
        const auto [number, item] = std::move(waiting_.front());
        waiting_.pop_front();
        const std::size_t files = waiting_.size() + std::size_t(++in_hand_);
        lock.unlock();
        try {
            std::unique_lock telling(listening_);
            listener_.on_start(number);
            telling.unlock();
            const BatchResult result = processor_.process(item, files, stop);
            telling.lock();
            listener_.on_finish(number, result);
        } catch (const Cancelled&) {
            return;
        }
        lock.lock();
        --in_hand_;
        add_threads();
        changed_.notify_all();
    }
}

} // namespace lorikeet::batch
