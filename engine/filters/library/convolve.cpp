#include "engine/core/error.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/separable/weighted_sum.hpp"
#include "engine/filters/shared_function.hpp"

#include <fmt/format.h>
#include <numeric>

namespace lorikeet::shaders {
#include "filters/convolve.glsl"
}

namespace lorikeet::filters::library {
namespace {

Size shape_of(const Settings& settings) {
    const int count = int(settings.list("matrix").size());
    const int columns = settings.integer("columns") > 0 ? settings.integer("columns") : round_to_int(std::sqrt(count));
    const int rows = settings.integer("columns") > 0 ? count / columns : columns;
    if (columns * rows != count || columns % 2 == 0 || rows % 2 == 0 || std::max(columns, rows) > 31) {
        throw UsageError(fmt::format("{} numbers do not make a matrix whose sides are odd and at most 31; give 9, 25, "
                                     "49 and so on, or set columns",
                                     count));
    }
    return {columns, rows};
}

std::vector<float> weights_of(const Context& step) {
    const std::vector<double>& matrix = step.list("matrix");
    const double sum = std::reduce(matrix.begin(), matrix.end());
    const double divisor = step.flag("normalize") && std::abs(sum) > 1e-6 ? sum : 1;
    // A matrix cannot shrink with the preview, so there it fades towards its centre.
    std::vector<float> weights(matrix.size());
    std::ranges::transform(matrix, weights.begin(),
                           [&](double weight) { return float(weight * step.scale / divisor); });
    weights[weights.size() / 2] += float(sum * (1 - step.scale) / divisor);
    return weights;
}

/// Where alpha needs no care of its own, this vectorises and the shared function does not.
void sum_planes(const std::vector<float>& matrix, int columns, float offset, const Planes& in, const Planes& out) {
    const Rect rect = out.rect();
    const std::vector<float> ones(std::size_t(rect.width), 1);
    std::vector<const float*> lines{ones.data()};
    std::vector<float> weights{offset};
    std::vector<int> places;
    for (int i = 0; i < std::ssize(matrix); ++i) {
        if (matrix[std::size_t(i)] != 0) {
            weights.push_back(matrix[std::size_t(i)]);
            places.push_back(i / columns * in.stride() + i % columns);
        }
    }
    lines.resize(weights.size());
    for (int c = 0; c < out.channels(); ++c) {
        for (int y = 0; y < rect.height; ++y) {
            const float* const corner = in.row(c, in.rect().y + y);
            std::ranges::transform(places, lines.begin() + 1, [=](int place) { return corner + place; });
            weighted_sum(lines, weights.data(), out.row(c, rect.y + y), rect.width);
        }
    }
}

Operations build(const Context& step) {
    const Size shape = shape_of(step);
    const TableData weights = make_table(weights_of(step));
    const auto offset = float(step.number("offset"));
    const bool is_blur = offset == 0 && std::ranges::min(*weights) >= 0 &&
                         std::abs(std::reduce(weights->begin(), weights->end()) - 1) < 1e-4;
    AreaOp op = gathering<shaders::convolve>("convolve",
                                             {.size = step.size,
                                              .reads = margin(shape.width / 2, shape.height / 2),
                                              .weighs_alpha = is_blur,
                                              .cost = 10.0 * double(shape.area())},
                                             weights, shape.width, shape.height, offset, int(!is_blur && !step.opaque));
    if (is_blur || step.opaque) {
        op.needs_alpha_plane = false;
        op.cpu = [=](const Planes& in, const Planes& out) { sum_planes(*weights, shape.width, offset, in, out); };
    }
    return {op};
}

} // namespace

Filter convolve() {
    return {
        .name = "convolve",
        .title = "Convolve",
        .category = Category::detail,
        .help = "Weighs the neighbours of each pixel by a matrix, laid over the photo as it is typed.",
        .params =
            {
                neutral_list("matrix", -10000, 10000, {0, 0, 0, 0, 1, 0, 0, 0, 0},
                             "Row by row. Each side is odd and at most 31."),
                integer("columns", {.min = 0, .max = 31, .initial = 0}, "0 for a square matrix."),
                boolean("normalize", true, "Divide by the sum of the matrix, unless that is 0."),
                number("offset", {.min = -1, .max = 1, .initial = 0, .neutral = 0}, "Added to the result."),
            },
        .build = build,
        .example = "matrix=-2 -1 0 -1 1 1 0 1 2",
        .check = [](const Settings& settings) { shape_of(settings); },
    };
}

} // namespace lorikeet::filters::library
