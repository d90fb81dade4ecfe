#include "ui/batch/state/batch_order.hpp"

#include "engine/batch/tally.hpp"
#include "engine/models/store.hpp"
#include "engine/recipe/preset.hpp"
#include "ui/common/state/qt_text.hpp"
#include "ui/gallery/state/thumbnails.hpp"

#include <QDir>
#include <QMap>
#include <QTemporaryDir>

namespace lorikeet::ui {

recipe::Recipe BatchOrder::recipe() const {
    if (const auto* const preset = std::get_if<QString>(&steps)) {
        return recipe::find_preset(preset->toStdString()).recipe;
    }
    if (const auto* const stored = std::get_if<StoredSteps>(&steps)) {
        return recipe::parse_preset(stored->text, stored->folder / "queue").recipe;
    }
    return std::get<recipe::Recipe>(steps);
}

batch::BatchOptions BatchOrder::options() const {
    const QMap<QString, io::Strip> strips{{"nothing", io::Strip::nothing}, {"gps", io::Strip::gps}};
    const QMap<QString, batch::Existing> policies{{"skip", batch::Existing::skip},
                                                  {"overwrite", batch::Existing::overwrite}};
    batch::BatchOptions result{.recipe = recipe(),
                               .quality = std::clamp(settings.quality, 1, 100),
                               .strip = strips.value(settings.strip, io::Strip::everything),
                               .codec = codec,
                               .existing = policies.value(settings.existing, batch::Existing::fail)};
    result.edits = uses_edits ? std::optional(recipe::Sidecars()) : std::nullopt;
    result.develops_unedited = uses_edits;
    if (settings.srgb) {
        recipe::append(result.recipe, recipe::Step::parse("convert-profile:to=srgb"));
    }
    if (!settings.sort_by.isEmpty()) {
        const models::ModelEntry model = models::ModelStore().find_file(settings.sort_by.toStdString());
        if (!model.is_ready) {
            throw Error(QObject::tr("Sorting needs the network %1. Download it under Steps > Networks.")
                            .arg(settings.sort_by)
                            .toStdString());
        }
        result.sorter.emplace(recipe::Step(filters::find_filter("model"), model.file));
    }
    return result;
}

batch::Naming BatchOrder::naming() const {
    const QString name = settings.name.trimmed();
    // A program that was started from a menu has no current folder that its user would know.
    return {.output = (as_path(QDir::homePath()) / typed_path(settings.folder)).lexically_normal(),
            .extension = settings.format.isEmpty() ? std::nullopt : std::optional(settings.format.toStdString()),
            .pattern = name.isEmpty() ? batch::NamePattern() : batch::NamePattern(name.toStdString())};
}

Trial try_three(const BatchOrder& order, const std::shared_ptr<render::Engine>& engine,
                std::vector<batch::BatchInput> inputs, const std::stop_token& stop) {
    std::erase_if(inputs,
                  [](const batch::BatchInput& input) { return input.was_found && !io::seems_an_image(input.file); });
    Trial trial{.all_files = inputs.size()};
    qint64 all_bytes = 0;
    for (const batch::BatchInput& input : inputs) {
        throw_if_stopped(stop);
        all_bytes += QFileInfo(input.file).size();
    }
    inputs.resize(std::min<std::size_t>(inputs.size(), 3));

    const QTemporaryDir scratch;
    if (!scratch.isValid()) {
        throw Error(scratch.errorString().toStdString());
    }
    batch::Naming naming = order.naming();
    naming.output = as_path(scratch.path());
    batch::BatchList list(std::move(naming));
    batch::FileProcessor processor(batch::Engines::only(engine), order.options(), list);
    std::vector<batch::BatchResult> timed;
    for (const batch::BatchItem& item : list.add(inputs)) {
        const batch::BatchResult result = processor.process(item, 1, stop);
        trial.samples.push_back({result, read_thumbnail(result.input, Trial::picture_size, stop),
                                 read_thumbnail(result.output, Trial::picture_size, stop),
                                 QFileInfo(result.output).size()});
        if (result.status == batch::Status::ok) {
            timed.push_back(result);
        }
    }
    // The first also opened the device and compiled its shaders.
    timed.erase(timed.begin(), timed.begin() + (timed.size() > 1 ? 1 : 0));
    trial.seconds = batch::estimate_seconds(timed, all_bytes, trial.all_files);
    return trial;
}

} // namespace lorikeet::ui
