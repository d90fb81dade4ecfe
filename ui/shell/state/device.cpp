#include "ui/shell/state/device.hpp"

#include "ui/common/state/qt_text.hpp"

#include <QMap>

namespace lorikeet::ui {

namespace {

QString label_of(const render::DeviceChoice& choice) {
    return choice.backend == render::Backend::gpu && choice.adapter ? to_qt(choice.adapter->label())
                                                                    : Device::tr("CPU");
}

bool are_alike(const render::DeviceChoice& a, const render::DeviceChoice& b) {
    const auto index = [](const render::DeviceChoice& choice) { return choice.adapter ? choice.adapter->index : -1; };
    return a.backend == b.backend && index(a) == index(b);
}

} // namespace

Device::Device(DeviceSettings settings) : settings_(std::move(settings)) {
    open({});
}

void Device::set(const DeviceSettings& settings) {
    if (settings == settings_) {
        return;
    }
    EngineList old = export_engines_;
    old.push_back(engine_);
    const bool still_serve = settings.precision == settings_.precision && settings.memory_mib == settings_.memory_mib;
    settings_ = settings;
    open(still_serve ? old : EngineList());
    Q_EMIT changed();
    // A driver takes a while to let go of a device.
    closing_.append([old = std::move(old)](const std::stop_token&) { return nullptr; });
}

render::DeviceChoice Device::choose(const QString& name) {
    render::DeviceChoice choice;
    try {
        choice = render::choose_device(name.toStdString());
    } catch (const Error&) {
        choice = render::choose_device("auto");
        if (const QString note = tr("The device “%1” is not there, so %2 takes its place.").arg(name, label_of(choice));
            !note_.contains(note)) {
            note_ += (note_.isEmpty() ? "" : " ") + note;
        }
    }
    if (codec() == batch::Codec::gpu && !choice.adapter) {
        choice.adapter = render::choose_device("auto").adapter;
    }
    return choice;
}

std::shared_ptr<render::Engine> Device::engine_among(const EngineList& known,
                                                     const render::DeviceChoice& choice) const {
    using enum nn::Precision;
    const QMap<QString, nn::Precision> precisions{{"fp32", fp32}, {"fp16", fp16}};
    const auto found = std::ranges::find_if(known, [&](const auto& each) { return are_alike(each->choice(), choice); });
    return found != known.end()
               ? *found
               : std::make_shared<render::Engine>(
                     choice, settings_.memory_mib > 0 ? std::optional(settings_.memory_mib * mebibyte) : std::nullopt,
                     precisions.value(settings_.precision, automatic));
}

std::shared_ptr<render::Engine> Device::engine_for(const render::DeviceChoice& choice) const {
    return engine_among({engine_, export_engine()}, choice);
}

void Device::open(EngineList old) {
    const auto engine_for = [&](const render::DeviceChoice& choice) {
        return old.emplace_back(engine_among(old, choice));
    };
    note_.clear();
    engine_ = engine_for(choose(settings_.name));
    export_engines_.clear();
    if (export_name() == "all") {
        std::ranges::transform(render::choose_gpus("all", gpu::adapters()), std::back_inserter(export_engines_),
                               engine_for);
    }
    if (export_engines_.empty()) {
        export_engines_.push_back(engine_for(choose(export_name())));
    }
}

const QString& Device::export_name() const {
    return settings_.export_name.isEmpty() ? settings_.name : settings_.export_name;
}

batch::Engines Device::batch_engines() const {
    const bool cpu_may_help = (export_name() == "auto" || export_name() == "all") && codec() != batch::Codec::gpu &&
                              export_engine()->choice().backend == render::Backend::gpu;
    return {.cpu = cpu_may_help ? std::make_shared<render::Engine>(render::DeviceChoice()) : nullptr,
            .find_gpus = [engines = export_engines_] { return engines; }};
}

batch::Codec Device::codec() const {
    return batch::codec_named(settings_.codec.toStdString());
}

QString Device::summary() const {
    if (export_engine() == engine_) {
        return tr("Rendering on %1").arg(label_of(engine_->choice()));
    }
    return tr("Rendering on %1, exporting on %2").arg(label_of(engine_->choice()), label_of(export_engine()->choice()));
}

} // namespace lorikeet::ui
