#include "engine/render/gpu_program.hpp"

#include "engine/gpu/device.hpp"
#include "engine/gpu/error.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>

namespace lorikeet::render {
using namespace filters;
namespace {

/// Lays arguments out in a pass's values, and writes the GLSL that reads them back.
class Binder {
public:
    explicit Binder(std::vector<float>& tables) : tables_(tables) {}

    [[nodiscard]] const std::vector<std::int32_t>& values() const { return values_; }

    /// ", first, second"
    std::string bind(const std::vector<Argument>& arguments) {
        std::string text;
        for (const Argument& argument : arguments) {
            text.append(", ").append(std::visit(*this, argument));
        }
        return text;
    }

    std::string operator()(int value) { return fmt::format("int_value({})", add(value)); }
    std::string operator()(float value) { return fmt::format("float_value({})", add(std::bit_cast<int>(value))); }
    std::string operator()(Position /*unused*/) { return "at"; }
    std::string operator()(StepInput /*unused*/) { return "load_base(at)"; }
    std::string operator()(const TableData& table) {
        const int start = int(tables_.size());
        tables_.insert(tables_.end(), table->begin(), table->end());
        return (*this)(start);
    }
    template <std::size_t Count>
    std::string operator()(const std::array<float, Count>& vector) {
        return fmt::format("vec{}({})", Count, bind({vector.begin(), vector.end()}).substr(2));
    }

private:
    std::size_t add(std::int32_t bits) {
        values_.push_back(bits);
        return values_.size() - 1;
    }

    std::vector<float>& tables_;
    std::vector<std::int32_t> values_;
};

std::string finish_function(const std::vector<PixelOp>& ops, Binder& binder) {
    std::set<std::string> included;
    std::string includes;
    std::string body;
    for (const PixelOp& op : ops) {
        if (included.insert(op.function).second) {
            includes += fmt::format("#include \"filters/{}.glsl\"\n", op.function);
        }
        const std::string_view color = op.sees_alpha ? "c" : "c.rgb";
        std::string result = fmt::format("{}({}{})", op.function, color, binder.bind(op.arguments));
        if (op.amount != 1) {
            result = fmt::format("mix({}, {}, {})", color, result, binder(op.amount));
        }
        body += fmt::format("    {} = {};\n", color, result);
    }
    return fmt::format("{}vec4 finish(vec4 c, ivec2 at) {{\n{}    return c;\n}}\n", includes, body);
}

struct Depths {
    Depth source;
    Depth base;
    Depth target;
};

AreaShader copy_shader(const Depths& depths) {
    // Memory is fastest at 16 bytes a thread.
    const bool bytes = depths.source == Depth::u8 && depths.target == Depth::u8;
    return {.source = "#include \"passes/copy.glsl\"\n", .group = {64, 4}, .thread_pixels = {bytes ? 4 : 1, 1}};
}

GpuProgram::Shader make_shader(const Pass& pass, const Depths& depths, Binder& binder) {
    const AreaShader head = pass.area ? pass.area->gpu : copy_shader(depths);
    const auto bits = [](Depth depth) { return 2 * bytes_per_pixel(depth); };
    std::string source = fmt::format(
        "layout(local_size_x = {}, local_size_y = {}) in;\nconst ivec2 THREAD_PIXELS = ivec2({}, {});\n"
        "#define SOURCE_DEPTH {}\n#define BASE_DEPTH {}\n#define TARGET_DEPTH {}\n#define VALUE_VECTORS {}\n"
        "#define SOURCE_OPAQUE {}\n#define TARGET_OPAQUE {}\n#define PREMULTIPLY {}\n#define UNPREMULTIPLY {}\n"
        "#include \"lib/pass.glsl\"\n",
        head.group.width, head.group.height, head.thread_pixels.width, head.thread_pixels.height, bits(depths.source),
        bits(depths.base), bits(depths.target), GpuProgram::values_bytes / 16, pass.input_opaque, pass.opaque,
        pass.premultiply, pass.unpremultiply);
    source += fmt::format("#define ARGUMENTS {}\n", binder.bind(head.arguments));
    // A list of weights varies in length, so it goes last, where it does not move the colour steps' values.
    source += finish_function(pass.pixel_ops, binder);
    source += fmt::format("const int WEIGHTS = {};\n", divide_up<std::size_t>(binder.values().size(), 4));
    while (binder.values().size() % 4 != 0) {
        binder(0);
    }
    binder.bind({head.weights.begin(), head.weights.end()});
    return {
        .source = source + head.source,
        .group_pixels = {head.group.width * head.thread_pixels.width, head.group.height * head.thread_pixels.height}};
}

template <class Number>
std::size_t append_aligned(std::vector<std::byte>& bytes, const std::vector<Number>& numbers) {
    const std::size_t offset = round_up(bytes.size(), gpu::binding_alignment);
    const std::span<const std::byte> added = std::as_bytes(std::span(numbers));
    bytes.resize(offset);
    bytes.insert(bytes.end(), added.begin(), added.end());
    return offset;
}

} // namespace

GpuProgram make_program(const Plan& plan, Depth source, Depth output) {
    const auto depth_of = [&](std::size_t surface) { return plan.surface_depth(surface, source, output); };
    GpuProgram program;
    std::vector<float> tables(1); // A binding cannot be empty.
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        const Pass& pass = plan.passes[i];
        Binder binder(tables);
        program.shaders.push_back(
            make_shader(pass, {depth_of(i), depth_of(pass.base.value_or(i)), depth_of(i + 1)}, binder));
        if (binder.values().size() * sizeof(std::int32_t) > GpuProgram::values_bytes) {
            throw gpu::DeviceError("the steps have more settings than one shader can hold");
        }
        program.shaders.back().values_offset = append_aligned(program.constants, binder.values());
    }
    program.constants.resize(program.shaders.back().values_offset + GpuProgram::values_bytes);
    program.tables_offset = append_aligned(program.constants, tables);
    return program;
}

} // namespace lorikeet::render
