#pragma once

#include "engine/models/download.hpp"

#include <vector>

namespace lorikeet::models {

struct ModelEntry {
    enum class Origin : std::uint8_t { bundled, hub, folder };

    /// A bundled one is the step of this name.
    std::string name;
    Origin origin = Origin::folder;
    std::string description;
    std::string licence;
    std::uint64_t bytes = 0;
    /// Empty for a bundled one.
    std::filesystem::path file;
    /// Only one from the hub may not be.
    bool is_ready = true;
    /// Its weights, if it is from the hub.
    Download weights;
    /// Networks that share those weights, each named for its file: a decoder, say. With any, it takes prompts, and is
    /// no step or classifier by itself.
    std::vector<std::filesystem::path> companions;
};

std::string_view origin_name(ModelEntry::Origin origin);

ModelEntry default_classifier();
/// SAM 2.1 tiny. Its file is the encoder, and its companion the decoder of prompts.
ModelEntry object_selector();

/// That file, if there is one; or else the hub's model that has a network of this name, with that as its file.
ModelEntry find_network(std::string_view file_or_name);

/// The networks that a user can have by name: bundled, on Hugging Face, or in a folder of their own.
class ModelStore {
public:
    /// `own_folder` is by default that in LORIKEET_MODELS. HF_ENDPOINT names a mirror of the hub.
    explicit ModelStore(std::filesystem::path own_folder = {});

    /// Throws a FileError if the user's folder cannot be read.
    [[nodiscard]] std::vector<ModelEntry> list() const;
    /// Throws a UsageError that names the nearest.
    [[nodiscard]] ModelEntry find(std::string_view name) const;
    /// As find(), for what may also be the path of a file; what is no classifier is refused.
    [[nodiscard]] ModelEntry find_file(std::string_view name_or_file) const;

private:
    std::filesystem::path own_folder_;
};

/// Nothing happens if it is ready. Throws an Error or Cancelled.
void fetch_model(const ModelEntry& model, const OnProgress& on_progress = {}, const std::stop_token& stop = {});
/// Throws a UsageError unless it is from the hub: a user's own files are never deleted.
void remove_model(const ModelEntry& model);

} // namespace lorikeet::models
