#pragma once

#include <functional>

namespace lorikeet {

/// Told the share of some work that is done, from 0 to 1, on whichever thread does it. It may be empty.
using OnProgress = std::function<void(double)>;

inline void report_progress(const OnProgress& on_progress, double done, double total) {
    if (on_progress) {
        on_progress(done / total);
    }
}

} // namespace lorikeet
