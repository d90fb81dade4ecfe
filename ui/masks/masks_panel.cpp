#include "ui/masks/masks_panel.hpp"

#include "ui/common/file_dialogs.hpp"
#include "ui/common/widgets.hpp"
#include "ui/masks/part_form.hpp"

#include <QListWidget>
#include <QProgressBar>

namespace lorikeet::ui {
using filters::MaskInput;
using filters::MaskKind;
namespace {

bool is_rare(const MaskKind& kind) {
    return kind.load != nullptr || kind.input == MaskInput::other_mask;
}

QListWidget* make_list(const QString& name, const QString& title, const QString& tip) {
    auto* const list = described(new QListWidget, name, title, tip);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

/// Keeps the items that there are, since one may be under the mouse, and makes the list as tall as they are.
void set_row_count(QListWidget& list, std::size_t count, int row_height) {
    while (std::cmp_greater(list.count(), count)) {
        delete list.item(list.count() - 1);
    }
    while (std::cmp_less(list.count(), count)) {
        (new QListWidgetItem(&list))->setSizeHint({0, row_height});
    }
    list.setFixedHeight(std::min(list.count(), 5) * row_height + 2 * list.frameWidth());
}

QString title_of_part(const recipe::MaskPart& part, bool is_first) {
    const std::string& combine = part.settings().text("combine");
    const QString what = part.other ? to_qt(part.other->name) : title_of(part.step);
    if (combine == "add") {
        return is_first ? what : MasksPanel::tr("plus %1").arg(what);
    }
    return (combine == "subtract" ? MasksPanel::tr("minus %1") : MasksPanel::tr("only within %1")).arg(what);
}

} // namespace

MasksPanel::MasksPanel(Workspace& workspace)
    : editor_(workspace.masks), thumbnails_(workspace.document),
      masks_(make_list("mask-list", tr("Masks"), tr("Click a mask to work on it, and double-click to rename it"))),
      parts_(make_list("part-list", tr("Parts of the mask"), {})), form_(new PartForm(editor_)),
      overlay_(make_tool("eye", "overlay", tr("Show the mask in red (O)"))),
      hint_(make_hint(tr("A mask limits a change to a part of the photo. Choose a kind above, mark the part on the "
                         "photo, and move the Basic sliders."))),
      status_(make_hint({}, "object-status")),
      progress_(described(new QProgressBar, "object-progress", tr("Progress"))),
      download_(
          make_button(tr("Download the Model"), "download-selector", {}, [this] { editor_.objects().download(); })) {
    described(this, "masks", tr("Masks"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    masks_->setIconSize(MaskThumbnails::bounds / 2);
    auto* const page = new QWidget;
    page->setLayout(column({make_kind_buttons(), hint_, masks_, details_ = make_details(), {}}, 6));
    setWidget(page);
    setMinimumWidth(fontMetrics().averageCharWidth() * 26 + 60);

    connect(masks_, &QListWidget::currentRowChanged, this, [this](int row) {
        editor_.choose(row > 0 ? masks_->item(row)->data(Qt::UserRole).toString().toStdString() : "");
    });
    connect(masks_, &QListWidget::itemChanged, this,
            [this](const QListWidgetItem* item) { editor_.rename(item->text().trimmed().toStdString()); });
    connect(parts_, &QListWidget::currentRowChanged, this,
            [this](int row) { editor_.choose(editor_.chosen(), std::size_t(row)); });
    connect(&editor_, &MaskEditor::changed, this, &MasksPanel::show_masks);
    connect(&thumbnails_, &MaskThumbnails::made, this, &MasksPanel::show_masks);
    connect(&editor_.objects(), &ObjectFinder::changed, this, &MasksPanel::show_finder);
    show_masks();
}

QWidget* MasksPanel::make_kind_buttons() {
    auto* const buttons = new QWidget;
    auto* const grid = new QGridLayout(buttons);
    grid->setContentsMargins({});
    grid->setSpacing(3);
    auto* const more = described(new QPushButton(tr("More")), "new-other", tr("Other kinds of mask"));
    more->setMenu(new QMenu(more));
    connect(more->menu(), &QMenu::aboutToShow, this, [=, this] { fill_kinds_menu(*more->menu(), {}, true); });
    grid->addWidget(emphasised(make_label(tr("New mask"))), 0, 0, 1, 2);
    grid->addWidget(more, 0, 2);
    for (int index = 0; const MaskKind& kind : filters::mask_kinds()) {
        if (!is_rare(kind)) {
            QPushButton* const button = make_button(translated(kind.title), "new-" + to_qt(kind.name),
                                                    translated(kind.help), [this, &kind] { add(kind, {}); });
            button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            grid->addWidget(button, 1 + index / 3, index % 3);
            grid->setColumnStretch(index++ % 3, 1);
        }
    }
    more->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return buttons;
}

QWidget* MasksPanel::make_details() {
    auto* const menu = new QMenu(this);
    for (const auto& [combine, title] :
         {std::pair("add", tr("&Add")), {"subtract", tr("&Subtract")}, {"intersect", tr("&Intersect With")}}) {
        QMenu* const kinds = menu->addMenu(title);
        connect(kinds, &QMenu::aboutToShow, this,
                [this, kinds, how = std::string(combine)] { fill_kinds_menu(*kinds, how, false); });
    }
    menu->setObjectName("part-menu");
    auto* const more = described(new QPushButton(tr("Add a Part")), "add-part", tr("Add a part"),
                                 tr("Add to this mask, take from it, or narrow it"));
    more->setMenu(menu);
    auto* const removals = new QMenu(this);
    const auto add_removal = [&](QListWidget& list, const QString& name, const QString& text,
                                 void (MaskEditor::*action)()) {
        QAction* const removal =
            add_action(*removals, name, text, std::bind_front(action, &editor_), QKeySequence::Delete);
        removal->setShortcutContext(Qt::WidgetShortcut);
        list.addAction(removal);
        list.setContextMenuPolicy(Qt::ActionsContextMenu);
    };
    add_removal(*parts_, "remove-part", tr("Remove This &Part"), &MaskEditor::remove_part);
    add_removal(*masks_, "remove-mask", tr("Remove the &Mask and Its Steps"), &MaskEditor::remove_mask);
    QToolButton* const remove = make_tool("remove", "remove-from-masks", tr("Remove the part or the mask"));
    connect(remove, &QToolButton::clicked, removals,
            [=] { removals->popup(remove->mapToGlobal(remove->rect().bottomLeft())); });
    overlay_->setCheckable(true);
    connect(overlay_, &QToolButton::clicked, &editor_, &MaskEditor::set_shows_overlay);
    progress_->setTextVisible(false);
    auto* const details = new QWidget;
    details->setLayout(column({row({more, {}, overlay_, remove}), parts_, status_, progress_, download_, form_}));
    return details;
}

void MasksPanel::add(const MaskKind& kind, const std::optional<std::string>& combine) {
    if (kind.load == nullptr) {
        editor_.add(kind, combine);
        return;
    }
    ask_for_step_file(window(), kind,
                      [=, this, &kind](const std::filesystem::path& file) { editor_.add(kind, combine, {}, file); });
}

void MasksPanel::fill_kinds_menu(QMenu& menu, const std::optional<std::string>& combine, bool only_rare) {
    menu.clear();
    for (const MaskKind& kind : filters::mask_kinds()) {
        if (kind.input != MaskInput::other_mask && (is_rare(kind) || !only_rare)) {
            add_action(menu, to_qt(kind.name), translated(kind.title) + (kind.load != nullptr ? "…" : ""),
                       [=, this, &kind] { add(kind, combine); });
        }
        for (const recipe::Mask& other : kind.input == MaskInput::other_mask ? editor_.masks() : recipe::Masks()) {
            if (!combine) {
                add_action(
                    menu, {}, tr("All but “%1”").arg(without_mnemonic(to_qt(other.name))),
                    [this, &kind, name = other.name] { editor_.add(kind, {}, {{"name", name}, {"invert", true}}); });
            } else if (other.name != editor_.chosen()) {
                add_action(menu, {}, tr("The Mask “%1”").arg(without_mnemonic(to_qt(other.name))),
                           [=, this, &kind, name = other.name] { editor_.add(kind, combine, {{"name", name}}); });
            }
        }
    }
}

void MasksPanel::show_masks() {
    const QSignalBlocker quiet(masks_);
    const recipe::Masks masks = editor_.masks();
    set_row_count(*masks_, masks.size() + 1, masks_->iconSize().height() + 4);
    masks_->item(0)->setText(tr("The whole photo"));
    int chosen = 0;
    for (int row = 1; const recipe::Mask& mask : masks) {
        QListWidgetItem& item = *masks_->item(row);
        item.setFlags(item.flags() | Qt::ItemIsEditable);
        item.setText(to_qt(mask.name));
        item.setData(Qt::UserRole, to_qt(mask.name));
        if (const QImage image = thumbnails_.of(mask.name); item.data(Qt::UserRole + 1) != image.cacheKey()) {
            item.setData(Qt::UserRole + 1, image.cacheKey());
            QIcon picture(QPixmap::fromImage(image));
            picture.addPixmap(QPixmap::fromImage(image), QIcon::Selected);
            item.setIcon(picture);
        }
        chosen = mask.name == editor_.chosen() ? row : chosen;
        ++row;
    }
    masks_->setCurrentRow(chosen);
    masks_->setHidden(masks.empty());
    hint_->setVisible(masks.empty());
    details_->setVisible(chosen > 0);
    overlay_->setChecked(editor_.shows_overlay());
    show_parts();
}

void MasksPanel::show_parts() {
    const QSignalBlocker quiet(parts_);
    const std::span<const recipe::MaskPart> parts =
        editor_.mask() ? std::span(editor_.mask()->parts) : std::span<const recipe::MaskPart>();
    set_row_count(*parts_, parts.size(), fontMetrics().height() + 6);
    for (int row = 0; row < parts_->count(); ++row) {
        parts_->item(row)->setText(title_of_part(parts[row], row == 0));
    }
    parts_->setCurrentRow(int(editor_.part_index()));
    parts_->setVisible(parts.size() > 1);
    form_->show_part();
    show_finder();
}

void MasksPanel::show_finder() {
    using State = ObjectFinder::State;
    const ObjectFinder& finder = editor_.objects();
    const bool is_object = editor_.part() != nullptr && editor_.part()->kind().input == MaskInput::object;
    status_->setText(is_object ? finder.status() : QString());
    status_->setHidden(status_->text().isEmpty());
    progress_->setValue(int(100 * finder.progress()));
    progress_->setVisible(is_object && (finder.state() == State::downloading || finder.state() == State::encoding));
    download_->setVisible(is_object && finder.state() == State::needs_model);
}

} // namespace lorikeet::ui
