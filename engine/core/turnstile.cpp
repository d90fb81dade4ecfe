#include "engine/core/turnstile.hpp"

#include "engine/core/error.hpp"

namespace lorikeet {

Turnstile::Turn::Turn(Turnstile& turnstile, Priority priority, std::stop_token stop)
    : turnstile_(turnstile), stop_(std::move(stop)) {
    {
        const std::scoped_lock lock(turnstile_.mutex_);
        ticket_ = {priority, turnstile_.tickets_++};
    }
    acquire();
}

Turnstile::Turn::~Turn() {
    release();
}

bool Turnstile::Turn::should_yield() const {
    const std::scoped_lock lock(turnstile_.mutex_);
    return ticket_.first != Priority::timing && !turnstile_.waiting_.empty() &&
           turnstile_.waiting_.begin()->first < ticket_.first;
}

void Turnstile::Turn::yield() {
    release();
    acquire();
}

void Turnstile::Turn::acquire() {
    std::unique_lock lock(turnstile_.mutex_);
    turnstile_.waiting_.insert(ticket_);
    held_ = turnstile_.changed_.wait(lock, stop_,
                                     [&] { return !turnstile_.taken_ && *turnstile_.waiting_.begin() == ticket_; });
    turnstile_.waiting_.erase(ticket_);
    if (!held_) {
        turnstile_.changed_.notify_all();
        throw Cancelled();
    }
    turnstile_.taken_ = true;
}

void Turnstile::Turn::release() {
    const std::scoped_lock lock(turnstile_.mutex_);
    if (held_) {
        held_ = false;
        turnstile_.taken_ = false;
        turnstile_.changed_.notify_all();
    }
}

} // namespace lorikeet
