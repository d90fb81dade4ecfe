#include "engine/io/readers/raw/saturation.hpp"

#include "engine/core/threads/parallel.hpp"

#include <libraw/libraw.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace lorikeet::io {
namespace {

/// The lowest red, green and blue in a block of 3x3, where every mosaic has all three. Hot pixels do not count so.
using Cell = std::array<std::uint16_t, 3>;

Cell cell_at(LibRaw& raw, int top, int left) {
    const libraw_rawdata_t& data = raw.imgdata.rawdata;
    Cell cell{0xFFFF, 0xFFFF, 0xFFFF};
    for (int y = top; y < top + 3; ++y) {
        const auto* const row = static_cast<const std::uint16_t*>(data.raw_alloc) +
                                std::size_t(y + data.sizes.top_margin) * data.sizes.raw_pitch / 2;
        for (int x = left; x < left + 3; ++x) {
            const int column = x + data.sizes.left_margin;
            if (data.raw_image != nullptr) {
                const int color = raw.COLOR(y, x);
                std::uint16_t& lowest = cell.at(color < 3 ? color : 1); // The second green is 3.
                lowest = std::min(lowest, row[column]);
            } else {
                const std::uint16_t* const pixel = row + (data.color4_image != nullptr ? 4 : 3) * column;
                cell = {std::min(cell[0], pixel[0]), std::min(cell[1], pixel[1]), std::min(cell[2], pixel[2])};
            }
        }
    }
    return cell;
}

std::vector<Cell> cells_of(LibRaw& raw) {
    const libraw_rawdata_t& data = raw.imgdata.rawdata;
    const bool is_mosaic = data.raw_image == data.raw_alloc && data.iparams.filters != 0;
    const bool is_plain = is_mosaic || data.color4_image == data.raw_alloc || data.color3_image == data.raw_alloc;
    std::vector<Cell> cells;
    if (data.raw_alloc == nullptr || !is_plain || data.iparams.colors != 3 || data.ioparams.fuji_width != 0) {
        return cells;
    }
    const int height = std::min<int>(data.sizes.height, data.sizes.raw_height - data.sizes.top_margin);
    const int width = std::min<int>(data.sizes.width, data.sizes.raw_width - data.sizes.left_margin);
    const Size grid{std::max(width / 3, 0), std::max(height / 3, 0)};
    cells.resize(grid.area());
    parallel_for(grid.height, [&](int y) {
        for (int x = 0; x < grid.width; ++x) {
            cells[std::size_t(y) * grid.width + x] = cell_at(raw, 3 * y, 3 * x);
        }
    });
    return cells;
}

} // namespace

unsigned black_level(const LibRaw& raw) {
    const libraw_colordata_t& color = raw.imgdata.rawdata.color;
    // After one for each channel come the size of a pattern of them, and the pattern.
    return color.black + color.cblack[1] + (color.cblack[4] * color.cblack[5] > 0 ? color.cblack[6] : 0);
}

std::optional<unsigned> find_early_saturation(LibRaw& raw) {
    constexpr std::ptrdiff_t fewest_cells = 4;
    const libraw_colordata_t& color = raw.imgdata.rawdata.color;
    const double black = black_level(raw);
    const double range = color.maximum - black;
    const std::vector<Cell> cells = cells_of(raw);
    const float* const gains = color.cam_mul[0] > 0 && color.cam_mul[1] > 0 ? color.cam_mul : color.pre_mul;
    if (cells.empty() || range <= 0) {
        return std::nullopt;
    }
    // Green is the most sensitive, and so the first to saturate.
    const double top = std::ranges::max(cells, {}, [](const Cell& cell) { return cell[1]; })[1];
    const double band = range / 128;
    if (top - black < range / 2 || top >= color.maximum) {
        return std::nullopt;
    }
    // Light thins out towards its brightest; saturation piles up. Where it has, red and blue go on rising.
    std::ptrdiff_t just_below = 0;
    std::ptrdiff_t pink = 0;
    std::vector<std::uint16_t> plateau;
    for (const Cell& cell : cells) {
        const auto exceeds_green = [&](std::size_t c) {
            return (cell.at(c) - black) * gains[c] > 1.03 * (top - black) * gains[1];
        };
        if (cell[1] > top - band) {
            plateau.push_back(cell[1]);
            pink += int(exceeds_green(0) && exceeds_green(2));
        } else if (cell[1] > top - 2 * band) {
            ++just_below;
        }
    }
    if (pink < fewest_cells || std::ssize(plateau) < 2 * just_below) {
        return std::nullopt;
    }
    // Some sensors' saturation is noisy, and all of it is to be white.
    const auto low = plateau.begin() + std::ssize(plateau) / 20;
    std::ranges::nth_element(plateau, low);
    return *low;
}

} // namespace lorikeet::io
