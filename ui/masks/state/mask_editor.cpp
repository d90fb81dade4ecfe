#include "ui/masks/state/mask_editor.hpp"

#include "ui/common/state/qt_text.hpp"
#include "ui/masks/tools/mask_tools.hpp"

namespace lorikeet::ui {
using recipe::Mask;
using recipe::MaskPart;
using recipe::Masks;
namespace {

bool takes_in(const MaskPart& part, const std::string& name) {
    return part.other && part.other->name == name;
}

} // namespace

MaskEditor::MaskEditor(Document& document, Preview& preview) : document_(document), preview_(preview) {
    connect(&document.steps(), &StepStack::changed, this, &MaskEditor::follow_steps);
    connect(&document, &Document::opened, this, [this] { choose({}); });
    connect(&reading_, &Worker::failed, this, &MaskEditor::failed);
    connect(&objects_, &ObjectFinder::changed, &preview, &Preview::changed);
    // Putting the tool away, or taking up a step's, ends the work on the mask.
    connect(
        &preview, &Preview::changed, this,
        [this] {
            if (mask_ && (!preview_.tool() || !preview_.tool().step.empty())) {
                choose({});
            }
        },
        Qt::QueuedConnection);
}

Masks MaskEditor::masks() const {
    const recipe::Recipe& steps = document_.steps().recipe();
    Masks all = recipe::masks_of(steps);
    const auto place = [&](const Mask& mask) {
        return std::pair(
            std::ranges::find(steps, mask.name, [](const recipe::Step& step) { return step.masking().name; }),
            mask.name);
    };
    std::ranges::sort(all, {}, place);
    return all;
}

const MaskPart* MaskEditor::part() const {
    return mask_ && part_ < mask_->parts.size() ? &mask_->parts[part_] : nullptr;
}

void MaskEditor::choose(const std::string& name, std::size_t part) {
    shows_overlay_ = shows_overlay_ || name != chosen_;
    chosen_ = name;
    part_ = part;
    follow_steps();
    take_up_tool();
    if (mask_) {
        Q_EMIT mask_chosen();
    }
}

void MaskEditor::follow_steps() {
    const Masks all = masks();
    mask_ = std::ranges::count(all, chosen_, &Mask::name) > 0 ? recipe::linked_mask(all, chosen_) : nullptr;
    if (!mask_) {
        chosen_.clear();
    }
    part_ = mask_ ? std::min(part_, std::max<std::size_t>(mask_->parts.size(), 1) - 1) : 0;
    // An undo may have taken the part away.
    if (const MaskPart* const now = part(); tool_kind_ != nullptr && (now == nullptr || &now->kind() != tool_kind_)) {
        take_up_tool();
    }
    show_variant({});
    Q_EMIT changed();
}

void MaskEditor::take_up_tool() {
    tool_kind_ = part() != nullptr ? &part()->kind() : nullptr;
    if (mask_ || (preview_.tool() && preview_.tool().step.empty())) {
        preview_.use_tool({mask_ ? make_mask_tool(tool_kind_ != nullptr ? tool_kind_->name : "", *this) : nullptr});
    }
    if (tool_kind_ != nullptr && tool_kind_->input == filters::MaskInput::object) {
        objects_.prepare();
    }
}

void MaskEditor::add(const filters::MaskKind& kind, const std::optional<std::string>& combine,
                     const StepStack::Changes& settings, const std::filesystem::path& file) {
    const auto make = [=, &kind] {
        recipe::Step step(kind, file);
        step.set(settings);
        step.set("combine", combine.value_or("add"));
        return MaskPart{step};
    };
    if (file.empty()) {
        insert(make(), !combine);
        return;
    }
    reading_.append([=, this](const std::stop_token&) { return [=, this, part = make()] { insert(part, !combine); }; });
}

void MaskEditor::insert(const MaskPart& part, bool starts_mask) {
    if (document_.photo() == nullptr) {
        return;
    }
    shows_overlay_ = true;
    if (!starts_mask) {
        end_gesture();
        change_mask(tr("Add to the Mask"), [&](Mask& mask) { mask.parts.push_back(part); });
        choose(chosen_, SIZE_MAX);
        return;
    }
    try {
        Masks all = masks();
        const std::string name = recipe::free_mask_name(all, translated(part.kind().title).toStdString());
        all.push_back({name, {part}});
        recipe::Recipe steps = document_.steps().recipe();
        recipe::add_mask(steps, recipe::linked_mask(all, name));
        document_.steps().replace(std::move(steps), tr("Add a Mask"));
        choose(name);
    } catch (const UsageError& error) {
        Q_EMIT failed(to_qt(error.what()));
    }
}

void MaskEditor::remove_mask() {
    if (!mask_) {
        return;
    }
    recipe::Recipe steps = document_.steps().recipe();
    std::erase_if(steps, [this](const recipe::Step& step) { return step.masking().name == chosen_; });
    document_.steps().replace(std::move(steps), tr("Remove the Mask"));
    if (mask_) {
        Q_EMIT warned(
            tr("Its steps are gone, but “%1” stays for as long as it is a part of another mask.").arg(to_qt(chosen_)));
    }
}

void MaskEditor::remove_part() {
    if (part() == nullptr || mask_->parts.size() == 1) {
        remove_mask();
        return;
    }
    end_gesture();
    change_mask(tr("Remove from the Mask"),
                [this](Mask& mask) { mask.parts.erase(mask.parts.begin() + std::ptrdiff_t(part_)); });
}

void MaskEditor::rename(const std::string& name) {
    if (!mask_ || name == chosen_) {
        return;
    }
    try {
        recipe::check_mask_name(name);
        Masks all = masks();
        const std::string free = recipe::free_mask_name(all, name);
        for (Mask& mask : all) {
            mask.name = mask.name == chosen_ ? free : mask.name;
            for (MaskPart& part : mask.parts) {
                if (takes_in(part, chosen_)) {
                    part.step.set("name", free);
                }
            }
        }
        recipe::Recipe steps = document_.steps().recipe();
        for (recipe::Step& step : steps) {
            if (step.masking().name == chosen_) {
                step.set_masking({.name = free, .is_grouped = step.masking().is_grouped});
            }
        }
        recipe::bind_masks(steps, all);
        chosen_ = free;
        document_.steps().replace(std::move(steps), tr("Rename the Mask"));
    } catch (const UsageError& error) {
        Q_EMIT failed(to_qt(error.what()));
        Q_EMIT changed();
    }
}

void MaskEditor::change_mask(const QString& what, const std::function<void(Mask&)>& change) {
    if (!mask_) {
        return;
    }
    try {
        Masks all = masks();
        change(*std::ranges::find(all, chosen_, &Mask::name));
        document_.steps().set_masks(all, chosen_, what);
    } catch (const Error& error) {
        Q_EMIT failed(to_qt(error.what()));
        Q_EMIT changed();
    }
}

void MaskEditor::change_part(const QString& what, const PartChange& change) {
    if (part() != nullptr) {
        change_mask(what, [&](Mask& mask) { change(mask.parts[part_]); });
    }
}

void MaskEditor::set(const StepStack::Changes& changes) {
    change_part(tr("Change the Mask"), [&](MaskPart& part) { part.step.set(changes); });
}

void MaskEditor::adjust(const recipe::Adjustment& adjustment, double value) {
    shows_overlay_ = shows_overlay_ && !mask_; // It would hide what the slider does.
    document_.steps().adjust(adjustment, value, target());
}

void MaskEditor::set_brush(const std::string& name, const filters::Value& value) {
    brush_.set(name, value);
    Q_EMIT changed();
}

void MaskEditor::set_shows_overlay(bool shows) {
    shows_overlay_ = shows;
    show_variant({});
    Q_EMIT changed();
}

void MaskEditor::show_variant(const std::optional<MaskPart>& part) {
    if (!part || this->part() == nullptr) {
        preview_.set_overlay(shows_overlay_ ? chosen_ : "");
        return;
    }
    Mask variant = *mask_;
    variant.parts[part_] = *part;
    if (!variant.has_part(&MaskPart::lacks_selection)) {
        preview_.set_overlay(chosen_, std::make_shared<const Mask>(std::move(variant)));
    }
}

} // namespace lorikeet::ui
