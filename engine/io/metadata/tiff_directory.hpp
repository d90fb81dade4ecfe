#pragma once

// The structure that TIFF, BigTIFF, EXIF and most RAW files share: directories of tagged fields.

#include "engine/core/system/memory.hpp"
#include "engine/io/bytes.hpp"

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace lorikeet::io::tiff {

// NOLINTNEXTLINE(performance-enum-size): as wide as in a file
enum class Type : std::uint16_t {
    u8 = 1,
    ascii = 2,
    u16 = 3,
    u32 = 4,
    rational = 5,
    i8 = 6,
    undefined = 7,
    i16 = 8,
    i32 = 9,
    signed_rational = 10,
    f32 = 11,
    f64 = 12,
    directory = 13,
    u64 = 16,
    i64 = 17,
    directory64 = 18
};

using Tag = std::uint16_t;

struct Field {
    Type type = Type::undefined;
    /// Little-endian, whatever the file's order.
    std::string bytes;
    /// Where the value was read from.
    std::uint64_t offset = 0;

    static Field integers(Type type, const std::vector<std::uint64_t>& values);
    static Field rational(double value);
    static Field text(std::string_view letters);

    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::vector<double> numbers() const;
};

struct Directory : std::map<Tag, Field> {
    using map::map;

    /// Empty if there is no such field.
    [[nodiscard]] std::vector<double> numbers(Tag tag) const;
    [[nodiscard]] std::string_view bytes(Tag tag) const;
    [[nodiscard]] std::string_view text(Tag tag) const;
    /// The field's first value, if that is a whole number that could be a size or an offset.
    [[nodiscard]] std::optional<std::uint64_t> integer(Tag tag) const;
};

/// Reads what it can: whatever points outside the data is left out.
class Reader {
public:
    explicit Reader(ReadAt read);
    /// `block` must outlive this.
    explicit Reader(std::string_view block);

    [[nodiscard]] bool is_big_endian() const { return is_big_endian_; }

    /// With every field, unless some are named. Empty if there is no offset.
    Directory directory_at(std::optional<std::uint64_t> offset, std::span<const Tag> only = {});
    Directory first_directory(std::span<const Tag> only = {}) { return directory_at(first_, only); }
    /// In EXIF, that of the thumbnail.
    Directory second_directory();

private:
    [[nodiscard]] std::uint64_t number(std::string_view bytes) const;

    ReadAt read_;
    bool is_big_endian_ = false;
    /// Of an offset: 8 in a BigTIFF.
    std::size_t width_ = 4;
    std::optional<std::uint64_t> first_;
    /// Any number of fields can name the same bytes, so the size of the data is no bound.
    std::size_t bytes_left_ = 64 * mebibyte;
};

/// A directory, and those that its fields point to.
struct Tree {
    /// Of the field in the parent.
    Tag tag = 0;
    Directory fields;
    std::vector<Tree> children;
};

struct Style {
    bool is_big_endian = false;
    bool is_big_tiff = false;
    /// A field of Type::undefined with this tag stays at its offset, since it holds offsets of its own.
    std::optional<Tag> pinned;
};

/// The first bytes of a file whose first directory is at `offset`.
std::string file_header(std::uint64_t offset, const Style& style);

/// The bytes that belong at `offset` of a file, starting with the directory itself unless a pinned field is in the way.
/// The second result is where the directory is.
std::pair<std::string, std::uint64_t> lay_out(const Tree& tree, std::uint64_t offset, const Style& style);

} // namespace lorikeet::io::tiff
