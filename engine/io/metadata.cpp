#include "engine/core/text.hpp"
#include "engine/io/vips.hpp"
#include "engine/io/xmp.hpp"

namespace lorikeet::io {
namespace {

std::vector<std::string> field_names(const vips::VImage& image) {
    const std::unique_ptr<char*, decltype(&g_strfreev)> names(vips_image_get_fields(image.get_image()), g_strfreev);
    return {names.get(), names.get() + g_strv_length(names.get())};
}

template <class Wanted>
void copy_fields(const vips::VImage& from, vips::VImage& to, Wanted wanted) {
    for (const std::string& name : field_names(from)) {
        GValue value = G_VALUE_INIT;
        if (wanted(name) && vips_image_get(from.get_image(), name.c_str(), &value) == 0) {
            vips_image_set(to.get_image(), name.c_str(), &value);
            g_value_unset(&value);
        }
    }
    // Setting the EXIF block also unpacks all of it into fields, the orientation and the thumbnail among them.
    for (const std::string& name : field_names(to)) {
        if (!wanted(name)) {
            to.remove(name.c_str());
        }
    }
}

/// libvips drops from the EXIF block each entry whose field is gone. Directory 1 describes the thumbnail.
bool outlives_editing(std::string_view field) {
    if (field.starts_with("exif-")) {
        return !field.starts_with("exif-ifd1-") && field != "exif-ifd0-Orientation";
    }
    // ImageMagick's "Raw profile" comments are second copies of EXIF and XMP, which no policy here would reach.
    if (field.starts_with("png-comment-")) {
        return field.find("-Raw profile type") == std::string_view::npos &&
               field.find("-exif:") == std::string_view::npos;
    }
    return field == VIPS_META_XMP_NAME || field == VIPS_META_IPTC_NAME || field == VIPS_META_IMAGEDESCRIPTION ||
           field == VIPS_META_RESOLUTION_UNIT;
}

bool is_position(std::string_view property) {
    const std::string name = lower_case(property);
    return name.starts_with("gps") || name.ends_with("latitude") || name.ends_with("longitude") ||
           name.ends_with("longtitude") || name.ends_with("altitude"); // Drones misspell it.
}

} // namespace

Metadata::Metadata(const vips::VImage& source)
    : fields_(vips::VImage::new_memory()), x_resolution_(source.xres()), y_resolution_(source.yres()) {
    copy_fields(source, fields_, outlives_editing);
}

void Metadata::apply_to(vips::VImage& image, Strip strip) const {
    image.get_image()->Xres = x_resolution_;
    image.get_image()->Yres = y_resolution_;
    if (strip == Strip::everything) {
        return;
    }
    copy_fields(fields_, image, [&](std::string_view field) {
        const bool is_gps = field.starts_with("exif-ifd3-");
        return outlives_editing(field) && field != VIPS_META_XMP_NAME && (!is_gps || strip != Strip::gps);
    });
    set_blob(image, VIPS_META_XMP_NAME,
             remove_xmp_properties(blob(fields_, VIPS_META_XMP_NAME), [&](std::string_view name) {
                 return name == "Orientation" || name == "Thumbnails" || name == "HasExtendedXMP" ||
                        (strip == Strip::gps && is_position(name));
             }));
}

} // namespace lorikeet::io
