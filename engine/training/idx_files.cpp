#include "engine/training/idx_files.hpp"

#include "engine/core/system/memory.hpp"
#include "engine/core/text/text.hpp"
#include "engine/io/photo.hpp"

#include <fmt/format.h>
#include <zlib.h>

namespace lorikeet::training {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_file = 2048 * mebibyte;
constexpr std::size_t longest_side = 256;

struct IdxFile {
    std::vector<std::size_t> shape;
    std::vector<std::uint8_t> bytes;
};

IdxFile read_idx(const fs::path& file) {
    // zlib reads a file that is not compressed as it is.
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> input(gzopen(to_utf8(file).c_str(), "rb"), gzclose);
    // A piece at a time, so that a header alone cannot claim the memory.
    const auto read = [&](std::size_t count) {
        std::vector<std::uint8_t> bytes;
        while (bytes.size() < count) {
            const std::size_t piece = std::min(count - bytes.size(), 16 * mebibyte);
            bytes.resize(bytes.size() + piece);
            if (!input || gzfread(&bytes[bytes.size() - piece], 1, piece, input.get()) != piece) {
                throw FileError(file, "is cut short, damaged or unreadable");
            }
        }
        return bytes;
    };
    const std::vector<std::uint8_t> magic = read(4);
    constexpr int unsigned_bytes = 8;
    if (magic[0] != 0 || magic[1] != 0 || magic[2] != unsigned_bytes) {
        throw FileError(file, "is not an IDX file of bytes");
    }
    IdxFile idx;
    double count = 1;
    for (std::uint8_t axis = 0; axis < magic[3]; ++axis) {
        std::size_t& length = idx.shape.emplace_back();
        for (const std::uint8_t digit : read(4)) {
            length = length * 256 + digit;
        }
        count *= double(length);
    }
    if (count == 0 || count > double(largest_file)) {
        throw FileError(file, fmt::format("must hold something, and at most {} MiB", largest_file / mebibyte));
    }
    idx.bytes = read(std::size_t(count));
    return idx;
}

std::optional<fs::path> find_file(const fs::path& folder, std::string_view part, std::string_view kind) {
    std::error_code unreadable;
    for (const fs::path& file : children_of(folder, unreadable)) {
        const std::string name = lower_case(to_utf8(file.filename()));
        const auto has = [&](std::string_view word) { return name.find(word) != std::string::npos; };
        if (has(part) && has(kind) && has("idx") && !is_folder(file)) {
            return file;
        }
    }
    return std::nullopt;
}

/// The first part that is read sets the size of the data set's images.
std::optional<LabelledImages> read_part(const fs::path& folder, std::string_view part, DataSet& data) {
    const std::optional<fs::path> image_file = find_file(folder, part, "images");
    const std::optional<fs::path> label_file = find_file(folder, part, "labels");
    if (!image_file) {
        return std::nullopt;
    }
    if (!label_file) {
        throw FileError(*image_file, fmt::format("has no {}-labels-idx1-ubyte beside it", part));
    }
    IdxFile images = read_idx(*image_file);
    const std::vector<std::size_t>& shape = images.shape;
    const bool is_color = shape.size() == 4 && shape[3] == 3;
    if ((shape.size() != 3 && !is_color) || std::max(shape[1], shape[2]) > longest_side) {
        throw FileError(*image_file,
                        fmt::format("must hold grey or RGB images of at most {} pixels a side", longest_side));
    }
    const std::pair format(is_color ? 3 : 1, Size{int(shape[2]), int(shape[1])});
    if (data.size.area() > 0 && format != std::pair(data.channels, data.size)) {
        throw FileError(*image_file, "its images are not of the size of the training images");
    }
    std::tie(data.channels, data.size) = format;
    const IdxFile labels = read_idx(*label_file);
    if (labels.shape != std::vector{shape[0]}) {
        throw FileError(*label_file, fmt::format("must hold a label for each of the {} images", shape[0]));
    }
    for (std::size_t next = data.labels.size(), last = std::ranges::max(labels.bytes); next <= last; ++next) {
        data.labels.push_back(std::to_string(next));
    }
    return LabelledImages{std::move(images.bytes), {labels.bytes.begin(), labels.bytes.end()}};
}

} // namespace

std::optional<DataSet> read_idx_files(const fs::path& folder) {
    DataSet data;
    std::optional<LabelledImages> training = read_part(folder, "train", data);
    if (!training) {
        return std::nullopt;
    }
    data.training = std::move(*training);
    data.test =
        read_part(folder, find_file(folder, "t10k", "images") ? "t10k" : "test", data).value_or(LabelledImages());
    return data;
}

} // namespace lorikeet::training
