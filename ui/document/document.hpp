#pragma once

#include "engine/io/photo.hpp"
#include "engine/jobs/benchmark.hpp"
#include "ui/document/previewer.hpp"
#include "ui/document/worker.hpp"

#include <QObject>
#include <QTimer>

namespace lorikeet::ui {

/// The open photo and its steps. Everything slow runs in the background and reports through a signal.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(render::Renderer& renderer);

    [[nodiscard]] const render::DeviceChoice& device() const { return renderer_.choice(); }
    /// Null until one is open.
    [[nodiscard]] const io::Photo* photo() const { return photo_.get(); }
    /// Only a name, for the sample.
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] const filters::Recipe& recipe() const { return recipe_; }
    [[nodiscard]] bool is_exporting() const { return exporting_; }

    /// If it fails, the photo that was open stays open.
    void open(const std::filesystem::path& file);
    void open_sample();

    void set_recipe(filters::Recipe recipe);
    /// Reads presets, LUTs and kernels in the background, and adds their steps.
    void add_step_files(const std::vector<std::filesystem::path>& files);
    /// The same, in place of the steps that there are.
    void load_preset(const std::filesystem::path& file);
    void save_preset(const std::filesystem::path& file);
    /// Changes a step's settings, but not which settings it has.
    void update_step(std::size_t index, filters::Step step);

    /// In device pixels.
    void set_viewport(Size viewport);
    void measure();
    /// The format follows the extension. It replaces any file but the open photo.
    void export_to(const std::filesystem::path& file);

Q_SIGNALS:
    void opened();
    void recipe_replaced();
    void preview_ready(const QImage& image, lorikeet::Size full_size);
    /// The last timing no longer describes the photo and its steps; a new one follows.
    void timing_outdated();
    void timing_ready(const lorikeet::jobs::Timing& timing);
    void timing_failed(const QString& message);
    void exporting_changed();
    void exported(const QString& file);
    void warned(const QString& message);
    void failed(const QString& message);

private:
    void load(const std::filesystem::path& name, std::function<io::Photo()> read);
    void edited();
    void measure_if_affordable();
    [[nodiscard]] bool is_original(const std::filesystem::path& file) const;
    void update_preview();
    void warn(const Warnings& warnings);
    void set_exporting(bool exporting);

    render::Renderer& renderer_;
    std::shared_ptr<const io::Photo> photo_;
    std::filesystem::path file_;
    filters::Recipe recipe_;
    Size viewport_;
    bool exporting_ = false;
    QTimer settled_;
    Previewer previewer_;
    // Last, so that their jobs end before what they use.
    Worker loading_;
    Worker reading_steps_;
    Worker previewing_;
    Worker timing_;
    Worker saving_;
};

} // namespace lorikeet::ui
