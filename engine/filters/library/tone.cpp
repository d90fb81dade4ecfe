#include "engine/filters/color/tone_grid.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/tone.glsl"
}

namespace lorikeet::filters::library {
namespace {

constexpr int gain_points = 513;

/// The luma that an area of this luma is given. It rises everywhere, whatever the settings.
float toned(float luma, float highlights, float shadows) {
    const float seen = std::min(luma, 1.0F);
    const float bright = shaders::smoothstep(0.38F, 0.9F, seen);
    // White itself moves less, which spreads the brightest tones and keeps a blown sky from turning grey.
    const float darkening =
        0.16F * bright * (1 - 0.55F * shaders::smoothstep(0.8F, 1.04F, seen)) + 0.8F * (luma - seen);
    const float dark = std::max(1 - seen / 0.56F, 0.0F);
    return luma + highlights * (highlights < 0 ? darkening : 0.6F * bright * (1 - seen)) +
           shadows * (shadows < 0 ? 0.75F : 1.3F) * seen * dark * dark;
}

Operations build(const Context& step) {
    std::vector<float> gains;
    for (int i = 0; i < gain_points; ++i) {
        const float luma = std::max(2.0F * float(i) / (gain_points - 1), 1e-4F);
        gains.push_back(toned(luma, float(step.number("highlights")), float(step.number("shadows"))) / luma);
    }
    const auto haze = std::span(*step.statistics).last<3>();
    const double clarity = step.number("clarity");
    return {per_pixel<shaders::tone>(
        "tone", Position{}, float(tone_grid::side - 1) / shaders::vec2(float(step.size.width), float(step.size.height)),
        step.statistics, tone_grid::side, tone_grid::levels, make_table(std::move(gains)), gain_points,
        shaders::vec3(haze[0], haze[1], haze[2]), step.number("dehaze"), clarity * (clarity < 0 ? 0.9 : 1.4),
        0.22 * step.number("whites"), 0.12 * step.number("blacks"))};
}

Param amount(std::string name, std::string help) {
    return number(std::move(name), {.min = -1, .max = 1, .initial = 0, .neutral = 0}, std::move(help));
}

} // namespace

Filter tone() {
    return {
        .name = "tone",
        .title = "Tone",
        .category = Category::tone,
        .help = "Changes bright and dark areas, local contrast and haze. It follows edges, and so leaves no halos.",
        .params =
            {
                amount("highlights",
                       "Negative darkens bright areas, and brings back what an earlier step pushed past white."),
                amount("shadows", "Positive brightens dark areas."),
                amount("whites", "Moves the brightest tones. Positive clips them."),
                amount("blacks", "Moves the darkest tones. Negative clips them."),
                amount("clarity", "Local contrast. Negative softens."),
                amount("dehaze", "Positive takes haze away, and negative adds it."),
            },
        .build = build,
        .example = "highlights=-0.7,shadows=0.7,clarity=0.6",
        .measure = [](const PlacedSettings& /*settings*/, const Image& sample) { return tone_grid::measure(sample); },
    };
}

} // namespace lorikeet::filters::library
