// Autodesk's .3dl: a line of input levels, then a row of whole numbers for each point, with blue changing fastest.

#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"
#include "engine/filters/luts/readers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lorikeet::filters {
namespace {

class MeshReader {
public:
    explicit MeshReader(std::filesystem::path file) : file_(std::move(file)) {}

    std::shared_ptr<const Lut> read() {
        const std::string text = read_text(file_, 512 * mebibyte);
        for (std::string_view rest = text; !rest.empty();) {
            ++line_;
            const std::string_view line = take_line(rest);
            if (const std::vector<std::string_view> fields = words(line.substr(0, line.find('#'))); !fields.empty()) {
                read_line(fields);
            }
        }
        // Some files have no line of levels, and one of three levels looks like a row.
        const int side = round_to_int(std::cbrt(double(numbers_.size()) / 3));
        const std::size_t count = 3 * std::size_t(side) * side * side;
        if (levels_.empty() && side == 3 && numbers_.size() == count + 3) {
            levels_.assign(numbers_.begin(), numbers_.begin() + 3);
            numbers_.erase(numbers_.begin(), numbers_.begin() + 3);
        }
        if (side < 2 || numbers_.size() != count || (!levels_.empty() && std::ssize(levels_) != side)) {
            throw FileError(file_, fmt::format("has {} rows, which is not the cube of {}", numbers_.size() / 3,
                                               levels_.empty() ? "a number of points"
                                                               : fmt::format("its {} input levels", levels_.size())));
        }
        check_levels();
        const float white = find_white();
        std::vector<float> values(count);
        for (int i = 0; i < side * side * side; ++i) {
            const int red_fastest = i / side / side + i / side % side * side + i % side * side * side;
            for (int c = 0; c < 3; ++c) {
                values[3 * red_fastest + c] = numbers_[3 * i + c] / white;
            }
        }
        auto lut = std::make_shared<Lut>();
        lut->cube = {.size = side, .values = make_table(std::move(values))};
        return lut;
    }

private:
    [[nodiscard]] float whole_number(std::string_view field) const {
        const std::optional<double> value = parse_number(field);
        if (!value || *value != std::floor(*value) || std::abs(*value) > 1e6) {
            throw FileError(file_, line_,
                            fmt::format("'{}' is not a whole number, as a .3dl file has", field.substr(0, 40)));
        }
        return float(*value);
    }

    void read_line(const std::vector<std::string_view>& fields) {
        const std::string first = lower_case(fields[0]);
        if (first == "mesh" && fields.size() == 3) {
            bits_ = std::clamp(int(whole_number(fields[2])), 1, 20);
            return;
        }
        // Lustre's and Flame's own marks.
        if (first == "3dmesh" || first == "lut8" || first == "gamma") {
            return;
        }
        const bool is_levels = fields.size() != 3 && numbers_.empty() && levels_.empty();
        for (const std::string_view field : fields) {
            (is_levels ? levels_ : numbers_).push_back(whole_number(field));
        }
        if (!is_levels && fields.size() != 3) {
            throw FileError(file_, line_, fmt::format("there should be 3 numbers here, not {}", fields.size()));
        }
        if (numbers_.size() > std::size_t{3} * largest_cube * largest_cube * largest_cube) {
            throw FileError(file_, line_,
                            fmt::format("the table goes past the limit of {} points a side", largest_cube));
        }
    }

    void check_levels() const {
        for (std::size_t i = 0; i < levels_.size(); ++i) {
            if (std::abs(levels_[i] - levels_.back() * float(i) / float(levels_.size() - 1)) > 2) {
                throw FileError(file_, "its input levels are not evenly spaced, and programs disagree on what that "
                                       "means; export it as .cube");
            }
        }
    }

    /// Unless the file says, it is that of the fewest bits that hold the table, with some room for overshoot.
    [[nodiscard]] float find_white() const {
        const float largest = std::ranges::max(numbers_);
        int bits = 8;
        while (bits < 16 && largest > 1.25F * std::ldexp(1.0F, bits)) {
            bits += 2;
        }
        return std::ldexp(1.0F, bits_.value_or(bits)) - 1;
    }

    std::filesystem::path file_;
    int line_ = 0;
    std::optional<int> bits_;
    std::vector<float> levels_;
    std::vector<float> numbers_;
};

} // namespace

std::shared_ptr<const Lut> read_3dl(const std::filesystem::path& file) {
    return MeshReader(file).read();
}

} // namespace lorikeet::filters
