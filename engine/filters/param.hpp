#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace lorikeet::filters {

enum class ParamType : std::uint8_t { number, integer, boolean, choice, list, file, text };

/// What a value stands for, where that is more than its type says. The window picks controls and canvas tools by it.
enum class Role : std::uint8_t {
    plain,
    /// A list of x y pairs. A filter's curves are for all channels, then red, green and blue.
    curve,
    /// One of the settings that geometry/crop_rectangle.hpp reads.
    rectangle,
    /// In degrees.
    hue_band,
    /// A file of text that users write themselves, and that is read again when it changes.
    source_code,
    /// In degrees, clockwise. The filter's `trims_corners` setting hides what a slight turn would uncover.
    turn,
    trims_corners,
    /// In kelvins. The filter's `tint` setting goes with it; see color/white_point.hpp.
    temperature,
    tint,
    /// The same for RAW data, where it may be automatic; see raw/camera_color.hpp.
    camera_temperature,
    /// Lists of spots, and of where their texture comes from; see healing/patch.hpp.
    spots,
    spot_sources,
    /// In degrees. The filter's `tilt_across` and `turn` go with it; see warps/viewpoint.hpp.
    tilt_up,
    tilt_across,
    /// Of a mask: a place on the photo, or a list of them, which is set on the canvas.
    place,
};

/// Numbers and integers are doubles; a choice and a file are strings too.
using Value = std::variant<double, bool, std::string, std::vector<double>>;

/// As both the least and the initial value of a number, it leaves the choice to the filter. It may be typed as `auto`.
constexpr double automatic = -1;

/// One setting of a filter. Controls, `-f` keys, presets and the reference page all come from this.
struct Param {
    std::string name;
    ParamType type = ParamType::number;
    std::string help;
    Value initial;
    /// A step changes nothing when each of its settings that has a neutral value is at it.
    std::optional<Value> neutral;
    /// For a list, of each entry.
    double min = 0;
    double max = 0;
    std::string unit;
    std::vector<std::string> choices;
    Role role = Role::plain;
    /// For a file: the extensions, with their dots, that mean this filter and no other; and further ones that it reads.
    /// With neither, it is any image.
    std::vector<std::string> own_extensions;
    std::vector<std::string> other_extensions;

    [[nodiscard]] bool may_be_automatic() const { return min == automatic && initial == Value(automatic); }
    bool operator==(const Param&) const = default;
};

/// A number with this unit may also be typed as 16:9.
constexpr std::string_view ratio_unit = ": 1";

struct Range {
    double min = 0;
    double max = 0;
    double initial = 0;
    std::optional<double> neutral;
    std::string_view unit;
};

Param number(std::string name, const Range& range, std::string help);
Param integer(std::string name, const Range& range, std::string help);
Param boolean(std::string name, bool initial, std::string help);
/// The first choice is the default.
Param choice(std::string name, std::vector<std::string> choices, std::string help);
Param list(std::string name, double min, double max, std::vector<double> initial, std::string help);
/// A list whose default changes nothing.
Param neutral_list(std::string name, double min, double max, std::vector<double> initial, std::string help);
/// Any UTF-8 of up to `longest_text` bytes.
Param text(std::string name, std::string initial, std::string help);
constexpr std::size_t longest_text = 2000;
/// Named `file`.
Param file(std::string help, std::vector<std::string> own_extensions = {},
           std::vector<std::string> other_extensions = {});

Param with_role(Role role, Param param);

std::string_view type_name(ParamType type);

/// "0 to 200 px", or the choices; empty for a file.
std::string range_text(const Param& param);

/// As it is typed after `key=`.
std::string to_text(const Value& value);

/// These two throw a UsageError that says what `param` accepts.
Value parse_value(const Param& param, std::string_view text);
void check_value(const Param& param, const Value& value);

/// The values of a step, by name.
class Settings {
public:
    [[nodiscard]] const Value& at(std::string_view name) const;
    void set(const std::string& name, Value value) { values_.insert_or_assign(name, std::move(value)); }

    [[nodiscard]] const auto& all() const { return values_; }

    [[nodiscard]] double number(std::string_view name) const { return std::get<double>(at(name)); }
    [[nodiscard]] int integer(std::string_view name) const { return static_cast<int>(number(name)); }
    [[nodiscard]] bool flag(std::string_view name) const { return std::get<bool>(at(name)); }
    [[nodiscard]] const std::string& text(std::string_view name) const { return std::get<std::string>(at(name)); }
    [[nodiscard]] const std::vector<double>& list(std::string_view name) const {
        return std::get<std::vector<double>>(at(name));
    }

    bool operator==(const Settings&) const = default;

private:
    std::map<std::string, Value, std::less<>> values_;
};

} // namespace lorikeet::filters
