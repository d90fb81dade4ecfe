#include "engine/core/system/simd.hpp"
#include "engine/filters/cpu/opencv.hpp"
#include "engine/filters/cpu/shortcuts.hpp"
#include "engine/filters/rank/rank.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {
namespace {

/// Up to here the window fits in registers, and OpenCV takes any depth.
constexpr int small_radius = 2;
/// Enough to separate any two floats that differ visibly, and few enough for software Vulkan's limit on loops.
constexpr int most_rounds = 40;

/// Batcher's odd-even merge sort.
std::string sorting_network(int count) {
    std::string network;
    for (int merged = 1; merged < count; merged *= 2) {
        for (int gap = merged; gap >= 1; gap /= 2) {
            for (int start = gap % merged; start + gap < count; start += 2 * gap) {
                for (int i = start; i < std::min(start + gap, count - gap); ++i) {
                    if (i / (2 * merged) == (i + gap) / (2 * merged)) {
                        network += fmt::format("ORDER({}, {}) ", i, i + gap);
                    }
                }
            }
        }
    }
    return network;
}

AreaShader make_shader(int radius) {
    if (radius > small_radius) {
        return {.source = fmt::format("#define RADIUS {}\n#include \"passes/median_search.glsl\"\n", radius),
                .arguments = {radius, most_rounds}};
    }
    return {.source = fmt::format("#define RADIUS {}\n#define NETWORK {}\n#include \"passes/median_network.glsl\"\n",
                                  radius, sorting_network((2 * radius + 1) * (2 * radius + 1)))};
}

/// The search of shaders/passes/median_search.glsl, for one register of neighbouring pixels.
template <class Register>
class Search {
public:
    Search(const float* corner, int stride, int side) : corner_(corner), stride_(stride), side_(side) {
        std::memcpy(&low_, corner, sizeof(low_));
        high_ = low_;
        each_value([&](const Floats& value) {
            low_ = value < low_ ? value : low_;
            high_ = value > high_ ? value : high_;
        });
    }

    void find(float* out) {
        for (int round = 0; round < most_rounds && is_open(); ++round) {
            halve();
        }
        Register::store(low_, out);
    }

private:
    using Floats = Register::Floats;

    template <class Visit>
    void each_value(Visit visit) const {
        for (int y = 0; y < side_; ++y) {
            for (int x = 0; x < side_; ++x) {
                Floats value;
                std::memcpy(&value, corner_ + y * stride_ + x, sizeof(value));
                visit(value);
            }
        }
    }

    [[nodiscard]] bool is_open() const {
        bool open = false;
        for (int lane = 0; lane < Register::count; ++lane) {
            open = open || low_[lane] < high_[lane];
        }
        return open;
    }

    void halve() {
        const Floats middle = 0.5F * (low_ + high_);
        const Floats pivot = middle < high_ ? middle : low_;
        Floats count{};
        Floats below = low_;
        Floats above = high_;
        each_value([&](const Floats& value) {
            count = value <= pivot ? count + 1 : count;
            const Floats if_below = value <= pivot ? value : low_;
            const Floats if_above = value <= pivot ? high_ : value;
            below = if_below > below ? if_below : below;
            above = if_above < above ? if_above : above;
        });
        const float half = 0.5F * float(side_ * side_);
        low_ = count > half ? low_ : above;
        high_ = count > half ? below : high_;
    }

    Floats low_;
    Floats high_;
    const float* corner_;
    int stride_;
    int side_;
};

void search_row(const float* corner, int stride, int side, float* out, int count) {
    vectorised([=]<class Widest>(Widest) {
        using Register = Lanes<std::min(Widest::count, 8)>; // All lanes wait for the slowest, so wider gains little.
        int x = 0;
        for (; x + Register::count <= count; x += Register::count) {
            Search<Register>(corner + x, stride, side).find(out + x);
        }
        for (; x < count; ++x) {
            Search<Lanes<1>>(corner + x, stride, side).find(out + x);
        }
    });
}

cv::Mat plane_of(const Planes& planes, int channel) {
    const Rect rect = planes.rect();
    return {rect.height, rect.width, CV_32F, planes.row(channel, rect.y), sizeof(float) * std::size_t(planes.stride())};
}

/// OpenCV's median knows nothing of what surrounds its input, so it is given the margin too.
void median_with_margin(const cv::Mat& in, const cv::Rect& wanted, int radius, const cv::Mat& out) {
    thread_local cv::Mat whole;
    cv::medianBlur(in, whole, 2 * radius + 1);
    whole(wanted).copyTo(out);
}

void median_of_planes(const Planes& in, const Planes& out, int radius) {
    const Rect rect = out.rect();
    for (int c = 0; c < out.channels(); ++c) {
        if (radius <= small_radius) {
            median_with_margin(plane_of(in, c), within(in.rect(), rect), radius, plane_of(out, c));
            continue;
        }
        for (int y = rect.y; y < rect.bottom(); ++y) {
            search_row(in.row(c, y - radius), in.stride(), 2 * radius + 1, out.row(c, y), rect.width);
        }
    }
}

} // namespace

AreaOp median_of_square(Size size, int radius) {
    const auto stored = [=](const ImagePart& in, const ImagePart& out) {
        const Rect needed = out.rect.grown(radius, radius).clamped(in.rect);
        median_with_margin(as_mat(in.pixels)(within(in.rect, needed)), within(needed, out.rect), radius,
                           as_mat(out.pixels));
    };
    const double window = (2 * radius + 1) * (2 * radius + 1);
    return {
        .size = size,
        .reads = margin(radius, radius),
        .cost = window * (radius > small_radius ? 250 : 40),
        .cpu = [=](const Planes& in, const Planes& out) { median_of_planes(in, out, radius); },
        .shortcuts = offer(AreaShortcuts{stored, radius > small_radius ? Depth::u8 : Depth::f32}),
        .gpu = make_shader(radius),
    };
}

} // namespace lorikeet::filters
