// Winograd's F(4x4, 3x3), after Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks": a tile of 4 x 4
// results takes 36 products for each pair of channels, not 144. Those become 36 matrix products over many tiles.

#include "engine/core/system/simd.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/nn/cpu/kernels.hpp"
#include "engine/nn/cpu/panels.hpp"
#include "engine/nn/program/weights.hpp"

#include <algorithm>

namespace lorikeet::nn {
namespace {

constexpr int tile_side = 4;
constexpr int read_side = 6;
constexpr int points = read_side * read_side;

template <class T>
using Six = std::array<T, read_side>;

template <class T>
void transform_input(const Six<T>& d, Six<T>& v) {
    const T even = d[4] - 4.0F * d[2];
    const T odd = d[3] - 4.0F * d[1];
    const T near = d[4] - d[2];
    const T twice = 2.0F * (d[3] - d[1]);
    v = {4.0F * (d[0] - d[2]) + near, even + odd, even - odd, near + twice, near - twice, d[5] - d[3] - 2.0F * twice};
}

template <class T>
void transform_output(const Six<T>& m, std::array<T, tile_side>& y) {
    const T sum = m[1] + m[2];
    const T difference = m[1] - m[2];
    const T far_sum = m[3] + m[4];
    const T far_difference = m[3] - m[4];
    y = {m[0] + sum + far_sum, difference + 2.0F * far_difference, sum + 4.0F * far_sum,
         difference + 8.0F * far_difference + m[5]};
}

Six<float> transform_kernel(float a, float b, float c) {
    return {a / 4, (a + b + c) / -6, (a - b + c) / -6, a / 24 + b / 12 + c / 6, a / 24 - b / 12 + c / 6, c};
}

/// A matrix of inputs x outputs for each point.
std::vector<Panels> transform_weights(const float* matrix, int inputs, int outputs) {
    const std::size_t pairs = std::size_t(inputs) * outputs;
    std::vector<float> transformed(points * pairs);
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        const auto weight = [&](int y, int x) { return matrix[(y * 3 + x) * pairs + pair]; };
        const auto column = [&](int x) { return transform_kernel(weight(0, x), weight(1, x), weight(2, x)); };
        const std::array columns{column(0), column(1), column(2)};
        for (int y = 0; y < read_side; ++y) {
            for (int x = 0; const float value : transform_kernel(columns[0][y], columns[1][y], columns[2][y])) {
                transformed[(y * read_side + x++) * pairs + pair] = value;
            }
        }
    }
    std::vector<Panels> matrices;
    matrices.reserve(points);
    for (int point = 0; point < points; ++point) {
        matrices.emplace_back(&transformed[point * pairs], inputs, outputs);
    }
    return matrices;
}

/// Calls `action` with a vector of floats and the first of the channels that it stands for. The last may overlap the
/// one before; there are always enough channels for one.
template <class Action>
void for_channel_vectors(int channels, Action action) {
    vectorised([=]<class L>(L) {
        for (int first = 0; first < channels; first += L::count) {
            typename L::Floats vector{};
            action(vector, std::min(first, channels - L::count));
        }
    });
}

/// From 36 pixels to 36 rows of `channels` at `to`.
void transform_tile_in(const std::array<const float*, points>& pixels, int channels, float* to) {
    for_channel_vectors(channels, [&pixels, channels, to]<class V>(V&, int first) {
        Six<Six<V>> columns;
        Six<V> line;
        Six<V> result;
        for (int x = 0; x < read_side; ++x) {
            for (int y = 0; y < read_side; ++y) {
                std::memcpy(&line[y], pixels[y * read_side + x] + first, sizeof(V));
            }
            transform_input(line, columns[x]);
        }
        for (int y = 0; y < read_side; ++y) {
            for (int x = 0; x < read_side; ++x) {
                line[x] = columns[x][y];
            }
            transform_input(line, result);
            for (int x = 0; x < read_side; ++x) {
                std::memcpy(to + (y * read_side + x) * channels + first, &result[x], sizeof(V));
            }
        }
    });
}

/// From 36 rows of `channels` to 4 x 4 pixels.
void transform_tile_out(const float* from, int channels, float* to, std::int64_t row_step) {
    for_channel_vectors(channels, [=]<class V>(V&, int first) {
        Six<std::array<V, tile_side>> columns;
        Six<V> line;
        std::array<V, tile_side> result;
        for (int x = 0; x < read_side; ++x) {
            for (int y = 0; y < read_side; ++y) {
                std::memcpy(&line[y], from + (y * read_side + x) * channels + first, sizeof(V));
            }
            transform_output(line, columns[x]);
        }
        for (int y = 0; y < tile_side; ++y) {
            for (int x = 0; x < read_side; ++x) {
                line[x] = columns[x][y];
            }
            transform_output(line, result);
            for (int x = 0; x < tile_side; ++x) {
                std::memcpy(to + y * row_step + x * channels + first, &result[x], sizeof(V));
            }
        }
    });
}

class Winograd {
public:
    Winograd(const Layer& layer, std::shared_ptr<const std::vector<Panels>> weights)
        : c_(std::get<Convolution>(layer.head)), target_(layer.target.shape), weights_(std::move(weights)),
          inputs_(int(c_.source.shape[1])), outputs_(int(target_[1])), zeros_(inputs_),
          across_(divide_up<std::int64_t>(target_[3], tile_side)),
          down_(divide_up<std::int64_t>(target_[2], tile_side)) {}

