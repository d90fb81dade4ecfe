#include "tests/support/reference.hpp"

namespace lorikeet::test::reference {

Hsl to_hsl(const Color& color) {
    const auto [r, g, b, alpha] = color;
    const double high = std::max({r, g, b});
    const double low = std::min({r, g, b});
    const double lightness = (high + low) / 2;
    if (high == low) {
        return {0, 0, lightness};
    }
    const double range = high - low;
    double sector = 4 + (r - g) / range;
    if (r == high) {
        sector = (g - b) / range;
    } else if (g == high) {
        sector = 2 + (b - r) / range;
    }
    return {sector / 6, range / (1 - std::abs(2 * lightness - 1)), lightness};
}

Color from_hsl(const Hsl& hsl, double alpha) {
    const double chroma = (1 - std::abs(2 * hsl.lightness - 1)) * hsl.saturation;
    const double sector = (hsl.hue - std::floor(hsl.hue)) * 6;
    const double middle = chroma * (1 - std::abs(std::fmod(sector, 2) - 1));
    const std::array<std::array<double, 3>, 6> by_sector{{{chroma, middle, 0},
                                                          {middle, chroma, 0},
                                                          {0, chroma, middle},
                                                          {0, middle, chroma},
                                                          {middle, 0, chroma},
                                                          {chroma, 0, middle}}};
    const auto [r, g, b] = by_sector.at(std::size_t(sector) % 6);
    const double low = hsl.lightness - chroma / 2;
    return {r + low, g + low, b + low, alpha};
}

Color turn_hue(const Color& color, double degrees) {
    Hsl hsl = to_hsl(color);
    hsl.hue += degrees / 360;
    return from_hsl(hsl, color[3]);
}

Image map(const Image& image, const std::function<Color(const Color&)>& change) {
    return paint(image.size(), Depth::f32, [&](int x, int y) { return change(pixel(image, x, y)); });
}

namespace {

class Mean {
public:
    void add(const Color& color, double weight) {
        for (std::size_t c = 0; c < 3; ++c) {
            sum_[c] += weight * color[3] * color[c];
        }
        sum_[3] += weight * color[3];
        total_ += weight;
    }
    [[nodiscard]] Color value() const {
        return sum_[3] > 0 ? Color{sum_[0] / sum_[3], sum_[1] / sum_[3], sum_[2] / sum_[3], sum_[3] / total_} : Color{};
    }

private:
    Color sum_{};
    double total_ = 0;
};

} // namespace

Color weighted_mean(const Image& image, int x, int y, int radius, const std::function<double(int, int)>& weight) {
    Mean mean;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            mean.add(pixel(image, x + dx, y + dy), weight(dx, dy));
        }
    }
    return mean.value();
}

Image gaussian(const Image& image, double sigma) {
    const int radius = int(std::ceil(6 * sigma));
    const auto along = [&](const Image& from, int step_x, int step_y) {
        return paint(from.size(), Depth::f32, [&](int x, int y) {
            Mean mean;
            for (int i = -radius; i <= radius; ++i) {
                mean.add(pixel(from, x + i * step_x, y + i * step_y), std::exp(-i * i / (2 * sigma * sigma)));
            }
            return mean.value();
        });
    };
    return along(along(image, 1, 0), 0, 1);
}

} // namespace lorikeet::test::reference
