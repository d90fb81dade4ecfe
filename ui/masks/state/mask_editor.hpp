#pragma once

#include "ui/canvas/state/preview.hpp"
#include "ui/masks/state/object_finder.hpp"

namespace lorikeet::ui {

/// Which of the open photo's masks is being worked on, and the changes to it. The masks themselves are in the steps.
class MaskEditor : public QObject {
    Q_OBJECT

public:
    using PartChange = std::function<void(recipe::MaskPart&)>;

    MaskEditor(Document& document, Preview& preview);

    /// In the order of their steps.
    [[nodiscard]] recipe::Masks masks() const;
    /// Empty for the whole photo.
    [[nodiscard]] const std::string& chosen() const { return chosen_; }
    /// These two are null while none is chosen.
    [[nodiscard]] const recipe::MaskPtr& mask() const { return mask_; }
    [[nodiscard]] const recipe::MaskPart* part() const;
    [[nodiscard]] std::size_t part_index() const { return part_; }
    /// Also takes up the part's tool.
    void choose(const std::string& name, std::size_t part = 0);

    /// With `combine`, the part joins the chosen mask; without, it starts a new one. A `file` is read in the
    /// background.
    void add(const filters::MaskKind& kind, const std::optional<std::string>& combine,
             const StepStack::Changes& settings = {}, const std::filesystem::path& file = {});
    /// With its steps.
    void remove_mask();
    void remove_part();
    void rename(const std::string& name);
    /// Of the chosen part. Changes with the same `what` undo as one, until the gesture ends.
    void change_part(const QString& what, const PartChange& change);
    void set(const StepStack::Changes& changes);
    void end_gesture() { document_.steps().end_gesture(); }
    /// Of the Basic panel's sliders.
    [[nodiscard]] recipe::Target target() const { return {chosen_, document_.sensor()}; }
    /// One of the Basic panel's sliders, for the chosen mask or else the whole photo.
    void adjust(const recipe::Adjustment& adjustment, double value);

    /// The settings that the next stroke is painted with.
    [[nodiscard]] const recipe::Step& brush() const { return brush_; }
    void set_brush(const std::string& name, const filters::Value& value);

    [[nodiscard]] bool shows_overlay() const { return shows_overlay_; }
    void set_shows_overlay(bool shows);
    /// Lights up the mask as it would be with this for its chosen part, until anything changes.
    void show_variant(const std::optional<recipe::MaskPart>& part);

    ObjectFinder& objects() { return objects_; }

Q_SIGNALS:
    void changed();
    void mask_chosen();
    void warned(const QString& message);
    void failed(const QString& message);

private:
    void insert(const recipe::MaskPart& part, bool starts_mask);
    void change_mask(const QString& what, const std::function<void(recipe::Mask&)>& change);
    void follow_steps();
    void take_up_tool();

    Document& document_;
    Preview& preview_;
    ObjectFinder objects_{document_};
    std::string chosen_;
    recipe::MaskPtr mask_;
    std::size_t part_ = 0;
    /// The kind that the tool in use is for.
    const filters::MaskKind* tool_kind_ = nullptr;
    recipe::Step brush_{filters::find_mask_kind("brush")};
    bool shows_overlay_ = true;
    Worker reading_;
};

} // namespace lorikeet::ui
