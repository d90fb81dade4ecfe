#pragma once

#include <QString>

#include <filesystem>
#include <string_view>

namespace lorikeet::ui {

inline QString to_qt(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), qsizetype(utf8.size()));
}

inline QString path_text(const std::filesystem::path& path) {
    return QString::fromStdU16String(path.u16string());
}

inline std::filesystem::path as_path(const QString& text) {
    return text.toStdU16String();
}

} // namespace lorikeet::ui
