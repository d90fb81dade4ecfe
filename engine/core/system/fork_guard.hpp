#pragma once

#include "engine/core/error.hpp"
#include "engine/core/system/platform.hpp"

#include <fmt/format.h>

namespace lorikeet {

/// For a library whose threads the child of a fork would wait for in vain. It is made at the library's first use.
class ForkGuard {
public:
    /// Says why it cannot be used here, and what to do instead.
    static std::string explanation(std::string_view library) {
        return fmt::format("{} was in use in the process that this one was forked from; start workers with 'spawn' or "
                           "'forkserver'",
                           library);
    }

    [[nodiscard]] bool is_in_child() const { return platform::process_id() != owner_; }
    void check(std::string_view library) const {
        if (is_in_child()) {
            throw Error(explanation(library));
        }
    }

private:
    int owner_ = platform::process_id();
};

} // namespace lorikeet
