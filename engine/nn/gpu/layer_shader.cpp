#include "engine/nn/gpu/layer_shader.hpp"

#include "engine/nn/cpu/arithmetic.hpp"
#include "engine/nn/gpu/weight_packing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace lorikeet::nn {
namespace {

/// As in shaders/nn/layer.glsl.
enum class Access : std::uint8_t { together, same, apart };

std::string_view name_of(Op op) {
#define LORIKEET_TEXT(name, arity) #name,
    constexpr std::array names{"", "", "", LORIKEET_FUNCTIONS(LORIKEET_TEXT)};
#undef LORIKEET_TEXT
    return names.at(std::size_t(op));
}

/// `step` is how far a kernel moves the view beside its loops.
Access access_of(const View& view, std::int64_t step = 0) {
    const auto aligned = [](std::int64_t number) { return number % 4 == 0; };
    if (view.strides.back() == 0) {
        return Access::same;
    }
    const bool together = view.strides.back() == 1 && aligned(view.offset) && aligned(step) &&
                          std::all_of(view.strides.begin(), view.strides.end() - 1, aligned);
    return together ? Access::together : Access::apart;
}

/// For four neighbours along a row of `length` that starts at each element of the view.
Access access_along_rows(View view, std::int64_t length) {
    view.strides.push_back(1);
    return access_of(view, length);
}

std::string_view file_of(TiledKernel kernel) {
    constexpr std::array files{"depthwise",        "weight_gradient", "product_portable",  "attention_portable",
                               "product_matrices", "patch_matrices",  "attention_matrices"};
    return files.at(std::size_t(kernel));
}

/// Whether the kernel of any pixel of the result covers padding.
bool reaches_outside(const Convolution& c, const Shape& result) {
    const auto along = [&](const Window& w, std::size_t axis) {
        return w.pad > 0 || (result[axis] - 1) * w.stride - w.pad + w.span() > c.source.shape[axis];
    };
    return along(c.rows, 2) || along(c.columns, 3);
}

class ShaderWriter {
public:
    ShaderWriter(const Program& program, const Layer& layer, const Tiling& tiling, const Arithmetic& arithmetic)
        : program_(program), layer_(layer), tiling_(tiling), arithmetic_(arithmetic), loops_(loops_of(layer)) {}

    LayerShader write() && {
        const std::string_view kernel = std::visit([&](const auto& head) { return describe(head); }, layer_.head);
        for (std::size_t slot = first_operand_slot; slot < loops_.size(); ++slot) {
            read(slot, access_of(loops_[slot]));
        }
        describe_loops();
        shader_.source =
            fmt::format("{}#include \"nn/extensions.glsl\"\n{}#include \"nn/layer.glsl\"\n"
                        "#include \"nn/arithmetic.glsl\"\n{}{}#include \"nn/writer.glsl\"\n#include \"nn/{}.glsl\"\n",
                        defines_, moving_loops(), readers_, epilogue(), kernel);
        return std::move(shader_);
    }

private:
    void define(std::string_view name, const auto& value) { defines_ += fmt::format("#define {} {}\n", name, value); }

    void set_counts(std::initializer_list<std::int64_t> counts) {
        std::ranges::copy(counts, shader_.numbers.counts.begin());
    }

    [[nodiscard]] Storage storage_in(std::size_t slot) const { return program_.buffers[loops_[slot].buffer].storage; }

    void read(std::size_t slot, Access access) {
        shader_.buffers[slot] = loops_[slot].buffer;
        access = lanes_ == 1 ? Access::same : access;
        readers_ += fmt::format("#define SLOT {}\n#define STORAGE {}\n#define ACCESS {}\n#include \"nn/reader.glsl\"\n",
                                slot, int(storage_in(slot)), int(access));
    }

    void define_combining(Combine combine) {
        define("COMBINE", std::array{"op_add", "op_multiply", "op_min", "op_max"}.at(std::size_t(combine)));
        define("IDENTITY", fmt::format("{:#x}u", std::bit_cast<std::uint32_t>(identity_of(combine))));
    }

    /// Each of these returns the name of the kernel's file.
    std::string_view describe(std::monostate) {
        constexpr std::int64_t square = 32;
        const Shape& shape = loops_[target_slot].shape;
        for (const View& operand : std::span(loops_).subspan(first_operand_slot)) {
            const auto along = std::size_t(std::ranges::find(operand.strides, 1) - operand.strides.begin());
            if (along + 1 < shape.size() && operand.strides.back() != 0 &&
                std::min(shape[along], shape.back()) >= square) {
                define("CROSS_LOOP", along);
                define("SQUARE", square);
                shader_.workgroups = element_count(shape) / shape[along] / shape.back() *
                                     divide_up(shape[along], square) * divide_up(shape.back(), square);
                return "crosswise_map";
            }
        }
        return "map";
    }

