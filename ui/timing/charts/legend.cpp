#include "ui/timing/charts/legend.hpp"

namespace lorikeet::ui {

Legend::Legend() {
    setObjectName("legend");
    setTextFormat(Qt::RichText);
    setWordWrap(true);
}

void Legend::set_entries(const Entries& entries) {
    QStringList parts;
    for (const auto& [color, text] : entries) {
        parts << QString("<nobr><font color=%1>■</font>&nbsp;%2</nobr>")
                     .arg(color.name(), text.toHtmlEscaped().replace(' ', "&nbsp;"));
    }
    setText(parts.join("&nbsp; "));
}

} // namespace lorikeet::ui
