#include "engine/batch/inputs.hpp"

#include "engine/core/text/text.hpp"
#include "engine/recipe/sidecar.hpp"

#include <algorithm>
#include <set>

namespace lorikeet::batch {
namespace fs = std::filesystem;
namespace {

struct Search {
    std::optional<std::string> left_out;
    std::stop_token stop;
    std::set<std::optional<std::string>> visited;
    std::vector<BatchInput> found;

    void add_folder(const fs::path& folder, const fs::path& subfolder) {
        throw_if_stopped(stop);
        if (!visited.insert(platform::file_identity(folder)).second) {
            return;
        }
        std::error_code error;
        for (const fs::path& child : children_of(folder, error)) {
            if (!is_folder(child)) {
                found.push_back({child, subfolder, true});
            } else if (platform::file_identity(child) != left_out) {
                add_folder(child, subfolder / child.filename());
            }
        }
        if (error) {
            found.push_back({.file = folder, .problem = "cannot be read: " + error.message()});
        }
    }
};

/// File managers copy a path in quotes, and editors leave spaces; but a name may really have either.
fs::path as_meant(std::string_view line) {
    std::error_code unknown;
    if (fs::exists(to_path(line), unknown)) {
        return to_path(line);
    }
    line = trimmed(line);
    const bool is_quoted = line.size() >= 2 && line.starts_with('"') && line.ends_with('"');
    return to_path(is_quoted ? line.substr(1, line.size() - 2) : line);
}

} // namespace

std::vector<BatchInput> find_inputs(const std::vector<fs::path>& given, const fs::path& leave_out,
                                    const std::stop_token& stop) {
    Search search{platform::file_identity(leave_out), stop};
    for (const fs::path& path : given) {
        is_folder(path) ? search.add_folder(path, {}) : search.found.push_back({path});
    }
    std::erase_if(search.found, [](const BatchInput& input) { return recipe::is_sidecar(input.file); });
    return std::move(search.found);
}

std::vector<fs::path> parse_file_list(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw UsageError("the list of files is in UTF-16 (\"Unicode\"); save it again as UTF-8");
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    std::vector<fs::path> files;
    const bool has_nuls = text.find('\0') != std::string_view::npos;
    while (!text.empty()) {
        const std::string_view entry = has_nuls ? text.substr(0, text.find('\0')) : take_line(text);
        text.remove_prefix(has_nuls ? std::min(entry.size() + 1, text.size()) : 0);
        if (!trimmed(entry).empty()) {
            files.push_back(as_meant(entry));
        }
    }
    return files;
}

} // namespace lorikeet::batch