    std::string_view describe(const Reduction& reduction) {
        define_combining(reduction.combine);
        define("HAS_FACTOR", int(reduction.factor.has_value()));
        set_counts({reduction.count, reduction.source.step, reduction.factor ? reduction.factor->step : 0});
        if (reduction.is_along_rows()) {
            return describe_rows(reduction);
        }
        read(source_slot, access_of(loops_[source_slot], reduction.source.step));
        if (reduction.factor) {
            read(second_slot, access_of(loops_[second_slot], reduction.factor->step));
        }
        return "reduce";
    }

    std::string_view describe_rows(const Reduction& reduction) {
        read(source_slot, access_along_rows(loops_[source_slot], reduction.count));
        if (reduction.factor) {
            read(second_slot, access_along_rows(loops_[second_slot], reduction.count));
        }
        lanes_ = 1;
        const int sharers = reduction.count >= 256 ? 16 : 8;
        define("SHARERS", sharers);
        shader_.workgroups = divide_up<std::int64_t>(layer_.target.count(), tiling_.threads / sharers);
        return "reduce_rows";
    }

    std::string_view describe(const Attention& attention) {
        set_counts({attention.key_count(), std::bit_cast<std::int32_t>(attention.scale)});
        for (const Slot slot : {source_slot, second_slot, third_slot}) {
            read(slot, access_of(loops_[slot]));
        }
        for (std::size_t i = 0; i < attention.biases.size(); ++i) {
            define(fmt::format("BIAS_{}", i), first_operand_slot + layer_.operands.size() + i);
        }
        const auto is_in_eights = [&](Slot slot) {
            const View& view = loops_[slot];
            return storage_in(slot) == Storage::f16 && view.shape.back() % 16 == 0 && view.offset % 8 == 0 &&
                   std::all_of(view.strides.begin(), view.strides.end() - 1, [](auto step) { return step % 8 == 0; });
        };
        define("ROWS_IN_EIGHTS", int(is_in_eights(second_slot) && is_in_eights(third_slot)));
        define("KEY_WIDTH", attention.keys.shape.back());
        define("VALUE_WIDTH", attention.values.shape.back());
        define("TILE_QUERIES", tiling_.pixels);
        define("TILE_KEYS", tiling_.depth);
        define("WHOLE_BLOCKS", int(attention.key_count() % tiling_.depth == 0));
        define("TEAM_SIZE", arithmetic_.team_size);
        define("STAGE_SIZE", stage_size(attention, tiling_));
        shader_.workgroups = attention.batch() * divide_up<std::int64_t>(attention.query_count(), tiling_.pixels);
        return file_of(tiling_.kernel);
    }

    std::string_view describe(const Resampling& resampling) {
        define_combining(resampling.combine);
        set_counts({taps_each(resampling, 0), taps_each(resampling, 1)});
        lanes_ = loops_[second_slot].strides.back() == 0 && loops_[third_slot].strides.back() == 0 ? 4 : 1;
        const auto stride = [&](const Taps& taps) { return resampling.source.strides[taps.axis]; };
        read(source_slot,
             access_of(loops_[source_slot], stride(resampling.axes.front()) | stride(resampling.axes.back())));
        return "resample";
    }

    std::string_view describe(const Convolution& c) {
        Shape slice = layer_.target.shape;
        slice[0] = c.source.shape[0];
        const auto unit = std::bit_cast<std::int32_t>(tiling_.on_matrices() ? unit_of_halves(program_, c) : 1.0F);
        set_counts({c.source.shape[2], c.source.shape[3], c.columns.pad, c.rows.pad, slice[0], tiling_.slices, unit,
                    c.weights_step});
        define("HAS_PADDING", int(reaches_outside(c, slice)));
        shader_.workgroups = c.depthwise ? 0 : tiling_.workgroups(slice) * tiling_.slices;
        return describe_product(c, c.live ? &c.weights : nullptr);
    }

    std::string_view describe(const WeightGradient& head) {
        const Convolution& c = head.convolution;
        const Shape& result = head.gradient.shape;
        set_counts(
            {c.source.shape[2], c.source.shape[3], c.columns.pad, c.rows.pad, result[0], 1, 0, result[2], result[3]});
        define("HAS_PADDING", int(reaches_outside(c, result)));
        shader_.workgroups = tiling_.workgroups(layer_.target.shape);
        return describe_product(c, &head.gradient);
    }

