#include "engine/batch/file_processor.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/recipe/development.hpp"
#include "engine/recipe/masks/mask_view.hpp"
#include "engine/render/strips.hpp"

#include <utility>

namespace lorikeet::batch {
namespace {

std::size_t memory_of(const BatchOptions& options) {
    return options.memory.value_or(platform::usable_memory() / 4);
}

/// Counts the files in hand while it lives.
class InHand {
public:
    explicit InHand(std::atomic<int>& count) : count_(count) { ++count_; }
    InHand(const InHand&) = delete;
    InHand& operator=(const InHand&) = delete;
    ~InHand() { --count_; }

private:
    std::atomic<int>& count_;
};

} // namespace

FileProcessor::FileProcessor(Engines engines, BatchOptions options, const BatchList& list)
    : dispatcher_(std::move(engines)), options_(std::move(options)), list_(list), budget_(memory_of(options_)),
      pool_(make_pool(heap(), std::min(memory_of(options_) / 4, 256 * mebibyte))) {}

int FileProcessor::useful_jobs() const {
    // One more keeps the cores busy while a file waits for the disk. Files that a GPU encodes mostly wait.
    const std::size_t waiting = gpu_has_encoded_ ? gpu::SharedDevice::most_claims * dispatcher_.gpu_count() : 0;
    return options_.jobs.value_or(thread_count() + 1 + int(waiting));
}

BatchResult FileProcessor::process(const BatchItem& item, std::size_t files, const std::stop_token& stop) {
    BatchResult result{{item}};
    const auto end_as = [&](Status status, std::string reason) {
        result.status = status;
        result.reason = std::move(reason);
    };
    try {
        if (item.status == Status::ok) {
            options_.is_dry_run ? rehearse(result, stop) : convert(result, files, stop);
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const AlreadyExists& error) {
        // Another process may have made it since this one looked.
        options_.existing == Existing::skip ? end_as(Status::skipped, "its output exists")
                                            : end_as(Status::failed, error.what());
    } catch (const FileError& error) {
        end_as(Status::failed, error.what());
    } catch (const std::exception& error) {
        end_as(Status::failed, FileError(item.input, describe(error)).what());
    }
    return result;
}

Load FileProcessor::load_of(const io::UnreadPhoto& photo, const BatchResult& result, Size size,
                            const render::Demand& demand) const {
    const render::DeviceChoice any_gpu{render::Backend::gpu, gpu::Adapter()};
    return {double(photo.size.area()) / 1e6,
            double(size.area()) / 1e6,
            demand.work,
            photo.on_gpu && prefers_gpu(options_.codec, any_gpu, photo.size),
            result.format == io::Format::jpeg && prefers_gpu(options_.codec, any_gpu, size),
            demand.needs_vulkan};
}

io::StreamedPhoto FileProcessor::sort(const models::Classifier& sorter, render::Engine& engine,
                                      const io::UnreadPhoto& photo, BatchResult& result,
                                      const std::stop_token& stop) const {
    const Stopwatch watch;
    DecodedPhoto decoded = decode(engine, photo, options_.codec, stop);
    const double read_ms = watch.milliseconds();
    const models::Classification seen = sorter.classify(engine, decoded.photo.picture, 1, {.stop = stop});
    result.decoder = decoded.decoder;
    result.label = seen.top.front().label;
    result.render_ms = seen.wall_ms;
    result.output = list_.sorted_output(result, result.label);
    add_new(decoded.photo.warnings, seen.warnings);
    return io::StreamedPhoto::of(decoded.photo, read_ms);
}

recipe::Edit FileProcessor::edit_of(const std::filesystem::path& photo) const {
    recipe::Edit edit = options_.edits ? options_.edits->read(photo) : recipe::Edit();
    if (!edit.problem.empty()) {
        throw FileError(photo, "its edit cannot be used: " + edit.problem);
    }
    if (options_.develops_unedited && edit.steps.empty()) {
        edit.steps = recipe::with_development({});
    }
    // Where two masks have one name, the steps that all files get mean theirs.
    const recipe::Masks masks =
        recipe::joined(recipe::joined(options_.masks, recipe::masks_of(options_.recipe)), recipe::masks_of(edit.steps));
    recipe::Recipe shared = options_.recipe;
    if (!masks.empty()) {
        recipe::bind_masks(shared, masks);
    }
    for (const recipe::Step& step : shared) {
        recipe::append(edit.steps, step);
    }
    if (options_.shown_mask) {
        edit.steps = recipe::showing_mask(edit.steps, recipe::linked_mask(masks, *options_.shown_mask));
    }
    return edit;
}

void FileProcessor::rehearse(BatchResult& result, const std::stop_token& stop) {
    const io::UnreadPhoto photo = io::open_photo(result.input);
    if (options_.sorter) {
        std::ignore = sort(*options_.sorter, dispatcher_.assign({}, 1).engine(), photo, result, stop);
    }
    list_.refuse_to_replace_input(result);
    if (std::error_code unknown;
        options_.existing != Existing::overwrite && std::filesystem::exists(result.output, unknown)) {
        throw AlreadyExists(result.output);
    }
    check_result(edit_of(result.input).steps, photo.size, result.format, result.output);
}

void FileProcessor::convert(BatchResult& result, std::size_t files, const std::stop_token& stop) {
    const Stopwatch opening;
    std::optional<PendingFile> file;
    const auto claim_output = [&]() -> PendingFile& {
        if (!file) {
            list_.refuse_to_replace_input(result); // It may have become one since it was named.
            file.emplace(result.output, options_.existing == Existing::overwrite ? IfExists::replace : IfExists::fail);
        }
        return *file;
    };
    // First, so that an output that exists, cannot be written or cannot hold the result costs no work.
    if (!options_.sorter) {
        claim_output();
    }
    const recipe::Edit edit = edit_of(result.input);
    io::UnreadPhoto unread = io::open_photo(result.input, max_side, recipe::raw_reading_for(edit.steps));
    const Size size = check_result(edit.steps, unread.size, result.format, result.output);
    const render::Demand demand = render::demand_of(edit.steps, unread.size, unread.depth, unread.is_raw);
    // Streaming needs far less than both ends twice, but whether it is possible shows only later, and some codecs hold
    // a picture of their own.
    const std::size_t ends = Image::bytes_needed(unread.size, unread.depth) + Image::bytes_needed(size, unread.depth);
    result.open_ms = opening.milliseconds();
    const Budget::Share share(budget_, 2 * ends + demand.memory, stop);
    const InHand counted(in_hand_);
    const bool is_developed = unread.is_raw && recipe::development_of(edit.steps) != nullptr;
    const Load load = load_of(unread, result, size, demand);
    const Dispatcher::Assignment assigned = dispatcher_.assign(load, files);
    render::Engine& engine = assigned.engine();

    Source source;
    constexpr double usual_megapixels = 50;
    if (options_.sorter) {
        source = sort(*options_.sorter, engine, std::exchange(unread, {}), result, stop);
    } else if (!load.gpu_decodes && load.source_megapixels <= usual_megapixels && assigned.is_starting()) {
        // Opening a GPU takes as long as decoding a usual photo, so those two are done side by side.
        source.emplace<io::StreamedPhoto>(std::exchange(unread, {}).stream(pool_, stop)).picture.rows->reach_all();
    } else {
        source = std::exchange(unread, {});
    }
    // Other files keep the other threads busy, unless they wait for this one's turn at the engine.
    const bool shares_threads =
        engine.choice().backend == render::Backend::cpu && render::works_in_strips(edit.steps) && !is_developed;
    const render::Request request{.allocator = pool_,
                                  .threads = shares_threads ? std::optional(std::max(thread_count() / in_hand_, 1))
                                                            : std::nullopt};
    PendingFile& output = claim_output();
    const Converted done = batch::convert(engine, std::move(source),
                                          {edit.steps,
                                           {.format = result.format,
                                            .quality = options_.quality,
                                            .strip = options_.strip,
                                            .stop = stop,
                                            .marks = edit.marks},
                                           request,
                                           options_.codec,
                                           true},
                                          output.draft(), output.destination());
    const Stopwatch publishing;
    options_.discards_results ? output.draft().sync() : output.publish();
    if (done.encoder == render::Backend::gpu) {
        gpu_has_encoded_ = true;
    }
    result.device = done.device;
    result.decoder = std::max(result.decoder, done.decoder);
    result.encoder = done.encoder;
    result.warnings = done.warnings;
    result.read_ms = done.read_ms;
    result.render_ms += done.wall_ms;
    result.write_ms = done.write_ms + publishing.milliseconds();
    result.steps = done.steps;
    result.store_ms = done.store_ms + publishing.milliseconds();
}

} // namespace lorikeet::batch
