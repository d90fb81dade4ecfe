#include "engine/core/text/size_text.hpp"

#include "engine/core/error.hpp"
#include "engine/core/image/image.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lorikeet {

Size parse_size(std::string_view text, std::string_view name) {
    const std::size_t cross = std::min(text.find_first_of("xX"), text.size());
    const double width = parse_number(text.substr(0, cross)).value_or(0);
    const double height = parse_number(text.substr(std::min(cross + 1, text.size()))).value_or(0);
    if (width < 1 || height < 1 || width != std::floor(width) || height != std::floor(height)) {
        throw UsageError(fmt::format("{} must be a width and a height, such as 6000x4000, not '{}'", name, text));
    }
    check_size(width, height);
    return {int(width), int(height)};
}

} // namespace lorikeet
