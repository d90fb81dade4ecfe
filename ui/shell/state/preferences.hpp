#pragma once

#include "engine/core/image/image.hpp"
#include "ui/library/state/export_settings.hpp"

#include <QByteArray>
#include <QStringList>

namespace lorikeet::ui {

struct DeviceSettings {
    /// As after --device.
    QString name = "auto";
    QString precision = "auto";
    /// 0 leaves it to the engine.
    int memory_mib = 0;
    /// The device for exports and batches; empty for the same.
    QString export_name;
    /// As after --codec.
    QString codec = "auto";

    bool operator==(const DeviceSettings&) const = default;
};

/// What the window remembers. docs/window.md has the format.
struct Preferences {
    DeviceSettings device;
    bool system_theme = false;
    /// `system`, `srgb`, `display-p3`, `adobe-rgb`, or the path of an ICC file.
    QString display_profile = "system";
    /// The newest first.
    QStringList recent_files;
    /// An extension; empty for the photo's own format.
    QString export_format;
    int export_quality = 90;
    /// `nothing`, `gps` or `everything`.
    QString export_strip = "nothing";
    bool time_automatically = true;
    /// Of the user's own networks.
    QString models_folder;
    BatchSettings batch;
    /// Whether a photo that has no edit gets the steps of the one before.
    bool keeps_steps = false;
    /// Those that a selection was last exported with, and those that have names.
    ExportSettings last_export;
    QMap<QString, ExportSettings> named_exports = usual_export_settings();
    int max_megapixels = usual_megapixel_limit;
    QByteArray geometry;
    QByteArray layout;
    /// Not stored: what to tell the user if the file was damaged.
    QString problem;

    /// Whatever is missing keeps its default. A damaged file is set aside, after what it still says has been read.
    static Preferences read(const QString& file);
    /// Keys that it does not know stay in the file.
    void write(const QString& file) const;
    static QString usual_file();

    void add_recent(const QString& file);
};

} // namespace lorikeet::ui
