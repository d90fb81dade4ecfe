#include "app/python/native/files.hpp"

#include "engine/batch/batch.hpp"
#include "engine/core/text/text.hpp"
#include "engine/recipe/development.hpp"

#include <utility>

namespace lorikeet::python {
namespace fs = std::filesystem;

Made read(Call& call, const ArrayEngine& engine, const fs::path& file) {
    Made made;
    call.interruptibly([&] {
        const io::UnreadPhoto unread = io::open_photo(file, max_side, io::RawReading::sensor);
        io::Photo photo = batch::decode(*engine.engine(), unread, batch::Codec::automatic, call.stop()).photo;
        if (!photo.picture.sensor) {
            const int color_channels = photo.origin.grey ? 1 : 3;
            made.result.pixels =
                engine.packed(std::exchange(photo.picture.pixels, {}), photo.origin.alpha ? 4 : color_channels);
        }
        made.about = {photo.picture, photo.origin, fs::absolute(file)};
        made.warnings = photo.warnings;
    });
    return made;
}

Warnings write(Call& call, const ArrayEngine& engine, const Given& given, const fs::path& file, io::SaveOptions options,
               bool overwrite) {
    options.format = io::require_format(to_utf8(file.extension())).format;
    options.stop = call.stop();
    if (platform::is_same_file(file, given.about.file)) {
        throw FileError(file, "is the file that this photo was read from, and originals are never replaced");
    }
    PendingFile pending(file, overwrite ? IfExists::replace : IfExists::fail);
    Warnings warnings;
    call.interruptibly([&] {
        io::Photo photo{recipe::source_for({}, engine.picture_of(given)), given.about.origin};
        Image& pixels = photo.picture.pixels;
        pixels.set_opaque(is_opaque(pixels));
        if (const auto* const array = std::get_if<Array>(&given.pixels)) {
            photo.origin.grey = array->channels == 1 || (array->channels == 4 && photo.origin.grey);
            photo.origin.alpha = array->channels == 4;
        }
        const bool gpu_encodes = options.format == io::Format::jpeg &&
                                 batch::prefers_gpu(batch::Codec::automatic, engine.engine()->choice(), pixels.size());
        const render::Request request{.backend = gpu_encodes ? render::Backend::gpu : render::Backend::cpu};
        warnings = batch::convert(*engine.engine(), io::StreamedPhoto::of(photo),
                                  {.recipe = {}, .options = options, .request = request, .in_strips = true},
                                  pending.draft(), file)
                       .warnings;
        pending.publish();
    });
    return warnings;
}

void run_batch(Call& call, const ArrayEngine& engine, const Steps& steps, BatchOrder order,
               const std::function<void(std::size_t, const batch::BatchResult&)>& tell) {
    // A Path cannot end in a slash, so only an extension tells a file from a folder.
    const bool is_one_file =
        !order.name && io::has_image_extension(order.output) && batch::names_one_file(order.inputs, order.output);
    batch::BatchList list(
        {order.output, is_one_file, order.extension, batch::NamePattern(order.name.value_or("{name}"))});
    std::vector<batch::BatchItem> items;
    call.interruptibly([&] {
        items = list.add(batch::find_inputs(order.inputs, order.output, call.stop()), call.stop());
        if (!order.options.is_dry_run) {
            steps.fetch_networks(call.stop());
        }
    });
    order.options.recipe = steps.recipe();
    order.options.masks = steps.preset().masks;

    std::mutex mutex;
    std::vector<std::pair<std::size_t, batch::BatchResult>> finished;
    const auto note = [&](std::size_t number, const batch::BatchResult& result) {
        const std::scoped_lock lock(mutex);
        finished.emplace_back(number, result);
    };
    const auto take = [&] {
        const std::scoped_lock lock(mutex);
        return std::exchange(finished, {});
    };
    batch::Batch batch(batch::Engines::only(engine.engine()), order.options, list, {.on_finish = note});
    for (std::size_t i = 0; i < items.size(); ++i) {
        batch.add(i, items[i]);
    }
    for (bool is_done = false; !is_done;) {
        is_done = batch.wait_for(std::chrono::milliseconds(20));
        throw_if_stopped(call.stop());
        Call::with_python([&] {
            for (const auto& [number, result] : take()) {
                tell(number, result);
            }
        });
    }
}

} // namespace lorikeet::python
