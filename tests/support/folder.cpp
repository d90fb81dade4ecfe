// The helpers that need no library, so that the platform layer's tests can be built for Windows too.

#include "engine/core/text/text.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

namespace lorikeet::test {
namespace fs = std::filesystem;

Folder::Folder() : path_(fs::temp_directory_path() / fmt::format("lorikeet-test-{:x}", std::random_device()())) {
    fs::create_directory(path_);
}

Folder::~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string Folder::operator/(std::string_view name) const {
    return to_utf8(path_ / to_path(name));
}

std::string Folder::write(std::string_view name, std::string_view bytes) const {
    const fs::path file = path_ / to_path(name);
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return to_utf8(file);
}

std::vector<std::string> Folder::contents() const {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_)) {
        if (!entry.is_directory() || fs::is_empty(entry)) {
            names.push_back(to_utf8(entry.path().lexically_relative(path_)));
            std::ranges::replace(names.back(), char(fs::path::preferred_separator), '/');
        }
    }
    std::ranges::sort(names);
    return names;
}

std::string bytes_of(const fs::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
}

} // namespace lorikeet::test
