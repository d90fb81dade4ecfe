#pragma once

#include "engine/gpu/adapters.hpp"

#include <array>
#include <optional>

/// What a person waits for, and where that time goes.
namespace lorikeet::bench {

struct Stage {
    enum class Kind : std::uint8_t { read, decode, copy, step, encode, write };

    Kind kind = Kind::step;
    /// Of a step, or of steps that were fused; otherwise the kind's.
    std::string name;
    double ms = 0;
    bool on_gpu = false;
};

inline constexpr std::array<std::string_view, 6> stage_names{"read", "decode", "copy", "steps", "encode", "write"};
/// As 0xRRGGBB. They read on light and on dark.
inline constexpr std::array<std::uint32_t, 6> stage_colors{0x8E959E, 0x4C8DF0, 0xA67DEB, 0x2FB57C, 0xE8B038, 0xE8608A};

struct Wait {
    double ms = 0;
    /// They add up to it.
    std::vector<Stage> stages;
    /// How many exports or frames were timed for it. None for a batch that was worked out from one export.
    int timed = 0;

    [[nodiscard]] double ms_of(Stage::Kind kind) const;
};

enum class Occasion : std::uint8_t { file, frame, batch };
inline constexpr std::array occasions{Occasion::file, Occasion::frame, Occasion::batch};
inline constexpr int batch_files = 100;

/// On one device.
struct Waits {
    /// Nothing for the CPU.
    std::optional<gpu::Adapter> adapter;
    /// Of the exports.
    std::string format;
    /// By occasion. An export from file to file is always timed.
    std::array<std::optional<Wait>, occasions.size()> all;

    [[nodiscard]] const std::optional<Wait>& of(Occasion occasion) const { return all.at(std::size_t(occasion)); }
};

/// With its unit, and no more digits than a person cares about.
std::string wait_text(double milliseconds);

} // namespace lorikeet::bench
