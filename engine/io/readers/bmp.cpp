#include "engine/io/readers/readers.hpp"

#include <bit>

namespace lorikeet::io {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

enum Compression : std::uint8_t { none = 0, runs_of_8 = 1, runs_of_4 = 2, bit_fields = 3, alpha_bit_fields = 6 };
/// Of the file's header, and of the bitmap's in its oldest form and its usual one.
constexpr std::size_t file_header = 14;
constexpr std::size_t core_header = 12;
constexpr std::size_t info_header = 40;

/// The bits under `mask`, repeated to fill a byte.
std::uint8_t field_of(std::uint32_t pixel, std::uint32_t mask) {
    if (mask == 0) {
        return 0;
    }
    std::uint32_t value = (pixel & mask) << std::countl_zero(mask);
    for (int bits = std::popcount(mask); bits < 8; bits *= 2) {
        value |= value >> bits;
    }
    return std::uint8_t(value >> 24U);
}

/// Run-length encoding, of 4 or 8 bits.
class RunReader {
public:
    RunReader(std::string_view runs, Size size, int bits)
        : runs_(runs), size_(size), bits_(bits), indices_(size.area(), 0) {}

    /// To a byte for each pixel. What the runs pass over has the first colour.
    std::string expand() && {
        while (y_ < size_.height) {
            const int count = next();
            const std::uint8_t code = next();
            for (int i = 0; i < count; ++i) {
                put(code, i);
            }
            if (count == 0) {
                escape(code);
            }
        }
        return std::move(indices_);
    }

private:
    std::uint8_t next() { return at_ < runs_.size() ? std::uint8_t(runs_[at_++]) : throw Damaged(""); }

    void put(std::uint8_t byte, int i) {
        const int nibble = byte >> (i % 2 == 0 ? 4 : 0) & 15;
        if (x_ < size_.width) {
            indices_[y_ * size_.width + x_] = char(bits_ == 8 ? byte : nibble);
        }
        ++x_;
    }

    void escape(int code) {
        if (code < 2) { // The end of a row, or of all.
            x_ = 0;
            y_ = code == 0 ? y_ + 1 : size_.height;
        } else if (code == 2) {
            x_ += next();
            y_ += next();
        } else {
            std::uint8_t byte = 0;
            for (int i = 0; i < code; ++i) {
                byte = bits_ == 8 || i % 2 == 0 ? next() : byte;
                put(byte, i);
            }
            at_ += at_ % 2;
        }
    }

    std::string_view runs_;
    Size size_;
    int bits_;
    std::string indices_;
    std::size_t at_ = 0;
    std::int64_t x_ = 0;
    std::int64_t y_ = 0;
};

class BmpDecoder final : public Decoder {
public:
    explicit BmpDecoder(Input input) : input_(std::move(input)), head_(input_.read(0, 2048)) {
        const std::size_t length = number(14);
        const bool is_core = length == core_header;
        const double height = is_core ? number(20, 2) : double(std::int32_t(number(22)));
        const double width = is_core ? number(18, 2) : std::abs(double(std::int32_t(number(18))));
        check_size(width, std::abs(height));
        header.size = {int(width), int(std::abs(height))};
        is_bottom_up_ = height > 0;
        bits_ = int(number(is_core ? 24 : 28, 2));
        if (length >= info_header) {
            compression_ = number(30);
            header.resolution = Resolution::per_metre(std::abs(double(std::int32_t(number(38)))),
                                                      std::abs(double(std::int32_t(number(42)))));
        }
        check_kind();
        bits_ <= 8 ? read_palette(length) : read_masks(length);
        if (constexpr std::uint32_t embedded = 0x4D424544; length >= 124 && number(70) == embedded) {
            header.icc = input_.read(file_header + number(126), std::min<std::size_t>(number(130), 16 * mebibyte));
        }
    }

