#pragma once

#include "engine/nn/executable.hpp"

/// Small networks of seeded random numbers, with which a device is tried.
namespace lorikeet::nn {

/// Its heaviest layer is what photo networks spend their time on: 3 x 3, from 64 channels to 64.
Program timing_network(int side);

/// It goes through each kernel that has a form on matrices.
Program checking_network();

/// Fills the input with the same numbers each time.
void fill_input(Executable& executable);

} // namespace lorikeet::nn
