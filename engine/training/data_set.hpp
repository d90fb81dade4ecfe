#pragma once

#include "engine/core/error.hpp"
#include "engine/core/image/geometry.hpp"

#include <span>

namespace lorikeet::training {

/// Small images of one size, channels-last, each with its class.
struct LabelledImages {
    std::vector<std::uint8_t> samples;
    std::vector<int> classes;

    [[nodiscard]] std::int64_t count() const { return std::ssize(classes); }
    /// The images at `order[first]` and on, from 0 to 1, as many as `labels` has room for. It goes round at the end.
    void gather(std::span<const int> order, std::int64_t first, std::span<float> images, std::span<float> labels) const;
};

struct DataSet {
    int channels = 3;
    Size size;
    std::vector<std::string> labels;
    LabelledImages training;
    /// It may be empty.
    LabelledImages test;
    Warnings warnings;
};

/// From IDX files, or else from a folder for each class, whose photos become squares of `side`. Without test images of
/// its own, a fifth is held out. Throws FileError.
DataSet read_data_set(const std::filesystem::path& folder, int side, unsigned seed);

} // namespace lorikeet::training
