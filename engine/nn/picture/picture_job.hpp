#pragma once

#include "engine/core/image/image.hpp"
#include "engine/nn/picture/picture_model.hpp"

#include <functional>

namespace lorikeet::nn {

/// How a picture's colours meet a network's channels.
enum class Color : std::uint8_t { rgb, bgr, luma, each };

/// What a network's output is. A segmentation has a mask for each class.
enum class Meaning : std::uint8_t { image, add, subtract, mask, mask_image, segmentation, scores };

/// A network, and all that its graph cannot tell about how to use it on a picture.
struct PictureJob {
    std::shared_ptr<const PictureModel> network;
    /// For messages.
    std::string name;
    Color color = Color::rgb;
    Meaning meaning = Meaning::image;
    /// The network is given (value * range - mean) / deviation, where white has the value 1. These are in the order of
    /// the network's own channels.
    double range = 1;
    std::array<double, 4> mean{0, 0, 0, 0};
    std::array<double, 4> deviation{1, 1, 1, 1};
    /// Black and white in the output. Without it, a picture is as the input is, and a mask goes from 0 to 1.
    std::optional<std::array<double, 2>> output_range;
    /// Whether a mask comes as logits, which a sigmoid takes to 0 to 1. Unless it is given, the values tell.
    std::optional<bool> has_logits;
    /// For a network that takes numbers beside the picture. If the step measures its input, `numbers_from` says what
    /// follows from that.
    std::vector<float> numbers;
    std::function<std::vector<float>(std::span<const float> statistics)> numbers_from;

    /// Each is chosen for the network unless given: the side of the part that a tile makes, what a tile sees around
    /// that, and the side to which the whole picture is resized if the network is shown that.
    std::optional<int> tile;
    std::optional<int> overlap;
    std::optional<int> size;

    [[nodiscard]] const Signature& signature() const { return network->signature(); }
    [[nodiscard]] bool sees_whole_picture() const { return meaning >= Meaning::mask; }
    /// Whether the result can be transparent where the input is not.
    [[nodiscard]] bool makes_alpha() const {
        return sees_whole_picture() ? meaning == Meaning::mask : signature().output_channels == 4;
    }
    [[nodiscard]] int scale() const { return sees_whole_picture() ? 1 : signature().scale; }
    /// For a job that sees the whole of a picture of this size.
    [[nodiscard]] Size view_size(Size picture) const;
};

/// The pixels that a program is given and makes.
struct PictureFormat {
    Size size;
    Depth depth = Depth::u8;
    bool opaque = true;
    Depth output_depth = Depth::u8;
};

/// From pixels to pixels, with the network in between; for a job that sees the whole picture, to a tensor. Throws
/// TooLarge if the network takes far more memory than any that people use.
Program picture_program(const PictureJob& job, const PictureFormat& format);

/// Equal for two jobs on one network just when their programs are.
std::string variant_of(const PictureJob& job, const PictureFormat& format);

} // namespace lorikeet::nn