    /// `matrix` is the right one of the product, unless that is packed weights.
    std::string_view describe_product(const Convolution& c, const View* matrix) {
        const std::int64_t outputs = c.weights.shape[0];
        define("LIVE_MATRIX", int(matrix != nullptr));
        define("BY_IMAGE", int(tiling_.by_image));
        if (matrix != nullptr) {
            loops_[second_slot].buffer = matrix->buffer;
            loops_[second_slot].offset = matrix->offset;
            const bool together = outputs % 4 == 0 && matrix->offset % 4 == 0;
            define("MATRIX_TOGETHER", int(together));
            read(second_slot, together ? Access::together : Access::apart);
        }
        loops_[source_slot] = transposed(c.source, channels_last(4));
        read(source_slot, has_aligned_channels(c, 4) ? Access::together : Access::apart);
        define("SOURCE_TOGETHER", int(has_aligned_channels(c, 4)));
        define("SOURCE_IN_EIGHTS", int(has_aligned_channels(c, 8) && storage_in(source_slot) == Storage::f16));
        define("INPUTS", c.source.shape[1]);
        define("OUTPUTS", outputs);
        define("PADDED_OUTPUTS", round_up<std::int64_t>(outputs, tiling_.outputs));
        define("KERNEL_ROWS", c.rows.length);
        define("KERNEL_COLUMNS", c.columns.length);
        define("KERNEL_STRIDE", fmt::format("ivec2({}, {})", c.columns.stride, c.rows.stride));
        define("DILATION", fmt::format("ivec2({}, {})", c.columns.dilation, c.rows.dilation));
        define("TILE_PIXELS", tiling_.pixels);
        define("TILE_OUTPUTS", tiling_.outputs);
        define("TILE_DEPTH", tiling_.depth);
        if (tiling_.on_matrices()) {
            define("TEAM_SIZE", arithmetic_.team_size);
            define("TEAM_ROWS", tiling_.rows);
            define("TEAM_COLUMNS", tiling_.columns);
            define("STAGE_SIZE", tiling_.stage_size());
        } else {
            define("VECTORS", tiling_.columns);
        }
        return file_of(tiling_.kernel);
    }

    void describe_loops() {
        const View& target = loops_[target_slot];
        const bool whole_vectors = lanes_ == 4 && target.shape.back() % 4 == 0 && access_of(target) == Access::together;
        shader_.buffers[target_slot] = target.buffer;
        define("TARGET_STORAGE", int(storage_in(target_slot)));
        define("TARGET_ACCESS", int(whole_vectors ? Access::together : Access::apart));
        // Only parameters are ever updated in place.
        define("UNSHARED", program_.buffers[target.buffer].parameter_offset ? "" : "restrict");
        define("RANK", target.rank());
        define("LANES", lanes_);
        define("THREADS", tiling_.threads);
        define("USES_HALVES", int(arithmetic_.halves));
        define("MATRICES", int(tiling_.on_matrices() ? arithmetic_.matrices : gpu::Matrices::none));
        if (tiling_.on_matrices()) {
            define("PART_ROWS", arithmetic_.shape.rows);
            define("PART_COLUMNS", arithmetic_.shape.columns);
            define("PART_DEPTH", arithmetic_.shape.depth);
        }
        std::ranges::copy(target.shape, shader_.numbers.lengths.begin());
        for (std::size_t slot = 0; slot < loops_.size(); ++slot) {
            std::ranges::copy(loops_[slot].strides, shader_.numbers.places.at(slot).strides.begin());
            shader_.numbers.places.at(slot).offset[0] = std::int32_t(loops_[slot].offset);
        }
        if (shader_.workgroups == 0) {
            const std::int64_t inner = target.shape.back();
            shader_.workgroups =
                divide_up<std::int64_t>(target.count() / inner * divide_up(inner, lanes_), tiling_.threads);
        }
    }

    /// For each slot, a bit for each loop that moves it. The others cost no arithmetic.
    [[nodiscard]] std::string moving_loops() const {
        std::array<unsigned, slot_count> masks{};
        for (std::size_t slot = 0; slot < loops_.size(); ++slot) {
            for (std::size_t loop = 0; loop < loops_[slot].rank(); ++loop) {
                masks.at(slot) |= loops_[slot].strides[loop] != 0 ? 1U << loop : 0;
            }
        }
        return fmt::format("const int MOVING_LOOPS[] = {{{}}};\n", fmt::join(masks, ", "));
    }

    std::string epilogue() {
        std::string body;
        for (std::size_t i = 0; i < layer_.epilogue.size(); ++i) {
            const Instruction& instruction = layer_.epilogue[i];
            std::string value = "head";
            if (instruction.op == Op::operand) {
                value = fmt::format("read_{}()", first_operand_slot + instruction.arguments[0]);
            } else if (instruction.op == Op::literal) {
                shader_.numbers.literals.at(i) = instruction.literal;
                value = fmt::format("vec4(literals[{}][{}])", i / 4, i % 4);
            } else if (instruction.op != Op::head) {
                value = fmt::format("op_{}(v{})", name_of(instruction.op),
                                    fmt::join(std::span(instruction.arguments).first(arity(instruction.op)), ", v"));
            }
            body += fmt::format("    vec4 v{} = {};\n", i, value);
        }
        return fmt::format("vec4 epilogue(vec4 head) {{\n{}    return v{};\n}}\n", body, layer_.epilogue.size() - 1);
    }

    const Program& program_;
    const Layer& layer_;
    const Tiling& tiling_;
    const Arithmetic& arithmetic_;
    std::vector<View> loops_;
    std::int64_t lanes_ = 4;
    std::string defines_;
    std::string readers_;
    LayerShader shader_;
};

} // namespace

LayerShader make_shader(const Program& program, const Layer& layer, const Tiling& tiling,
                        const Arithmetic& arithmetic) {
    return ShaderWriter(program, layer, tiling, arithmetic).write();
}

} // namespace lorikeet::nn