    void start(const std::stop_token& /*stop*/) override {
        file_ = input_.read_all();
        rows_ = slice(file_, number(10));
        stride_ = divide_up<std::size_t>(std::size_t(header.size.width) * bits_, 32) * 4;
        if (compression_ == runs_of_8 || compression_ == runs_of_4) {
            rows_ = file_ = RunReader(rows_, header.size, bits_).expand();
            stride_ = header.size.width;
            bits_ = 8;
        } else if (rows_.size() + 3 < stride_ * header.size.height) {
            throw Damaged("");
        }
        // Most programs leave the fourth byte zero, and some put alpha there.
        if (compression_ == none && bits_ == 32) {
            for (std::size_t i = 3; i < std::min(rows_.size(), stride_ * header.size.height); i += 4) {
                masks_[3] |= rows_[i] != 0 ? 0xFF000000 : 0;
            }
        }
    }

    void read(int top, const Image& strip) override {
        for (int y = 0; y < strip.height(); ++y) {
            const std::string_view row =
                slice(rows_, stride_ * (is_bottom_up_ ? header.size.height - 1 - top - y : top + y));
            for (int x = 0; x < strip.width(); ++x) {
                strip.row<Rgba>(y)[x] = pixel_at(row, x);
            }
        }
    }

private:
    [[nodiscard]] std::uint32_t number(std::size_t offset, std::size_t width = 4) const {
        if (offset + width > head_.size()) {
            throw Damaged("");
        }
        return std::uint32_t(little_endian(slice(head_, offset, width)));
    }

    void check_kind() const {
        const bool has_fields = compression_ == bit_fields || compression_ == alpha_bit_fields;
        const bool is_plain =
            compression_ == none && (bits_ == 24 || (std::has_single_bit(unsigned(bits_)) && bits_ <= 32));
        const bool has_runs = (compression_ == runs_of_8 && bits_ == 8) || (compression_ == runs_of_4 && bits_ == 4);
        const bool is_known = is_plain || has_runs || (has_fields && (bits_ == 16 || bits_ == 32));
        if (!is_known) {
            throw Error("this BMP file's depth or compression cannot be read");
        }
    }

    void read_palette(std::size_t length) {
        const std::size_t each = length == core_header ? 3 : 4;
        const std::size_t declared = length >= info_header ? number(46) : 0;
        const std::size_t count = std::min<std::size_t>(declared > 0 ? declared : 256, 1U << bits_);
        palette_.fill({0, 0, 0, 255});
        for (std::size_t i = 0, at = file_header + length; i < count && at + each <= number(10); ++i, at += each) {
            palette_.at(i) = {std::uint8_t(number(at + 2, 1)), std::uint8_t(number(at + 1, 1)),
                              std::uint8_t(number(at, 1)), 255};
        }
        header.grey = std::ranges::all_of(palette_, [](const Rgba& c) { return c[0] == c[1] && c[1] == c[2]; });
    }

    void read_masks(std::size_t length) {
        masks_ = bits_ == 16 ? Masks{0x7C00, 0x3E0, 0x1F} : Masks{0xFF0000, 0xFF00, 0xFF};
        if (compression_ != none) {
            if (number(10) < 66) { // The pixels start where the masks should be.
                throw Damaged("");
            }
            masks_ = {number(54), number(58), number(62),
                      length >= 56 || compression_ == alpha_bit_fields ? number(66) : 0};
        }
        header.invents_alpha = compression_ == none && bits_ == 32;
        header.alpha = masks_[3] != 0 || header.invents_alpha;
    }

    [[nodiscard]] Rgba pixel_at(std::string_view row, std::size_t x) const {
        const auto stored = std::uint32_t(little_endian(slice(row, x * bits_ / 8, divide_up(bits_, 8))));
        if (bits_ <= 8) {
            return palette_.at(stored >> (8 - bits_ - x * bits_ % 8) & ((1U << bits_) - 1));
        }
        return {field_of(stored, masks_[0]), field_of(stored, masks_[1]), field_of(stored, masks_[2]),
                masks_[3] != 0 ? field_of(stored, masks_[3]) : std::uint8_t(255)};
    }

    using Masks = std::array<std::uint32_t, 4>;

    Input input_;
    std::string head_;
    bool is_bottom_up_ = true;
    int bits_ = 0;
    std::uint32_t compression_ = none;
    std::array<Rgba, 256> palette_{};
    Masks masks_{};
    std::string file_;
    std::string_view rows_;
    std::size_t stride_ = 0;
};

} // namespace

std::unique_ptr<Decoder> open_bmp(const Input& input) {
    return std::make_unique<BmpDecoder>(input);
}

} // namespace lorikeet::io
