#include "engine/filters/kernels/kernel_file.hpp"

#include "engine/core/error.hpp"
#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"
#include "engine/filters/kernels/kernel_shader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace lorikeet::filters {
namespace {

constexpr int format_version = 1;
constexpr int largest_radius = 500;
constexpr std::size_t most_params = 64;

using Fields = std::span<const std::string_view>;

void check_name(std::string_view name, const std::vector<DeclaredParam>& earlier) {
    const bool is_identifier =
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
        std::string_view::npos;
    if (!is_identifier || std::isalpha(static_cast<unsigned char>(name[0])) == 0) {
        throw UsageError(fmt::format("'{}' cannot be a name: use letters, digits and _, starting with a letter", name));
    }
    constexpr std::array reserved{"file", "mix", "mask", "kernel", "pixel", "image_size", "preview_scale"};
    if (std::ranges::find(reserved, name) != reserved.end()) {
        throw UsageError(fmt::format("the name '{}' is reserved", name));
    }
    if (std::ranges::any_of(earlier, [&](const DeclaredParam& other) { return other.param.name == name; })) {
        throw UsageError(fmt::format("'{}' is declared twice", name));
    }
    if (earlier.size() == most_params) {
        throw UsageError(fmt::format("there can be at most {} settings", most_params));
    }
}

/// `fields` are the keys and values after the name, then the words of the help.
Param read_param(ParamType type, std::string_view name, Fields fields) {
    std::map<std::string, std::string_view, std::less<>> keys;
    for (; !fields.empty() && fields[0].find('=') != std::string_view::npos; fields = fields.subspan(1)) {
        const std::string key = lower_case(fields[0].substr(0, fields[0].find('=')));
        if (key != "default" && (type == ParamType::boolean || (key != "min" && key != "max" && key != "unit"))) {
            throw UsageError(fmt::format("'{}' is not a key of this kind of setting", key));
        }
        keys[key] = fields[0].substr(key.size() + 1);
    }
    const auto value_of = [&](const Param& like, const char* key) {
        if (!keys.contains(key)) {
            throw UsageError(fmt::format("{} needs {}=, with no spaces around the =", name, key));
        }
        return parse_value(like, keys.at(key));
    };
    Param param = boolean(std::string(name), false, join({fields.begin(), fields.end()}, " "));
    if (type != ParamType::boolean) {
        param = number(param.name, {.min = -1e9, .max = 1e9, .unit = keys["unit"]}, param.help);
        param.type = type;
        param.min = std::get<double>(value_of(param, "min"));
        param.max = std::get<double>(value_of(param, "max"));
        if (param.min == param.max) {
            throw UsageError("min must be below max");
        }
    }
    param.initial = value_of(param, "default");
    return param;
}

struct Declarations {
    std::vector<DeclaredParam> params;
    std::string radius = "0";
    int radius_line = 0;

    void read(Fields fields, int line) {
        static const std::map<std::string, ParamType> types{
            {"number", ParamType::number}, {"integer", ParamType::integer}, {"boolean", ParamType::boolean}};
        const std::string kind = fields.size() < 2 ? "" : lower_case(fields[0]);
        if (const auto type = types.find(kind); type != types.end()) {
            check_name(fields[1], params);
            params.push_back({read_param(type->second, fields[1], fields.subspan(2)), line});
        } else if (kind == "radius") {
            if (std::exchange(radius_line, line) != 0) {
                throw UsageError("the radius is declared twice");
            }
            radius = fields[1];
        } else if (kind != "version") {
            throw UsageError("a line that starts with //! must go on with version, radius, number, integer or boolean, "
                             "and a value or a name");
        } else if (parse_number(fields[1]) != format_version) {
            throw UsageError(fmt::format(
                "this kernel has version {}, and this Lorikeet reads only version {}; a newer one may read it",
                fields[1], format_version));
        }
    }
};

void set_radius(UserKernel& kernel, const std::string& text) {
    const auto named = std::ranges::find(kernel.params, text, &Param::name);
    if (named == kernel.params.end()) {
        kernel.radius = int(std::get<double>(parse_value(integer("radius", {.max = largest_radius}, ""), text)));
    } else if (named->type != ParamType::boolean && named->min >= 0 && named->max <= largest_radius) {
        kernel.radius_param = text;
    } else {
        throw UsageError(fmt::format("to be the radius, {} must stay between 0 and {}", text, largest_radius));
    }
}

} // namespace

std::shared_ptr<const UserKernel> read_kernel(const std::filesystem::path& file) {
    const std::string text = read_text(file, mebibyte);
    auto kernel = std::make_shared<UserKernel>();
    Declarations declarations;
    std::string code;
    int line_number = 0;
    try {
        for (const std::string_view line : lines(text)) {
            ++line_number;
            const std::string_view start = trimmed(line);
            if (start.starts_with("//!")) {
                declarations.read(words(start.substr(3)), line_number);
            }
            // The engine chooses the version of GLSL.
            code.append(start.starts_with("#version") ? "" : line).append("\n");
        }
        for (const DeclaredParam& declared : declarations.params) {
            kernel->params.push_back(declared.param);
        }
        line_number = declarations.radius_line;
        set_radius(*kernel, declarations.radius);
    } catch (const UsageError& error) {
        throw FileError(file, line_number, error.what());
    }
    kernel->shader = make_kernel_shader(file, code, declarations.params);
    return kernel;
}

} // namespace lorikeet::filters
