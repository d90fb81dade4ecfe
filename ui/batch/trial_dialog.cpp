#include "ui/batch/trial_dialog.hpp"

#include "engine/batch/tally.hpp"
#include "engine/core/text/text.hpp"
#include "ui/common/widgets.hpp"

#include <QDialogButtonBox>

namespace lorikeet::ui {
namespace {

constexpr QSize cell(Trial::picture_size.width() / 2, Trial::picture_size.height() / 2);

QLabel* make_picture(const QImage& image, const QString& name, const QString& title) {
    QLabel* const label = described(make_label(), name, title);
    QPixmap picture = QPixmap::fromImage(image);
    picture.setDevicePixelRatio(
        std::max({1.0, double(image.width()) / cell.width(), double(image.height()) / cell.height()}));
    label->setPixmap(picture);
    label->setAlignment(Qt::AlignCenter);
    label->setFixedSize(cell);
    return label;
}

QString caption(const Trial::Sample& sample) {
    const batch::BatchResult& result = sample.result;
    if (result.status != batch::Status::ok) {
        return to_qt(result.reason);
    }
    const QString facts = QString("%1, %2").arg(path_text(to_path(result.label) / result.output.filename()),
                                                QLocale().formattedDataSize(sample.bytes, 1));
    return result.warnings.empty() ? facts : facts + '\n' + to_qt(join(result.warnings, "; "));
}

} // namespace

TrialDialog::TrialDialog(const Trial& trial, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("The First Results"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* const grid = new QGridLayout;
    grid->addWidget(make_hint(tr("Before")), 0, 0);
    grid->addWidget(make_hint(tr("After")), 1, 0);
    for (int place = 1; const Trial::Sample& sample : trial.samples) {
        grid->addWidget(make_picture(sample.before, "before", tr("Before")), 0, place);
        grid->addWidget(make_picture(sample.after, "after", tr("After")), 1, place);
        QLabel* const words = make_hint(caption(sample));
        words->setFixedSize(cell.width(), words->heightForWidth(cell.width()));
        words->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
        grid->addWidget(words, 2, place++);
    }
    const QString estimate =
        trial.seconds
            ? tr("All %L1 would take about %2.").arg(trial.all_files).arg(to_qt(batch::duration_text(*trial.seconds)))
            : tr("No photo could be processed.");
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(tr("Start the Batch"), QDialogButtonBox::AcceptRole)->setObjectName("start-after-trial");
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    setLayout(column(
        {grid, row({emphasised(make_label(estimate, "estimate")), make_label(tr("Nothing was saved.")), {}, buttons})},
        14));
}

} // namespace lorikeet::ui
