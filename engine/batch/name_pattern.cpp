#include "engine/batch/name_pattern.hpp"

#include "engine/core/system/platform.hpp"
#include "engine/core/text/text.hpp"
#include "engine/io/photo.hpp"

#include <fmt/chrono.h>

namespace lorikeet::batch {
namespace fs = std::filesystem;
namespace {

/// A camera whose clock was never set writes zeros or spaces.
bool is_date(std::string_view exif) {
    const auto number = [&](std::size_t at, std::size_t digits) {
        return unsigned(parse_number(exif.substr(at, digits)).value_or(0));
    };
    return exif.size() >= 10 && (std::chrono::year(int(number(0, 4))) / int(number(5, 2)) / int(number(8, 2))).ok();
}

std::string date_of(const fs::path& file) {
    try {
        if (std::string taken = io::open_photo(file).time_taken; is_date(taken)) {
            taken[4] = taken[7] = '-';
            return taken.substr(0, 10);
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the file fails by name when its turn comes
    }
    std::error_code missing;
    const auto written = std::chrono::file_clock::to_sys(fs::last_write_time(file, missing));
    return missing ? "undated"
                   : fmt::format("{:%Y-%m-%d}", platform::local_time(std::chrono::system_clock::to_time_t(written)));
}

} // namespace

NamePattern::NamePattern(std::string_view text) {
    const std::string whole(text);
    if (const std::size_t dot = text.rfind('.');
        dot != std::string_view::npos && io::find_format(text.substr(dot)) != nullptr) {
        extension_ = text.substr(dot + 1);
        text = text.substr(0, dot);
    }
    const fs::path path = to_path(text);
    const auto is_hidden = [](const fs::path& part) { return to_utf8(part).starts_with('.'); };
    if (!path.has_filename() || path.has_root_path() || std::ranges::any_of(path, is_hidden)) {
        throw UsageError(
            fmt::format("the name pattern '{}' must name a file inside the output folder, and no hidden one", whole));
    }
    while (!text.empty()) {
        const std::size_t end = text.starts_with('{') ? text.find('}') : text.find_first_of("{}");
        if (end == 0 || (text.starts_with('{') && end == std::string_view::npos)) {
            throw UsageError(fmt::format("the braces in the name pattern '{}' do not match", whole));
        }
        const std::string_view part = text.substr(0, text.starts_with('{') ? end + 1 : end);
        parts_.push_back(text.starts_with('{') ? read_field(part) : Part{Part::text, std::string(part)});
        text.remove_prefix(part.size());
    }
}

NamePattern::Part NamePattern::read_field(std::string_view field) {
    const std::string key = lower_case(trimmed(field.substr(1, field.size() - 2)));
    if (key == "name" || key == "date") {
        return {key == "name" ? Part::name : Part::date};
    }
    if (key == "seq") {
        return {Part::sequence};
    }
    if (key.size() == 5 && key.starts_with("seq:") && key.back() >= '1' && key.back() <= '9') {
        return {.kind = Part::sequence, .digits = key.back() - '0'};
    }
    throw UsageError(fmt::format(
        "a name pattern has no {}; it has {{name}}, {{date}}, {{seq}}, and {{seq:6}} for six digits", field));
}

fs::path NamePattern::fill(const fs::path& name, const fs::path& input, std::size_t sequence) const {
    fs::path result;
    for (const Part& part : parts_) {
        switch (part.kind) {
        case Part::text:
            result += to_path(part.letters);
            break;
        case Part::name:
            // The stem of "...jpg" would lead out of the output folder.
            result += name == ".." ? "__" : name;
            break;
        case Part::date:
            result += date_of(input);
            break;
        case Part::sequence:
            result += fmt::format("{:0{}}", sequence, part.digits);
            break;
        }
    }
    return result;
}

fs::path folder_for_label(std::string_view label) {
    std::size_t length = std::min<std::size_t>(label.size(), 100);
    while (length > 0 && length < label.size() && (static_cast<unsigned char>(label[length]) & 0xC0U) == 0x80U) {
        --length; // Not in the middle of a letter.
    }
    std::string name(trimmed(label.substr(0, length)));
    const auto is_unsafe = [](unsigned char letter) {
        return letter < ' ' || std::string_view(R"(/\:*?"<>|)").find(char(letter)) != std::string_view::npos;
    };
    std::ranges::replace_if(name, is_unsafe, '_');
    if (name.empty()) {
        return "_";
    }
    for (char* const end : {&name.front(), &name.back()}) {
        *end = *end == '.' ? '_' : *end;
    }
    return to_path(name);
}

} // namespace lorikeet::batch
