#include "engine/nn/tensor.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"
#include "engine/nn/half.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstring>

namespace lorikeet::nn {
namespace {

template <class Stored, class Number, class Convert = std::identity>
std::vector<Number> read_all(std::string_view bytes, Convert convert = {}) {
    std::vector<Number> numbers(bytes.size() / sizeof(Stored));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        Stored stored{};
        std::memcpy(&stored, &bytes[i * sizeof(Stored)], sizeof(Stored));
        numbers[i] = static_cast<Number>(convert(stored));
    }
    return numbers;
}

std::vector<float> read_reals(Encoding encoding, std::string_view bytes) {
    switch (encoding) {
    case Encoding::f16:
        return read_all<Half, float>(bytes);
    case Encoding::bf16:
        return read_all<std::uint16_t, float>(bytes,
                                              [](std::uint32_t high) { return std::bit_cast<float>(high << 16U); });
    case Encoding::f32:
        return read_all<float, float>(bytes);
    default:
        return read_all<double, float>(bytes);
    }
}

std::vector<double> read_integers(Encoding encoding, std::string_view bytes) {
    switch (encoding) {
    case Encoding::i8:
        return read_all<std::int8_t, double>(bytes);
    case Encoding::i16:
        return read_all<std::int16_t, double>(bytes);
    case Encoding::i32:
        return read_all<std::int32_t, double>(bytes);
    case Encoding::i64:
        return read_all<std::int64_t, double>(bytes);
    case Encoding::u16:
        return read_all<std::uint16_t, double>(bytes);
    case Encoding::u32:
        return read_all<std::uint32_t, double>(bytes);
    case Encoding::u64:
        return read_all<std::uint64_t, double>(bytes);
    default:
        return read_all<std::uint8_t, double>(bytes);
    }
}

} // namespace

std::int64_t element_count(const Shape& shape) {
    if (shape.size() > max_rank) {
        throw Error(fmt::format("a tensor has {} dimensions; the limit is {}", shape.size(), max_rank));
    }
    // Lengths of zero are left out of the bound, so that any product of the others is safe too.
    double bound = 1;
    bool empty = false;
    for (const std::int64_t length : shape) {
        if (length < 0) {
            throw Error(fmt::format("a tensor would have a length of {}", length));
        }
        bound *= double(std::max<std::int64_t>(length, 1));
        empty = empty || length == 0;
    }
    if (bound > max_elements) {
        throw Error(fmt::format("a tensor of {} is too large; the limit is {} numbers", to_text(shape), max_elements));
    }
    return empty ? 0 : std::int64_t(bound);
}

std::string to_text(const Shape& shape) {
    std::vector<std::string> lengths;
    for (const std::int64_t length : shape) {
        lengths.push_back(length < 0 ? "?" : std::to_string(length));
    }
    return shape.empty() ? "a single number" : join(lengths, "x");
}

Tensor Tensor::of_reals(Shape shape, std::vector<float> values) {
    return {std::move(shape), Kind::real, std::make_shared<const Numbers>(std::move(values))};
}

Tensor Tensor::of(Shape shape, Kind kind, std::vector<double> values) {
    if (kind == Kind::real) {
        return of_reals(std::move(shape), {values.begin(), values.end()});
    }
    return {std::move(shape), kind, std::make_shared<const Numbers>(std::move(values))};
}

Tensor Tensor::of_integers(const std::vector<std::int64_t>& values) {
    return of({std::ssize(values)}, Kind::integer, {values.begin(), values.end()});
}

std::size_t bytes_of(Encoding encoding) {
    constexpr std::array<std::size_t, 13> bytes{2, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 1};
    return bytes.at(std::size_t(encoding));
}

Kind kind_of(Encoding encoding) {
    if (encoding == Encoding::boolean) {
        return Kind::boolean;
    }
    return encoding <= Encoding::f64 ? Kind::real : Kind::integer;
}

Tensor decode(const Shape& shape, Encoding encoding, std::string_view bytes) {
    const std::size_t needed = std::size_t(element_count(shape)) * bytes_of(encoding);
    if (bytes.size() != needed) {
        throw Error(fmt::format("a tensor of {} needs {} bytes, but has {}", to_text(shape), needed, bytes.size()));
    }
    const Kind kind = kind_of(encoding);
    return kind == Kind::real ? Tensor::of_reals(shape, read_reals(encoding, bytes))
                              : Tensor::of(shape, kind, read_integers(encoding, bytes));
}

} // namespace lorikeet::nn
