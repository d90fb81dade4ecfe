#include "ui/library/paste_dialog.hpp"

#include "ui/common/widgets.hpp"

#include <QDialogButtonBox>
#include <QListWidget>

namespace lorikeet::ui {

PasteDialog::PasteDialog(SelectionEdits& edits, std::size_t photos, QWidget* parent) : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(photos == 1 ? tr("Paste Steps") : tr("Paste Steps onto %L1 Photos").arg(photos));
    recipe::Recipe steps = edits.copied().value_or(recipe::Recipe());
    std::erase_if(steps, [](const recipe::Step& step) { return step == StepStack::blank().front(); });
    auto* const list = described(new QListWidget, "paste-steps", tr("Steps"));
    for (const recipe::Step& step : steps) {
        auto* const item = new QListWidgetItem(title_of(step), list);
        item->setToolTip(plain_tip(to_qt(step.text())));
        // A crop, a turn or a healed spot seldom suits another photo.
        const bool is_own = step.filter().category == filters::Category::geometry ||
                            step.filter().param_with(filters::Role::spots) != nullptr;
        item->setCheckState(is_own ? Qt::Unchecked : Qt::Checked);
    }
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Paste"));
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    setLayout(column(
        {list, make_hint(tr("Each takes the place of a photo's own step of that kind. Its others stay.")), buttons},
        12));
    connect(this, &QDialog::accepted, this, [&edits, list, steps] {
        recipe::Recipe chosen;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->checkState() == Qt::Checked) {
                chosen.push_back(steps[row]);
            }
        }
        edits.paste(chosen);
    });
}

} // namespace lorikeet::ui
