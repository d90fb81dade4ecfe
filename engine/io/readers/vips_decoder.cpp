#include "engine/io/readers/vips_decoder.hpp"

#include "engine/core/text/text.hpp"

#include <cstring>
#include <mutex>
#include <shared_mutex>

namespace lorikeet::io {
using vips::VImage;
namespace {

using Region = std::unique_ptr<VipsRegion, decltype(&g_object_unref)>;

void start_vips() {
    static std::once_flag started;
    std::call_once(started, [] {
        // Its warnings name no file, and what matters in them also arrives as an error.
        g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, [](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
        if (VIPS_INIT(to_utf8(platform::program_path()).c_str()) != 0) {
            throw Error(std::string("libvips did not start: ") + vips_error_buffer());
        }
        // It caches by file name, and would serve a file's old contents.
        vips_cache_set_max(0);
        // With threads of its own, it loses an error in the last rows of a file at random.
        vips_concurrency_set(1);
    });
}

/// libvips has one log of errors for all threads. They share it while all goes well. One that has failed waits to have
/// it alone, and repeats the failure.
class ErrorLog {
public:
    static std::shared_lock<std::shared_mutex> share() {
        start_vips();
        const std::scoped_lock queue(instance().entrance_);
        return std::shared_lock(instance().use_);
    }

    /// The first line that `action` logs, without the name of its operation.
    static std::string of(const std::function<void()>& action) {
        // Holding the entrance keeps newcomers from starving this thread.
        const std::scoped_lock queue(instance().entrance_);
        const std::scoped_lock alone(instance().use_);
        vips_error_clear();
        try {
            action();
        } catch (const vips::VError&) { // NOLINT(bugprone-empty-catch): it only repeats the log
        }
        std::string_view log = trimmed(vips_error_buffer());
        const std::string_view first = take_line(log);
        const std::size_t colon = first.find(": ");
        return std::string(trimmed(first.substr(colon == std::string_view::npos ? 0 : colon + 2)));
    }

private:
    static ErrorLog& instance() {
        static ErrorLog log;
        return log;
    }

    std::mutex entrance_;
    std::shared_mutex use_;
};

/// With a position of its own, so that one open file can be loaded twice.
vips::VSource source_of(const Input& input) {
    struct Cursor {
        std::shared_ptr<const platform::File> file;
        gint64 size;
        gint64 position = 0;
    };
    const auto read = +[](VipsSourceCustom*, void* to, gint64 count, Cursor* cursor) -> gint64 {
        try {
            const std::string bytes = cursor->file->read(std::uint64_t(cursor->position), std::size_t(count));
            std::memcpy(to, bytes.data(), bytes.size());
            cursor->position += std::ssize(bytes);
            return std::ssize(bytes);
        } catch (const std::exception&) {
            return -1;
        }
    };
    const auto seek = +[](VipsSourceCustom*, gint64 offset, int whence, Cursor* cursor) -> gint64 {
        const gint64 start = whence == SEEK_CUR ? cursor->position : 0;
        return cursor->position = (whence == SEEK_END ? cursor->size : start) + offset;
    };
    auto* const cursor = new Cursor{input.file, gint64(input.file->size())};
    VipsSourceCustom* const source = vips_source_custom_new();
    g_object_set_data_full(G_OBJECT(source), "cursor", cursor, [](void* data) { delete static_cast<Cursor*>(data); });
    g_signal_connect(source, "read", G_CALLBACK(read), cursor);
    g_signal_connect(source, "seek", G_CALLBACK(seek), cursor);
    vips::VSource owner(VIPS_SOURCE(source));
    return owner;
}

/// Grey or RGB, with or without alpha, in 8 or 16 bits or float.
VImage normalised(VImage image) {
    check_size(image.width(), image.height());
    if (image.coding() == VIPS_CODING_RAD) {
        return image.rad2float();
    }
    const VipsInterpretation space = image.interpretation();
    if (space == VIPS_INTERPRETATION_CMYK) {
        // The fallback profile serves when there is no embedded one.
        image = image.icc_transform("srgb", VImage::option()
                                                ->set("embedded", true)
                                                ->set("input_profile", "cmyk")
                                                ->set("black_point_compensation", true)
                                                ->set("depth", image.format() == VIPS_FORMAT_USHORT ? 16 : 8));
    } else if (space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABS ||
               space == VIPS_INTERPRETATION_LABQ || space == VIPS_INTERPRETATION_XYZ) {
        image =
            image.colourspace(space == VIPS_INTERPRETATION_LABS ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB)
                .copy();
        image.remove(VIPS_META_ICC_NAME);
    }
    if (image.bands() > 4) {
        image = image.extract_band(0, VImage::option()->set("n", 4));
    }
    const VipsBandFormat format = image.format();
    if (format == VIPS_FORMAT_DOUBLE) {
        return image.cast(VIPS_FORMAT_FLOAT);
    }
    if (format != VIPS_FORMAT_UCHAR && format != VIPS_FORMAT_USHORT && format != VIPS_FORMAT_FLOAT) {
        throw Error("its samples are signed or 32-bit integers, which cannot be read");
    }
    return image;
}

bool prepare_rows(VipsRegion* region, int top, int count) {
    const VipsRect rows{0, top, region->im->Xsize, count};
    return vips_region_prepare(region, &rows) == 0;
}

} // namespace

bool has_vips_operation(const char* operation) {
    start_vips();
    return vips_type_find("VipsOperation", operation) != 0;
}

VipsDecoder::Load VipsDecoder::loader(const char* operation, const Input& input, VipsFailOn fail_on) {
    return [=] {
        VImage image;
        VImage::call(operation, VImage::option()
                                    ->set("source", source_of(input))
                                    ->set("out", &image)
                                    ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                    ->set("fail_on", fail_on));
        return image;
    };
}

VipsDecoder::VipsDecoder(Load load, Header known) : load_(std::move(load)) {
    try {
        const auto shared = ErrorLog::share();
        image_ = normalised(load_());
    } catch (const vips::VError&) {
        explain_failure(0);
    }
    header = std::move(known);
    header.size = {image_.width(), image_.height()};
    const Depth integer_depth = image_.format() == VIPS_FORMAT_UCHAR ? Depth::u8 : Depth::u16;
    header.depth = image_.format() == VIPS_FORMAT_FLOAT ? Depth::f32 : integer_depth;
    header.grey = image_.bands() < 3;
    header.alpha = image_.bands() % 2 == 0;
    if (image_.get_typeof(VIPS_META_ICC_NAME) == VIPS_TYPE_BLOB) {
        std::size_t size = 0;
        const void* const bytes = image_.get_blob(VIPS_META_ICC_NAME, &size);
        header.icc.assign(static_cast<const char*>(bytes), size);
    }
    if (image_.get_typeof(VIPS_META_N_PAGES) != 0 && image_.get_int(VIPS_META_N_PAGES) > 1) {
        header.warn_of_further_frames();
    }
}

void VipsDecoder::read(int top, const Image& strip) {
    auto shared = ErrorLog::share();
    // A region belongs to the thread that made it, and strips may be asked for on any.
    const Region region(vips_region_new(image_.get_image()), g_object_unref);
    if (!region || !prepare_rows(region.get(), top, strip.height())) {
        shared.unlock();
        explain_failure(top + strip.height());
    }
    for (int y = 0; y < strip.height(); ++y) {
        expand_row(VIPS_REGION_ADDR(region.get(), 0, top + y), image_.bands(), strip, y);
    }
}

void VipsDecoder::explain_failure(int rows) const {
    throw Damaged(ErrorLog::of([&] {
        constexpr int step = 16;
        const VImage image = normalised(load_());
        const Region region(vips_region_new(image.get_image()), g_object_unref);
        for (int top = 0; region && top < rows && prepare_rows(region.get(), top, std::min(step, rows - top));) {
            top += step;
        }
    }));
}

} // namespace lorikeet::io
