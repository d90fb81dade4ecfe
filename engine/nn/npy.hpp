#pragma once

#include "engine/nn/tensor.hpp"

#include <filesystem>
#include <string>

/// NumPy's file format for one array.
namespace lorikeet::nn {

/// Throws FileError.
Tensor read_npy(const std::filesystem::path& file);

/// As float32, int64 or bool, by its kind.
std::string to_npy(const Tensor& tensor);

} // namespace lorikeet::nn
