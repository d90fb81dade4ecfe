#include "engine/nn/cpu/epilogue.hpp"

#include "engine/core/system/simd.hpp"
#include "engine/nn/cpu/arithmetic.hpp"
#include "engine/nn/executable.hpp"

#include <algorithm>

namespace lorikeet::nn {
namespace {

/// A part of a patch, in one buffer.
struct Piece {
    std::byte* buffer = nullptr;
    Storage storage = Storage::f32;
    Patch::Place place;
    int rows = 0;
    int columns = 0;

    /// The floats themselves, if they already lie as in a register.
    [[nodiscard]] float* in_place() const {
        const bool dense = (columns == 1 || place.column_step == 1) && (rows == 1 || place.row_step == columns);
        return dense && storage == Storage::f32 ? reinterpret_cast<float*>(buffer) + place.offset : nullptr;
    }

    /// Calls `action` with each stored element and its index in a register.
    template <class Action>
    void for_each(Action action) const {
        const Depth depth = holds_pixels(storage) ? Depth(int(storage) - int(Storage::pixels8)) : Depth::f32;
        with_sample_type(depth, [&]<class Sample>(Sample) {
            vectorised([action, piece = *this] {
                for (int row = 0; row < piece.rows; ++row) {
                    Sample* const stored =
                        reinterpret_cast<Sample*>(piece.buffer) + piece.place.offset + row * piece.place.row_step;
                    const auto walk = [&](auto step) {
                        LORIKEET_INDEPENDENT
                        for (std::int64_t i = 0; i < piece.columns; ++i) {
                            action(stored[i * step], row * piece.columns + i);
                        }
                    };
                    piece.place.column_step == 1 ? walk(std::integral_constant<int, 1>())
                                                 : walk(piece.place.column_step);
                }
            });
        });
    }

    const float* read(float* spare) const {
        if (const float* const floats = in_place()) {
            return floats;
        }
        for_each([spare](auto sample, std::int64_t i) { spare[i] = to_unit(sample); });
        return spare;
    }

    void write(const float* values) const {
        for_each([values]<class Sample>(Sample& sample, std::int64_t i) { sample = from_unit<Sample>(values[i]); });
    }
};

void compute(Op op, const float* a, const float* b, const float* c, float* result, int count) {
    with_function(op, [&](auto function) {
        vectorised([=] {
            LORIKEET_INDEPENDENT
            for (int i = 0; i < count; ++i) {
                result[i] = function(a[i], b[i], c[i]);
            }
        });
    });
}

void check_finite(const float* values, int count) {
    int finite = 0;
    for (int i = 0; i < count; ++i) {
        finite += int(std::abs(values[i]) <= std::numeric_limits<float>::max());
    }
    if (finite != count) {
        throw NotFinite();
    }
}

} // namespace

Patch::Patch(const std::vector<View>& loops, std::span<const std::int64_t> index, std::size_t row_dimension,
             std::size_t column_dimension) {
    for (std::size_t slot = 0; slot < loops.size(); ++slot) {
        const View& view = loops[slot];
        places.at(slot) = {view.offset, view.strides[row_dimension], view.strides[column_dimension]};
        for (std::size_t d = 0; d < index.size(); ++d) {
            places.at(slot).offset += index[d] * view.strides[d];
        }
    }
}

void Epilogue::run(const Patch& patch, const float* head) const {
    for (int first = 0; first < patch.columns; first += elements_at_once) {
        run_columns(patch, first, std::min(elements_at_once, patch.columns - first), head);
    }
}

void Epilogue::run_on_pixels(std::int64_t image, std::int64_t y, std::int64_t x, int count, int first, int end,
                             const float* head) const {
    Patch patch(loops_, std::array<std::int64_t, 4>{image, y, x, first}, 2, 3);
    patch.rows = count;
    patch.columns = end - first;
    run(patch, head);
}

void Epilogue::run_columns(const Patch& patch, int first, int columns, const float* head) const {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing them would cost more than most epilogues do
    alignas(64) std::array<std::array<float, elements_at_once>, Layer::max_instructions> registers;
    std::array<const float*, Layer::max_instructions> values{};
    const int most_rows = columns == patch.columns ? elements_at_once / columns : 1;
    for (int row = 0; row < patch.rows; row += most_rows) {
        const int rows = std::min(most_rows, patch.rows - row);
        const auto piece = [&](std::size_t slot) {
            Patch::Place place = patch.places.at(slot);
            place.offset += row * place.row_step + first * place.column_step;
            const std::size_t buffer = loops_[slot].buffer;
            return Piece{addresses_[buffer], program_.buffers[buffer].storage, place, rows, columns};
        };
        const Piece target = piece(target_slot);
        const std::size_t last = layer_.epilogue.size() - 1;
        for (std::size_t i = 0; i <= last; ++i) {
            const Instruction& instruction = layer_.epilogue[i];
            const auto [a, b, c] = instruction.arguments;
            float* result = registers[i].data();
            // Literals and biases are the same in every row, so their registers are filled once.
            if (arity(instruction.op) > 0) {
                result = i == last && target.in_place() != nullptr ? target.in_place() : result;
                compute(instruction.op, values[a], values[b], values[c], result, rows * columns);
                values[i] = result;
            } else if (instruction.op == Op::head) {
                values[i] = head + std::ptrdiff_t{row} * patch.columns + first;
            } else if (instruction.op == Op::literal) {
                std::fill_n(result, row == 0 ? rows * columns : 0, instruction.literal);
                values[i] = result;
            } else if (row == 0 || patch.places.at(first_operand_slot + a).row_step != 0) {
                values[i] = piece(first_operand_slot + a).read(result);
            }
        }
        if (holds_pixels(target.storage)) {
            check_finite(values[last], rows * columns);
        }
        if (values[last] != target.in_place()) {
            target.write(values[last]);
        }
    }
}

} // namespace lorikeet::nn
