#include "engine/core/error.hpp"

#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet {

FileError::FileError(const std::filesystem::path& file, const std::string& cause)
    : Error(fmt::format("{}: {}", to_utf8(file), cause)) {}

FileError::FileError(const std::filesystem::path& file, int line, const std::string& cause)
    : Error(fmt::format("{}:{}: {}", to_utf8(file), line, cause)) {}

std::string describe(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

void add_new(Warnings& warnings, const Warnings& more) {
    for (const std::string& warning : more) {
        if (std::ranges::find(warnings, warning) == warnings.end()) {
            warnings.push_back(warning);
        }
    }
}

} // namespace lorikeet
