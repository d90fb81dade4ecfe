#include "engine/io/raw.hpp"

#include "engine/core/text.hpp"
#include "engine/io/container.hpp"
#include "engine/io/vips.hpp"

#include <fmt/chrono.h>
#include <libraw/libraw.h>

namespace lorikeet::io {
namespace fs = std::filesystem;
namespace {

using namespace std::string_view_literals;

/// Of those that are no plain TIFF: Olympus, Panasonic, Fujifilm, Canon, Minolta and Phase One.
constexpr std::array<std::pair<std::size_t, std::string_view>, 10> signatures{{{0, "IIRO"},
                                                                               {0, "IIRS"},
                                                                               {0, "MMOR"},
                                                                               {0, "IIU\0"sv},
                                                                               {0, "FUJIFILM"},
                                                                               {4, "ftypcrx "},
                                                                               {6, "HEAPCCDR"},
                                                                               {0, "II*\0\x10\0\0\0CR"sv},
                                                                               {0, "\0MRM"sv},
                                                                               {0, "II*\0\x08\0\0\0IIII"sv}}};

class RawFile {
public:
    explicit RawFile(const fs::path& path) : path_(path) {
        // By default it prints them, and goes on.
        raw_.set_dataerror_handler([](void* damaged, const char*, auto) { *static_cast<bool*>(damaged) = true; },
                                   &damaged_);
        libraw_output_params_t& params = raw_.imgdata.params;
        params.use_camera_wb = 1;
        params.output_bps = 16;
        params.gamm[0] = 1 / 2.4;
        params.gamm[1] = 12.92;
        // Photos that were exposed alike come out alike, whatever is in them.
        params.no_auto_bright = 1;
        params.adjust_maximum_thr = 0;
        check(raw_.open_file(path.c_str()));
    }

    /// Fujifilm's diagonal sensors and pixels that are not square change this a little when it is decoded.
    [[nodiscard]] Size size() const {
        const libraw_image_sizes_t& sizes = raw_.imgdata.sizes;
        return (unsigned(sizes.flip) & 4U) != 0 ? Size{sizes.height, sizes.width} : Size{sizes.width, sizes.height};
    }

    /// As EXIF writes it; empty if it is not known.
    [[nodiscard]] std::string time_taken() const {
        const std::time_t time = raw_.imgdata.other.timestamp;
        return time > 0 ? fmt::format("{:%Y:%m:%d %H:%M:%S}", fmt::localtime(time)) : "";
    }

    Photo decode(Allocator& allocator, const std::stop_token& stop) {
        const std::stop_callback cancel(stop, [this] { raw_.setCancelFlag(); });
        const int unpacked = raw_.unpack();
        throw_if_stopped(stop);
        check(unpacked);
        check(raw_.dcraw_process());
        Photo photo{.picture = {copy_pixels_out(allocator)}};
        photo.origin.metadata = read_metadata(photo.warnings);
        return photo;
    }

private:
    void check(int status) const {
        if (status != LIBRAW_SUCCESS || damaged_) {
            throw Error(fmt::format("this RAW file is truncated, damaged or from a camera that LibRaw {} does not know",
                                    LIBRAW_VERSION_STR));
        }
    }

    Image copy_pixels_out(Allocator& allocator) {
        Size size;
        int colors = 0;
        int bits = 0;
        raw_.get_mem_image_format(&size.width, &size.height, &colors, &bits);
        Image pixels(size, Depth::u16, allocator);
        check(raw_.copy_mem_image(pixels.row(0), int(pixels.stride()), 0));
        // Each row holds its packed samples at its start, so it is spread out from its end.
        for (int y = 0; y < size.height; ++y) {
            auto* const row = pixels.row<std::uint16_t>(y);
            for (int x = size.width - 1; x >= 0; --x) {
                const std::uint16_t* const from = row + colors * x;
                const int step = colors >= 3 ? 1 : 0;
                std::ranges::copy(std::array{from[0], from[step], from[2 * step], full_scale<std::uint16_t>},
                                  row + 4 * x);
            }
        }
        pixels.set_opaque(true);
        return pixels;
    }

    std::shared_ptr<const Metadata> read_metadata(Warnings& warnings) const {
        start_vips();
        vips::VImage fields = vips::VImage::black(1, 1).copy();
        const std::string exif = inspect_tiff(open_input(path_)).exif;
        set_blob(fields, VIPS_META_EXIF_NAME, exif);
        const libraw_iparams_t& camera = raw_.imgdata.idata;
        set_blob(fields, VIPS_META_XMP_NAME, {camera.xmpdata, camera.xmpdata != nullptr ? camera.xmplen : 0});
        if (exif.empty()) {
            fields.set("exif-ifd0-Make", camera.make);
            fields.set("exif-ifd0-Model", camera.model);
            if (!time_taken().empty()) {
                fields.set("exif-ifd2-DateTimeOriginal", time_taken().c_str());
            }
            warnings.emplace_back("of its EXIF metadata, only the camera and the date were read");
        }
        constexpr double pixels_per_mm = 300 / 25.4;
        fields.get_image()->Xres = fields.get_image()->Yres = pixels_per_mm;
        return std::make_shared<const Metadata>(fields);
    }

    fs::path path_;
    LibRaw raw_;
    bool damaged_ = false;
};

} // namespace

bool is_raw(const fs::path& path, const platform::File& file) {
    const std::string head = file.read(0, 32);
    const auto matches = [&](const auto& signature) {
        return head.size() > signature.first && head.substr(signature.first).starts_with(signature.second);
    };
    if (std::ranges::any_of(signatures, matches)) {
        return true;
    }
    const bool is_tiff = head.starts_with("II*\0"sv) || head.starts_with("MM\0*"sv);
    // Some makers' files say nothing of what they are. By such a name, one is refused rather than read as its preview.
    return is_tiff && (holds_sensor_data(file) || has_raw_extension(path));
}

UnreadPhoto open_raw(const fs::path& path) {
    const auto file = std::make_shared<RawFile>(path);
    return {file->size(), Depth::u16, file->time_taken(),
            [file](Allocator& allocator, const std::stop_token& stop) { return file->decode(allocator, stop); }};
}

} // namespace lorikeet::io
