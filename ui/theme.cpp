#include "ui/theme.hpp"

#include <QApplication>
#include <QIcon>
#include <QPalette>

namespace lorikeet::ui {

void apply_theme() {
    const auto grey = [](int level) { return QColor(level, level, level); };
    QPalette palette(grey(66), grey(48));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, grey(228));
        palette.setColor(QPalette::Disabled, role, grey(128));
    }
    palette.setColor(QPalette::Base, grey(34));
    palette.setColor(QPalette::AlternateBase, grey(42));
    palette.setColor(QPalette::ToolTipBase, grey(34));
    palette.setColor(QPalette::Highlight, QColor(0x3B, 0x6F, 0xDB));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    QApplication::setStyle("Fusion");
    QApplication::setPalette(palette);
    QApplication::setWindowIcon(QIcon(":/icons/lorikeet.png"));
}

} // namespace lorikeet::ui
