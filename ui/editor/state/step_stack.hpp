#pragma once

#include "engine/recipe/basic.hpp"

#include <QUndoStack>

namespace lorikeet::ui {

/// The open photo's steps, with the history of all photos. Steps are named by id; an id that has gone is ignored.
class StepStack : public QObject {
    Q_OBJECT

public:
    using Changes = std::vector<std::pair<std::string, filters::Value>>;

    StepStack();

    [[nodiscard]] const recipe::Recipe& recipe() const { return recipe_; }
    [[nodiscard]] std::optional<std::size_t> index_of(const std::string& id) const;
    /// The step whose settings were changed last.
    [[nodiscard]] std::optional<std::size_t> edited() const { return index_of(edited_); }
    QUndoStack& history() { return history_; }

    /// What a photo without an edit starts with. It changes nothing.
    static const recipe::Recipe& blank();
    /// The same for RAW data, which it develops.
    static const recipe::Recipe& blank_for_raw();
    static bool is_blank(const recipe::Recipe& recipe) { return recipe == blank() || recipe == blank_for_raw(); }
    /// Takes up the steps of a photo, which is no change to undo.
    void show(const std::filesystem::path& photo, recipe::Recipe recipe);

    /// `what` is shown after "Undo".
    void replace(recipe::Recipe recipe, const QString& what);
    /// These two say `refused` past the most steps there can be.
    void add(const recipe::Recipe& steps, const QString& what);
    void duplicate(const std::string& id);
    void remove(const std::string& id);
    void move(const std::string& id, std::size_t index);
    void reset(const std::string& id);
    void set_enabled(const std::string& id, bool enabled);
    /// No name is the whole photo.
    void set_mask(const std::string& id, const std::string& mask);
    /// In place of the step that has its id.
    void update(recipe::Step step, const QString& what);

    /// Changes of the same settings undo as one, until the gesture ends. Throws UsageError.
    void set(const std::string& id, const Changes& changes);
    /// The same, with a step that is added if need be.
    void adjust(const recipe::Adjustment& adjustment, double value, const recipe::Target& target = {});
    /// The same, for a change to the mask of this name. `masks` are all that the steps then use. Throws UsageError.
    void set_masks(const recipe::Masks& masks, const std::string& changed, const QString& what);
    /// For what follows from the user's changes, and so is nothing to undo.
    void amend(recipe::Recipe recipe);
    void end_gesture() { ++gesture_; }

Q_SIGNALS:
    void changed();
    /// By the user, or by undoing that. It may be another photo than the one that is shown.
    void edited_photo(const std::filesystem::path& photo, const lorikeet::recipe::Recipe& steps);
    void added(const std::string& id);
    void refused(const QString& message);

private:
    class Change;

    void push(recipe::Recipe recipe, const QString& what, std::string merges_with = {});
    /// Changes a copy of the recipe at the step's index. `what` has a place for the step's title.
    void edit(const std::string& id, const QString& what,
              const std::function<void(recipe::Recipe&, std::ptrdiff_t)>& change);

    std::filesystem::path photo_;
    recipe::Recipe recipe_ = blank();
    std::string edited_;
    int gesture_ = 0;
    QUndoStack history_;
};

/// The name of its file, or else its filter's title; and that of its mask.
QString title_of(const recipe::Step& step);

} // namespace lorikeet::ui
