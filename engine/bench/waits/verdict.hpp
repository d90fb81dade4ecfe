#pragma once

#include "engine/bench/waits/wait.hpp"

#include <span>

namespace lorikeet::bench {

/// Which of one or two devices to use, in plain words.
struct Verdict {
    std::string advice;
    /// Why it wins, and what bounds it.
    std::string reason;
    /// What takes most of the faster one's time.
    std::string bound;
};

/// It is empty unless all were timed for that occasion.
Verdict judge(std::span<const Waits> devices, Occasion occasion);

/// "CPU", "GPU" or "software Vulkan". Two GPUs go by their own names.
std::string short_name(const Waits& device, std::span<const Waits> all);

} // namespace lorikeet::bench
