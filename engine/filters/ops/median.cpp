#include "engine/core/simd.hpp"
#include "engine/filters/ops/opencv.hpp"
#include "engine/filters/ops/rank.hpp"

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
        return {.source = "#include \"passes/median_search.glsl\"\n", .arguments = {radius, most_rounds}};
    }
    return {.source = fmt::format("#define RADIUS {}\n#define NETWORK {}\n#include \"passes/median_network.glsl\"\n",
                                  radius, sorting_network((2 * radius + 1) * (2 * radius + 1)))};
}

/// The search of shaders/passes/median_search.glsl, for one register of neighbouring pixels.
template <class Register>
void search(const float* corner, int stride, int side, float* out) {
    using Floats = typename Register::Floats;
    const auto each_value = [&](auto visit) {
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                Floats value;
                std::memcpy(&value, corner + y * stride + x, sizeof(value));
                visit(value);
            }
        }
    };
    Floats low;
    std::memcpy(&low, corner, sizeof(low));
    Floats high = low;
    each_value([&](const Floats& value) { low = value < low ? value : low, high = value > high ? value : high; });
    const auto is_open = [&] {
        bool open = false;
        for (int lane = 0; lane < Register::count; ++lane) {
            open = open || low[lane] < high[lane];
        }
        return open;
    };
    for (int round = 0; round < most_rounds && is_open(); ++round) {
        const Floats middle = 0.5F * (low + high);
        const Floats pivot = middle < high ? middle : low;
        Floats count{};
        Floats below = low;
        Floats above = high;
        each_value([&](const Floats& value) {
            count = value <= pivot ? count + 1 : count;
            const Floats if_below = value <= pivot ? value : low;
            const Floats if_above = value <= pivot ? high : value;
            below = if_below > below ? if_below : below;
            above = if_above < above ? if_above : above;
        });
        const float half = 0.5F * float(side * side);
        low = count > half ? low : above;
        high = count > half ? below : high;
    }
    Register::store(low, out);
}

void search_row(const float* corner, int stride, int side, float* out, int count) {
    vectorised([=]<class Widest>(Widest) {
        using Register = Lanes<std::min(Widest::count, 8)>; // GCC 12 compares wider ones lane by lane here.
        int x = 0;
        for (; x + Register::count <= count; x += Register::count) {
            search<Register>(corner + x, stride, side, out + x);
        }
        for (; x < count; ++x) {
            search<Lanes<1>>(corner + x, stride, side, out + x);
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
    const auto stored = [=](const StoredPart& in, const StoredPart& out) {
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
        .cpu_stored = stored,
        .deepest_stored = radius > small_radius ? Depth::u8 : Depth::f32,
        .gpu = make_shader(radius),
    };
}

} // namespace lorikeet::filters
