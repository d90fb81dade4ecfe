#pragma once

#include "engine/bench/benchmark.hpp"

namespace lorikeet::bench {

/// Text that stays text in HTML and SVG.
std::string escaped(std::string_view text);

/// Stacked bars on one scale, each with a name before it and a figure after it.
class SvgChart {
public:
    struct Piece {
        double start = 0;
        double length = 0;
        std::uint32_t color = 0;
        /// Shown in it if that fits, and under the pointer.
        std::string name;
    };

    void add_bar(std::string name, std::vector<Piece> pieces, std::string figure);
    /// `title` is for those who cannot see it.
    [[nodiscard]] std::string text(std::string_view title) const;

private:
    struct Bar {
        std::string name;
        std::vector<Piece> pieces;
        std::string figure;
    };

    std::vector<Bar> bars_;
    double longest_ = 1e-9;
};

} // namespace lorikeet::bench
