#pragma once

#include "engine/nn/executable.hpp"

namespace lorikeet::nn {

/// Always in fp32, and always timed by layer. Throws TooLarge if it would need more than `budget` bytes beside its
/// weights.
std::unique_ptr<Executable> compile_for_cpu(Program program, std::size_t budget);

} // namespace lorikeet::nn
