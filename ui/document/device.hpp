#pragma once

#include "engine/render/renderer.hpp"
#include "ui/document/preferences.hpp"
#include "ui/document/worker.hpp"

namespace lorikeet::ui {

/// The renderer that new work goes to. Work under way keeps the one that it started with.
class Device : public QObject {
    Q_OBJECT

public:
    /// If the device that is named has gone, the best one is used, and note() says so.
    explicit Device(DeviceSettings settings);

    [[nodiscard]] const DeviceSettings& settings() const { return settings_; }
    void set(const DeviceSettings& settings);

    [[nodiscard]] const std::shared_ptr<render::Renderer>& renderer() const { return renderer_; }
    [[nodiscard]] QString label() const;
    /// Why it is not what a user may expect; often empty.
    [[nodiscard]] const QString& note() const { return note_; }

Q_SIGNALS:
    void about_to_change();
    void changed();

private:
    void open();

    DeviceSettings settings_;
    QString note_;
    std::shared_ptr<render::Renderer> renderer_;
    Worker closing_;
};

} // namespace lorikeet::ui
