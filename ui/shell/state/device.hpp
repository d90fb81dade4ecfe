#pragma once

#include "engine/batch/codec.hpp"
#include "engine/batch/dispatcher.hpp"
#include "ui/common/state/worker.hpp"
#include "ui/shell/state/preferences.hpp"

namespace lorikeet::ui {

/// The engines that new work goes to. Work under way keeps the one that it started with.
class Device : public QObject {
    Q_OBJECT

public:
    /// If the device that is named has gone, the best one is used, and note() says so.
    explicit Device(DeviceSettings settings);

    [[nodiscard]] const DeviceSettings& settings() const { return settings_; }
    void set(const DeviceSettings& settings);

    [[nodiscard]] const std::shared_ptr<render::Engine>& engine() const { return engine_; }
    /// The very same, unless another device has been chosen for that.
    [[nodiscard]] const std::shared_ptr<render::Engine>& export_engine() const { return export_engines_.front(); }
    /// One of those if it is for that device, or else a new one with the same settings.
    [[nodiscard]] std::shared_ptr<render::Engine> engine_for(const render::DeviceChoice& choice) const;
    [[nodiscard]] batch::Engines batch_engines() const;
    [[nodiscard]] batch::Codec codec() const;
    /// Says what renders, and what exports if that differs.
    [[nodiscard]] QString summary() const;
    /// Says which devices that were chosen have gone; mostly empty.
    [[nodiscard]] const QString& note() const { return note_; }

Q_SIGNALS:
    void changed();

private:
    using EngineList = std::vector<std::shared_ptr<render::Engine>>;

    [[nodiscard]] std::shared_ptr<render::Engine> engine_among(const EngineList& known,
                                                               const render::DeviceChoice& choice) const;
    /// Those of `old` that are still wanted stay open.
    void open(EngineList old);
    render::DeviceChoice choose(const QString& name);
    [[nodiscard]] const QString& export_name() const;

    DeviceSettings settings_;
    QString note_;
    std::shared_ptr<render::Engine> engine_;
    /// One, or one for each GPU.
    EngineList export_engines_;
    Worker closing_;
};

} // namespace lorikeet::ui
