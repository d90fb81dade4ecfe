#pragma once

// Private to engine/io: what the readers of all formats have in common.

#include "engine/io/metadata/metadata.hpp"
#include "engine/io/sensor.hpp"

namespace lorikeet::io {

namespace jpeg {
struct Baseline;
} // namespace jpeg

/// The message is only the detail, such as a library's own words. It may be empty.
class Damaged : public Error {
public:
    using Error::Error;
};

struct Input {
    std::shared_ptr<const platform::File> file;
    /// Empty for an upload.
    std::filesystem::path path;
    /// A reader may reduce the picture as far as this allows.
    int least_side = max_side;
    /// As RawReading::sensor.
    bool wants_sensor = false;

    [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const { return file->read(offset, count); }
    [[nodiscard]] ReadAt reader() const { return std::bind_front(&platform::File::read, file); }
    /// Throws an Error if it is larger than 2 GiB.
    [[nodiscard]] std::string read_all() const;
};

/// All that a file says about its pixels.
struct Header {
    /// As stored.
    Size size;
    Depth depth = Depth::u8;
    bool grey = false;
    bool alpha = false;
    /// Whether the decoder gives an alpha channel even to a file that has none.
    bool invents_alpha = false;
    bool premultiplied = false;
    /// As EXIF numbers it.
    int orientation = 1;
    std::string icc;
    /// Counts where there is no profile.
    std::optional<ColorTag> color;
    /// Black and white are at 16 and 235 of 255.
    bool video_range = false;
    /// Of the stored rows and columns.
    std::optional<Resolution> resolution;
    Metadata metadata;
    Warnings warnings;
    /// If the pixels are a sensor's samples.
    std::shared_ptr<Sensor> sensor;

    /// Also takes its orientation, and its resolution if none is known yet.
    void set_exif(Exif exif);
    /// From the numbers of ITU-T H.273, with a warning if they are not known.
    void set_cicp(unsigned primaries, unsigned transfer);
    void warn_of_further_frames();
    void warn_of_spare_channels(std::size_t count);
};

/// An open file, whose header has been read. Failures are Damaged, or another Error.
class Decoder {
public:
    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    /// Before the first strip. It may correct the size in the header.
    virtual void start(const std::stop_token& /*stop*/) {}
    /// Fills `strip` with the stored rows from `top` on, as RGBA. Strips are asked for in order, each once.
    virtual void read(int top, const Image& strip) = 0;

    /// A small JPEG of the photo, as it is stored; empty if there is none.
    virtual std::string preview() { return header.metadata.exif.thumbnail; }

    /// Decoding may add warnings.
    Header header;
    /// If the GPU can decode it in this one's place.
    std::shared_ptr<const jpeg::Baseline> baseline;
};

/// Fills row `y` of `strip` from grey or RGB samples of its depth, with alpha if `channels` is 2 or 4.
void expand_row(const void* samples, int channels, const Image& strip, int y);

/// Makes the 16-bit samples of a row use the whole range. They hold `bits` bits, at the low end.
void widen_samples(std::span<std::uint16_t> samples, int bits);

} // namespace lorikeet::io
