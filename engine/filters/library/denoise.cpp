#include "engine/filters/bundled_network.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/noise_level.hpp"

#include <cmath>

namespace lorikeet::filters::library {
namespace {

/// The most that the network was trained on.
constexpr double strongest = 50;

nn::PictureJob network(const Settings& settings, const Attachment* /*file*/) {
    const auto level = [given = settings.number("sigma"), strength = settings.number("strength")](const Image& image) {
        // In steps, so that the photos of a batch share their programs.
        const double sigma = given >= 0 ? given : std::round(4 * estimate_noise(image)) / 4;
        return std::min(strength * sigma, strongest);
    };
    return {.network = bundled_network("denoise.onnx", nn::Inputs::picture_and_level),
            .name = "denoise",
            .mix = settings.number("mix"),
            .find_level = level};
}

} // namespace

Filter denoise() {
    return {
        .name = "denoise",
        .title = "Denoise",
        .category = Category::detail,
        .help = "Removes noise with a small neural network. It works best as the first step.",
        .params =
            {
                number("sigma", {.min = automatic, .max = strongest, .initial = automatic},
                       "The noise's standard deviation, from 0 to 50 levels of 255. With auto, or -1, it is estimated "
                       "from the whole photo."),
                number("strength", {.min = 0, .max = 3, .initial = 1},
                       "Multiplies sigma. Raise it if blotches remain, and lower it to keep grain."),
                number("mix", {.min = 0, .max = 1, .initial = 1}, "How much of the result to use."),
            },
        .example = "sigma=25",
        .network = network,
    };
}

} // namespace lorikeet::filters::library
