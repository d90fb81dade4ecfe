// Attention, with everything transposed: a column for each query. Keys and values are then left matrices as they lie,
// and the softmax runs down the columns, which vectorises with no sums across a register.

#include "engine/core/system/simd.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/nn/cpu/arithmetic.hpp"
#include "engine/nn/cpu/kernels.hpp"
#include "engine/nn/cpu/panels.hpp"

#include <algorithm>

namespace lorikeet::nn {
namespace {

constexpr int most_queries = Panels::width;
constexpr int most_keys = 96;
/// Finite, so that a block whose keys are all masked out leaves no NaN.
constexpr float lowest_score = -3e38F;

/// Some queries of one matrix of the batch, on their way through its keys.
class QueryBlock {
public:
    QueryBlock(const Attention& attention, const Epilogue& epilogue, const Shape& index)
        : attention_(attention), epilogue_(epilogue), index_(index), rows_(index.size() - 2),
          count_(int(std::min<std::int64_t>(most_queries, attention.query_count() - index[rows_]))),
          padded_(round_up(count_, narrowest_panel)), key_width_(int(attention.keys.shape.back())),
          value_width_(int(attention.values.shape.back())), queries_(key_width_ * padded_),
          scores_(most_keys * padded_), sums_(value_width_ * padded_) {
        top_.fill(lowest_score);
        std::fill_n(sums_.data(), value_width_ * padded_, 0.0F);
        std::fill_n(queries_.data(), key_width_ * padded_, 0.0F);
        const Matrix<const float> from = matrix_at(attention.queries, index[rows_]);
        for (int query = 0; query < count_; ++query) {
            for (int i = 0; i < key_width_; ++i) {
                queries_.data()[i * padded_ + query] = attention.scale * from.first[query * from.step + i];
            }
        }
    }

    void take_keys(std::int64_t first, int count) {
        multiply(matrix_at(attention_.keys, first), count, key_width_, {queries_.data(), padded_}, padded_,
                 {scores_.data(), padded_});
        for (const View& bias : attention_.biases) {
            const Matrix<const float> from = matrix_at(bias, index_[rows_]);
            for (int key = 0; key < count; ++key) {
                const float* const column = from.first + (first + key) * bias.strides.back();
                for (int query = 0; query < count_; ++query) {
                    float& score = scores_.data()[key * padded_ + query];
                    score = arithmetic::max(score + column[query * from.step], lowest_score);
                }
            }
        }
        for (int query = 0; query < padded_; query += narrowest_panel) {
            turn_into_weights(query, count);
        }
        add_transposed_product(matrix_at(attention_.values, first), value_width_, {scores_.data(), padded_}, padded_,
                               count, {sums_.data(), padded_});
    }

    void finish() const {
        const Scratch results(count_ * value_width_);
        for (int query = 0; query < count_; ++query) {
            const float share = 1 / total_.at(query);
            for (int i = 0; i < value_width_; ++i) {
                results.data()[query * value_width_ + i] = sums_.data()[i * padded_ + query] * share;
            }
        }
        Patch patch(epilogue_.loops(), index_, rows_, rows_ + 1);
        patch.rows = count_;
        patch.columns = value_width_;
        epilogue_.run(patch, results.data());
    }

private:
    [[nodiscard]] Matrix<const float> matrix_at(const View& view, std::int64_t row) const {
        const std::int64_t step = view.strides[rows_];
        return {epilogue_.floats(view) + (place_of(view, index_) + (row - index_[rows_]) * step), step};
    }

    /// Whenever a query's largest score grows, all that it has summed so far shrinks.
    void turn_into_weights(int first_query, int keys) {
        vectorised([keys, step = padded_, width = value_width_, scores = scores_.data() + first_query,
                    sums = sums_.data() + first_query, kept_top = &top_.at(first_query),
                    kept_total = &total_.at(first_query)] {
            const auto each_query = [](auto action) {
                LORIKEET_INDEPENDENT
#pragma GCC unroll 1
                for (int query = 0; query < narrowest_panel; ++query) {
                    action(query);
                }
            };
            std::array<float, narrowest_panel> top{};
            std::array<float, narrowest_panel> shrink{};
            std::array<float, narrowest_panel> total{};
            each_query([&](int q) { top[q] = kept_top[q]; });
            for (int key = 0; key < keys; ++key) {
                each_query([&](int q) { top[q] = arithmetic::max(top[q], scores[key * step + q]); });
            }
            each_query([&](int q) { shrink[q] = arithmetic::exp(kept_top[q] - top[q]); });
            for (int key = 0; key < keys; ++key) {
                each_query([&](int q) {
                    // Smaller weights count for nothing, and their products would be denormal numbers, which are slow.
                    const float exponent = scores[key * step + q] - top[q];
                    total[q] += scores[key * step + q] = exponent < -60 ? 0 : arithmetic::exp(exponent);
                });
            }
            for (int i = 0; i < width; ++i) {
                each_query([&](int q) { sums[i * step + q] *= shrink[q]; });
            }
            each_query([&](int q) {
                kept_top[q] = top[q];
                kept_total[q] = kept_total[q] * shrink[q] + total[q];
            });
        });
    }

    const Attention& attention_;
    const Epilogue& epilogue_;
    /// Of the first element of the result.
    const Shape& index_;
    /// The dimension.
    std::size_t rows_;
    int count_;
    int padded_;
    int key_width_;
    int value_width_;
    Scratch queries_;
    Scratch scores_;
    Scratch sums_;
    std::array<float, most_queries> top_{};
    std::array<float, most_queries> total_{};
};

} // namespace

CpuKernel attention_kernel(const Layer& layer) {
    return [&layer](const Epilogue& epilogue) {
        const auto& attention = std::get<Attention>(layer.head);
        Shape grid = layer.target.shape;
        grid.back() = 1;
        const std::size_t rows = grid.size() - 2;
        grid[rows] = divide_up<std::int64_t>(grid[rows], most_queries);
        const std::int64_t blocks = element_count(grid);
        const auto tasks = int(std::min<std::int64_t>(blocks, 1024));
        parallel_for(tasks, [&](int task) {
            Shape index(grid.size());
            for (std::int64_t number = blocks * task / tasks; number < blocks * (task + 1) / tasks; ++number) {
                std::int64_t rest = number;
                for (std::size_t d = grid.size(); d-- > 0; rest /= grid[d]) {
                    index[d] = rest % grid[d] * (d == rows ? most_queries : 1);
                }
                QueryBlock block(attention, epilogue, index);
                for (std::int64_t first = 0; first < attention.key_count(); first += most_keys) {
                    block.take_keys(first, int(std::min<std::int64_t>(most_keys, attention.key_count() - first)));
                }
                block.finish();
            }
        });
    };
}

} // namespace lorikeet::nn
