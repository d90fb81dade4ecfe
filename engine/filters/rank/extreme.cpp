#include "engine/core/system/simd.hpp"
#include "engine/filters/cpu/opencv.hpp"
#include "engine/filters/cpu/shortcuts.hpp"
#include "engine/filters/rank/rank.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {
namespace {

/// Rows of pixels that have `channels` samples each.
template <class Sample>
struct Grid {
    Sample* first;
    std::size_t stride;
    Size size;
    int channels;
};

/// Leaves in each pixel the extreme of the window whose top left corner it is. Each round doubles the span that a
/// pixel stands for, so the cost grows with the logarithm of the window.
template <class Sample>
void pick_in_place(const Grid<Sample>& grid, Size window, bool largest) {
    for (Size span{1, 1}; span != window;) {
        const int dx = std::min(span.width, window.width - span.width);
        const int dy = dx > 0 ? 0 : std::min(span.height, window.height - span.height);
        span = {span.width + dx, span.height + dy};
        for (int y = 0; y <= grid.size.height - span.height; ++y) {
            Sample* const row = grid.first + std::size_t(y) * grid.stride;
            const Sample* const further = row + std::size_t(dy) * grid.stride + dx * grid.channels;
            vectorised([=, count = (grid.size.width - span.width + 1) * grid.channels] {
                LORIKEET_INDEPENDENT
                for (int i = 0; i < count; ++i) {
                    row[i] = largest ? std::max(row[i], further[i]) : std::min(row[i], further[i]);
                }
            });
        }
    }
}

void pick_in_planes(const Planes& in, const Planes& out, Size window, bool largest) {
    const Rect rect = in.rect();
    const Planes work(rect, 1);
    for (int c = 0; c < out.channels(); ++c) {
        for (int y = rect.y; y < rect.bottom(); ++y) {
            std::copy_n(in.row(c, y), rect.width, work.row(0, y));
        }
        pick_in_place(Grid<float>{work.row(0, rect.y), std::size_t(work.stride()), rect.size(), 1}, window, largest);
        for (int y = 0; y < out.rect().height; ++y) {
            std::copy_n(work.row(0, rect.y + y), out.rect().width, out.row(c, out.rect().y + y));
        }
    }
}

/// For a window of one row or one column, in pieces that stay in cache.
void pick_in_stored(const ImagePart& in, const ImagePart& out, Size window, bool largest) {
    const Size piece_size = window.height == 1 ? Size{out.rect.width, 1} : Size{256, out.rect.height};
    const cv::Mat source = as_mat(in.pixels);
    const Image scratch = scratch_image(Rect::of(piece_size).grown(window.width / 2, window.height / 2).size(),
                                        in.pixels.depth(), in.pixels.channels());
    for (int y = out.rect.y; y < out.rect.bottom(); y += piece_size.height) {
        for (int x = out.rect.x; x < out.rect.right(); x += piece_size.width) {
            const Rect piece = Rect::of(piece_size).moved(x, y).clamped(out.rect);
            const Image work = scratch.part(Rect::of(piece.grown(window.width / 2, window.height / 2).size()));
            // Given part of a matrix, OpenCV reads around it from the rest, and makes up only what is beyond that.
            cv::copyMakeBorder(source(within(in.rect, piece)), as_mat(work), window.height / 2, window.height / 2,
                               window.width / 2, window.width / 2, cv::BORDER_REPLICATE);
            with_sample_type(work.depth(), [&]<class Sample>(Sample) {
                pick_in_place(
                    Grid<Sample>{work.row<Sample>(0), work.stride() / sizeof(Sample), work.size(), work.channels()},
                    window, largest);
            });
            copy_pixels(work.part(Rect::of(piece.size())), out.pixels.part(piece.moved(-out.rect.x, -out.rect.y)));
        }
    }
}

AreaOp extreme_of_window(Size size, int across, int down, bool largest) {
    const Size window{2 * across + 1, 2 * down + 1};
    const auto stored = [=](const ImagePart& in, const ImagePart& out) {
        if (across != down) {
            pick_in_stored(in, out, window, largest);
            return;
        }
        cv::morphologyEx(as_mat(in.pixels)(within(in.rect, out.rect)), as_mat(out.pixels),
                         largest ? cv::MORPH_DILATE : cv::MORPH_ERODE,
                         cv::Mat::ones(window.height, window.width, CV_8U), {-1, -1}, 1, cv::BORDER_REPLICATE);
    };
    return {
        .size = size,
        .reads = margin(across, down),
        .cost = 10.0 * double(window.area()),
        .cpu = [=](const Planes& in, const Planes& out) { pick_in_planes(in, out, window, largest); },
        .shortcuts = offer(AreaShortcuts{stored}),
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
