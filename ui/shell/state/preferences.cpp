#include "ui/shell/state/preferences.hpp"

#include "engine/core/system/files.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QSettings>
#include <QStandardPaths>

namespace lorikeet::ui {
namespace {

constexpr int format_version = 1;

void for_each_key(auto& preferences, auto action) {
    action("device/name", preferences.device.name);
    action("device/precision", preferences.device.precision);
    action("device/memory_mib", preferences.device.memory_mib);
    action("device/export_name", preferences.device.export_name);
    action("device/codec", preferences.device.codec);
    action("view/system_theme", preferences.system_theme);
    action("view/display_profile", preferences.display_profile);
    action("view/geometry", preferences.geometry);
    action("view/layout", preferences.layout);
    action("files/recent", preferences.recent_files);
    action("files/keep_steps", preferences.keeps_steps);
    action("export/format", preferences.export_format);
    action("export/quality", preferences.export_quality);
    action("export/strip", preferences.export_strip);
    action("timing/automatic", preferences.time_automatically);
    action("files/models", preferences.models_folder);
    action("files/max_megapixels", preferences.max_megapixels);
    for_each_batch_setting(preferences.batch,
                           [&](const char* key, auto& value) { action(QString("batch/") + key, value); });
    for_each_export_setting(preferences.last_export,
                            [&](const char* key, auto& value) { action(QString("selection/") + key, value); });
}

constexpr auto named_group = "named_exports";

QMap<QString, ExportSettings> read_named_exports(QSettings& stored) {
    constexpr int most = 1000;
    QMap<QString, ExportSettings> named;
    const int count = std::min(stored.beginReadArray(named_group), most);
    for (int i = 0; i < count; ++i) {
        stored.setArrayIndex(i);
        for_each_export_setting(named[stored.value("title").toString()], [&]<class T>(const char* key, T& value) {
            value = stored.value(key, value).template value<T>();
        });
    }
    stored.endArray();
    return named;
}

void write_named_exports(const QMap<QString, ExportSettings>& named, QSettings& stored) {
    stored.remove(named_group);
    stored.beginWriteArray(named_group, int(named.size()));
    for (int i = 0; const auto& [title, settings] : named.asKeyValueRange()) {
        stored.setArrayIndex(i++);
        stored.setValue("title", title);
        for_each_export_setting(settings, [&](const char* key, const auto& value) { stored.setValue(key, value); });
    }
    stored.endArray();
}

} // namespace

Preferences Preferences::read(const QString& file) {
    QSettings stored(file, QSettings::IniFormat);
    Preferences preferences;
    for_each_key(preferences,
                 [&]<class T>(const QString& key, T& value) { value = stored.value(key, value).template value<T>(); });
    if (stored.childGroups().contains(named_group)) {
        preferences.named_exports = read_named_exports(stored);
    }
    if (stored.status() == QSettings::FormatError) {
        try {
            preferences.problem = QObject::tr("The settings were damaged, and have been set aside as %1.")
                                      .arg(path_text(set_aside(as_path(file))));
        } catch (const FileError& error) {
            preferences.problem = to_qt(error.what());
        }
    }
    // These two destroy or wait for ever, so each batch has to ask for them anew.
    preferences.batch.watch = false;
    preferences.batch.existing.replace("overwrite", "skip");
    preferences.last_export.batch.existing.replace("overwrite", "skip");
    return preferences;
}

void Preferences::write(const QString& file) const {
    QSettings stored(file, QSettings::IniFormat);
    stored.setValue("version", std::max(format_version, stored.value("version").toInt()));
    for_each_key(*this, [&](const QString& key, const auto& value) { stored.setValue(key, value); });
    write_named_exports(named_exports, stored);
}

QString Preferences::usual_file() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/lorikeet/settings.ini";
}

void Preferences::add_recent(const QString& file) {
    constexpr int most = 10;
    recent_files.removeAll(file);
    recent_files.prepend(file);
    recent_files = recent_files.mid(0, most);
}

} // namespace lorikeet::ui
