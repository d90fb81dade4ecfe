#pragma once

#include "engine/filters/masks/weights.hpp"

namespace lorikeet::filters {

/// What Segment Anything is told about an object, as its decoder takes it.
struct Prompts {
    static constexpr std::size_t most_points = 64;

    /// x and y, as fractions.
    std::vector<float> points;
    /// 1 on the object, 0 off it, and 2 and 3 for the corners of a box.
    std::vector<float> labels;

    /// From the settings of the kind `object`. Throws UsageError.
    static Prompts of(const Settings& settings);
    [[nodiscard]] bool select_something() const { return std::ranges::any_of(labels, std::identity()); }
    [[nodiscard]] std::string text() const;
};

/// An object that was found in a photo. It is kept with the edit, which then needs no model.
struct Selection {
    static constexpr Size outline_size{256, 256};
    static constexpr Size likeness_size{16, 16};

    /// What it was asked for with, as Prompts::text().
    std::string prompts;
    /// A byte for each cell of a grid over the original: the decoder's logit, where 128 is the edge.
    std::string outline;
    /// A byte of luma for each cell of the photo's own, which tells it from another photo.
    std::string likeness;

    /// `logits` has a cell for each of the outline's, and `lumas` is from lumas_of().
    static Selection of(const Prompts& prompts, std::span<const float> logits, std::span<const float> lumas);
    /// Of a photo that has been reduced to `likeness_size`.
    static std::vector<float> lumas_of(const Image& reduced);
    /// Allows for what another decoder or another device would change.
    [[nodiscard]] bool is_of_photo(std::span<const float> lumas) const;
    [[nodiscard]] WeightGrid weights() const;
};

using SelectionPtr = std::shared_ptr<const Selection>;

} // namespace lorikeet::filters
