#include "engine/core/simd.hpp"
#include "engine/filters/ops/opencv.hpp"
#include "engine/filters/ops/rank.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {
namespace {

/// `to` may be `a`, with `b` further along the same row.
void pick_rows(const float* a, const float* b, float* to, int count, bool largest) {
    vectorised([=] {
        LORIKEET_INDEPENDENT
        for (int x = 0; x < count; ++x) {
            to[x] = largest ? std::max(a[x], b[x]) : std::min(a[x], b[x]);
        }
    });
}

/// Each round doubles the span that a value stands for, so the cost grows with the logarithm of the window.
void pick_in_window(const Planes& in, const Planes& out, Size window, bool largest) {
    const Rect rect = in.rect();
    const Planes work(rect, 1);
    for (int c = 0; c < out.channels(); ++c) {
        for (int y = rect.y; y < rect.bottom(); ++y) {
            std::copy_n(in.row(c, y), rect.width, work.row(0, y));
        }
        for (Size span{1, 1}; span != window;) {
            const int dx = std::min(span.width, window.width - span.width);
            const int dy = dx > 0 ? 0 : std::min(span.height, window.height - span.height);
            span = {span.width + dx, span.height + dy};
            for (int y = rect.y; y <= rect.bottom() - span.height; ++y) {
                pick_rows(work.row(0, y), work.row(0, y + dy) + dx, work.row(0, y), rect.width - span.width + 1,
                          largest);
            }
        }
        for (int y = 0; y < out.rect().height; ++y) {
            std::copy_n(work.row(0, rect.y + y), out.rect().width, out.row(c, out.rect().y + y));
        }
    }
}

AreaOp extreme_of_window(Size size, int across, int down, bool largest) {
    const Size window{2 * across + 1, 2 * down + 1};
    const auto stored = [=](const StoredPart& in, const StoredPart& out) {
        // Given part of a matrix, OpenCV reads around it from the rest.
        cv::morphologyEx(as_mat(in.pixels)(within(in.rect, out.rect)), as_mat(out.pixels),
                         largest ? cv::MORPH_DILATE : cv::MORPH_ERODE,
                         cv::Mat::ones(window.height, window.width, CV_8U), {-1, -1}, 1, cv::BORDER_REPLICATE);
    };
    return {
        .size = size,
        .reads = margin(across, down),
        .cost = 10.0 * double(window.area()),
        .cpu = [=](const Planes& in, const Planes& out) { pick_in_window(in, out, window, largest); },
        .cpu_stored = stored,
        .gpu = {.source = fmt::format("#define PICK {}\n#include \"passes/extreme.glsl\"\n", largest ? "max" : "min"),
                .arguments = {across, down}},
    };
}

} // namespace

Operations extreme_of_square(Size size, int radius, Extreme extreme) {
    const bool largest = extreme == Extreme::largest;
    if (radius == 0) {
        return {};
    }
    // A second trip through memory pays only for a larger window.
    if (radius <= 2) {
        return {extreme_of_window(size, radius, radius, largest)};
    }
    return {extreme_of_window(size, radius, 0, largest), extreme_of_window(size, 0, radius, largest)};
}

} // namespace lorikeet::filters
