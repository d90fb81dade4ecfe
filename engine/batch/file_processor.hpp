#pragma once

#include "engine/batch/convert.hpp"
#include "engine/batch/dispatcher.hpp"
#include "engine/batch/list.hpp"
#include "engine/core/threads/budget.hpp"
#include "engine/models/classify.hpp"
#include "engine/recipe/masks/mask.hpp"
#include "engine/recipe/sidecar.hpp"
#include "engine/render/demand.hpp"

namespace lorikeet::batch {

enum class Existing : std::uint8_t { fail, overwrite, skip };

/// What is done to every file of a batch.
struct BatchOptions {
    recipe::Recipe recipe;
    /// With `edits`, steps may also name a photo's own masks, and are bound to these and those for each photo.
    recipe::Masks masks;
    /// The name of a mask that is written in place of each photo.
    std::optional<std::string> shown_mask;
    int quality = io::SaveOptions().quality;
    io::Strip strip = io::Strip::nothing;
    Codec codec = Codec::automatic;
    Existing existing = Existing::fail;
    /// Each output goes into a folder named after its top label.
    std::optional<models::Classifier> sorter;
    /// How many files are worked on at once, as far as `memory` allows. By default, enough to keep all devices busy.
    std::optional<int> jobs;
    /// For the pixels of the files in hand. By default, a quarter of the computer's.
    std::optional<std::size_t> memory;
    /// If given, each photo first gets its own steps from there, and its marks reach the output.
    std::optional<recipe::Sidecars> edits;
    /// Whether a RAW photo that has no steps of its own is developed, as the window shows it.
    bool develops_unedited = false;
    /// Names each output and checks all that can be without decoding, but writes nothing.
    bool is_dry_run = false;
    /// For timing: each output is made and reaches the disk, but never gets its name.
    bool discards_results = false;
};

struct BatchResult : BatchItem {
    std::string device;
    render::Backend decoder = render::Backend::cpu;
    render::Backend encoder = render::Backend::cpu;
    std::string label;
    Warnings warnings;
    /// Wall times, without any wait for memory or for the device.
    double read_ms = 0;
    double render_ms = 0;
    double write_ms = 0;
    /// Before those three: opening both files, the metadata and planning.
    double open_ms = 0;
    /// The parts of `render_ms`, and the part of `write_ms` that is the disk's.
    std::vector<render::StepTime> steps;
    double store_ms = 0;

    [[nodiscard]] double total_ms() const { return read_ms + render_ms + write_ms; }
};

/// Takes files from input to output. Any number of threads may use it at once.
class FileProcessor {
public:
    /// `list` made the items, and must outlive this.
    FileProcessor(Engines engines, BatchOptions options, const BatchList& list);

    /// `files` are not yet finished, this one included. A failure is a result. Throws Cancelled, and then leaves
    /// nothing behind.
    BatchResult process(const BatchItem& item, std::size_t files, const std::stop_token& stop);

    /// How many threads are worth having.
    [[nodiscard]] int useful_jobs() const;

private:
    /// With the steps that all files get.
    [[nodiscard]] recipe::Edit edit_of(const std::filesystem::path& photo) const;
    void rehearse(BatchResult& result, const std::stop_token& stop);
    void convert(BatchResult& result, std::size_t files, const std::stop_token& stop);
    [[nodiscard]] Load load_of(const io::UnreadPhoto& photo, const BatchResult& result, Size size,
                               const render::Demand& demand) const;
    /// Decodes it, and names the output after its label.
    io::StreamedPhoto sort(const models::Classifier& sorter, render::Engine& engine, const io::UnreadPhoto& photo,
                           BatchResult& result, const std::stop_token& stop) const;

    Dispatcher dispatcher_;
    BatchOptions options_;
    const BatchList& list_;
    Budget budget_;
    std::shared_ptr<Allocator> pool_;
    std::atomic<int> in_hand_ = 0;
    std::atomic<bool> gpu_has_encoded_ = false;
};

} // namespace lorikeet::batch
