#pragma once

#include "engine/render/plan.hpp"

#include <string>
#include <vector>

namespace lorikeet::render {

/// A plan as shaders, and the constants that they read.
struct GpuProgram {
    /// What every device can bind as one uniform buffer.
    static constexpr std::size_t values_bytes = 16'384;

    struct Shader {
        /// Depends on which steps there are, never on their values.
        std::string source;
        /// The pixels that one workgroup makes.
        Size group_pixels;
        std::size_t values_offset = 0;
    };

    /// One for each pass.
    std::vector<Shader> shaders;
    /// The values of each pass, then the tables of all.
    std::vector<std::byte> constants;
    std::size_t tables_offset = 0;
};

GpuProgram make_program(const Plan& plan, Depth source, Depth output);

} // namespace lorikeet::render
