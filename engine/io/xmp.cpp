#include "engine/io/xmp.hpp"

#include "engine/core/text.hpp"

#include <algorithm>

namespace lorikeet::io {
namespace {

using Unwanted = std::function<bool(std::string_view)>;

std::string_view take(std::string_view& text, std::size_t count) {
    const std::string_view taken = text.substr(0, count);
    text.remove_prefix(taken.size());
    return taken;
}

std::string_view take_through(std::string_view& text, std::string_view end) {
    return take(text, std::min(text.find(end), text.size()) + end.size());
}

bool is_unwanted(std::string_view name, const Unwanted& unwanted) {
    return !name.starts_with("xmlns") && unwanted(name.substr(name.find(':') + 1));
}

/// Consumes the rest of a start tag, and returns it without the unwanted attributes.
std::string take_attributes(std::string_view& text, const Unwanted& unwanted) {
    std::string kept;
    for (std::size_t at = text.find_first_of("\"'>"); at != std::string_view::npos && text[at] != '>';
         at = text.find_first_of("\"'>")) {
        const std::string_view attribute = take(text, std::min(text.find(text[at], at + 1), text.size()) + 1);
        if (!is_unwanted(trimmed(attribute.substr(0, attribute.find('='))), unwanted)) {
            kept += attribute;
        }
    }
    return kept.append(take_through(text, ">"));
}

} // namespace

std::string remove_xmp_properties(std::string_view xmp, const Unwanted& unwanted) {
    std::string kept;
    while (!xmp.empty()) {
        kept += take(xmp, xmp.find('<'));
        if (xmp.starts_with("</") || xmp.starts_with("<?") || xmp.starts_with("<!")) {
            kept += take_through(xmp, xmp.starts_with("<!--") ? "-->" : ">");
        } else if (!take(xmp, 1).empty()) {
            const std::string name(take(xmp, xmp.find_first_of(" \t\r\n/>")));
            const std::string rest = take_attributes(xmp, unwanted);
            if (!is_unwanted(name, unwanted)) {
                kept.append("<").append(name).append(rest);
            } else if (!rest.ends_with("/>")) {
                take_through(xmp, "</" + name);
                take_through(xmp, ">");
            }
        }
    }
    return kept;
}

} // namespace lorikeet::io
