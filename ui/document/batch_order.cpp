#include "ui/document/batch_order.hpp"

#include "engine/filters/preset.hpp"
#include "engine/jobs/batch_tally.hpp"
#include "engine/jobs/model_store.hpp"
#include "ui/document/thumbnails.hpp"
#include "ui/qt_text.hpp"

#include <QDir>
#include <QMap>
#include <QTemporaryDir>

namespace lorikeet::ui {

filters::Recipe BatchOrder::recipe() const {
    if (const auto* const preset = std::get_if<QString>(&steps)) {
        return filters::find_preset(preset->toStdString()).recipe;
    }
    if (const auto* const stored = std::get_if<StoredSteps>(&steps)) {
        return filters::parse_preset(stored->text, stored->folder / "queue").recipe;
    }
    return std::get<filters::Recipe>(steps);
}

jobs::BatchOptions BatchOrder::options() const {
    const QMap<QString, io::Strip> strips{{"nothing", io::Strip::nothing}, {"gps", io::Strip::gps}};
    const QMap<QString, jobs::Existing> policies{{"skip", jobs::Existing::skip},
                                                 {"overwrite", jobs::Existing::overwrite}};
    jobs::BatchOptions result{.recipe = recipe(),
                              .quality = std::clamp(settings.quality, 1, 100),
                              .strip = strips.value(settings.strip, io::Strip::everything),
                              .existing = policies.value(settings.existing, jobs::Existing::fail)};
    if (settings.srgb) {
        filters::append(result.recipe, filters::Step::parse("convert-profile:to=srgb"));
    }
    if (!settings.sort_by.isEmpty()) {
        const jobs::ModelEntry model = jobs::ModelStore().find_file(settings.sort_by.toStdString());
        if (!model.is_ready) {
            throw Error(QObject::tr("Sorting needs the network %1. Download it under Steps > Networks.")
                            .arg(settings.sort_by)
                            .toStdString());
        }
        result.sorter.emplace(filters::Step(filters::find_filter("model"), model.file));
    }
    return result;
}

jobs::Naming BatchOrder::naming() const {
    const QString name = settings.name.trimmed();
    // A program that was started from a menu has no current folder that its user would know.
    return {.output = (as_path(QDir::homePath()) / typed_path(settings.folder)).lexically_normal(),
            .extension = settings.format.isEmpty() ? std::nullopt : std::optional(settings.format.toStdString()),
            .pattern = name.isEmpty() ? jobs::NamePattern() : jobs::NamePattern(name.toStdString())};
}

Trial try_three(const BatchOrder& order, const std::shared_ptr<render::Renderer>& renderer,
                std::vector<jobs::BatchInput> inputs, const std::stop_token& stop) {
    std::erase_if(inputs,
                  [](const jobs::BatchInput& input) { return input.was_found && !jobs::seems_an_image(input.file); });
    Trial trial{.all_files = inputs.size()};
    qint64 all_bytes = 0;
    for (const jobs::BatchInput& input : inputs) {
        throw_if_stopped(stop);
        all_bytes += QFileInfo(input.file).size();
    }
    inputs.resize(std::min<std::size_t>(inputs.size(), 3));

    const QTemporaryDir scratch;
    if (!scratch.isValid()) {
        throw Error(scratch.errorString().toStdString());
    }
    jobs::Naming naming = order.naming();
    naming.output = as_path(scratch.path());
    jobs::BatchList list(std::move(naming));
    jobs::FileProcessor processor(jobs::already(renderer), order.options(), list);
    std::vector<jobs::BatchResult> timed;
    for (const jobs::BatchItem& item : list.add(inputs)) {
        const jobs::BatchResult result = processor.process(item, stop);
        trial.samples.push_back({result, read_thumbnail(result.input, Trial::picture_size, stop),
                                 read_thumbnail(result.output, Trial::picture_size, stop),
                                 QFileInfo(result.output).size()});
        if (result.status == jobs::Status::ok) {
            timed.push_back(result);
        }
    }
    // The first also opened the device and compiled its shaders.
    timed.erase(timed.begin(), timed.begin() + (timed.size() > 1 ? 1 : 0));
    trial.seconds = jobs::estimate_seconds(timed, all_bytes, trial.all_files);
    return trial;
}

} // namespace lorikeet::ui
