#include "engine/core/text/text.hpp"
#include "engine/filters/luts/readers.hpp"
#include "engine/io/photo.hpp"

namespace lorikeet::filters {

std::shared_ptr<const Lut> read_lut(const std::filesystem::path& file) {
    if (io::looks_like_image(file)) {
        return read_lut_image(file);
    }
    return lower_case(to_utf8(file.extension())) == ".3dl" ? read_3dl(file) : read_cube(file);
}

} // namespace lorikeet::filters
