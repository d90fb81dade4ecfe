// A RAW file, as its sensor's samples or as LibRaw's plain development into 16-bit sRGB with the camera's white
// balance.

#include "engine/core/image/srgb.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/io/metadata/tiff_tags.hpp"
#include "engine/io/photo.hpp"
#include "engine/io/readers/raw/container.hpp"
#include "engine/io/readers/raw/samples.hpp"
#include "engine/io/readers/raw/saturation.hpp"
#include "engine/io/readers/readers.hpp"

#include <fmt/chrono.h>
#include <libraw/libraw.h>

#include <future>

namespace lorikeet::io {
namespace {

/// For each encoded value, the one with `gain` times the light. White stays white: with a gain below 1, the brightest
/// tones rise to meet it.
std::vector<std::uint16_t> exposure_table(double gain) {
    const double knee = std::clamp(gain, 0.75, 0.95);
    std::vector<std::uint16_t> table(std::size_t{1} << 16U);
    for (std::size_t i = 0; i < table.size(); ++i) {
        const double light = srgb_to_linear(to_unit(std::uint16_t(i)));
        const double over = std::max(light - knee, 0.0) / (1 - knee);
        table[i] =
            from_unit<std::uint16_t>(float(linear_to_srgb(gain * light + std::max(1 - gain, 0.0) * over * over)));
    }
    return table;
}

class RawDecoder final : public Decoder {
public:
    explicit RawDecoder(const Input& input)
        : path_(input.path), wants_sensor_(input.wants_sensor), dng_(read_dng_fields(input)) {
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
        check(raw_.open_file(input.path.c_str()));
        read_metadata(input);
        // By LibRaw's `flip`. The rows are turned as those of any other format are.
        constexpr std::array orientations{1, 2, 4, 3, 5, 8, 6, 7};
        header.orientation = orientations.at(unsigned(raw_.imgdata.sizes.flip) % 8);
        params.user_flip = 0;
        header.depth = Depth::u16;
        visible_ = {raw_.imgdata.sizes.left_margin, raw_.imgdata.sizes.top_margin, raw_.imgdata.sizes.width,
                    raw_.imgdata.sizes.height};
        header.size = crop_of(visible_.size()).size();
    }

    void start(const std::stop_token& stop) override {
        const std::stop_callback cancel(stop, [this] { raw_.setCancelFlag(); });
        const int unpacked = raw_.unpack();
        throw_if_stopped(stop);
        check(unpacked);
        if (raw_.imgdata.rawdata.ioparams.raw_color != 0 && raw_.imgdata.idata.colors >= 3) {
            header.warnings.push_back(fmt::format(
                "LibRaw {} has no colour matrix for the {}, so its colours will be off", LIBRAW_VERSION_STR, camera()));
        }
        double gain = std::exp2(dng_.baseline_exposure);
        const std::optional<unsigned> level = find_early_saturation(raw_);
        if (wants_sensor_ && take_samples(level.value_or(raw_.imgdata.rawdata.color.maximum))) {
            return;
        }
        if (level) {
            const double black = black_level(raw_);
            gain *= (*level - black) / (std::exchange(raw_.imgdata.rawdata.color.maximum, *level) - black);
        }
        exposure_ = gain != 1 ? exposure_table(gain) : std::vector<std::uint16_t>();
        const int processed = raw_.dcraw_process();
        throw_if_stopped(stop);
        check(processed);

        // Fujifilm's diagonal sensors and pixels that are not square have changed the size by now.
        Size size;
        int bits = 0;
        raw_.get_mem_image_format(&size.width, &size.height, &channels_, &bits);
        stride_ = std::size_t(size.width) * channels_;
        samples_.resize(stride_ * size.height);
        check(raw_.copy_mem_image(samples_.data(), int(2 * stride_), 0));
        crop_ = crop_of(size);
        raw_.recycle();
        header.size = crop_.size();
    }

    std::string preview() override {
        const libraw_thumbnail_t& small = raw_.imgdata.thumbnail;
        const bool is_jpeg = raw_.unpack_thumb() == LIBRAW_SUCCESS && small.tformat == LIBRAW_THUMBNAIL_JPEG;
        return is_jpeg ? std::string(small.thumb, small.tlength) : Decoder::preview();
    }

