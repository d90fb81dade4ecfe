#include "engine/core/system/files.hpp"

#include "engine/core/error.hpp"
#include "engine/core/system/drafts.hpp"
#include "engine/core/system/memory.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>
#include <mutex>
#include <set>

#include <algorithm>
#include <system_error>

namespace lorikeet {
namespace fs = std::filesystem;
namespace {

/// Runs `action`, and turns a failure of the system into one that names the file.
template <class Action>
auto naming(const fs::path& path, const char* attempt, Action action) {
    try {
        return action();
    } catch (const std::system_error& error) {
        throw FileError(path, fmt::format("cannot be {}: {}", attempt, error.code().message()));
    }
}

} // namespace

platform::File open_input(const fs::path& path) {
    return naming(path, "read", [&] {
        const fs::file_status status = fs::status(path);
        if (!fs::exists(status)) {
            throw FileError(path, "no such file");
        }
        if (!fs::is_regular_file(status)) {
            throw FileError(path, fs::is_directory(status) ? "is a folder, not a file" : "is not a regular file");
        }
        if (fs::file_size(path) == 0) {
            throw FileError(path, "the file is empty");
        }
        return platform::File::open_for_reading(path);
    });
}

platform::Mapping map_input(const fs::path& path) {
    const platform::File file = open_input(path);
    return naming(path, "read", [&] { return platform::Mapping(file); });
}

std::string read_file(const fs::path& path, std::size_t limit) {
    const platform::File file = open_input(path);
    return naming(path, "read", [&] {
        const std::uintmax_t size = fs::file_size(path);
        if (size > limit) {
            throw FileError(path, fmt::format("is larger than the limit of {} MiB", limit / mebibyte));
        }
        return file.read(0, size);
    });
}

std::string read_text(const fs::path& path, std::size_t limit) {
    std::string text = read_file(path, limit);
    if (text.find('\0') != std::string::npos) {
        throw FileError(path, "is not UTF-8 text; if it was saved as UTF-16 (\"Unicode\"), save it again as UTF-8");
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) {
        text.erase(0, byte_order_mark.size());
    }
    return text;
}

std::vector<fs::path> children_of(const fs::path& folder, std::error_code& error) {
    std::vector<fs::path> children;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (!to_utf8(entry->path().filename()).starts_with('.')) {
            children.push_back(entry->path());
        }
    }
    std::ranges::sort(children);
    return children;
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

namespace {

/// Those that were made for pending files. Of several that fail in one, the last removes it, whichever made it.
struct NewFolders {
    std::mutex mutex;
    std::set<fs::path> paths;
};

NewFolders& new_folders() {
    static NewFolders folders;
    return folders;
}

} // namespace

PendingFile::PendingFile(fs::path destination, IfExists if_exists)
    : destination_(std::move(destination)), if_exists_(if_exists), file_(create_draft()) {}

PendingFile::~PendingFile() {
    if (!is_published_) {
        // On Windows an open file would keep its folder from being removed.
        file_.close();
        std::error_code ignored;
        fs::remove(draft_, ignored);
        remove_empty_new_folders();
    }
}

template <class Action>
auto PendingFile::in_folder(Action action) {
    for (int attempts_left = 20;; --attempts_left) {
        try {
            // Writers take turns at this, so that each knows which folders are new.
            std::unique_lock lock(new_folders().mutex);
            for (fs::path folder = folder_; !fs::exists(folder); folder = folder.parent_path()) {
                new_folders().paths.insert(folder);
            }
            fs::create_directories(folder_);
            lock.unlock();
            return action();
        } catch (const std::system_error& error) {
            // Another writer that failed may just have removed the folder, which was new and empty.
            if (attempts_left == 0 ||
                (error.code() != std::errc::no_such_file_or_directory && error.code() != std::errc::file_exists)) {
                remove_empty_new_folders();
                throw;
            }
        }
    }
}

platform::File PendingFile::create_draft() {
    return naming(destination_, "written", [&] {
        if (fs::is_directory(destination_)) {
            throw FileError(destination_, "is a folder");
        }
        if (if_exists_ == IfExists::fail && fs::exists(fs::symlink_status(destination_))) {
            throw AlreadyExists(destination_);
        }
        folder_ = fs::absolute(destination_).parent_path();
        clear_stale_drafts_once(folder_);
        return in_folder([&] {
            draft_.clear(); // An attempt whose folder vanished has named one.
            std::optional<platform::File> nameless = platform::File::create_nameless(folder_);
            return nameless ? *std::move(nameless) : create_named_draft();
        });
    });
}

platform::File PendingFile::create_named_draft() {
    draft_ = folder_ / new_draft_name();
    platform::File file = platform::File::create(draft_);
    // Where there are no locks, nobody clears it either.
    if (file.try_lock() && !fs::exists(draft_)) {
        throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory)); // Cleared before the lock.
    }
    return file;
}

void PendingFile::remove_empty_new_folders() noexcept {
    const std::scoped_lock lock(new_folders().mutex);
    std::error_code stays;
    for (fs::path folder = folder_; new_folders().paths.contains(folder); folder = folder.parent_path()) {
        if (!fs::is_directory(fs::symlink_status(folder, stays)) || !fs::remove(folder, stays)) {
            break;
        }
        new_folders().paths.erase(folder);
    }
}

void PendingFile::write(std::string_view bytes) {
    naming(destination_, "written", [&] { file_.write(bytes); });
}

void PendingFile::publish() {
    naming(destination_, "written", [&] {
        // Otherwise a power cut could leave the name on the disk without the contents.
        file_.sync();
        if (draft_.empty()) {
            if (in_folder([&] { return file_.link_as(destination_); })) {
                return;
            }
            // Only a rename can replace a file in one step.
            std::ignore = file_.try_lock();
            draft_ = folder_ / new_draft_name();
            if (if_exists_ == IfExists::fail || !file_.link_as(draft_)) {
                throw AlreadyExists(destination_);
            }
        }
        if (if_exists_ == IfExists::replace) {
            // A private file stays private. Not every file system has permissions.
            std::error_code ignored;
            if (const fs::file_status old = fs::status(destination_, ignored); fs::exists(old)) {
                fs::permissions(draft_, old.permissions(), ignored);
            }
            platform::rename_replacing(draft_, destination_);
        } else if (!platform::rename_without_replacing(draft_, destination_)) {
            throw AlreadyExists(destination_);
        }
    });
    is_published_ = true;
}

fs::path set_aside(const fs::path& file) {
    return naming(file, "set aside", [&] {
        fs::path aside = fs::path(file) += ".damaged";
        for (int count = 2; !platform::rename_without_replacing(file, aside); ++count) {
            aside = fs::path(file) += fmt::format(".damaged-{}", count);
        }
        return aside;
    });
}

void write_file(const fs::path& path, std::string_view bytes, IfExists if_exists) {
    PendingFile file(path, if_exists);
    file.write(bytes);
    file.publish();
}

} // namespace lorikeet
