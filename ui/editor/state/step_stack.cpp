#include "ui/editor/state/step_stack.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"
#include "engine/recipe/development.hpp"
#include "ui/common/state/qt_text.hpp"

#include <fmt/format.h>

namespace lorikeet::ui {
using recipe::Recipe;
using recipe::Step;

/// Steps share what their files hold, so a whole recipe is cheap to keep.
class StepStack::Change : public QUndoCommand {
public:
    Change(StepStack& stack, Recipe after, const QString& what, std::string merges_with)
        : QUndoCommand(without_mnemonic(what)), stack_(stack), photo_(stack.photo_), before_(stack.recipe_),
          after_(std::move(after)), merges_with_(std::move(merges_with)) {}

    void undo() override { show(before_); }
    void redo() override { show(after_); }
    [[nodiscard]] int id() const override { return merges_with_.empty() ? -1 : 1; }

    bool mergeWith(const QUndoCommand* other) override {
        const auto& next = dynamic_cast<const Change&>(*other);
        if (next.merges_with_ != merges_with_ || next.photo_ != photo_) {
            return false;
        }
        after_ = next.after_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    void show(const Recipe& recipe) {
        if (stack_.photo_ == photo_) {
            stack_.show(photo_, recipe);
        }
        Q_EMIT stack_.edited_photo(photo_, recipe);
    }

    StepStack& stack_;
    std::filesystem::path photo_;
    Recipe before_;
    Recipe after_;
    std::string merges_with_;
};

StepStack::StepStack() {
    history_.setUndoLimit(1000);
}

const Recipe& StepStack::blank() {
    static const Recipe steps = [] {
        Recipe made;
        recipe::append(made, Step::parse("hue:degrees=0"));
        return made;
    }();
    return steps;
}

const Recipe& StepStack::blank_for_raw() {
    static const Recipe steps = recipe::with_development(blank());
    return steps;
}

void StepStack::show(const std::filesystem::path& photo, Recipe recipe) {
    photo_ = photo;
    recipe_ = std::move(recipe);
    Q_EMIT changed();
}

std::optional<std::size_t> StepStack::index_of(const std::string& id) const {
    const auto found = std::ranges::find(recipe_, id, &Step::id);
    return found != recipe_.end() ? std::optional<std::size_t>(found - recipe_.begin()) : std::nullopt;
}

void StepStack::push(Recipe recipe, const QString& what, std::string merges_with) {
    if (recipe != recipe_) {
        history_.push(new Change(*this, std::move(recipe), what, std::move(merges_with)));
    }
}

void StepStack::replace(Recipe recipe, const QString& what) {
    push(std::move(recipe), what);
}

void StepStack::add(const Recipe& steps, const QString& what) {
    Recipe recipe = recipe_;
    try {
        for (const Step& step : steps) {
            recipe::append(recipe, step);
        }
    } catch (const UsageError& error) {
        Q_EMIT refused(to_qt(error.what()));
        return;
    }
    push(std::move(recipe), tr("Add %1").arg(what));
    if (!steps.empty()) {
        Q_EMIT added(recipe_.back().id);
    }
}

void StepStack::edit(const std::string& id, const QString& what,
                     const std::function<void(Recipe&, std::ptrdiff_t)>& change) {
    if (const std::optional<std::size_t> index = index_of(id)) {
        Recipe recipe = recipe_;
        try {
            change(recipe, std::ptrdiff_t(*index));
            push(std::move(recipe), what.arg(title_of(recipe_[*index])));
        } catch (const UsageError& error) {
            Q_EMIT refused(to_qt(error.what()));
        }
    }
}

void StepStack::duplicate(const std::string& id) {
    edit(id, tr("Duplicate %1"), [](Recipe& recipe, std::ptrdiff_t at) {
        recipe::append(recipe, recipe[at]);
        std::rotate(recipe.begin() + at + 1, recipe.end() - 1, recipe.end());
    });
}

void StepStack::remove(const std::string& id) {
    edit(id, tr("Remove %1"), [](Recipe& recipe, std::ptrdiff_t at) { recipe.erase(recipe.begin() + at); });
}

void StepStack::move(const std::string& id, std::size_t index) {
    edit(id, tr("Move %1"), [index](Recipe& recipe, std::ptrdiff_t at) {
        const Step step = recipe[at];
        recipe.erase(recipe.begin() + at);
        recipe.insert(recipe.begin() + std::ptrdiff_t(std::min(index, recipe.size())), step);
    });
}

void StepStack::reset(const std::string& id) {
    edit(id, tr("Reset %1"), [](Recipe& recipe, std::ptrdiff_t at) {
        Changes defaults;
        for (const filters::Param& param : recipe[at].params()) {
            if (param.type != filters::ParamType::file) {
                defaults.emplace_back(param.name, param.initial);
            }
        }
        recipe[at].set(defaults);
    });
}

void StepStack::set_enabled(const std::string& id, bool enabled) {
    edit(id, enabled ? tr("Switch On %1") : tr("Switch Off %1"),
         [enabled](Recipe& recipe, std::ptrdiff_t at) { recipe[at].enabled = enabled; });
}

void StepStack::set_mask(const std::string& id, const std::string& mask) {
    edit(id, tr("Change the Mask of %1"), [&](Recipe& recipe, std::ptrdiff_t at) {
        recipe[at].set_masking(mask.empty()
                                   ? recipe::Masking()
                                   : recipe::Masking{mask, recipe::linked_mask(recipe::masks_of(recipe), mask), true});
    });
}

void StepStack::update(Step step, const QString& what) {
    if (const std::optional<std::size_t> index = index_of(step.id)) {
        Recipe recipe = recipe_;
        recipe[*index] = std::move(step);
        push(std::move(recipe), what);
    }
}

void StepStack::set(const std::string& id, const Changes& changes) {
    if (const std::optional<std::size_t> index = index_of(id)) {
        Recipe recipe = recipe_;
        recipe[*index].set(changes);
        edited_ = id;
        push(std::move(recipe), tr("Change %1").arg(title_of(recipe_[*index])),
             fmt::format("{} {} {}", gesture_, id, changes.front().first));
    }
}

void StepStack::adjust(const recipe::Adjustment& adjustment, double value, const recipe::Target& target) {
    Recipe recipe = recipe_;
    try {
        const std::size_t index = adjustment.set_in(recipe, value, target);
        edited_ = recipe[index].id;
        push(std::move(recipe), tr("Change %1").arg(translated(adjustment.title)),
             fmt::format("{} {} {}", gesture_, adjustment.title, target.mask));
    } catch (const UsageError& error) {
        Q_EMIT refused(to_qt(error.what()));
    }
}

void StepStack::set_masks(const recipe::Masks& masks, const std::string& changed, const QString& what) {
    Recipe recipe = recipe_;
    recipe::bind_masks(recipe, masks);
    const auto first = std::ranges::find(recipe, changed, [](const Step& step) { return step.masking().name; });
    edited_ = first != recipe.end() ? first->id : "";
    push(std::move(recipe), what, fmt::format("{} {} {}", gesture_, changed, what.toStdString()));
}

void StepStack::amend(Recipe recipe) {
    show(photo_, std::move(recipe));
    Q_EMIT edited_photo(photo_, recipe_);
}

QString title_of(const Step& step) {
    const QString title = step.attachment() && !step.filter().file_is_optional
                              ? path_text(to_path(step.settings().text("file")).filename())
                              : translated(step.filter().title);
    return step.masking().name.empty() ? title : title + " · " + to_qt(step.masking().name);
}

} // namespace lorikeet::ui
