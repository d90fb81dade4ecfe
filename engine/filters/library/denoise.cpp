#include "engine/filters/filter.hpp"
#include "engine/filters/networks/bundled_network.hpp"
#include "engine/filters/networks/noise_level.hpp"

#include <cmath>

namespace lorikeet::filters::library {
namespace {

/// The most white noise that the network was trained on.
constexpr double strongest = 50;

/// The network's second input.
std::vector<float> numbers_for(std::span<const float> levels, const Settings& settings) {
    std::vector<float> numbers;
    for (const float level : levels) {
        numbers.push_back(float(std::clamp(settings.number("strength") * level, 0.0, strongest)));
    }
    numbers.insert(numbers.end(), {float(settings.number("luminance")), float(settings.number("color"))});
    return numbers;
}

std::optional<Operations> sample(const Settings& settings, Size input) {
    return settings.number("sigma") < 0 ? std::optional(noise_blocks(input)) : std::nullopt;
}

std::vector<float> measure(const PlacedSettings& /*settings*/, const Image& blocks) {
    std::vector<float> levels;
    for (const float level : estimate_noise(blocks)) {
        // In steps of 6%, so that the photos of a batch often share their programs.
        levels.push_back(std::exp2(std::round(12 * std::log2(1 + level)) / 12) - 1);
    }
    return levels;
}

nn::PictureJob network(const Settings& settings, const Attachment* /*file*/) {
    const auto sigma = float(settings.number("sigma"));
    return {.network = bundled_network("denoise.onnx", nn::Inputs::picture_and_numbers),
            .name = "denoise",
            .numbers = numbers_for(NoiseLevels{sigma, sigma, sigma}, settings),
            .numbers_from = [settings](std::span<const float> found) { return numbers_for(found, settings); }};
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
                       "How noisy the photo is: the noise's standard deviation, from 0 to 50 levels of 255. With auto, "
                       "or -1, it is measured over the whole photo."),
                number("strength", {.min = 0, .max = 3, .initial = 1},
                       "Multiplies sigma. Raise it if noise remains, and lower it if detail is lost."),
                number("luminance", {.min = 0, .max = 1, .initial = 1},
                       "How much of the noise in brightness to remove. At 0 the grain stays, and only blotches of "
                       "colour go."),
                number("color", {.min = 0, .max = 1, .initial = 1}, "How much of the noise in colour to remove."),
                number("mix", {.min = 0, .max = 1, .initial = 1}, "How much of the result to use."),
            },
        .example = "sigma=25",
        .measure = measure,
        .sample = sample,
        .network = network,
    };
}

} // namespace lorikeet::filters::library
