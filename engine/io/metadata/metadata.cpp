#include "engine/io/metadata/metadata.hpp"

#include "engine/core/text/text.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <set>

namespace lorikeet::io {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view basic_space = "http://ns.adobe.com/xap/1.0/";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, word) != choices.end();
}

bool is_position(std::string_view property) {
    const std::string name = lower_case(property);
    return name.starts_with("gps") || name.ends_with("latitude") || name.ends_with("longitude") ||
           name.ends_with("longtitude") || name.ends_with("altitude"); // Drones misspell it.
}

/// Copies of what the file itself says of its pixels, and pictures of the photo as it was.
bool describes_old_pixels(const xmp::Name& name) {
    if (name.space == "http://ns.adobe.com/tiff/1.0/") {
        return is_one_of(name.local,
                         {"Orientation", "ImageWidth", "ImageLength", "XResolution", "YResolution", "ResolutionUnit"});
    }
    return is_one_of(name.local, {"Thumbnails", "HasExtendedXMP", "PixelXDimension", "PixelYDimension"});
}

/// The warning about the further part of a file that a property announces; empty if it announces none.
std::string_view announced_part(const xmp::Name& name) {
    if (is_one_of(name.space, {"http://ns.adobe.com/hdr-gain-map/1.0/", "http://ns.apple.com/HDRGainMap/1.0/"})) {
        return gain_map_warning;
    }
    if (name.local.starts_with("MotionPhoto") || name.local.starts_with("MicroVideo")) {
        return video_warning;
    }
    const bool is_depth =
        name.space.starts_with("http://ns.google.com/photos/dd/1.0/") ||
        is_one_of(name.space, {"http://ns.google.com/photos/1.0/depthmap/", "http://ns.google.com/photos/1.0/image/"});
    return is_depth ? depth_warning : std::string_view();
}

std::string without_development_settings(const std::string& packet) {
    return xmp::without(packet, [](const xmp::Name& name) {
        return is_one_of(name.space, {xmp::camera_raw_space, "http://darktable.sf.net/"});
    });
}

} // namespace

void Metadata::add_sidecar_of(const fs::path& photo, Warnings& warnings) {
    const fs::path stem = fs::path(photo).replace_extension();
    for (const fs::path& sidecar :
         {fs::path(photo) += ".xmp", fs::path(photo) += ".XMP", fs::path(stem) += ".xmp", fs::path(stem) += ".XMP"}) {
        if (std::error_code missing; sidecar == photo || !fs::is_regular_file(sidecar, missing)) {
            continue;
        }
        Warnings problems;
        try {
            xmp =
                xmp::merged(xmp, without_development_settings(xmp::read(read_file(sidecar, 64 * mebibyte), problems)));
        } catch (const FileError& error) {
            warnings.push_back(fmt::format("its sidecar was not read: {}", error.what()));
        }
        for (const std::string& problem : problems) {
            warnings.push_back(fmt::format("in {}, {}", to_utf8(sidecar.filename()), problem));
        }
        return;
    }
}

void Metadata::drop_what_editing_breaks(Warnings& warnings) {
    xmp = xmp::without(xmp, [&](const xmp::Name& name) {
        const std::string_view warning = announced_part(name);
        if (!warning.empty()) {
            warn_once(warnings, warning);
        }
        const bool lists_parts = name.space.starts_with("http://ns.google.com/photos/1.0/container/");
        return !warning.empty() || lists_parts || describes_old_pixels(name);
    });
    // ImageMagick repeats EXIF fields as texts, where --strip-gps would miss them.
    std::erase_if(texts, [](const Text& text) { return text.keyword.starts_with("exif:"); });
}

void Metadata::drop_development_settings() {
    xmp = without_development_settings(xmp);
}

