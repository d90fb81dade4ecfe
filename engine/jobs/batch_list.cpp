#include "engine/jobs/batch_list.hpp"

#include "engine/core/error.hpp"
#include "engine/core/platform.hpp"
#include "engine/core/text.hpp"
#include "engine/io/photo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace lorikeet::jobs {
namespace fs = std::filesystem;
namespace {

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

void refuse(BatchItem& item, const std::string& cause) {
    item.status = Status::failed;
    item.reason = FileError(item.input, cause).what();
}

/// In order of name, without hidden ones.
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

bool is_image(const fs::path& file) {
    try {
        return io::has_image_extension(file) || io::looks_like_image(file);
    } catch (const FileError&) {
        return false;
    }
}

class FolderLister {
public:
    FolderLister(fs::path output, std::optional<std::string> extension)
        : output_(std::move(output)), extension_(std::move(extension)) {}

    void add(const fs::path& input) {
        if (is_folder(input)) {
            add_folder(input, output_);
        } else {
            add_file(input, output_);
        }
    }

    std::vector<BatchItem> items;

private:
    void add_folder(const fs::path& folder, const fs::path& mirror) {
        if (!visited_.insert(platform::file_identity(folder)).second) {
            return;
        }
        std::error_code error;
        for (const fs::path& child : children_of(folder, error)) {
            if (is_folder(child)) {
                if (platform::file_identity(child) != platform::file_identity(output_)) {
                    add_folder(child, mirror / child.filename());
                }
            } else if (is_image(child)) {
                add_file(child, mirror);
            } else {
                items.push_back({.input = child, .status = Status::skipped, .reason = "not an image"});
            }
        }
        if (error) {
            refuse(items.emplace_back(BatchItem{.input = folder}), "cannot be read: " + error.message());
        }
    }

    void add_file(const fs::path& file, const fs::path& folder) {
        const io::FormatInfo* const own = io::find_format(to_utf8(file.extension()));
        const std::string extension = extension_.value_or("png");
        const io::FormatInfo& format = own != nullptr && !extension_ ? *own : io::require_format(extension);
        fs::path name = file.filename();
        if (own != &format) {
            name = shares_stem(file) ? name : file.stem();
            name += to_path("." + extension);
        }
        items.push_back({.input = file, .output = folder / name, .format = format.format});
    }

    /// Asks the folder, not the list of inputs, so that a file's output has one name however the work is split up.
    bool shares_stem(const fs::path& file) {
        const fs::path folder = fs::absolute(file).parent_path();
        const auto [known, is_new] = stems_.try_emplace(folder);
        if (is_new) {
            std::error_code ignored;
            for (const fs::path& sibling : children_of(folder, ignored)) {
                known->second[sibling.stem()] += int(!is_folder(sibling) && is_image(sibling));
            }
        }
        return known->second[file.stem()] > 1;
    }

    fs::path output_;
    std::optional<std::string> extension_;
    std::set<std::optional<std::string>> visited_;
    std::map<fs::path, std::map<fs::path, int>> stems_;
};

BatchItem single_item(const fs::path& input, const fs::path& output, const std::optional<std::string>& extension) {
    if (!output.has_extension() && !extension) {
        throw UsageError(fmt::format("'{}' has no extension to set the format; end it with / if it is to be a folder",
                                     to_utf8(output)));
    }
    const io::FormatInfo& format = io::require_format(extension.value_or(to_utf8(output.extension())));
    const io::FormatInfo* const named = io::find_format(to_utf8(output.extension()));
    if (named != nullptr && named != &format) {
        throw UsageError(fmt::format("'{}' is not a name for a {} file", to_utf8(output), format.name));
    }
    return {.input = input, .output = output, .format = format.format};
}

void refuse_collisions(std::vector<BatchItem>& items) {
    std::set<std::optional<std::string>> inputs;
    for (const BatchItem& item : items) {
        inputs.insert(platform::file_identity(item.input));
    }
    inputs.erase(std::nullopt);
    std::map<fs::path, const BatchItem*> writers;
    for (BatchItem& item : items) {
        if (item.status != Status::ok) {
            continue;
        }
        const auto [writer, is_first] = writers.emplace(item.output.lexically_normal(), &item);
        if (inputs.contains(platform::file_identity(item.output))) {
            refuse(item, fmt::format("its output {} is an input, and inputs are never replaced", to_utf8(item.output)));
        } else if (!is_first) {
            refuse(item, fmt::format("its output {} is also that of {}", to_utf8(item.output),
                                     to_utf8(writer->second->input)));
        }
    }
}

} // namespace

std::vector<BatchItem> list_batch(const std::vector<fs::path>& inputs, const fs::path& output,
                                  const std::optional<std::string>& extension) {
    std::optional<std::string> clean;
    if (extension) {
        io::require_format(*extension);
        clean = lower_case(extension->substr(extension->starts_with('.') ? 1 : 0));
    }
    std::vector<BatchItem> items;
    if (inputs.size() == 1 && !is_folder(inputs.front()) && output.has_filename() && !is_folder(output)) {
        items.push_back(single_item(inputs.front(), output, clean));
    } else {
        FolderLister lister(output, clean);
        for (const fs::path& input : inputs) {
            lister.add(input);
        }
        items = std::move(lister.items);
    }
    refuse_collisions(items);
    return items;
}

std::vector<BatchItem> list_images(const std::vector<fs::path>& inputs) {
    FolderLister lister({}, std::nullopt);
    for (const fs::path& input : inputs) {
        lister.add(input);
    }
    std::erase_if(lister.items, [](const BatchItem& item) { return item.status == Status::skipped; });
    return std::move(lister.items);
}

} // namespace lorikeet::jobs