    /// With tiles enough, each thread takes batches of its own. Otherwise all share each stage of a single batch: a
    /// loop inside a task runs on that task's thread.
    void operator()(const Epilogue& epilogue) const {
        constexpr std::int64_t batch_tiles = 48;
        const std::int64_t tiles = target_[0] * down_ * across_;
        const auto batches = int(tiles < 2 * batch_tiles * thread_count() ? 1 : divide_up(tiles, batch_tiles));
        parallel_for(batches, [&](int batch) {
            const std::int64_t first = tiles * batch / batches;
            run_batch(epilogue, first, int(tiles * (batch + 1) / batches - first));
        });
    }

private:
    /// One line more than they need keeps the tiles from competing for the same sets of the cache.
    static std::int64_t tile_step(int channels) { return std::int64_t{points} * channels + 16; }

    void run_batch(const Epilogue& epilogue, std::int64_t first, int count) const {
        const Scratch before(count * tile_step(inputs_));
        const Scratch after(count * tile_step(outputs_));
        constexpr int group = 8;
        parallel_for(divide_up(count, group), [&](int task) {
            for (int i = task * group; i < std::min(count, (task + 1) * group); ++i) {
                transform_tile_in(pixels_of(epilogue.floats(c_.source), first + i), inputs_,
                                  before.data() + i * tile_step(inputs_));
            }
        });
        parallel_for(points, [&](int point) {
            (*weights_)[point].multiply({before.data() + point * inputs_, tile_step(inputs_)}, count, 0, outputs_,
                                        {after.data() + point * outputs_, tile_step(outputs_)});
        });
        parallel_for(divide_up(count, group), [&](int task) {
            finish_tiles(epilogue, first + task * group, std::min(group, count - task * group),
                         after.data() + task * group * tile_step(outputs_));
        });
    }

    [[nodiscard]] std::array<const float*, points> pixels_of(const float* source, std::int64_t tile) const {
        const View& view = c_.source;
        const float* const image = source + view.offset + tile / across_ / down_ * view.strides[0];
        const std::int64_t top = tile / across_ % down_ * tile_side - c_.rows.pad;
        const std::int64_t left = tile % across_ * tile_side - c_.columns.pad;
        std::array<const float*, points> pixels{};
        for (int point = 0; point < points; ++point) {
            const std::int64_t y = top + point / read_side;
            const std::int64_t x = left + point % read_side;
            const bool inside = y >= 0 && y < view.shape[2] && x >= 0 && x < view.shape[3];
            pixels[point] = inside ? image + y * view.strides[2] + x * view.strides[3] : zeros_.data();
        }
        return pixels;
    }

    void finish_tiles(const Epilogue& epilogue, std::int64_t first, int count, const float* products) const {
        const std::int64_t row_step = std::int64_t{count} * tile_side * outputs_;
        const Scratch rows(tile_side * row_step);
        for (int done = 0; done < count;) {
            const std::int64_t tile = first + done;
            const auto run = int(std::min<std::int64_t>(count - done, across_ - tile % across_));
            for (int i = 0; i < run; ++i) {
                transform_tile_out(products + (done + i) * tile_step(outputs_), outputs_,
                                   rows.data() + i * tile_side * outputs_, row_step);
            }
            const std::int64_t top = tile / across_ % down_ * tile_side;
            const std::int64_t left = tile % across_ * tile_side;
            const auto width = int(std::min<std::int64_t>(run * tile_side, target_[3] - left));
            for (std::int64_t y = top; y < std::min(top + tile_side, target_[2]); ++y) {
                epilogue.run_on_pixels(tile / across_ / down_, y, left, width, 0, outputs_,
                                       rows.data() + (y - top) * row_step);
            }
            done += run;
        }
    }

    const Convolution& c_;
    const Shape& target_;
    std::shared_ptr<const std::vector<Panels>> weights_;
    int inputs_;
    int outputs_;
    std::vector<float> zeros_;
    /// Tiles in an image.
    std::int64_t across_;
    std::int64_t down_;
};

} // namespace

bool suits_winograd(const Layer& layer) {
    const auto& c = std::get<Convolution>(layer.head);
    const auto is_plain = [](const Window& w) { return w.length == 3 && w.stride == 1 && w.dilation == 1; };
    // The weights grow fourfold, so with few pixels reading them costs more than the products save.
    const Shape& target = layer.target.shape;
    return !c.depthwise && is_plain(c.rows) && is_plain(c.columns) && c.source.shape[1] >= 16 && target[1] >= 16 &&
           target[0] * target[2] * target[3] >= 144;
}

CpuKernel winograd_kernel(const Program& program, const Layer& layer, std::size_t& memory) {
    const auto& c = std::get<Convolution>(layer.head);
    const auto transform = [&c](const float* matrix) {
        return transform_weights(matrix, int(c.weights.shape[1]), int(c.weights.shape[0]));
    };
    if (c.live) {
        return [&layer, &c, transform](const Epilogue& epilogue) {
            const float* const matrix = epilogue.floats(c.weights) + c.weights.offset;
            Winograd(layer, std::make_shared<const std::vector<Panels>>(transform(matrix)))(epilogue);
        };
    }
    const auto weights = repacked<std::vector<Panels>>(program, c, "winograd", [&](const std::vector<float>& numbers) {
        return transform(weight_matrix(c.weights, numbers, c.depth(), c.weights.shape[0]).data());
    });
    memory += points * weights->front().bytes();
    return Winograd(layer, weights);
}

} // namespace lorikeet::nn