Marks Metadata::marks() const {
    xmp::Values values = xmp::values_in(xmp, basic_space);
    Marks marks;
    if (const std::optional<double> rating = parse_number(trimmed(join(values["Rating"], "")))) {
        marks.rating = round_to_int(std::clamp<double>(*rating, Marks::rejected, Marks::most_stars));
    }
    if (!values["Label"].empty()) {
        marks.label = trimmed(values["Label"].front());
    }
    return marks;
}

void Metadata::set_marks(const Marks& marks) {
    std::vector<xmp::Property> properties;
    if (marks.rating) {
        properties.push_back({"xmp:Rating", {}, {std::to_string(*marks.rating)}});
        // Windows keeps copies, as stars and as a percentage, which would now be wrong.
        std::erase_if(exif.image, [](const auto& field) { return field.first == 0x4746 || field.first == 0x4749; });
        xmp = xmp::without(xmp, [](const xmp::Name& name) {
            return name.local == "Rating" && name.space.starts_with("http://ns.microsoft.com/photo/");
        });
    }
    if (marks.label) {
        properties.push_back({"xmp:Label", {}, {*marks.label}});
    }
    xmp = xmp::merged(xmp, xmp::packet_of(properties));
}

void Metadata::strip(Strip what) {
    if (what == Strip::everything) {
        *this = {};
    } else if (what == Strip::gps) {
        exif.gps.clear();
        xmp = xmp::without(xmp, [](const xmp::Name& name) { return is_position(name.local); });
        std::erase_if(texts, [](const Text& text) {
            return is_position(std::string_view(text.keyword).substr(text.keyword.rfind(':') + 1));
        });
    }
}

void Metadata::move_iptc_to_xmp() {
    xmp = xmp::merged(xmp::packet_of(std::exchange(iptc, {}).as_xmp()), xmp);
}

void Metadata::move_texts_to_xmp(std::string_view format, bool keep_comments, Warnings& warnings) {
    using enum xmp::Property::Form;
    // PNG's registered keywords, as part 3 of the XMP specification maps them.
    static const std::map<std::string, xmp::Property> equivalents{{"author", {"dc:creator", sequence}},
                                                                  {"comment", {"exif:UserComment", translations}},
                                                                  {"copyright", {"dc:rights", translations}},
                                                                  {"creation time", {"xmp:CreateDate"}},
                                                                  {"description", {"dc:description", translations}},
                                                                  {"software", {"xmp:CreatorTool"}},
                                                                  {"source", {"dc:source"}},
                                                                  {"title", {"dc:title", translations}}};
    std::vector<xmp::Property> properties;
    std::set<std::string> seen;
    std::vector<std::string> lost;
    for (const Text& stored : std::exchange(texts, {})) {
        const std::string keyword = lower_case(stored.keyword);
        if (keep_comments && keyword == "comment") {
            texts.push_back(stored);
        } else if (equivalents.contains(keyword) && seen.insert(keyword).second) {
            properties.push_back(equivalents.at(keyword));
            properties.back().values = {stored.value};
        } else if (keyword.find(':') == std::string::npos) { // The others are ImageMagick's notes on its own input.
            lost.push_back(stored.keyword);
        }
    }
    xmp = xmp::merged(xmp::packet_of(properties), xmp);
    if (!lost.empty()) {
        lost.resize(std::min<std::size_t>(lost.size(), 5));
        warnings.push_back(fmt::format("some of its texts ({}) could not be written to {}", join(lost, ", "), format));
    }
}

void warn_once(Warnings& warnings, std::string_view warning) {
    if (std::ranges::find(warnings, warning) == warnings.end()) {
        warnings.emplace_back(warning);
    }
}

std::string as_utf8(std::string_view stored) {
    std::string text(stored.substr(0, stored.find('\0')));
    if (g_utf8_validate(text.c_str(), -1, nullptr) != 0) {
        return text;
    }
    const std::unique_ptr<char, decltype(&g_free)> converted(
        g_convert(text.c_str(), -1, "UTF-8", "ISO-8859-1", nullptr, nullptr, nullptr), g_free);
    return converted ? converted.get() : "";
}

} // namespace lorikeet::io
