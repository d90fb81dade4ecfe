#include "engine/nn/npy.hpp"

#include "engine/core/image/geometry.hpp"
#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"
#include "engine/nn/program/builder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace lorikeet::nn {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// In the header, a Python dictionary: the text after `key`, from one of `opening` up to one of `closing`.
std::string_view field(std::string_view header, std::string_view key, const char* opening, const char* closing) {
    const std::size_t begin = header.find_first_of(opening, header.find(':', header.find(key)));
    const std::size_t end = begin == std::string_view::npos ? begin : header.find_first_of(closing, begin + 1);
    if (end == std::string_view::npos) {
        throw Error(fmt::format("its header has no '{}'", key));
    }
    return trimmed(header.substr(begin + 1, end - begin - 1));
}

Encoding encoding_of(std::string_view type) {
    using enum Encoding;
    static const std::map<std::string_view, Encoding> known{{"<f2", f16}, {"<f4", f32}, {"<f8", f64}, {"|i1", i8},
                                                            {"<i2", i16}, {"<i4", i32}, {"<i8", i64}, {"|u1", u8},
                                                            {"<u2", u16}, {"<u4", u32}, {"<u8", u64}, {"|b1", boolean}};
    if (!known.contains(type)) {
        throw Error(fmt::format("its type is '{}'; only little-endian numbers are read", type.substr(0, 20)));
    }
    return known.at(type);
}

Shape shape_of(std::string lengths) {
    std::ranges::replace(lengths, ',', ' ');
    Shape shape;
    for (const std::string_view length : words(lengths)) {
        shape.push_back(std::int64_t(std::clamp(parse_number(length).value_or(-1), -1.0, 1e18)));
    }
    return shape;
}

Tensor parse(std::string_view bytes) {
    constexpr std::size_t length_offset = 8;
    if (!bytes.starts_with(magic) || bytes.size() < length_offset + 4) {
        throw Error("is not a NumPy .npy file");
    }
    const std::size_t length_bytes = bytes[magic.size()] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes[length_offset], length_bytes);
    const std::string_view header = bytes.substr(length_offset + length_bytes, length);
    const std::string_view data = bytes.substr(length_offset + length_bytes + header.size());
    const Encoding encoding = encoding_of(field(header, "descr", "'\"", "'\""));
    const Shape shape = shape_of(std::string(field(header, "shape", "(", ")")));
    if (field(header, "fortran_order", ":", ",}") != "True") {
        return decode(shape, encoding, data);
    }
    Builder builder;
    Value reversed = builder.constant(decode({shape.rbegin(), shape.rend()}, encoding, data));
    std::ranges::reverse(reversed.shape);
    std::ranges::reverse(reversed.strides);
    return builder.tensor(reversed);
}

template <class Stored>
void append_all(std::string& bytes, const Numbers& numbers) {
    for (std::int64_t i = 0; i < numbers.size(); ++i) {
        const auto stored = static_cast<Stored>(numbers.at(i));
        bytes.append(reinterpret_cast<const char*>(&stored), sizeof(stored));
    }
}

} // namespace

Tensor read_npy(const std::filesystem::path& file) {
    const platform::Mapping mapping = map_input(file);
    try {
        return parse(mapping.bytes());
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

std::string to_npy(const Tensor& tensor) {
    constexpr std::array types{"<f4", "<i8", "|b1"};
    std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", types.at(std::size_t(tensor.kind)),
                    fmt::join(tensor.shape, ", "), tensor.shape.size() == 1 ? "," : "");
    constexpr std::size_t preamble = 10;
    header.resize(round_up<std::size_t>(preamble + header.size() + 1, 64) - preamble, ' ');
    header.back() = '\n';
    std::string bytes =
        std::string(magic) + '\1' + '\0' + char(header.size() % 256) + char(header.size() / 256) + header;
    if (tensor.kind == Kind::real) {
        append_all<float>(bytes, *tensor.numbers);
    } else if (tensor.kind == Kind::integer) {
        append_all<std::int64_t>(bytes, *tensor.numbers);
    } else {
        append_all<bool>(bytes, *tensor.numbers);
    }
    return bytes;
}

} // namespace lorikeet::nn
