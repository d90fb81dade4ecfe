#pragma once

#include "engine/core/error.hpp"
#include "engine/core/image/row_stream.hpp"
#include "engine/core/progress.hpp"
#include "engine/core/system/files.hpp"
#include "engine/io/format.hpp"
#include "engine/io/marks.hpp"
#include "engine/io/profile.hpp"
#include "engine/io/resolution.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace lorikeet::gpu {
class SharedDevice;
} // namespace lorikeet::gpu

namespace lorikeet::io {

struct Metadata;

/// How a photo was stored, so that the result can be stored alike.
struct Origin {
    bool grey = false;
    bool alpha = false;
    /// Stored in linear light, and encoded at load.
    bool linear = false;
    /// A grey file's own profile, which is written back if the result is still grey.
    std::string grey_icc;
    std::optional<Resolution> resolution;
    std::shared_ptr<const Metadata> metadata;
};

struct Photo {
    Picture picture;
    Origin origin;
    Warnings warnings;
};

/// A picture of which only some rows exist at a time. Copies share them.
struct StreamedPicture {
    std::shared_ptr<RowWindow> rows;
    Profile profile;
    std::shared_ptr<const Sensor> sensor;
    std::shared_ptr<const Optics> optics;

    static StreamedPicture of(const Picture& whole) {
        return {std::make_shared<RowWindow>(whole.pixels), whole.profile, whole.sensor, whole.optics};
    }
    /// Only before any rows have been let go.
    [[nodiscard]] Picture whole() const { return {rows->reach_all().pixels, profile, sensor, optics}; }
};

/// A photo that is decoded as its rows are asked for, which may throw FileError or Cancelled.
struct StreamedPhoto {
    StreamedPicture picture;
    Origin origin;
    /// They are complete once the last row has been read.
    std::function<Warnings()> warnings;
    /// The time that decoding has taken so far.
    std::shared_ptr<const double> decoding_ms;

    static StreamedPhoto of(const Photo& whole, double decoding_ms = 0);
};

/// How a baseline JPEG is decoded on a GPU, to the same pixels as on the CPU.
struct GpuDecoding {
    /// What to claim of the device's memory. Nothing if the photo is too large for the device.
    std::function<std::optional<std::size_t>(const gpu::SharedDevice&)> memory;
    /// The pixels stay on the device. Nothing if the stream looks wrong; the CPU's decoder then has the last word.
    /// Throws FileError or gpu::DeviceError.
    std::function<std::optional<Photo>(gpu::SharedDevice&)> decode;
};

/// An open file, of which only the header has been read.
struct UnreadPhoto {
    /// Upright.
    Size size;
    Depth depth = Depth::u8;
    /// As EXIF writes it, "2020:01:02 03:04:05"; empty if the file does not say.
    std::string time_taken;
    /// For one call. Throws FileError or Cancelled.
    std::function<Photo(Allocator&, const std::stop_token&)> decode;
    /// In place of that. A photo that must be turned, or be seen whole to be understood, is decoded at once.
    std::function<StreamedPhoto(const std::shared_ptr<Allocator>&, const std::stop_token&)> stream;
    /// It may be tried before either of those.
    std::optional<GpuDecoding> on_gpu;
    bool is_raw = false;
};

/// What a RAW file is decoded to: LibRaw's plain development, or the sensor's own samples where they can be developed
/// here.
enum class RawReading : std::uint8_t { plain, sensor };

/// Knows an image by its content. A JPEG is decoded at a fraction of its size, if `least_side` allows that. Throws
/// FileError, also for a size past the limit.
UnreadPhoto open_photo(const std::filesystem::path& file, int least_side = max_side,
                       RawReading raw = RawReading::plain);

/// Opens and decodes it, upright and at its own depth.
Photo load_photo(const std::filesystem::path& file, Allocator& allocator = *heap());

/// Whether the content of a file starts like that of an image which load_photo() reads.
bool looks_like_image(const std::filesystem::path& file);

/// Whether a file in a folder is worth trying: by its extension, or else by its content.
bool seems_an_image(const std::filesystem::path& file);

/// Its own format, if that is one that can be written.
std::optional<Format> format_by_content(const std::filesystem::path& file);

enum class Strip : std::uint8_t { nothing, gps, everything };

struct SaveOptions {
    Format format = Format::png;
    /// 1 to 100, for the lossy formats. 100 is lossless in WebP and JPEG XL.
    int quality = 90;
    /// The colour profile is never stripped: it is part of the picture.
    Strip strip = Strip::nothing;
    /// Both follow the rows as the encoder takes them. Some encoders take all at once, and then work on.
    std::stop_token stop;
    OnProgress on_progress;
    /// Whether such an encoder is left to finish by itself when `stop` comes, or waited for.
    bool may_abandon = true;
    /// In place of the photo's own.
    Marks marks;
};

/// Writes and publishes `file`, and returns what the format could not hold. Throws FileError or Cancelled.
Warnings save_photo(const Picture& picture, const Origin& origin, const SaveOptions& options, PendingFile& file);

/// The same into an empty file, which messages call `name`. It reads rows as the encoder takes them, and what the
/// stream throws is passed on as it is.
Warnings write_photo(const StreamedPicture& picture, const Origin& origin, const SaveOptions& options,
                     const platform::File& file, const std::filesystem::path& name);

/// A photo that has been compressed. Called once, it does the rest of write_photo().
using EncodedPhoto = std::function<Warnings(const platform::File& file, const std::filesystem::path& name)>;

/// What to claim of the device's memory, the pixels included. Nothing unless it is a JPEG that the device can hold.
std::optional<std::size_t> gpu_encoding_memory(Size size, const SaveOptions& options, const gpu::SharedDevice& device);

/// To the same coefficients as on the CPU. The pixels are 8-bit and opaque, and lie in the device's pool or its host
/// pool: in the latter if the origin is grey. Throws gpu::DeviceError.
EncodedPhoto encode_on_gpu(const Picture& picture, const Origin& origin, const SaveOptions& options,
                           gpu::SharedDevice& device);

} // namespace lorikeet::io
