#include "engine/render/gpu/program.hpp"

#include "engine/gpu/error.hpp"
#include "engine/nn/executable.hpp"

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
    std::string operator()(StepInput /*unused*/) { return "step_input"; }
    std::string operator()(MaskValue /*unused*/) { return "load_mask(at)"; }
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

std::string finish_function(const Pass& pass, Binder& binder) {
    std::set<std::string> included;
    std::string includes;
    std::string body =
        fmt::format("    vec4 base_pixel = {};\n    vec4 remembered, step_input;\n", pass.base ? "load_base(at)" : "c");
    for (const auto& [op, remembers, recalls, is_masked_blend] : pass.pixel_stages) {
        if (included.insert(op.function).second) {
            includes += fmt::format("#include \"filters/{}.glsl\"\n", op.function);
        }
        body +=
            fmt::format("    {0}step_input = {1};\n    {2} = {3}({2}{4});\n", remembers ? "remembered = c;\n    " : "",
                        recalls ? "remembered" : "base_pixel", op.sees_alpha ? "c" : "c.rgb",
                        op.function.substr(op.function.find('/') + 1), binder.bind(op.arguments));
    }
    return fmt::format("{}vec4 finish(vec4 c, ivec2 at) {{\n{}    return c;\n}}\n", includes, body);
}

struct Depths {
    Depth source;
    Depth base;
    Depth mask;
    Depth target;
};

AreaShader copy_shader(const Depths& depths) {
    // Memory is fastest at 16 bytes a thread.
    const bool bytes = depths.source == Depth::u8 && depths.target == Depth::u8;
    return {.source = "#include \"passes/copy.glsl\"\n", .group = {64, 4}, .thread_pixels = {bytes ? 4 : 1, 1}};
}

GpuProgram::Shader make_shader(const AreaShader& head, const Pass& pass, bool input_opaque, const Depths& depths,
                               Binder& binder) {
    const auto bits = [](Depth depth) { return 2 * bytes_per_pixel(depth); };
    std::string source =
        fmt::format("layout(local_size_x = {}, local_size_y = {}) in;\nconst ivec2 THREAD_PIXELS = ivec2({}, {});\n"
                    "#define SOURCE_DEPTH {}\n#define BASE_DEPTH {}\n#define MASK_DEPTH {}\n#define TARGET_DEPTH {}\n"
                    "#define VALUE_VECTORS {}\n#define SOURCE_OPAQUE {}\n#define TARGET_OPAQUE {}\n#define PREMULTIPLY "
                    "{}\n#define UNPREMULTIPLY {}\n"
                    "#include \"lib/pass.glsl\"\n",
                    head.group.width, head.group.height, head.thread_pixels.width, head.thread_pixels.height,
                    bits(depths.source), bits(depths.base), bits(depths.mask), bits(depths.target),
                    GpuProgram::values_bytes / 16, input_opaque, pass.opaque(), pass.premultiply, pass.unpremultiply);
    source += fmt::format("#define ARGUMENTS {}\n", binder.bind(head.arguments));
    // A list of weights varies in length, so it goes last, where it does not move the colour steps' values.
    source += finish_function(pass, binder);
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

Depth network_depth(const Plan& plan, std::size_t pass, Depth output) {
    return plan.passes[pass].pixel_stages.empty() ? plan.depth_of(plan.target_of(pass), output) : Depth::f32;
}

GpuProgram make_program(const Plan& plan, Depth output) {
    GpuProgram program{.constants = std::vector<std::byte>(sizeof(nn::Faults))};
    std::vector<float> tables(1); // A binding cannot be empty.
    const auto add = [&](const AreaShader& head, const Pass& pass, bool input_opaque, const Depths& depths) {
        Binder binder(tables);
        GpuProgram::Shader shader = make_shader(head, pass, input_opaque, depths, binder);
        if (binder.values().size() * sizeof(std::int32_t) > GpuProgram::values_bytes) {
            throw gpu::DeviceError("the steps have more settings than one shader can hold");
        }
        shader.values_offset = append_aligned(program.constants, binder.values());
        return shader;
    };
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        const Pass& pass = plan.passes[i];
        const Format& input = plan.format_of(pass.input);
        const auto depth_of = [&](std::optional<std::size_t> surface) {
            return plan.depth_of(surface.value_or(pass.input), output);
        };
        Depths depths{depth_of(pass.input), depth_of(pass.base), depth_of(pass.mask), depth_of(plan.target_of(i))};
        bool input_opaque = input.opaque;
        if (pass.network() != nullptr) {
            const AreaShader window{"#include \"passes/network_window.glsl\"\n", {input.size.width, input.size.height}};
            program.windows[i] = add(window, {.result = pass.head->inputs.front()}, input.opaque,
                                     {depths.source, depths.source, depths.source, depths.source});
            depths.source = network_depth(plan, i, output);
            input_opaque = pass.head->format.opaque;
        }
        program.shaders.push_back(
            add(pass.area() != nullptr ? pass.area()->gpu : copy_shader(depths), pass, input_opaque, depths));
    }
    program.constants.resize(program.shaders.back().values_offset + GpuProgram::values_bytes);
    program.tables_offset = append_aligned(program.constants, tables);
    return program;
}

} // namespace lorikeet::render
