#pragma once

#include "engine/gpu/compiler.hpp"

#include <span>

namespace lorikeet::gpu {

/// Rewrites NVIDIA's cooperative matrices as the KHR extension's, which glslang 12 cannot write.
///
/// A KHR type says which side of a product it is for. Without that, NVIDIA's driver transposes each right matrix in
/// registers, which takes longer than multiplying it. A shader asks for this rewriting by giving its right matrices the
/// scope of a workgroup; any other comes back unchanged. It may load, store, multiply and do arithmetic.
Spirv with_khr_matrices(const Spirv& module);

/// Of either extension.
bool uses_matrices(std::span<const std::uint32_t> module);

} // namespace lorikeet::gpu
