#include "engine/training/photo_pairs.hpp"

#include "engine/batch/inputs.hpp"
#include "engine/core/text/text.hpp"
#include "engine/io/photo.hpp"

#include <fmt/format.h>

#include <map>

namespace lorikeet::training {
namespace fs = std::filesystem;
namespace {

using PhotosByName = std::map<std::string, std::vector<fs::path>>;

/// `other` may lie inside `folder`, as a folder of exports often does.
PhotosByName photos_in(const fs::path& folder, const fs::path& other, const std::stop_token& stop) {
    if (!is_folder(folder)) {
        throw FileError(folder, "is not a folder");
    }
    PhotosByName photos;
    for (const batch::BatchInput& input : batch::find_inputs({folder}, other, stop)) {
        if (!input.problem.empty()) {
            throw FileError(input.file, input.problem);
        }
        if (io::seems_an_image(input.file)) {
            photos[lower_case(to_utf8(input.subfolder / input.file.stem()))].push_back(input.file);
        }
    }
    return photos;
}

/// Of a RAW file and a JPEG of one name, say, the one that has the edited photo's extension.
fs::path original_of(const fs::path& edited, const std::vector<fs::path>& candidates) {
    const auto extension = [](const fs::path& file) { return lower_case(to_utf8(file.extension())); };
    const auto alike = std::ranges::find(candidates, extension(edited), extension);
    if (candidates.size() > 1 && alike == candidates.end()) {
        throw FileError(edited, fmt::format("could be the edit of {} or of {}; keep one of them",
                                            to_utf8(candidates[0]), to_utf8(candidates[1])));
    }
    return alike != candidates.end() ? *alike : candidates.front();
}

std::string few_of(std::vector<std::string> items, std::string_view separator) {
    constexpr std::size_t most = 8;
    if (const std::size_t count = items.size(); count > most) {
        items.resize(most);
        items.push_back(fmt::format("and {} more", count - most));
    }
    return join(items, separator);
}

void check_sizes(const std::vector<PhotoPair>& pairs, int least_side, const std::stop_token& stop) {
    std::vector<std::string> misfits;
    for (const auto& [before, after] : pairs) {
        throw_if_stopped(stop);
        const Size a = io::open_photo(before).size;
        const Size b = io::open_photo(after).size;
        if (a != b) {
            misfits.push_back(fmt::format("{} is {}x{}, but {} is {}x{}", to_utf8(before), a.width, a.height,
                                          to_utf8(after), b.width, b.height));
        } else if (std::min(a.width, a.height) < least_side) {
            throw FileError(before, fmt::format("is too small to learn from: each side needs {} pixels", least_side));
        }
    }
    if (!misfits.empty()) {
        throw Error("the photos of a pair must be of one size, neither cropped nor resized: " + few_of(misfits, "; "));
    }
}

} // namespace

PhotoPairs find_pairs(const fs::path& before, const fs::path& after, int least_side, const std::stop_token& stop) {
    if (platform::is_same_file(before, after)) {
        throw UsageError("the folders of photos before and after the edit are one and the same");
    }
    PhotosByName originals = photos_in(before, after, stop);
    PhotoPairs found;
    std::vector<std::string> alone;
    for (const auto& [name, edits] : photos_in(after, before, stop)) {
        const auto candidates = originals.extract(name);
        for (const fs::path& edited : edits) {
            if (candidates) {
                found.pairs.push_back({original_of(edited, candidates.mapped()), edited});
            } else {
                alone.push_back(to_utf8(edited));
            }
        }
    }
    for (const auto& [name, files] : originals) {
        alone.push_back(to_utf8(files.front()));
    }
    if (found.pairs.empty()) {
        throw Error(fmt::format("no photo in {} has the name of one in {}", to_utf8(after), to_utf8(before)));
    }
    if (!alone.empty()) {
        found.warnings.push_back("left out, as the other folder has no photo of that name: " + few_of(alone, ", "));
    }
    check_sizes(found.pairs, least_side, stop);
    return found;
}

} // namespace lorikeet::training
