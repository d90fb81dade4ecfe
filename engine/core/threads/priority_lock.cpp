#include "engine/core/threads/priority_lock.hpp"

#include "engine/core/error.hpp"

namespace lorikeet {

PriorityLock::Hold::Hold(PriorityLock& lock, Priority priority, std::stop_token stop)
    : lock_(lock), stop_(std::move(stop)) {
    {
        const std::scoped_lock guard(lock_.mutex_);
        ticket_ = {priority, lock_.tickets_++};
    }
    acquire();
}

PriorityLock::Hold::~Hold() {
    release();
}

bool PriorityLock::Hold::should_yield() const {
    const std::scoped_lock guard(lock_.mutex_);
    return ticket_.first != Priority::timing && !lock_.waiting_.empty() &&
           lock_.waiting_.begin()->first < ticket_.first;
}

void PriorityLock::Hold::yield() {
    release();
    acquire();
}

void PriorityLock::Hold::acquire() {
    std::unique_lock lock(lock_.mutex_);
    lock_.waiting_.insert(ticket_);
    held_ = lock_.changed_.wait(lock, stop_, [&] { return !lock_.taken_ && *lock_.waiting_.begin() == ticket_; });
    lock_.waiting_.erase(ticket_);
    if (!held_) {
        lock_.changed_.notify_all();
        throw Cancelled();
    }
    lock_.taken_ = true;
}

void PriorityLock::Hold::release() {
    const std::scoped_lock guard(lock_.mutex_);
    if (held_) {
        held_ = false;
        lock_.taken_ = false;
        lock_.changed_.notify_all();
    }
}

} // namespace lorikeet
