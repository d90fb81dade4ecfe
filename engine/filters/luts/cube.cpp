#include "engine/filters/luts/readers.hpp"

#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <set>

namespace lorikeet::filters {
namespace {

constexpr int most_curve_points = 65'536;
constexpr const char* video_input = "lut_in_video_range";
constexpr const char* video_output = "lut_out_video_range";

class CubeReader {
public:
    explicit CubeReader(std::filesystem::path file) : file_(std::move(file)) {}

    std::shared_ptr<const Lut> read() {
        const std::string text = read_text(file_, 512 * mebibyte);
        int last_used = 1;
        for (std::string_view rest = text; !rest.empty();) {
            ++line_;
            const std::string_view line = take_line(rest);
            const std::vector<std::string_view> fields = words(line.substr(0, line.find('#')));
            if (!fields.empty()) {
                last_used = line_;
                std::isalpha(static_cast<unsigned char>(fields[0][0])) != 0 ? read_keyword(fields) : read_row(fields);
            }
        }
        line_ = last_used;
        if (rows_declared() == 0) {
            refuse("there is no LUT_1D_SIZE or LUT_3D_SIZE, so this is not a .cube file");
        }
        if (numbers_.size() < 3 * rows_declared()) {
            refuse(fmt::format("the table ends here, after {} of its {} rows", numbers_.size() / 3, rows_declared()));
        }
        return finish();
    }

private:
    using Fields = std::span<const std::string_view>;

    [[noreturn]] void refuse(const std::string& cause) const { throw FileError(file_, line_, cause); }

    [[nodiscard]] std::size_t rows_declared() const {
        const auto side = std::size_t(lut_->cube.size);
        return std::size_t(lut_->curves.size) + side * side * side;
    }

    [[nodiscard]] std::array<float, 3> numbers(Fields fields, std::size_t count) const {
        std::array<float, 3> values{};
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const std::optional<double> value = parse_number(fields[i]);
            if (!value || std::abs(*value) > 1e9) {
                const bool comma = fields[i].find(',') != std::string_view::npos;
                refuse(fmt::format("'{}' is not a usable number{}", fields[i].substr(0, 40),
                                   comma ? "; write decimals with a point, not a comma, and put spaces between numbers"
                                         : ""));
            }
            values.at(std::min<std::size_t>(i, 2)) = float(*value);
        }
        if (fields.size() != count) {
            refuse(fmt::format("there should be {} numbers here, not {}", count, fields.size()));
        }
        return values;
    }

    void read_row(Fields fields) {
        if (rows_declared() == 0) {
            refuse("the table starts before any LUT_1D_SIZE or LUT_3D_SIZE");
        }
        const std::array<float, 3> row = numbers(fields, 3);
        if (numbers_.size() == 3 * rows_declared()) {
            refuse(fmt::format("the table goes on after its {} rows", rows_declared()));
        }
        numbers_.insert(numbers_.end(), row.begin(), row.end());
    }

    void read_keyword(Fields fields) {
        const std::string keyword = lower_case(fields[0]);
        const Fields values = fields.subspan(1);
        LutTable& table = keyword.starts_with("lut_1d") ? lut_->curves : lut_->cube;
        if (keyword == "title" || keyword == "bmd_title") {
            return;
        }
        if (keyword == "lut_1d_size" || keyword == "lut_3d_size") {
            const float size = numbers(values, 1)[0];
            const int most = &table == &lut_->curves ? most_curve_points : largest_cube;
            if (size < 2 || size > float(most) || size != std::floor(size)) {
                refuse(fmt::format("{} must be a whole number from 2 to {}", fields[0], most));
            }
            table.size = int(size);
        } else if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
            const std::array<float, 3> range = numbers(values, 2);
            table.low.fill(range[0]);
            table.high.fill(range[1]);
            range_line_ = line_;
        } else if (keyword == "domain_min" || keyword == "domain_max") {
            (keyword == "domain_min" ? domain_low_ : domain_high_) = numbers(values, 3);
            range_line_ = line_;
        } else if (keyword != video_input && keyword != video_output) {
            refuse(
                fmt::format("'{}' is not a keyword of the .cube format that can be applied", fields[0].substr(0, 40)));
        }
        if (!seen_.insert(keyword).second) {
            refuse(fmt::format("{} is given twice", fields[0]));
        }
    }

    /// In video range, black and white are 64 and 940 of 1023. A table that both takes and gives it is used as it is.
    void bridge_video_range(LutTable& first) {
        const auto to_full_range = [](float& value) { value = (value * 1023 - 64) / 876; };
        if (seen_.contains(video_input) && !seen_.contains(video_output)) {
            std::ranges::for_each(first.low, to_full_range);
            std::ranges::for_each(first.high, to_full_range);
        } else if (seen_.contains(video_output) && !seen_.contains(video_input)) {
            std::for_each(numbers_.begin() + (lut_->cube.size > 0 ? 3 * lut_->curves.size : 0), numbers_.end(),
                          to_full_range);
        }
    }

    std::shared_ptr<const Lut> finish() {
        LutTable& first = lut_->curves.size > 0 ? lut_->curves : lut_->cube;
        first.low = domain_low_.value_or(first.low);
        first.high = domain_high_.value_or(first.high);
        line_ = range_line_;
        for (const LutTable* const table : {&lut_->curves, &lut_->cube}) {
            if (!std::ranges::equal(table->low, table->high,
                                    [](float low, float high) { return high - low > 1e-9F; })) {
                refuse("the input range must end above where it starts");
            }
        }
        bridge_video_range(first);
        const auto points = std::size_t(lut_->curves.size);
        std::vector<float> curves(3 * points);
        for (std::size_t i = 0; i < curves.size(); ++i) {
            curves[i % 3 * points + i / 3] = numbers_[i];
        }
        numbers_.erase(numbers_.begin(), numbers_.begin() + std::ssize(curves));
        lut_->curves.values = make_table(std::move(curves));
        lut_->cube.values = make_table(std::move(numbers_));
        return lut_;
    }

    std::filesystem::path file_;
    std::shared_ptr<Lut> lut_ = std::make_shared<Lut>();
    std::set<std::string> seen_;
    std::optional<std::array<float, 3>> domain_low_;
    std::optional<std::array<float, 3>> domain_high_;
    std::vector<float> numbers_;
    int line_ = 0;
    int range_line_ = 0;
};

} // namespace

std::shared_ptr<const Lut> read_cube(const std::filesystem::path& file) {
    return CubeReader(file).read();
}

} // namespace lorikeet::filters
