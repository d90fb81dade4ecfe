// A TIFF file keeps its EXIF in its own directories, which libvips does not read. An EXIF block is a small TIFF file
// itself, so copying those directories makes one.

#include "engine/io/container.hpp"

#include <algorithm>

namespace lorikeet::io {
namespace {

class TiffReader {
public:
    explicit TiffReader(const platform::File& file) : file_(file), is_little_endian_(file.read(0, 1) == "I") {}

    [[nodiscard]] std::size_t shift(std::size_t byte, std::size_t size) const {
        return 8 * (is_little_endian_ ? byte : size - 1 - byte);
    }

    [[nodiscard]] std::uint32_t get(const std::string& bytes, std::size_t at, std::size_t size) const {
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < size && at + i < bytes.size(); ++i) {
            value |= std::uint32_t{static_cast<unsigned char>(bytes[at + i])} << shift(i, size);
        }
        return value;
    }

    void put(std::string& bytes, std::size_t at, std::size_t size, std::uint32_t value) const {
        for (std::size_t i = 0; i < size; ++i) {
            bytes[at + i] = static_cast<char>(value >> shift(i, size));
        }
    }

    [[nodiscard]] std::vector<std::string> read_directory(std::uint64_t offset) const {
        const std::string bytes = file_.read(offset + 2, entry_size * std::min(get(file_.read(offset, 2), 0, 2), 256U));
        std::vector<std::string> entries;
        for (std::size_t at = 0; at + entry_size <= bytes.size(); at += entry_size) {
            entries.push_back(bytes.substr(at, entry_size));
        }
        return entries;
    }

    [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const { return file_.read(offset, count); }

    static constexpr std::size_t entry_size = 12;

private:
    const platform::File& file_;
    bool is_little_endian_;
};

class DirectoryCopier : TiffReader {
public:
    explicit DirectoryCopier(const platform::File& file) : TiffReader(file), block_(file.read(0, 8)) {}

    /// Empty if there is nothing to keep.
    std::string copy() {
        constexpr std::uint32_t classic_tiff = 42;
        if (block_.size() < 8 || get(block_, 2, 2) != classic_tiff) {
            return {};
        }
        // Description, make, model, software, date, artist, copyright, and the two directories.
        constexpr std::array<std::uint32_t, 9> wanted{270,          271, 272, 305, 306, 315, 33'432, exif_directory,
                                                      gps_directory};
        std::vector<std::string> entries = read_directory(get(block_, 4, 4));
        std::erase_if(entries,
                      [&](const std::string& entry) { return std::ranges::count(wanted, get(entry, 0, 2)) == 0; });
        for (std::string& entry : entries) {
            if (const std::uint32_t tag = get(entry, 0, 2); tag == exif_directory || tag == gps_directory) {
                std::vector<std::string> inner = read_directory(get(entry, 8, 4));
                // These two hold offsets of their own, which would be wrong in the copy.
                std::erase_if(inner, [&](const std::string& e) {
                    return get(e, 0, 2) == maker_note || get(e, 0, 2) == interoperability;
                });
                put(entry, 8, 4, write_directory(std::move(inner)));
            }
        }
        if (entries.empty()) {
            return {};
        }
        const std::uint32_t first = write_directory(std::move(entries));
        put(block_, 4, 4, first);
        return std::string("Exif\0\0", 6).append(block_);
    }

private:
    static constexpr std::uint32_t exif_directory = 34'665;
    static constexpr std::uint32_t gps_directory = 34'853;
    static constexpr std::uint32_t maker_note = 37'500;
    static constexpr std::uint32_t interoperability = 40'965;
    /// A JPEG's EXIF segment holds 64 KiB.
    static constexpr std::size_t most_bytes = 60'000;

    /// Appends at an even offset, and returns it.
    std::uint32_t append(const std::string& bytes) {
        block_.resize(round_up<std::size_t>(block_.size(), 2));
        block_ += bytes;
        return std::uint32_t(block_.size() - bytes.size());
    }

    std::uint32_t write_directory(std::vector<std::string> entries) {
        constexpr std::array<std::uint64_t, 14> size_of_type{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
        std::string directory(2, '\0');
        for (std::string& entry : entries) {
            const std::uint32_t type = get(entry, 2, 2);
            const std::uint64_t size = type < size_of_type.size() ? size_of_type.at(type) * get(entry, 4, 4) : 0;
            if (size > 4 && block_.size() + size > most_bytes) {
                continue;
            }
            if (size > 4) { // The entry then holds where its value is.
                put(entry, 8, 4, append(read(get(entry, 8, 4), size)));
            }
            directory += entry;
        }
        put(directory, 0, 2, std::uint32_t(directory.size() / entry_size));
        return append(directory.append(4, '\0'));
    }

    std::string block_;
};

} // namespace

Overlooked inspect_tiff(const platform::File& file) {
    return {.exif = DirectoryCopier(file).copy()};
}

bool holds_sensor_data(const platform::File& file) {
    const TiffReader tiff(file);
    // The first value of a tag, if that is a short or a long.
    const auto value_of = [&](std::uint32_t directory, std::uint32_t tag) -> std::optional<std::uint32_t> {
        for (const std::string& entry : tiff.read_directory(directory)) {
            if (tiff.get(entry, 0, 2) == tag) {
                return tiff.get(entry, 8, tiff.get(entry, 2, 2) == 3 ? 2 : 4);
            }
        }
        return std::nullopt;
    };
    constexpr std::uint32_t subfile_type = 254;
    constexpr std::uint32_t photometric = 262;
    constexpr std::uint32_t subdirectories = 330;
    constexpr std::uint32_t dng_version = 50'706;
    constexpr std::uint32_t color_filter_array = 32'803;
    const std::uint32_t directory = tiff.get(tiff.read(4, 4), 0, 4);
    const bool is_preview_of_more = value_of(directory, subfile_type) == 1 && value_of(directory, subdirectories);
    return value_of(directory, dng_version) || value_of(directory, photometric) == color_filter_array ||
           is_preview_of_more;
}

} // namespace lorikeet::io
