#pragma once

// Turns a function that is both GLSL and C++ into an operation with both back ends.

#include "engine/core/image/rgb_shuffles.hpp"
#include "engine/core/system/simd.hpp"
#include "engine/filters/cpu/shortcuts.hpp"
#include "engine/filters/glsl.hpp"

#include <concepts>

namespace lorikeet::filters {
namespace detail {

/// Settings are doubles, and shaders take floats.
template <class T>
auto narrow(const T& argument) {
    if constexpr (std::is_same_v<T, double>) {
        return static_cast<float>(argument);
    } else {
        return argument;
    }
}

template <class T>
Argument for_gpu(const T& argument) {
    if constexpr (std::is_same_v<T, shaders::vec2>) {
        return std::array{argument.x, argument.y};
    } else if constexpr (std::is_same_v<T, shaders::vec3>) {
        return std::array{argument.r, argument.g, argument.b};
    } else {
        return narrow(argument);
    }
}

template <class T>
auto for_cpu(const T& argument) {
    if constexpr (std::is_same_v<T, TableData>) {
        return argument->data();
    } else {
        return narrow(argument);
    }
}

template <class T>
auto for_pixel(const T& argument, const PixelRun& run, int i) {
    if constexpr (std::is_same_v<T, Position>) {
        return shaders::ivec2(run.x + i, run.y);
    } else if constexpr (std::is_same_v<T, StepInput>) {
        return shaders::vec4(run.step_input[0][i], run.step_input[1][i], run.step_input[2][i], run.step_input[3][i]);
    } else if constexpr (std::is_same_v<T, MaskValue>) {
        return run.mask[i];
    } else {
        return argument;
    }
}

template <class Color, class... Parameters>
constexpr bool sees_alpha(Color (* /*function*/)(Color, Parameters...)) {
    return std::is_same_v<Color, shaders::vec4>;
}

template <auto Function, class... Arguments>
void map_pixels(const PixelRun& run, Arguments... arguments) {
    vectorised([=] {
        const auto [r, g, b, a] = run.color;
        LORIKEET_INDEPENDENT
        for (int i = 0; i < run.count; ++i) {
            if constexpr (sees_alpha(Function)) {
                const shaders::vec4 c = Function({r[i], g[i], b[i], a[i]}, for_pixel(arguments, run, i)...);
                r[i] = c.r, g[i] = c.g, b[i] = c.b, a[i] = c.a;
            } else {
                const shaders::vec3 c = Function({r[i], g[i], b[i]}, for_pixel(arguments, run, i)...);
                r[i] = c.r, g[i] = c.g, b[i] = c.b;
            }
        }
    });
}

/// Without the alpha.
template <auto Function, class... Arguments>
Word map_word(Word word, const Arguments&... arguments) {
    const shaders::vec3 c = Function({unit_in<8>(word, 0), unit_in<8>(word, 8), unit_in<8>(word, 16)}, arguments...);
    return level_of<8>(c.r) | level_of<8>(c.g) << 8U | level_of<8>(c.b) << 16U;
}

template <auto Function, class... Arguments>
void map_bytes(const PixelRun& run, const Word* from, Word* to, Arguments... arguments) {
    vectorised([=] {
        LORIKEET_INDEPENDENT
        for (int i = 0; i < run.count; ++i) {
            to[i] = map_word<Function>(from[i], for_pixel(arguments, run, i)...) | (from[i] & 0xFF000000U);
        }
    });
}

/// Its shuffles go on beside its arithmetic, where passes of their own would add a sixth.
template <auto Function, class... Arguments>
void map_rgb_bytes(const PixelRun& run, const std::uint8_t* from, std::uint8_t* to, Arguments... arguments) {
    vectorised([=] {
        constexpr int group = PixelShortcuts::rgb_group;
        for (int first = 0; first < run.count; first += group) {
            alignas(64) std::array<Word, group> words;
            add_alpha(from + 3 * first, reinterpret_cast<std::uint8_t*>(words.data()), group);
            LORIKEET_INDEPENDENT
            for (int i = 0; i < group; ++i) {
                words[i] = map_word<Function>(words[i], for_pixel(arguments, run, first + i)...);
            }
            drop_alpha(reinterpret_cast<const std::uint8_t*>(words.data()), to + 3 * first, group);
        }
    });
}

template <auto Function, bool Alpha, class... Arguments>
void gather_pixels(const Planes& in, const Planes& out, Arguments... arguments) {
    const Rect from = in.rect();
    const Rect to = out.rect();
    const shaders::Pixels source{
        in.row(0, from.y), in.row(1, from.y), in.row(2, from.y), in.row(3, from.y), from.x, from.y, in.stride()};
    for (int y = to.y; y < to.bottom(); ++y) {
        vectorised([=, r = out.row(0, y), g = out.row(1, y), b = out.row(2, y), a = out.row(Alpha ? 3 : 0, y)] {
            LORIKEET_INDEPENDENT
            for (int i = 0; i < to.width; ++i) {
                const shaders::vec4 c = Function(source, {to.x + i, y}, arguments...);
                r[i] = c.r, g[i] = c.g, b[i] = c.b;
                if constexpr (Alpha) {
                    a[i] = c.a;
                }
            }
        });
    }
}

} // namespace detail

/// `Function` is `vec3 name(vec3 color, arguments...)`, or the same with vec4, in shaders/filters/<name>.glsl.
template <auto Function, class... Arguments>
PixelOp per_pixel(std::string_view name, const Arguments&... arguments) {
    PixelOp op{
        .function = std::string(name),
        .sees_alpha = detail::sees_alpha(Function),
        .arguments = {detail::for_gpu(arguments)...},
        .cpu = [=](const PixelRun& run) { detail::map_pixels<Function>(run, detail::for_cpu(arguments)...); },
    };
    if constexpr (!detail::sees_alpha(Function)) {
        op.shortcuts =
            offer(PixelShortcuts{[=](const PixelRun& run, const Word* from, Word* to) {
                                     detail::map_bytes<Function>(run, from, to, detail::for_cpu(arguments)...);
                                 },
                                 [=](const PixelRun& run, const std::uint8_t* from, std::uint8_t* to) {
                                     detail::map_rgb_bytes<Function>(run, from, to, detail::for_cpu(arguments)...);
                                 }});
    }
    return op;
}

/// As per_pixel(), for a costly function that treats each channel by itself.
template <auto Function, class... Arguments>
PixelOp per_channel(std::string_view name, const Arguments&... arguments) {
    PixelOp op = per_pixel<Function>(name, arguments...);
    op.shortcuts = offer(PixelShortcuts{.tabulate = true});
    return op;
}

/// Gives `op` its code: `Function` is `vec4 name(Pixels source, ivec2 at, arguments...)` in
/// shaders/filters/<name>.glsl.
template <auto Function, class... Arguments>
AreaOp gathering(const std::string& name, AreaOp op, const Arguments&... arguments) {
    op.needs_alpha_plane = true;
    op.cpu = [=](const Planes& in, const Planes& out) {
        if (out.channels() == 4) {
            detail::gather_pixels<Function, true>(in, out, detail::for_cpu(arguments)...);
        } else {
            detail::gather_pixels<Function, false>(in, out, detail::for_cpu(arguments)...);
        }
    };
    op.gpu.source = "#define GATHER " + name.substr(name.find('/') + 1) + "\n#include \"filters/" + name + ".glsl\"\n" +
                    "#include \"passes/gather.glsl\"\n";
    op.gpu.arguments = {detail::for_gpu(arguments)...};
    return op;
}

} // namespace lorikeet::filters
