#include "engine/core/system/simd.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/nn/cpu/arithmetic.hpp"
#include "engine/nn/cpu/kernels.hpp"

#include <algorithm>

namespace lorikeet::nn {
namespace {

/// Makes the head's elements for a patch.
using HeadMaker = std::function<void(const Patch&, float*)>;

template <class Action>
void with_constant(Combine combine, Action action) {
    using enum Combine;
    const auto is = [&]<Combine Which>(std::integral_constant<Combine, Which> which) {
        if (combine == Which) {
            vectorised([=] { action(which); });
        }
    };
    is(std::integral_constant<Combine, sum>());
    is(std::integral_constant<Combine, product>());
    is(std::integral_constant<Combine, min>());
    is(std::integral_constant<Combine, max>());
}

/// Floats at even distances.
struct Run {
    const float* first = nullptr;
    std::int64_t step = 0;
};

/// Combines a[i] * b[i] into each result[i].
void accumulate(Combine combine, Run a, Run b, float* result, int count) {
    LORIKEET_INDEPENDENT
    for (int i = 0; i < count; ++i) {
        result[i] = combined(combine, result[i], a.first[i * a.step] * b.first[i * b.step]);
    }
}

/// The same, with a loop of its own for each case that vectorises well.
void accumulate_quickly(Combine combine, Run a, Run b, float* result, int count) {
    if (a.step == 1 && b.step == 0) {
        accumulate(combine, {a.first, 1}, {b.first, 0}, result, count);
    } else if (a.step == 0 && b.step == 1) {
        accumulate(combine, {a.first, 0}, {b.first, 1}, result, count);
    } else if (a.step == 1 && b.step == 1) {
        accumulate(combine, {a.first, 1}, {b.first, 1}, result, count);
    } else {
        accumulate(combine, a, b, result, count);
    }
}

/// Combines a[i] * b[i] over a row, whose elements lie together.
float reduce_row(Combine combine, const float* a, Run b, int count) {
    constexpr int lanes = 16;
    std::array<float, lanes> parts{};
    parts.fill(identity_of(combine));
    int done = 0;
    for (; done + lanes <= count; done += lanes) {
        accumulate_quickly(combine, {a + done, 1}, {b.first + done * b.step, b.step}, parts.data(), lanes);
    }
    accumulate_quickly(combine, {a + done, 1}, {b.first + done * b.step, b.step}, parts.data(), count - done);
    float result = parts.front();
    for (int i = 1; i < lanes; ++i) {
        result = combined(combine, result, parts[i]);
    }
    return result;
}

HeadMaker reducer(const Reduction& reduction, const Epilogue& epilogue) {
    static constexpr float one = 1;
    const float* const source = epilogue.floats(reduction.source.first);
    const float* const factor = reduction.factor ? epilogue.floats(reduction.factor->first) : &one;
    const std::int64_t factor_step = reduction.factor ? reduction.factor->step : 0;
    return [=, &reduction](const Patch& patch, float* head) {
        std::fill_n(head, patch.rows * patch.columns, identity_of(reduction.combine));
        with_constant(reduction.combine, [=, &patch, &reduction](Combine combine) {
            const Patch::Place a = patch.places[source_slot];
            const Patch::Place b = patch.places[second_slot];
            for (int row = 0; row < patch.rows; ++row) {
                if (reduction.is_along_rows()) {
                    for (int column = 0; column < patch.columns; ++column) {
                        head[row * patch.columns + column] =
                            reduce_row(combine, source + a.offset + row * a.row_step + column * a.column_step,
                                       {factor + b.offset + row * b.row_step + column * b.column_step, factor_step},
                                       int(reduction.count));
                    }
                    continue;
                }
                for (std::int64_t k = 0; k < reduction.count; ++k) {
                    accumulate_quickly(
                        combine, {source + a.offset + row * a.row_step + k * reduction.source.step, a.column_step},
                        {factor + b.offset + row * b.row_step + k * factor_step, b.column_step},
                        head + row * patch.columns, patch.columns);
                }
            }
        });
    };
}

struct Tables {
    std::vector<PlacedTap> first;
    std::vector<PlacedTap> second;
    std::int64_t first_each = 0;
    std::int64_t second_each = 0;
};

/// Makes `count` neighbours that share their taps.
void resample_run(Combine combine, const Tables& tables, const Patch& patch, int row, int column, const float* source,
                  float* result, int count) {
    const auto at = [&](Slot slot) {
        const Patch::Place& place = patch.places.at(slot);
        return place.offset + row * place.row_step + column * place.column_step;
    };
    for (const PlacedTap& a : std::span(tables.first).subspan(at(second_slot), tables.first_each)) {
        for (const PlacedTap& b : std::span(tables.second).subspan(at(third_slot), tables.second_each)) {
            if (const float weight = a.weight * b.weight; weight != 0) {
                const Run from{source + at(source_slot) + a.offset + b.offset, patch.places[source_slot].column_step};
                accumulate_quickly(combine, from, {&weight, 0}, result, count);
            }
        }
    }
}

HeadMaker resampler(const Resampling& resampling, const Tables& tables, const Epilogue& epilogue) {
    const float* const source = epilogue.floats(resampling.source);
    return [=, &resampling, &tables](const Patch& patch, float* head) {
        std::fill_n(head, patch.rows * patch.columns, identity_of(resampling.combine));
        with_constant(resampling.combine, [=, &patch, &tables](Combine combine) {
            const bool shared = patch.places[second_slot].column_step == 0 && patch.places[third_slot].column_step == 0;
            for (int row = 0; row < patch.rows; ++row) {
                float* const result = head + row * patch.columns;
                if (shared) {
                    resample_run(combine, tables, patch, row, 0, source, result, patch.columns);
                    continue;
                }
                for (int column = 0; column < patch.columns; ++column) {
                    resample_run(combine, tables, patch, row, column, source, result + column, 1);
                }
            }
        });
    };
}

/// The innermost loop makes the columns, unless it is too short to be worth a call: three colours, say.
std::pair<std::size_t, std::size_t> row_and_column_dimensions(const Shape& shape) {
    constexpr std::int64_t short_loop = 8;
    const std::size_t innermost = shape.size() - 1;
    std::size_t columns = innermost;
    for (std::size_t d = innermost; d-- > 0 && shape[columns] < short_loop;) {
        columns = shape[d] > shape[columns] ? d : columns;
    }
    return {columns == innermost && innermost > 0 ? innermost - 1 : innermost, columns};
}

void run_patches(const Layer& layer, const Epilogue& epilogue, const HeadMaker& make_head) {
    constexpr std::int64_t patch_elements = 8 * Epilogue::elements_at_once;
    constexpr double task_flops = 200'000;
    const Shape& shape = epilogue.loops().front().shape;
    const auto [row_dimension, column_dimension] = row_and_column_dimensions(shape);
    Shape extent(shape.size(), 1);
    const std::int64_t columns = std::min<std::int64_t>(shape[column_dimension], Epilogue::elements_at_once);
    extent[row_dimension] = patch_elements / columns;
    extent[column_dimension] = columns;
    Shape grid;
    std::ranges::transform(shape, extent, std::back_inserter(grid), divide_up<std::int64_t>);
    const std::int64_t patches = element_count(grid);
    const auto tasks =
        int(std::clamp<double>(layer.flops() / task_flops, 1, double(std::min<std::int64_t>(patches, 1024))));
    parallel_for(tasks, [&, rows = row_dimension, along = column_dimension](int task) {
        const Scratch head(patch_elements);
        Shape index(shape.size());
        for (std::int64_t number = patches * task / tasks; number < patches * (task + 1) / tasks; ++number) {
            std::int64_t rest = number;
            for (std::size_t d = shape.size(); d-- > 0; rest /= grid[d]) {
                index[d] = rest % grid[d] * extent[d];
            }
            Patch patch(epilogue.loops(), index, rows, along);
            patch.rows = rows == along ? 1 : int(std::min(extent[rows], shape[rows] - index[rows]));
            patch.columns = int(std::min(extent[along], shape[along] - index[along]));
            if (make_head) {
                make_head(patch, head.data());
            }
            epilogue.run(patch, head.data());
        }
    });
}

} // namespace

CpuKernel patch_kernel(const Layer& layer) {
    if (const auto* const resampling = std::get_if<Resampling>(&layer.head)) {
        Tables tables{placed_taps(*resampling, 0), placed_taps(*resampling, 1), taps_each(*resampling, 0),
                      taps_each(*resampling, 1)};
        return [&layer, resampling, tables = std::move(tables)](const Epilogue& epilogue) {
            run_patches(layer, epilogue, resampler(*resampling, tables, epilogue));
        };
    }
    return [&layer](const Epilogue& epilogue) {
        const auto* const reduction = std::get_if<Reduction>(&layer.head);
        run_patches(layer, epilogue, reduction != nullptr ? reducer(*reduction, epilogue) : nullptr);
    };
}

} // namespace lorikeet::nn
