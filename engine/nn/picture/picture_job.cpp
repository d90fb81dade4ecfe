#include "engine/nn/picture/picture_job.hpp"

#include "engine/core/error.hpp"
#include "engine/nn/executable.hpp"
#include "engine/nn/operators/interpolation.hpp"
#include "engine/nn/program/memory_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace lorikeet::nn {
namespace {

/// Puts the layers around a network that make it a step. Values are 1 x C x H x W.
class Wrapping {
public:
    Wrapping(const PictureJob& job, const PictureFormat& format) : job_(job), format_(format) {}

    Program build() && {
        b_.set_name("pixels in");
        const Value pixels = b_.picture_input(format_.size, format_.depth);
        // Only plain layers read stored pixels.
        const Value floats = b_.copy(channels(pixels, 0, format_.opaque && !takes_alpha() ? 3 : 4), channels_last(4));
        job_.sees_whole_picture() ? add_look(floats) : add_filter(floats);
        return std::move(b_).finish();
    }

private:
    static Value channels(const Value& x, std::int64_t first, std::int64_t count, std::int64_t step = 1) {
        return {sliced(x, 1, first, count, step)};
    }

    [[nodiscard]] bool takes_alpha() const { return job_.signature().input_channels == 4; }

    /// Between RGB and the network's own order of colours, either way. Alpha stays last.
    Value reordered(const Value& x) {
        if (job_.color != Color::bgr || x.shape[1] < 3) {
            return x;
        }
        return x.shape[1] == 3 ? channels(x, 2, 3, -1)
                               : b_.concat(std::array{channels(x, 2, 3, -1), channels(x, 3, 1)}, 1);
    }

    static Value with_channels(const Value& x, std::int64_t count) {
        return {broadcast(x, {1, count, x.shape[2], x.shape[3]})};
    }

    /// For each channel, x * gain + shift.
    Value affine(const Value& x, const std::function<std::array<double, 2>(std::size_t)>& gain_and_shift) {
        Value result = x;
        for (const auto& [op, part, neutral] : {std::tuple(Op::multiply, 0U, 1.0), std::tuple(Op::add, 1U, 0.0)}) {
            std::vector<double> values;
            values.reserve(x.shape[1]);
            for (std::int64_t c = 0; c < x.shape[1]; ++c) {
                values.push_back(gain_and_shift(c).at(part));
            }
            if (std::ranges::count(values, neutral) < std::ssize(values)) {
                result = b_.map(op, {result, b_.constant(Tensor::of({x.shape[1], 1, 1}, Kind::real, values))});
            }
        }
        return result;
    }

    /// By BT.601, which is what networks for luma are trained on.
    Value luma(const Value& rgb) {
        const auto part = [&](std::int64_t c, double weight) {
            return b_.map(Op::multiply, channels(rgb, c, 1), weight);
        };
        return b_.map(Op::add, {b_.map(Op::add, {part(0, 0.299), part(1, 0.587)}), part(2, 0.114)});
    }

    /// The network's output as it comes.
    Value run_network(const Value& x) {
        b_.set_name("pixels in");
        const Value ordered = with_channels(reordered(x), job_.signature().input_channels);
        const Value output = job_.network->lower(b_,
                                                 affine(ordered,
                                                        [&](std::size_t c) {
                                                            return std::array{job_.range / job_.deviation.at(c),
                                                                              -job_.mean.at(c) / job_.deviation.at(c)};
                                                        }),
                                                 job_.numbers);
        b_.set_name("pixels out");
        return output;
    }

    /// So that white is 1. A difference is only scaled.
    Value to_unit_range(const Value& y) {
        const double shifts = job_.meaning == Meaning::add || job_.meaning == Meaning::subtract ? 0 : 1;
        return affine(y, [&](std::size_t c) {
            if (job_.output_range || job_.sees_whole_picture()) {
                const auto [black, white] = job_.output_range.value_or(std::array{0.0, 1.0});
                return std::array{1 / (white - black), -black / (white - black) * shifts};
            }
            return std::array{job_.deviation.at(c) / job_.range, job_.mean.at(c) / job_.range * shifts};
        });
    }

    /// A part of the input, at the size of the output.
    Value enlarged(const Value& x) {
        const std::int64_t scale = job_.scale();
        const std::int64_t border = job_.signature().border;
        std::vector<Taps> axes;
        for (const std::size_t axis : {2U, 3U}) {
            axes.push_back(interpolation_taps({}, axis, x.shape[axis], x.shape[axis] * scale, double(scale)));
        }
        Value result = scale == 1 ? x : b_.resample(Combine::sum, x, std::move(axes));
        for (const std::size_t axis : {2U, 3U}) {
            result = {sliced(result, axis, border * scale, result.shape[axis] - 2 * border * scale)};
        }
        return result;
    }

