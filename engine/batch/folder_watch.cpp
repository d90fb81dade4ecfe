#include "engine/batch/folder_watch.hpp"

#include "engine/core/error.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::batch {
namespace fs = std::filesystem;
namespace {

/// Downloads and copies grow under such a name, and are renamed when they are whole.
bool is_temporary(const fs::path& file) {
    const std::string extension = lower_case(to_utf8(file.extension()));
    return extension == ".part" || extension == ".partial" || extension == ".filepart" || extension == ".crdownload" ||
           extension == ".tmp";
}

} // namespace

FolderWatch::FolderWatch(std::vector<fs::path> folders, fs::path output)
    : folders_(std::move(folders)), output_(std::move(output)) {
    for (const fs::path& folder : folders_) {
        if (!is_folder(folder)) {
            throw UsageError(fmt::format("only folders can be watched, and '{}' is none", to_utf8(folder)));
        }
        if (platform::is_same_file(folder, output_)) {
            throw UsageError(
                "a watched folder cannot be the output folder: each result would be taken for a new photo");
        }
    }
}

std::vector<BatchInput> FolderWatch::poll(Clock::time_point now) {
    std::vector<BatchInput> ready;
    std::map<fs::path, Seen> present;
    for (BatchInput& input : find_inputs(folders_, output_)) {
        std::error_code gone;
        const Seen current{fs::file_size(input.file, gone), fs::last_write_time(input.file, gone), now};
        if (gone || is_temporary(input.file) || current.size == 0) {
            continue;
        }
        const auto before = seen_.find(input.file);
        const bool is_unchanged =
            before != seen_.end() && before->second.size == current.size && before->second.written == current.written;
        Seen& seen = present[input.file] = is_unchanged ? before->second : current;
        if (seen.since && now - *seen.since >= settling && !platform::is_being_written(input.file)) {
            seen.since.reset();
            ready.push_back(std::move(input));
        }
    }
    seen_ = std::move(present);
    return ready;
}

} // namespace lorikeet::batch
