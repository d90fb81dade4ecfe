#include "engine/io/metadata/tiff_directory.hpp"

#include "engine/core/image/geometry.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace lorikeet::io::tiff {
namespace {

constexpr std::uint64_t classic_version = 42;
constexpr std::uint64_t big_version = 43;

/// Zero for a type that is not known.
std::size_t size_of(Type type) {
    constexpr std::array<std::size_t, 19> sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return std::size_t(type) < sizes.size() ? sizes.at(std::size_t(type)) : 0;
}

std::string in_other_order(Type type, std::string bytes) {
    const auto width = std::ptrdiff_t(type == Type::rational || type == Type::signed_rational ? 4 : size_of(type));
    for (auto first = bytes.begin(); first != bytes.end(); first += width) {
        std::reverse(first, first + width);
    }
    return bytes;
}

double number_of(Type type, std::string_view bytes) {
    const std::uint64_t bits = little_endian(bytes);
    const auto low = std::uint32_t(bits);
    const auto high = std::uint32_t(bits >> 32U);
    switch (type) {
    case Type::rational:
        return high == 0 ? 0 : double(low) / high;
    case Type::signed_rational:
        return high == 0 ? 0 : double(std::int32_t(low)) / std::int32_t(high);
    case Type::i16:
        return std::int16_t(low);
    case Type::i32:
        return std::int32_t(low);
    case Type::f32:
        return std::bit_cast<float>(low);
    case Type::f64:
        return std::bit_cast<double>(bits);
    default:
        return double(bits);
    }
}

std::string packed(std::uint64_t value, std::size_t width, const Style& style) {
    return style.is_big_endian ? as_big_endian(value, width) : as_little_endian(value, width);
}

class Writer {
public:
    Writer(const Tree& tree, std::uint64_t start, const Style& style)
        : style_(style), width_(style.is_big_tiff ? 8 : 4), start_(start), end_(start) {
        find_pinned(tree);
    }

    /// Returns where the directory is.
    std::uint64_t add(const Tree& tree) {
        const std::size_t count_width = style_.is_big_tiff ? 8 : 2;
        const std::size_t count = tree.fields.size() + tree.children.size();
        const std::uint64_t place = reserve(count_width + count * (4 + 2 * width_) + width_);
        std::map<Tag, std::string> entries;
        for (const auto& [tag, field] : tree.fields) {
            entries[tag] = entry(tag, field);
        }
        for (const Tree& child : tree.children) {
            entries[child.tag] =
                entry(child.tag, Field::integers(style_.is_big_tiff ? Type::directory64 : Type::u32, {add(child)}));
        }
        std::string table = packed(entries.size(), count_width, style_);
        for (const auto& [tag, bytes] : entries) {
            table += bytes;
        }
        put(place, table.append(width_, '\0'));
        return place;
    }

    std::string finish() && { return std::move(bytes_); }

private:
    void find_pinned(const Tree& tree) {
        const auto found = style_.pinned ? tree.fields.find(*style_.pinned) : tree.fields.end();
        if (found != tree.fields.end() && found->second.offset >= start_) {
            pinned_ = &found->second;
        }
        std::ranges::for_each(tree.children, [this](const Tree& child) { find_pinned(child); });
    }

    std::uint64_t reserve(std::size_t size) {
        auto place = round_up<std::uint64_t>(end_, 2);
        if (pinned_ != nullptr && place + size > pinned_->offset) {
            place = std::max(place, round_up<std::uint64_t>(pinned_->offset + pinned_->bytes.size(), 2));
        }
        end_ = place + size;
        return place;
    }

    void put(std::uint64_t place, const std::string& bytes) {
        bytes_.resize(std::max<std::size_t>(bytes_.size(), place - start_ + bytes.size()));
        bytes_.replace(place - start_, bytes.size(), bytes);
    }

    std::string entry(Tag tag, const Field& field) {
        std::string value = style_.is_big_endian ? in_other_order(field.type, field.bytes) : field.bytes;
        if (value.size() > width_) {
            const std::uint64_t place = &field == pinned_ ? field.offset : reserve(value.size());
            put(place, value);
            value = packed(place, width_, style_);
        }
        value.resize(width_);
        return packed(tag, 2, style_) + packed(std::uint64_t(field.type), 2, style_) +
               packed(field.count(), width_, style_) + value;
    }

    const Style& style_;
    std::size_t width_;
    std::uint64_t start_;
    std::uint64_t end_;
    const Field* pinned_ = nullptr;
    std::string bytes_;
};

} // namespace

Field Field::integers(Type type, const std::vector<std::uint64_t>& values) {
    Field field{type};
    for (const std::uint64_t value : values) {
        field.bytes += as_little_endian(value, size_of(type));
    }
    return field;
}