    Value filtered(const Value& x) {
        Value y = to_unit_range(run_network(x));
        const auto side = [&](std::size_t axis) {
            return (x.shape[axis] - 2 * job_.signature().border) * job_.scale();
        };
        if (y.shape != Shape{1, job_.signature().output_channels, side(2), side(3)}) {
            throw Error(fmt::format("for {}x{} pixels the network's output is {}, which does not fit its scale",
                                    x.shape[3], x.shape[2], to_text(y.shape)));
        }
        y = reordered(y);
        return job_.meaning == Meaning::image
                   ? y
                   : b_.map(job_.meaning == Meaning::add ? Op::add : Op::subtract,
                            {enlarged(x.shape[1] == 4 && y.shape[1] < 4 ? channels(x, 0, 3) : x), y});
    }

    Value filtered_colors(const Value& rgb) {
        if (job_.color == Color::each) {
            return b_.concat(
                std::array{filtered(channels(rgb, 0, 1)), filtered(channels(rgb, 1, 1)), filtered(channels(rgb, 2, 1))},
                1);
        }
        if (job_.color != Color::luma) {
            return filtered(rgb);
        }
        Value y = filtered(luma(rgb));
        if (job_.signature().input_channels == 1 && y.shape[1] == 3) {
            return y; // It has made colours of its own.
        }
        // Adding the same to red, green and blue changes the luma and keeps the chroma.
        const Value original = enlarged(rgb);
        return b_.map(Op::add, {original, b_.map(Op::subtract, {y.shape[1] == 3 ? luma(y) : y, luma(original)})});
    }

    void add_filter(const Value& input) {
        const Value rgb = channels(input, 0, 3);
        const Value made = filtered_colors(takes_alpha() ? input : rgb);
        const bool has_alpha = made.shape[1] == 4;
        Value result = has_alpha ? channels(made, 0, 3) : with_channels(made, 3);
        if (has_alpha || !format_.opaque) {
            const Value alpha = has_alpha ? channels(made, 3, 1) : enlarged(channels(input, 3, 1));
            result = b_.concat(std::array{result, b_.map(Op::min, b_.map(Op::max, alpha, 0), 1)}, 1);
        }
        b_.picture_output(result, format_.output_depth);
    }

    void add_look(const Value& input) {
        Value seen = takes_alpha() ? input : channels(input, 0, 3);
        if (!format_.opaque && !takes_alpha()) {
            // Over white.
            seen = b_.map(Op::add, b_.map(Op::multiply, {b_.map(Op::subtract, seen, 1), channels(input, 3, 1)}), 1);
        }
        const Value output = run_network(job_.color == Color::luma ? luma(seen) : seen);
        const std::int64_t masks = job_.meaning == Meaning::segmentation || output.shape[1] == 2 ? output.shape[1] : 1;
        b_.output(job_.meaning == Meaning::scores ? output : to_unit_range(channels(output, 0, masks)));
    }

    const PictureJob& job_;
    const PictureFormat& format_;
    Builder b_;
};

} // namespace

Size PictureJob::view_size(Size picture) const {
    if (const std::optional<Size>& fixed = signature().fixed_size) {
        return *fixed;
    }
    // A classifier expects a square, and a mask's network the picture's own shape, within reason.
    const double side = size.value_or(meaning == Meaning::scores ? 224 : 512);
    const double stretch =
        meaning == Meaning::scores ? 1 : std::clamp(std::sqrt(double(picture.width) / picture.height), 0.5, 2.0);
    const auto fitted = [&](double length) { return signature().sides.at_least(round_to_int(length)); };
    return {fitted(side * stretch), fitted(side / stretch)};
}

Program picture_program(const PictureJob& job, const PictureFormat& format) {
    // The largest upscalers take about 8 KiB for each pixel.
    constexpr std::size_t most_a_pixel = 32 * 1024;
    const std::size_t allowed = std::max(512 * mebibyte, most_a_pixel * std::size_t(format.size.area()));
    Program program = Wrapping(job, format).build();
    if (const std::size_t needed = plan_memory(program).size; needed > allowed) {
        throw TooLarge(needed, allowed);
    }
    return program;
}

std::string variant_of(const PictureJob& job, const PictureFormat& format) {
    return fmt::format("picture {} {} {} {} {} {} {}; {}x{} {} {} {}", int(job.color), int(job.meaning), job.range,
                       fmt::join(job.mean, ","), fmt::join(job.deviation, ","),
                       fmt::join(job.output_range.value_or(std::array{0.0, 0.0}), ","), fmt::join(job.numbers, ","),
                       format.size.width, format.size.height, int(format.depth), format.opaque,
                       int(format.output_depth));
}

} // namespace lorikeet::nn
