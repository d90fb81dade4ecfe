#pragma once

#include "engine/core/embedded.hpp"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lorikeet::gpu {

using Spirv = std::vector<std::uint32_t>;

/// What `#include` can name: the built-in shaders, or those in the folder LORIKEET_SHADERS, which lets a shader be
/// tuned without a rebuild.
const embedded::Files& shader_files();

/// Compiles a GLSL compute shader that has no `#version` line. Throws CompileError.
Spirv compile(const std::string& source);

/// Such as "glslang 12.0.0".
std::string compiler_version();

/// Changes whenever compile() might give something else for the same source.
std::string compiler_fingerprint();

/// As compile(), through a cache under `folder`. A cache that is missing, damaged or read-only only costs time.
Spirv compile_cached(const std::string& source, const std::filesystem::path& folder);

} // namespace lorikeet::gpu
