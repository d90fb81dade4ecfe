#pragma once

#include "engine/filters/filter.hpp"

namespace lorikeet::filters {

/// A network, with what the description beside it says.
struct ModelFile : Attachment {
    std::shared_ptr<const nn::PictureModel> network;
    std::string name;
    /// Empty unless the description has them.
    std::vector<std::string> labels;
};

/// Reads `net.onnx`, and `net.json` if there is one, which gives `params` other defaults. Throws FileError.
std::shared_ptr<ModelFile> read_model(const std::filesystem::path& file, const std::vector<Param>& params);

/// From the settings of the step `model`. Throws a UsageError if they do not suit the network.
nn::PictureJob model_job(const Settings& settings, const Attachment* attachment);

/// A line for each class, or a JSON list. Throws FileError unless there are `count`.
std::vector<std::string> read_labels(const std::filesystem::path& file, std::size_t count);

} // namespace lorikeet::filters
