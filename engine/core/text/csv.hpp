#pragma once

#include <string>
#include <string_view>

namespace lorikeet {

/// A cell of a CSV file: quoted, and never taken for a formula by a spreadsheet.
inline std::string csv_text(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell + '"';
}

} // namespace lorikeet
