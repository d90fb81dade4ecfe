#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace lorikeet::nn {

using Shape = std::vector<std::int64_t>;

constexpr std::size_t max_rank = 8;
/// Shaders index with signed 32-bit integers.
constexpr std::int64_t max_elements = 2'000'000'000;

/// Throws an Error if the shape has a negative length, or is past the limits.
std::int64_t element_count(const Shape& shape);

/// "1x3x224x224", with "?" for a length that is not known.
std::string to_text(const Shape& shape);

/// Every kind is computed in floats at run time; the kind decides how division and casts round.
enum class Kind : std::uint8_t { real, integer, boolean };

/// Values that never change, and what has been made of them.
class Numbers {
public:
    explicit Numbers(std::vector<float> reals) : floats_(std::move(reals)) {}
    /// Also keeps them as given, since a float cannot hold every length.
    explicit Numbers(std::vector<double> exact) : floats_(exact.begin(), exact.end()), exact_(std::move(exact)) {}

    [[nodiscard]] const std::vector<float>& floats() const { return floats_; }
    [[nodiscard]] std::int64_t size() const { return std::ssize(floats_); }
    [[nodiscard]] double at(std::int64_t index) const { return exact_.empty() ? floats_.at(index) : exact_.at(index); }

    /// What `make` returned when `key` was first asked for. This is how weights are repacked only once.
    template <class Made, class Make>
    std::shared_ptr<const Made> derived(const std::string& key, Make make) const {
        const std::scoped_lock lock(mutex_);
        std::shared_ptr<const void>& made = derived_[key];
        if (!made) {
            made = std::make_shared<const Made>(make());
        }
        return std::static_pointer_cast<const Made>(made);
    }

private:
    std::vector<float> floats_;
    std::vector<double> exact_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, std::shared_ptr<const void>> derived_;
};

/// Row-major. Copies share the numbers.
struct Tensor {
    Shape shape;
    Kind kind = Kind::real;
    std::shared_ptr<const Numbers> numbers;

    static Tensor of_reals(Shape shape, std::vector<float> values);
    /// Reals are rounded to floats.
    static Tensor of(Shape shape, Kind kind, std::vector<double> values);
    /// A list.
    static Tensor of_integers(const std::vector<std::int64_t>& values);

    [[nodiscard]] const std::vector<float>& floats() const { return numbers->floats(); }
};

/// How a file stores one number, little-endian.
enum class Encoding : std::uint8_t { f16, bf16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64, boolean };

std::size_t bytes_of(Encoding encoding);
Kind kind_of(Encoding encoding);

/// Throws an Error, before it allocates anything, unless `bytes` is just as long as the shape needs.
Tensor decode(const Shape& shape, Encoding encoding, std::string_view bytes);

} // namespace lorikeet::nn
