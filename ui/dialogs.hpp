#pragma once

#include <QString>
#include <QStringList>

#include <filesystem>
#include <functional>

class QWidget;

/// File dialogs. They return at once, and call `chosen` later unless the user cancels.
namespace lorikeet::ui {

using OnChosen = std::function<void(const QString& file)>;

void ask_for_photo(QWidget* parent, const std::filesystem::path& beside, const OnChosen& chosen);
void ask_for_export(QWidget* parent, const std::filesystem::path& original, const OnChosen& chosen);
void ask_for_preset(QWidget* parent, const OnChosen& chosen);
void ask_to_save_preset(QWidget* parent, const OnChosen& chosen);

} // namespace lorikeet::ui
