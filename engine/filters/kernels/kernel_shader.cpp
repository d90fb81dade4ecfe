#include "engine/filters/kernels/kernel_shader.hpp"

#include "engine/core/text/text.hpp"
#include "engine/filters/kernels/kernel_limits.hpp"
#include "engine/filters/kernels/kernel_tokens.hpp"
#include "engine/gpu/compiler.hpp"
#include "engine/gpu/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace lorikeet::filters {
namespace {

/// The user's global names get this prefix, so that they may be anything that the engine's shaders use too.
constexpr std::string_view prefix = "users_own_";

/// Stands in for shaders/lib/pass.glsl when the code is compiled only to find its errors.
constexpr std::string_view stand_in = R"(
int int_value(int index) { return 0; }
float float_value(int index) { return 0.0; }
ivec2 first_pixel() { return ivec2(0); }
bool is_outside(ivec2 at) { return false; }
vec4 load(ivec2 at) { return vec4(0.0); }
void store(ivec2 at, vec4 c) {}
)";

/// Outside all brackets, a declared name follows its type or a comma, and comes before one of a few signs.
std::set<std::string> global_names(std::string_view code) {
    const std::vector<std::string_view> tokens = tokens_of(code);
    const auto is_one_of = [](std::string_view token, std::string_view signs) {
        return signs.find(token[0]) != std::string_view::npos;
    };
    std::set<std::string> names;
    int depth = 0;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        depth += int(is_one_of(tokens[i], "({[")) - int(is_one_of(tokens[i], ")}]"));
        const bool after_type = is_word_letter(tokens[i - 1][0]) || is_one_of(tokens[i - 1], ",]");
        const bool is_array_type = tokens[i + 1] == "[" && tokens[i - 1] == "const";
        if (depth == 0 && is_word_letter(tokens[i][0]) && after_type && !is_array_type &&
            is_one_of(tokens[i + 1], "(=;,[{")) {
            names.emplace(tokens[i]);
        }
    }
    return names;
}

/// These would reach buffers or threads that the engine has not set up for it, which can crash a driver.
void refuse_engine_words(const std::filesystem::path& file, std::string_view code) {
    constexpr std::array words{"layout", "uniform", "buffer", "shared", "barrier"};
    for (const std::string_view token : tokens_of(code)) {
        if (std::ranges::find(words, token) != words.end()) {
            const auto line = std::ranges::count(code.substr(0, std::size_t(token.data() - code.data())), '\n') + 1;
            throw FileError(file, int(line),
                            fmt::format("'{}' cannot be used in a kernel; declare settings with //!", token));
        }
    }
}

/// A macro would also rename the components in `color.r` or `at.xy`.
bool can_rename(const std::string& name) {
    const auto made_of = [&](const char* letters) {
        return name.size() <= 4 && name.find_first_not_of(letters) == std::string::npos;
    };
    return name != "kernel" && name != "pixel" && name != "length" && !made_of("xyzw") && !made_of("rgba") &&
           !made_of("stpq");
}

[[noreturn]] void report(const std::filesystem::path& file, std::string message) {
    for (std::size_t at = message.find(prefix); at != std::string::npos; at = message.find(prefix)) {
        message.erase(at, prefix.size());
    }
    constexpr std::string_view source_name = "kernel:";
    if (message.starts_with(source_name)) {
        const std::size_t end = message.find(':', source_name.size());
        const double line = parse_number(message.substr(source_name.size(), end - source_name.size())).value_or(1);
        throw FileError(file, int(line), std::string(trimmed(message.substr(end + 1))));
    }
    const bool missing = message.find("No function definition") != std::string::npos;
    throw FileError(file, missing ? "a function has no body; the file must define vec4 kernel(ivec2 at)" : message);
}

} // namespace

KernelShader make_kernel_shader(const std::filesystem::path& file, const std::string& code,
                                const std::vector<DeclaredParam>& params) {
    refuse_engine_words(file, code);
    check_kernel_text(file, code);
    std::set<std::string> names = global_names(code);
    std::string variables;
    std::string assignments;
    constexpr int first_value = 4; // See shaders/passes/user_kernel.glsl.
    for (int index = first_value; const auto& [param, line] : params) {
        const char* const whole_type = param.type == ParamType::boolean ? "bool" : "int";
        const bool whole = param.type != ParamType::number;
        names.insert(param.name);
        variables += fmt::format("#line {} \"kernel\"\n{} {};\n", line, whole ? whole_type : "float", param.name);
        assignments += fmt::format("{} = {}({}_value({}));\n",
                                   can_rename(param.name) ? std::string(prefix) + param.name : param.name,
                                   whole ? whole_type : "float", whole ? "int" : "float", index++);
    }
    std::string renames;
    std::string restores;
    for (const std::string& name : names) {
        if (can_rename(name)) {
            renames += fmt::format("#define {0} {1}{0}\n", name, prefix);
            restores += fmt::format("#undef {}\n", name);
        }
    }
    const std::string shader =
        fmt::format("#include \"passes/user_kernel.glsl\"\n{0}{1}{2}void read_settings() {{\n{3}}}\n"
                    "{0}#line 1 \"kernel\"\n{4}",
                    renames, variables, restores, assignments, code);
    try {
        return {shader, check_compiled_kernel(file, gpu::measure(gpu::compile(std::string(stand_in) + shader)))};
    } catch (const gpu::CompileError& error) {
        report(file, error.what());
    }
}

} // namespace lorikeet::filters