Field Field::rational(double value) {
    const std::uint64_t denominator = value < 400'000 ? 10'000 : 1;
    const auto numerator = std::uint64_t(std::llround(value * double(denominator)));
    const std::uint64_t common = std::gcd(numerator, denominator);
    return {Type::rational, as_little_endian(numerator / common, 4) + as_little_endian(denominator / common, 4)};
}

Field Field::text(std::string_view letters) {
    return {Type::ascii, std::string(letters) + '\0'};
}

std::size_t Field::count() const {
    return bytes.size() / std::max<std::size_t>(size_of(type), 1);
}

std::vector<double> Field::numbers() const {
    std::vector<double> values(count());
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = number_of(type, slice(bytes, i * size_of(type), size_of(type)));
    }
    return values;
}

std::vector<double> Directory::numbers(Tag tag) const {
    return contains(tag) ? at(tag).numbers() : std::vector<double>();
}

std::string_view Directory::bytes(Tag tag) const {
    return contains(tag) ? std::string_view(at(tag).bytes) : std::string_view();
}

std::string_view Directory::text(Tag tag) const {
    return bytes(tag).substr(0, bytes(tag).find('\0'));
}

std::optional<std::uint64_t> Directory::integer(Tag tag) const {
    const std::vector<double> values = numbers(tag);
    return !values.empty() && values[0] >= 0 && values[0] < 0x1p53 ? std::optional(std::uint64_t(values[0]))
                                                                   : std::nullopt;
}

Reader::Reader(ReadAt read) : read_(std::move(read)) {
    const std::string head = read_(0, 16);
    is_big_endian_ = head.starts_with("MM");
    // Some cameras put a number of their own in place of the version.
    width_ = number(slice(head, 2, 2)) == big_version ? 8 : 4;
    if (is_big_endian_ || head.starts_with("II")) {
        first_ = number(slice(head, width_, width_));
    }
}

Reader::Reader(std::string_view block)
    : Reader([block](std::uint64_t offset, std::size_t count) { return std::string(slice(block, offset, count)); }) {}

std::uint64_t Reader::number(std::string_view bytes) const {
    return is_big_endian_ ? big_endian(bytes) : little_endian(bytes);
}

Directory Reader::second_directory() {
    if (!first_ || width_ != 4) {
        return {};
    }
    constexpr std::uint64_t entry_size = 12;
    return directory_at(number(read_(*first_ + 2 + entry_size * number(read_(*first_, 2)), width_)));
}

Directory Reader::directory_at(std::optional<std::uint64_t> offset, std::span<const Tag> only) {
    constexpr std::uint64_t most_fields = 1024;
    constexpr std::uint64_t farthest = std::uint64_t{1} << 53U;
    if (!offset || *offset == 0 || *offset > farthest) {
        return {};
    }
    const std::size_t count_width = width_ == 8 ? 8 : 2;
    const std::size_t entry_size = 4 + 2 * width_;
    const std::string table =
        read_(*offset + count_width, entry_size * std::min(number(read_(*offset, count_width)), most_fields));
    Directory directory;
    for (std::string_view rest = table; rest.size() >= entry_size;) {
        const auto tag = Tag(number(take(rest, 2)));
        Field field{Type(number(take(rest, 2)))};
        const std::uint64_t count = number(take(rest, width_));
        const std::string_view value = take(rest, width_);
        const std::size_t size = std::min<std::uint64_t>(count, bytes_left_ + 1) * size_of(field.type);
        field.offset = size > width_ ? number(value) : 0;
        if (size == 0 || size > bytes_left_ || field.offset > farthest ||
            (!only.empty() && std::ranges::find(only, tag) == only.end()) ||
            (size > width_ && read_(field.offset + size - 1, 1).empty())) {
            continue;
        }
        bytes_left_ -= size;
        field.bytes = size > width_ ? read_(field.offset, size) : value.substr(0, size);
        field.bytes.resize(size);
        if (is_big_endian_) {
            field.bytes = in_other_order(field.type, std::move(field.bytes));
        }
        directory.emplace(tag, std::move(field));
    }
    return directory;
}

std::string file_header(std::uint64_t offset, const Style& style) {
    const std::string order = style.is_big_endian ? "MM" : "II";
    return style.is_big_tiff ? order + packed(big_version, 2, style) + packed(8, 2, style) + packed(0, 2, style) +
                                   packed(offset, 8, style)
                             : order + packed(classic_version, 2, style) + packed(offset, 4, style);
}

std::pair<std::string, std::uint64_t> lay_out(const Tree& tree, std::uint64_t offset, const Style& style) {
    Writer writer(tree, offset, style);
    const std::uint64_t place = writer.add(tree);
    return {std::move(writer).finish(), place};
}

} // namespace lorikeet::io::tiff
