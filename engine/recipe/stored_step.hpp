#pragma once

#include "engine/filters/json_reading.hpp"
#include "engine/recipe/step.hpp"

/// The `params` of a step, or of a part of a mask, in a stored file.
namespace lorikeet::recipe {

using OrderedJson = nlohmann::ordered_json;

/// Where the files that a stored text names are looked for.
struct FileSearch {
    std::filesystem::path folder;
    /// A file that is not where it is said to be from `folder` may still be where it was, which this has by name.
    filters::Json origins = filters::Json::object();
};

/// Throws an Error.
Step read_params(const filters::Filter& filter, filters::Json params, const FileSearch& search);

/// With every setting, so that it means the same if a default ever changes.
OrderedJson stored_params(const Step& step, const std::filesystem::path& folder);

} // namespace lorikeet::recipe
