#include "engine/core/threads/budget.hpp"

#include "engine/core/error.hpp"

#include <numeric>

namespace lorikeet {

Budget::Share::Share(Budget& budget, std::size_t bytes, const std::stop_token& stop) : budget_(budget) {
    std::unique_lock lock(budget.mutex_);
    std::list<std::size_t>& claims = budget.claims_;
    claim_ = claims.insert(claims.end(), bytes);
    const auto fits = [&] {
        return claim_ == claims.begin() || std::reduce(claims.begin(), claim_, bytes) <= budget.bytes_;
    };
    if (!budget.changed_.wait(lock, stop, fits)) {
        claims.erase(claim_);
        budget.changed_.notify_all();
        throw Cancelled();
    }
}

Budget::Share::~Share() {
    const std::scoped_lock lock(budget_.mutex_);
    budget_.claims_.erase(claim_);
    budget_.changed_.notify_all();
}

} // namespace lorikeet
