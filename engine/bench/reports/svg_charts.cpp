#include "engine/bench/reports/svg_charts.hpp"

#include <fmt/format.h>

namespace lorikeet::bench {

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        safe += std::string_view("&<>\"'").find(letter) != std::string_view::npos ? fmt::format("&#{};", int(letter))
                                                                                  : std::string(1, letter);
    }
    return safe;
}

void SvgChart::add_bar(std::string name, std::vector<Piece> pieces, std::string figure) {
    for (const Piece& piece : pieces) {
        longest_ = std::max(longest_, piece.start + piece.length);
    }
    bars_.push_back({std::move(name), std::move(pieces), std::move(figure)});
}

std::string SvgChart::text(std::string_view title) const {
    constexpr int line = 26;
    constexpr double left = 200;
    constexpr double width = 360;
    constexpr double letter_width = 7;
    std::string svg =
        fmt::format(R"(<svg viewBox="0 0 900 {}" role="img" aria-label="{}">)", line * bars_.size(), escaped(title));
    for (int top = 0; const Bar& bar : bars_) {
        svg += fmt::format(R"(<svg y="{0}" width="{1}" height="{2}"><title>{3}</title><text y="17">{3}</text></svg>)",
                           top, left - 8, line, escaped(bar.name));
        double end = left;
        for (const auto& [start, length, color, name] : bar.pieces) {
            const double x = left + width * start / longest_;
            const double wide = std::max(width * length / longest_ - 0.5, 0.7);
            svg += fmt::format(
                R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="20" fill="#{:06x}"><title>{}: {}</title></rect>)", x,
                top + 2, wide, color, escaped(name), wait_text(length));
            if (wide > letter_width * double(name.size()) + 8) {
                svg += fmt::format(R"(<text class="on" x="{:.1f}" y="{}">{}</text>)", x + 4, top + 17, escaped(name));
            }
            end = std::max(end, x + wide);
        }
        svg += fmt::format(R"(<text x="{:.1f}" y="{}">{}</text>)", end + 6, top + 17, escaped(bar.figure));
        top += line;
    }
    return svg + "</svg>\n";
}

} // namespace lorikeet::bench
