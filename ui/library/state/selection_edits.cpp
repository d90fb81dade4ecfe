#include "ui/library/state/selection_edits.hpp"

#include "engine/recipe/development.hpp"
#include "engine/render/refit.hpp"

namespace lorikeet::ui {
namespace fs = std::filesystem;
namespace {

template <class Value>
struct Change {
    fs::path photo;
    Value before;
    Value after;
};

template <class Value>
class ChangeOfMany : public QUndoCommand {
public:
    using Set = void (Edits::*)(const fs::path&, const Value&);

    ChangeOfMany(const QString& what, Edits& edits, Set set, std::vector<Change<Value>> changes)
        : QUndoCommand(what), edits_(edits), set_(set), changes_(std::move(changes)) {}

    void undo() override { apply(&Change<Value>::before); }
    void redo() override { apply(&Change<Value>::after); }

private:
    void apply(Value Change<Value>::* side) {
        for (const Change<Value>& change : changes_) {
            (edits_.*set_)(change.photo, change.*side);
        }
    }

    Edits& edits_;
    Set set_;
    std::vector<Change<Value>> changes_;
};

} // namespace

SelectionEdits::SelectionEdits(Document& document, Library& library) : document_(document), library_(library) {
    connect(&reading_, &Worker::failed, this, &SelectionEdits::failed);
}

void SelectionEdits::mark(const io::Marks& marks) {
    std::vector<Change<io::Marks>> changes;
    for (const fs::path& photo : library_.selected()) {
        if (const io::Marks old = library_.photos().marks_of(photo); marks.over(old) != old) {
            changes.push_back(
                {photo, {marks.rating ? old.rating : std::nullopt, marks.label ? old.label : std::nullopt}, marks});
        }
    }
    if (!changes.empty()) {
        document_.steps().history().push(new ChangeOfMany(marks.rating ? tr("Rating") : tr("Label"), document_.edits(),
                                                          &Edits::set_marks, std::move(changes)));
    }
}

void SelectionEdits::toggle(const io::Marks& marks) {
    const bool have_all = std::ranges::all_of(library_.selected(), [&](const fs::path& photo) {
        const io::Marks old = library_.photos().marks_of(photo);
        return marks.over(old) == old;
    });
    const io::Marks none = marks.rating ? io::Marks{.rating = 0} : io::Marks{.label = ""};
    mark(have_all ? none : marks);
}

void SelectionEdits::copy() {
    const recipe::Recipe& steps = document_.steps().recipe();
    copied_ = StepStack::is_blank(steps) ? recipe::Recipe() : steps;
    copied_size_ = document_.photo() != nullptr ? document_.photo()->picture.pixels.size() : Size();
    Q_EMIT has_copied();
}

void SelectionEdits::paste_all() {
    change_steps([](const recipe::Recipe& /*own*/, recipe::Recipe copied) { return copied; });
}

void SelectionEdits::paste(const recipe::Recipe& chosen) {
    change_steps([chosen](const recipe::Recipe& own, recipe::Recipe copied) {
        std::erase_if(copied, [&](const recipe::Step& step) {
            return std::ranges::count(chosen, step.id, &recipe::Step::id) == 0;
        });
        return recipe::with_steps(own, copied);
    });
}

void SelectionEdits::change_steps(const Paste& paste) {
    if (!copied_) {
        return;
    }
    const auto copied_for = [steps = *copied_, from = copied_size_](const std::function<Size()>& size_of) {
        try {
            return from == Size() ? steps : render::refitted(steps, from, size_of());
        } catch (const Error&) {
            return steps; // What is wrong is said when the photo is opened.
        }
    };
    const recipe::Recipe& shown = document_.steps().recipe();
    if (const io::Photo* const photo = document_.photo(); photo != nullptr && library_.selected().empty()) {
        document_.steps().replace(paste(shown, copied_for([photo] { return photo->picture.pixels.size(); })),
                                  tr("Paste Edit"));
        return;
    }
    reading_.append([this, paste, copied_for, photos = library_.selected(), open = document_.file(),
                     shown = StepStack::is_blank(shown) ? recipe::Recipe() : shown](const std::stop_token& stop) {
        std::vector<Change<recipe::Recipe>> changes;
        for (const fs::path& photo : photos) {
            throw_if_stopped(stop);
            const recipe::Recipe own = photo == open ? shown : document_.edits().read_for_editing(photo).steps;
            bool is_raw = false;
            recipe::Recipe steps = paste(own, copied_for([&] {
                                             const io::UnreadPhoto unread = io::open_photo(photo);
                                             is_raw = unread.is_raw;
                                             return unread.size;
                                         }));
            // It stays developed, unless its own edit was made without that.
            if (is_raw && !steps.empty() && (own.empty() || recipe::development_of(own) != nullptr)) {
                steps = recipe::with_development(std::move(steps));
            }
            changes.push_back({photo, own, steps});
        }
        return [this, changes] {
            document_.steps().history().push(
                new ChangeOfMany(tr("Paste Edit"), document_.edits(), &Edits::set_steps, changes));
            Q_EMIT pasted(changes.size());
        };
    });
}

} // namespace lorikeet::ui
