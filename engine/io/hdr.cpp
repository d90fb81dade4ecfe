#include "engine/io/hdr.hpp"

#include "engine/core/image/srgb.hpp"
#include "engine/core/threads/parallel.hpp"

#include <algorithm>
#include <vector>

namespace lorikeet::io {
namespace {

using Color = std::array<float, 3>;

/// In candelas a square metre.
constexpr double reference_white = 203;
constexpr double pq_peak = 10'000;
constexpr double hlg_peak = 1000;

// Both curves are from ITU-R BT.2100.

double pq_to_light(double signal) {
    const double root = std::pow(signal, 4096 / (2523.0 * 128));
    const double ratio = std::max(root - 3424.0 / 4096, 0.0) / (2413.0 / 128 - 2392.0 / 128 * root);
    return std::pow(ratio, 16384.0 / 2610) * pq_peak / reference_white;
}

double hlg_to_scene_light(double signal) {
    return signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

/// A function on 0 to 1, looked up at 16 bits.
class Table {
public:
    explicit Table(double (*function)(double)) : values_(std::size_t{1} << 16U) {
        for (std::size_t i = 0; i < values_.size(); ++i) {
            values_[i] = float(function(double(i) / double(values_.size() - 1)));
        }
    }
    float operator()(float x) const { return values_[from_unit<std::uint16_t>(x)]; }

private:
    std::vector<float> values_;
};

/// What to multiply a light by. Below the knee it is 1; above, Reinhard's curve takes `peak` to white without a kink.
float compression(float light, float peak) {
    constexpr float knee = 0.8F;
    if (light <= knee || peak <= 1) {
        return 1;
    }
    const float over = (light - knee) / (1 - knee);
    const float most = (peak - knee) / (1 - knee);
    return (knee + (1 - knee) * over * (1 + over / (most * most)) / (1 + over)) / light;
}

template <class Sample>
void map_down(const Image& pixels, ColorTag::Curve curve) {
    const bool is_hlg = curve == ColorTag::Curve::hlg;
    const Table decode(is_hlg ? hlg_to_scene_light : pq_to_light);
    // By the square root of the light, since the curve is steepest near black.
    const Table encode([](double root) { return linear_to_srgb(root * root); });
    const auto light_of = [&](const Sample* pixel) {
        const Color c{decode(to_unit(pixel[0])), decode(to_unit(pixel[1])), decode(to_unit(pixel[2]))};
        // An HLG display raises the luminance to a system gamma of 1.2.
        const float gain = is_hlg ? float(hlg_peak / reference_white) *
                                        std::pow(0.2627F * c[0] + 0.6780F * c[1] + 0.0593F * c[2], 0.2F)
                                  : 1;
        return Color{c[0] * gain, c[1] * gain, c[2] * gain};
    };
    std::vector<float> peaks(std::size_t(pixels.height()));
    parallel_rows(pixels.size(), [&](int y) {
        for (int x = 0; x < pixels.width(); ++x) {
            peaks[y] = std::max(peaks[y], std::ranges::max(light_of(pixels.row<Sample>(y) + 4 * x)));
        }
    });
    const float peak = std::ranges::max(peaks);
    parallel_rows(pixels.size(), [&](int y) {
        for (auto* pixel = pixels.row<Sample>(y); pixel != pixels.row<Sample>(y) + 4 * pixels.width(); pixel += 4) {
            const Color light = light_of(pixel);
            // One factor for all three keeps the hue.
            const float factor = compression(std::ranges::max(light), peak);
            std::ranges::transform(light, pixel,
                                   [&](float c) { return from_unit<Sample>(encode(std::sqrt(c * factor))); });
        }
    });
}

} // namespace

void map_hdr_down(const Image& pixels, ColorTag::Curve curve) {
    with_sample_type(pixels.depth(), [&]<class Sample>(Sample) { map_down<Sample>(pixels, curve); });
}

} // namespace lorikeet::io
