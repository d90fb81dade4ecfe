// EXR and Radiance, which hold linear light.

#include "engine/core/text/text.hpp"
#include "engine/io/readers/readers.hpp"
#include "engine/io/readers/vips_decoder.hpp"

#include <bit>

namespace lorikeet::io {
using vips::VImage;
namespace {

void set_chromaticities(Header& header, const std::vector<double>& numbers) {
    ColorTag color{.curve = ColorTag::Curve::gamma};
    // Some programs write zeros.
    if (numbers.size() == color.chromaticities.size() && numbers.back() > 0) {
        std::ranges::copy(numbers, color.chromaticities.begin());
        header.color = color.has_primaries_of({}) ? std::nullopt : std::optional(color);
    }
}

std::vector<double> floats_in(std::string_view bytes) {
    std::vector<double> numbers;
    while (bytes.size() >= 4) {
        numbers.push_back(std::bit_cast<float>(std::uint32_t(little_endian(take(bytes, 4)))));
    }
    return numbers;
}

Header read_exr_attributes(const Input& input) {
    const std::string head = input.read(8, mebibyte);
    std::map<std::string_view, std::string_view> attributes;
    for (std::string_view rest = head; !rest.empty() && rest.front() != '\0';) {
        const std::string_view name = take_until_nul(rest);
        take_until_nul(rest); // Its type.
        attributes[name] = take(rest, little_endian(take(rest, 4)));
    }
    Header header{.invents_alpha = true, .premultiplied = true};
    set_chromaticities(header, floats_in(attributes["chromaticities"]));
    for (const auto& [name, keyword] : {std::pair("owner", "Copyright"), std::pair("comments", "Description")}) {
        if (!attributes[name].empty()) {
            header.metadata.texts.push_back({keyword, as_utf8(attributes[name])});
        }
    }
    const std::vector<double> density = floats_in(attributes["xDensity"]);
    if (const std::vector<double> aspect = floats_in(attributes["pixelAspectRatio"]);
        !density.empty() && !aspect.empty()) {
        header.resolution = Resolution::of(density[0], density[0] * aspect[0], Resolution::Unit::inch);
    }
    return header;
}

} // namespace

std::unique_ptr<Decoder> open_exr(const Input& input) {
    const auto load = [name = to_utf8(input.path)] {
        const VImage image =
            VImage::openexrload(name.c_str(), VImage::option()->set("fail_on", VIPS_FAIL_ON_TRUNCATED));
        // Before 8.15, its alpha goes up to 255.
        return vips_version(0) == 8 && vips_version(1) < 15 ? image.divide(image.new_from_image({1, 1, 1, 255}))
                                                            : image;
    };
    return std::make_unique<VipsDecoder>(load, read_exr_attributes(input));
}

std::unique_ptr<Decoder> open_radiance(const Input& input) {
    constexpr std::string_view key = "\nPRIMARIES=";
    const std::string head = input.read(0, 65'536);
    Header header;
    if (const std::size_t at = head.find(key); at < head.find("\n\n")) {
        std::string_view rest = slice(head, at + key.size());
        std::vector<double> numbers;
        for (const std::string_view word : words(take_line(rest))) {
            numbers.push_back(parse_number(word).value_or(0));
        }
        set_chromaticities(header, numbers);
    }
    return std::make_unique<VipsDecoder>(VipsDecoder::loader("radload_source", input), std::move(header));
}

} // namespace lorikeet::io