    void read(int top, const Image& strip) override {
        if (sensor_samples_) {
            sensor_samples_->read(top, strip);
            return;
        }
        for (int y = 0; y < strip.height(); ++y) {
            const std::uint16_t* from = &samples_[stride_ * (crop_.y + top + y) + std::size_t(crop_.x) * channels_];
            auto* to = strip.row<std::uint16_t>(y);
            for (int x = 0; x < strip.width(); ++x, from += channels_) {
                for (int c = 0; c < 3; ++c) {
                    const std::uint16_t sample = from[channels_ >= 3 ? c : 0];
                    *to++ = exposure_.empty() ? sample : exposure_[sample];
                }
                *to++ = full_scale<std::uint16_t>;
            }
        }
    }

private:
    bool take_samples(unsigned white) {
        sensor_samples_ = SensorSamples::of(raw_, crop_of(visible_.size()), header.orientation, dng_, white);
        if (!sensor_samples_) {
            header.warnings.emplace_back(
                "'develop' does not know this kind of sensor, so it got LibRaw's plain development");
            return false;
        }
        header.sensor = std::make_shared<Sensor>(sensor_samples_->sensor());
        const auto develop = [file = path_] { return load_photo(file).picture.pixels; };
        header.sensor->plain = [made = std::async(std::launch::deferred, develop).share()] { return made.get(); };
        return true;
    }

    [[nodiscard]] std::string camera() const {
        return as_utf8(fmt::format("{} {}", raw_.imgdata.idata.make, raw_.imgdata.idata.model));
    }

    void check(int status) const {
        if (status == LIBRAW_SUCCESS && !damaged_) {
            return;
        }
        if (dng_.is_jpeg_xl) {
            throw Error(fmt::format("this DNG file is compressed with JPEG XL, which LibRaw {} cannot unpack; save it "
                                    "again for a DNG version before 1.7",
                                    LIBRAW_VERSION_STR));
        }
        throw Error(fmt::format("this RAW file is truncated, damaged or from a camera that LibRaw {} does not know{}",
                                LIBRAW_VERSION_STR, raw_.imgdata.idata.model[0] != 0 ? " (" + camera() + ")" : ""));
    }

    /// Within a development of that size.
    [[nodiscard]] Rect crop_of(Size developed) const {
        if (!dng_.default_crop || visible_.empty() || raw_.imgdata.rawdata.ioparams.fuji_width != 0) {
            return Rect::of(developed);
        }
        const Rect crop = dng_.default_crop->moved(-visible_.x, -visible_.y);
        const auto across = [&](int x) { return int(std::int64_t{x} * developed.width / visible_.width); };
        const auto down = [&](int y) { return int(std::int64_t{y} * developed.height / visible_.height); };
        return Rect::between(across(crop.x), down(crop.y), across(crop.right()), down(crop.bottom()))
            .clamped(Rect::of(developed));
    }

    void read_metadata(const Input& input) {
        Exif exif = read_raw_exif(input);
        // These are about the camera's own JPEG, and the development is sRGB.
        exif.photo.insert_or_assign(tag::color_space, tiff::Field::integers(tiff::Type::u16, {1}));
        // LibRaw knows these in every kind of file.
        const libraw_iparams_t& identity = raw_.imgdata.idata;
        const libraw_imgother_t& shot = raw_.imgdata.other;
        exif.image.emplace(tag::make, tiff::Field::text(identity.make));
        exif.image.emplace(tag::model, tiff::Field::text(identity.model));
        if (const char* const lens = raw_.imgdata.lens.Lens; *lens != 0) {
            exif.photo.emplace(tag::lens_model, tiff::Field::text(lens));
        }
        if (shot.timestamp > 0) {
            exif.photo.emplace(
                tag::date_time_original,
                tiff::Field::text(fmt::format("{:%Y:%m:%d %H:%M:%S}", platform::local_time(shot.timestamp))));
        }
        for (const auto& [id, value] :
             {std::pair(tag::exposure_time, shot.shutter), std::pair(tag::f_number, shot.aperture),
              std::pair(tag::focal_length, shot.focal_len)}) {
            if (value > 0 && value < 1e6) {
                exif.photo.emplace(id, tiff::Field::rational(value));
            }
        }
        if (shot.iso_speed > 0) {
            const auto speed = std::uint64_t(std::min(shot.iso_speed, 65'535.0F));
            exif.photo.emplace(tag::iso, tiff::Field::integers(tiff::Type::u16, {speed}));
        }
        header.set_exif(std::move(exif));
        if (identity.xmpdata != nullptr) {
            header.metadata.xmp = xmp::read({identity.xmpdata, identity.xmplen}, header.warnings);
            header.metadata.drop_development_settings();
        }
    }

    std::filesystem::path path_;
    bool wants_sensor_;
    DngFields dng_;
    LibRaw raw_;
    bool damaged_ = false;
    /// The part of the sensor that LibRaw develops.
    Rect visible_;
    std::optional<SensorSamples> sensor_samples_;
    // Of the plain development.
    std::vector<std::uint16_t> samples_;
    int channels_ = 3;
    std::size_t stride_ = 0;
    Rect crop_;
    /// Empty if the exposure stays.
    std::vector<std::uint16_t> exposure_;
};

} // namespace

std::unique_ptr<Decoder> open_raw(const Input& input) {
    return std::make_unique<RawDecoder>(input);
}

} // namespace lorikeet::io
