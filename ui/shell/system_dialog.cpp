#include "ui/shell/system_dialog.hpp"

#include "engine/core/text/text.hpp"
#include "engine/diagnostics/system_report.hpp"
#include "ui/common/widgets.hpp"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QScreen>

namespace lorikeet::ui {
namespace {

// The report stays in English, for whoever reads the bug report.

QString text_of(const diagnostics::SystemReport& report) {
    return to_qt(join(diagnostics::device_lines(report), "\n") + "\n\n" +
                 join(diagnostics::detail_lines(report), "\n"));
}

QString display_line(const QScreen& screen) {
    return QString("Display:   Qt %1 on %2, %3 x %4 at scale %5")
        .arg(qVersion(), QGuiApplication::platformName())
        .arg(screen.size().width())
        .arg(screen.size().height())
        .arg(screen.devicePixelRatio());
}

} // namespace

SystemDialog::SystemDialog(const render::DeviceChoice& choice, QWidget* parent) : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("System Information"));
    auto* const text = described(new QPlainTextEdit, "system-report", tr("System information"));
    text->setReadOnly(true);
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    QLabel* const state = make_hint(tr("Checking that each device computes the right pixels…"), "system-state");
    QPushButton* const copy = make_button(tr("&Copy"), "system-copy", tr("To paste into a bug report"),
                                          [text] { QGuiApplication::clipboard()->setText(text->toPlainText()); });
    QPushButton* const close = make_button(tr("Close"), "system-close", {}, [this] { reject(); });
    setLayout(column({{text, 1}, row({{state, 1}, copy, close})}, 12));
    resize(900, 380);

    connect(&worker_, &Worker::failed, state, &QLabel::setText);
    for (const bool check : {false, true}) {
        worker_.append([=, display = display_line(*screen())](const std::stop_token& stop) -> Worker::Delivery {
            return [=, report = text_of(diagnostics::inspect_system(choice, check, stop))] {
                text->setPlainText(report + '\n' + display);
                if (check) {
                    state->setText(tr("A star marks the device in use. No user, folder or file is named here."));
                }
            };
        });
    }
}

} // namespace lorikeet::ui
