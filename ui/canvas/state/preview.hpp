#pragma once

#include "ui/canvas/state/layer.hpp"
#include "ui/canvas/tools/canvas_tool.hpp"
#include "ui/editor/state/document.hpp"

namespace lorikeet::ui {

enum class Comparison : std::uint8_t { off, split, side_by_side };

/// What is shown of a timing's two results, in place of the preview.
enum class Check : std::uint8_t { none, both, heat_map };

struct CheckedResults {
    io::Picture from_cpu;
    io::Picture from_gpu;
    /// It may be no real one.
    QString gpu_name;
    bool are_identical = false;
};

/// A canvas tool in use, and the id of its step if it is for one.
struct ActiveTool {
    std::shared_ptr<CanvasTool> tool;
    std::string step;

    explicit operator bool() const { return tool != nullptr; }
};

/// Red, green, blue and alpha, where 1 is full.
using PixelValue = std::array<float, 4>;

/// Decides what the canvas shows, and keeps it rendered.
class Preview : public QObject {
    Q_OBJECT

public:
    explicit Preview(Document& document);

    [[nodiscard]] const Layer& result() const { return result_; }
    /// What the result is compared with.
    [[nodiscard]] const Layer& other() const { return other_; }
    [[nodiscard]] QString result_label() const;
    [[nodiscard]] QString other_label() const;

    /// In device pixels.
    void set_canvas_size(QSize size);
    [[nodiscard]] const Viewport& viewport() const { return viewport_; }
    void change_view(const std::function<void(Viewport&)>& change);
    void set_display_profile(io::Profile profile);

    /// As it is in effect: a tool or a check may overrule the choice.
    [[nodiscard]] Comparison comparison() const;
    void set_comparison(Comparison comparison);
    /// Whether the other side covers the whole canvas.
    [[nodiscard]] bool is_peeking() const { return peeking_; }
    void set_peeking(bool peeking);
    /// Whether the other side has steps of its own, which were the result's when it was pinned.
    [[nodiscard]] bool is_pinned() const { return pinned_.has_value(); }
    void set_pinned(bool pinned);

    [[nodiscard]] bool shows_clipping() const { return shows_clipping_; }
    void set_shows_clipping(bool shows);

    /// It lasts until the next edit.
    [[nodiscard]] Check check() const { return check_; }
    [[nodiscard]] const CheckedResults& checked() const { return checked_; }
    void set_check(Check check, CheckedResults results = {});

    [[nodiscard]] const ActiveTool& tool() const { return tool_; }
    void use_tool(ActiveTool tool);
    /// False for a moment once its step has been removed.
    [[nodiscard]] bool has_step_of_tool() const { return tool_.step.empty() || document_.steps().index_of(tool_.step); }

    /// The photo must be open.
    [[nodiscard]] const io::Picture& source() const { return document_.photo()->picture; }
    /// Of the picture that is shown.
    [[nodiscard]] const filters::Placement& placement() const { return placement_; }
    /// Tints the result where the mask of this name is; nowhere for none. With a `variant`, that is shown in its place.
    void set_overlay(const std::string& mask, const recipe::MaskPtr& variant = nullptr);

    [[nodiscard]] bool runs_networks() const { return runs_networks_; }
    void set_runs_networks(bool runs);

    /// Calls `answer` later, with a full-size pixel of the result, or of the step's input while a tool is in use. It
    /// never does if a network has yet to make that pixel. With a `reach`, it is the mean of the pixels that near.
    void inspect(QPoint pixel, std::function<void(PixelValue)> answer, int reach = 0);
    /// The same at a place on the original, in the result of other steps.
    void inspect(const recipe::Recipe& steps, Point fraction, std::function<void(PixelValue)> answer, int reach);

Q_SIGNALS:
    /// Of any of the choices above, or of the view.
    void changed();
    void failed(const QString& message);
    /// The steps fit the photo again.
    void recovered();

private:
    [[nodiscard]] Scene scene_of(recipe::Recipe recipe) const;
    [[nodiscard]] Scene result_scene() const;
    [[nodiscard]] Scene other_scene() const;
    [[nodiscard]] recipe::Recipe steps_before_tool() const;
    [[nodiscard]] bool tool_hides_steps() const;
    void inspect(Scene scene, QPoint pixel, std::function<void(PixelValue)> answer, int reach);
    void on_document_changed();
    void refresh();

    Document& document_;
    QSize canvas_size_;
    Viewport viewport_;
    io::Profile display_;
    Comparison comparison_ = Comparison::off;
    bool peeking_ = false;
    bool shows_clipping_ = false;
    std::optional<recipe::Recipe> pinned_;
    Check check_ = Check::none;
    CheckedResults checked_;
    ActiveTool tool_;
    filters::Placement placement_;
    std::string overlay_;
    recipe::MaskPtr overlay_variant_;
    bool runs_networks_ = true;
    bool has_failed_ = false;
    Layer result_{true};
    Layer other_{false};
    Worker inspecting_;
};

} // namespace lorikeet::ui
