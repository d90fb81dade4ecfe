#include "engine/batch/list.hpp"

#include "engine/core/error.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/core/text/text.hpp"
#include "engine/io/photo.hpp"

#include <fmt/format.h>

#include <array>

namespace lorikeet::batch {
namespace fs = std::filesystem;
namespace {

/// Without an output yet.
BatchItem screen(const BatchInput& input) {
    if (!input.problem.empty()) {
        return {.input = input.file, .status = Status::failed, .reason = FileError(input.file, input.problem).what()};
    }
    if (input.was_found && !io::seems_an_image(input.file)) {
        return {.input = input.file, .status = Status::skipped, .reason = "not an image"};
    }
    return {.input = input.file};
}

/// For a file whose own extension cannot be written. If that is none of an image, its content decides.
std::string usual_extension(const fs::path& file) {
    try {
        const std::optional<io::Format> own =
            io::has_image_extension(file) ? std::nullopt : io::format_by_content(file);
        return std::string(io::info(own.value_or(io::Format::png)).extensions.front());
    } catch (const FileError&) {
        return "png"; // It fails by name when its turn comes.
    }
}

std::string agreed_extension(const std::optional<std::string>& asked, const std::string& named,
                             const std::string& name) {
    const io::FormatInfo& format = io::require_format(asked.value_or(named));
    if (const io::FormatInfo* const other = io::find_format(named); other != nullptr && other != &format) {
        throw UsageError(fmt::format("'{}' is not a name for a {} file", name, format.name));
    }
    const std::string extension = asked.value_or(named);
    return lower_case(extension.substr(extension.starts_with('.') ? 1 : 0));
}

} // namespace

std::string_view status_name(Status status) {
    constexpr std::array names{"ok", "failed", "skipped"};
    return names.at(static_cast<std::size_t>(status));
}

bool names_one_file(const std::vector<fs::path>& inputs, const fs::path& output) {
    return inputs.size() == 1 && !is_folder(inputs.front()) && output.has_filename() && !is_folder(output);
}

BatchList::BatchList(Naming naming) : naming_(std::move(naming)) {
    const fs::path& output = naming_.output;
    std::optional<std::string>& extension = naming_.extension;
    if (naming_.is_one_file && !output.has_extension() && !extension) {
        throw UsageError(fmt::format("'{}' has no extension to set the format; end it with / if it is to be a folder",
                                     to_utf8(output)));
    }
    if (naming_.is_one_file) {
        extension = agreed_extension(extension, to_utf8(output.extension()), to_utf8(output));
    } else if (const std::string& named = naming_.pattern.extension(); extension || !named.empty()) {
        extension = agreed_extension(extension, named, fmt::format("*.{}", named));
    }
}

std::vector<BatchItem> BatchList::add(const std::vector<BatchInput>& inputs, const std::stop_token& stop) {
    stems_.clear();
    std::vector<BatchItem> items;
    items.reserve(inputs.size());
    for (const BatchInput& input : inputs) {
        throw_if_stopped(stop);
        if (lies_in_output(input)) {
            items.push_back({.input = input.file, .status = Status::skipped, .reason = "in the output folder"});
            continue;
        }
        items.push_back(name(input));
        if (const std::optional<std::string> identity = platform::file_identity(input.file)) {
            const std::scoped_lock lock(mutex_);
            inputs_[*identity] = input.file;
        }
    }
    std::set<fs::path> taken_now;
    for (BatchItem& item : items) {
        try {
            if (item.status != Status::ok) {
                continue;
            }
            refuse_to_replace_input(item);
            const fs::path& writer = writers_.emplace(item.output.lexically_normal(), item.input).first->second;
            if (writer != item.input || !taken_now.insert(item.output.lexically_normal()).second) {
                throw FileError(item.input,
                                fmt::format("its output {} is also that of {}", to_utf8(item.output), to_utf8(writer)));
            }
        } catch (const FileError& error) {
            item.status = Status::failed;
            item.reason = error.what();
        }
    }
    return items;
}

BatchItem BatchList::name(const BatchInput& input) {
    BatchItem item = screen(input);
    if (item.status != Status::ok) {
        return item;
    }
    const fs::path& file = input.file;
    const io::FormatInfo* const own = io::find_format(to_utf8(file.extension()));
    const std::string extension = naming_.extension ? *naming_.extension : usual_extension(file);
    const io::FormatInfo& format = own != nullptr && !naming_.extension ? *own : io::require_format(extension);
    item.format = format.format;
    item.output = naming_.output;
    if (!naming_.is_one_file) {
        const std::size_t number = numbers_.emplace(file, numbers_.size() + 1).first->second;
        const bool is_converted = own != &format;
        item.output /=
            input.subfolder /
            naming_.pattern.fill(is_converted && shares_stem(file) ? file.filename() : file.stem(), file, number);
        item.output += is_converted ? to_path(fmt::format(".{}", extension)) : file.extension();
    }
    return item;
}

/// Asks the folder, not the list of inputs, so that a file's output has one name however the work is split up.
bool BatchList::shares_stem(const fs::path& file) {
    const fs::path folder = fs::absolute(file).parent_path();
    const auto [known, is_new] = stems_.try_emplace(folder);
    if (is_new) {
        std::error_code ignored;
        for (const fs::path& sibling : children_of(folder, ignored)) {
            known->second[sibling.stem()] += int(!is_folder(sibling) && io::seems_an_image(sibling));
        }
    }
    return known->second[file.stem()] > 1;
}

/// The output folder may have been chosen after the search.
bool BatchList::lies_in_output(const BatchInput& input) const {
    fs::path folder = input.file;
    return std::ranges::any_of(input.subfolder, [&](const fs::path& /*level*/) {
        folder = folder.parent_path();
        return platform::is_same_file(naming_.output, folder);
    });
}

void BatchList::refuse_to_replace_input(const BatchItem& item) const {
    const fs::path& output = item.output;
    const std::optional<std::string> identity = platform::file_identity(output);
    const std::scoped_lock lock(mutex_);
    // The identity of an input that has since been deleted may be given to a new file.
    if (const auto found = inputs_.find(identity.value_or(""));
        found != inputs_.end() && platform::is_same_file(found->second, output)) {
        throw FileError(item.input,
                        fmt::format("its output {} is an input, and inputs are never replaced", to_utf8(output)));
    }
}

fs::path BatchList::sorted_output(const BatchItem& item, std::string_view label) const {
    return naming_.output / folder_for_label(label) / item.output.lexically_relative(naming_.output);
}

std::vector<BatchItem> list_images(const std::vector<fs::path>& inputs) {
    std::vector<BatchItem> items;
    std::ranges::transform(find_inputs(inputs), std::back_inserter(items), screen);
    std::erase_if(items, [](const BatchItem& item) { return item.status == Status::skipped; });
    return items;
}

} // namespace lorikeet::batch
