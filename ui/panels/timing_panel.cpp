#include "ui/panels/timing_panel.hpp"

#include "engine/core/parallel.hpp"
#include "engine/core/text.hpp"
#include "ui/panels/timing_bars.hpp"
#include "ui/qt_text.hpp"

#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

namespace lorikeet::ui {
namespace {

constexpr const char* unmeasured = "–";

QString milliseconds(std::optional<double> value) {
    if (!value) {
        return unmeasured;
    }
    const int decimals = *value < 1 ? 3 : 1 + int(*value < 10);
    return TimingPanel::tr("%1 ms").arg(*value, 0, 'f', decimals);
}

QString speedup(std::optional<double> ratio) {
    if (!ratio) {
        return unmeasured;
    }
    const double times = std::max(*ratio, 1 / *ratio);
    return (*ratio >= 1 ? TimingPanel::tr("%1× faster") : TimingPanel::tr("%1× slower"))
        .arg(times, 0, 'f', times < 10 ? 1 : 0);
}

QLabel* plain_label(const QString& text) {
    auto* const label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    return label;
}

QString describe_devices(const render::DeviceChoice& device) {
    const QString cpu =
        TimingPanel::tr("CPU: %1, %2 threads").arg(to_qt(platform::processor_name())).arg(thread_count());
    if (!device.adapter) {
        return cpu + "\n" +
               TimingPanel::tr("No GPU: %1").arg(device.note.empty() ? "--device cpu" : to_qt(device.note));
    }
    return cpu + "\n" +
           (device.adapter->software() ? TimingPanel::tr("GPU: %1, a software device that runs on the CPU")
                                       : TimingPanel::tr("GPU: %1"))
               .arg(to_qt(device.adapter->name));
}

} // namespace

TimingPanel::TimingPanel(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), figures_(new QWidget), bars_(new TimingBars), status_(plain_label({})) {
    auto* const grid = new QGridLayout(figures_);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(1, 1);
    grid->addWidget(bars_, 0, 0, 1, 3);
    add_figure(*grid, "cpu", tr("CPU"), tr("On all threads."), TimingBars::cpu_color);
    add_figure(*grid, "upload", tr("GPU upload"), tr("Copying the photo to the GPU."), TimingBars::upload_color);
    add_figure(*grid, "compute", tr("GPU compute"), tr("The shaders alone."), TimingBars::compute_color);
    add_figure(*grid, "download", tr("GPU download"), tr("Copying the result back."), TimingBars::download_color);
    add_figure(*grid, "end-to-end", tr("GPU end to end"),
               tr("From memory to memory. It can be less than the sum, because the three parts overlap."));
    add_figure(*grid, "compute-speedup", tr("Speed-up, compute only"), tr("The CPU's time against the shaders'."));
    add_figure(*grid, "end-to-end-speedup", tr("Speed-up, end to end"), tr("The CPU's time against all of the GPU's."));
    add_figure(*grid, "difference", tr("Largest pixel difference"), tr("Between the two results, in any channel."));

    auto* const again = new QPushButton(tr("Time Again"));
    again->setEnabled(false);
    status_->setObjectName("timing-status");
    auto* const footer = new QHBoxLayout;
    footer->addWidget(status_, 1);
    footer->addWidget(again);
    auto* const layout = new QVBoxLayout(this);
    layout->addWidget(plain_label(describe_devices(document.device())));
    layout->addWidget(figures_);
    layout->addLayout(footer);

    connect(again, &QPushButton::clicked, &document, &Document::measure);
    connect(&document, &Document::timing_outdated, this, [this, again] {
        figures_->setEnabled(false);
        again->setEnabled(true);
        status_->setText(tr("Timing…"));
    });
    connect(&document, &Document::timing_ready, this, &TimingPanel::show_timing);
    connect(&document, &Document::timing_failed, status_, &QLabel::setText);
}

void TimingPanel::add_figure(QGridLayout& grid, const char* name, const QString& label, const QString& tip,
                             QColor color) {
    const int row = grid.rowCount();
    if (color.isValid()) {
        QPixmap swatch(10, 10);
        swatch.fill(color);
        auto* const key = new QLabel;
        key->setPixmap(swatch);
        grid.addWidget(key, row, 0);
    }
    auto* const title = new QLabel(label);
    auto* const figure = new QLabel(unmeasured);
    title->setToolTip(tip);
    figure->setObjectName(name);
    if (std::string_view(name).ends_with("speedup")) {
        figure->setStyleSheet("font-weight: bold");
    }
    grid.addWidget(title, row, 1);
    grid.addWidget(figure, row, 2, Qt::AlignRight);
}

void TimingPanel::set_figure(const char* name, const QString& text) {
    figures_->findChild<QLabel*>(name)->setText(text);
}

void TimingPanel::show_timing(const jobs::Timing& timing) {
    figures_->setEnabled(true);
    bars_->set_timing(timing);
    const bool emulated = timing.cpu_label == render::shader_on_cpu_label;
    set_figure("cpu", milliseconds(timing.cpu_ms) + (emulated ? tr(" (shader on CPU)") : ""));
    set_figure("upload", milliseconds(timing.upload_ms));
    set_figure("compute", milliseconds(timing.gpu_ms));
    set_figure("download", milliseconds(timing.download_ms));
    set_figure("end-to-end", milliseconds(timing.end_to_end_ms));
    set_figure("compute-speedup", speedup(timing.compute_speedup()));
    set_figure("end-to-end-speedup", speedup(timing.end_to_end_speedup()));
    set_figure("difference", timing.max_diff ? tr("%1 of 255").arg(*timing.max_diff, 0, 'g', 3) : unmeasured);
    const double megapixels = double(document_.photo()->picture.pixels.size().area()) / 1e6;
    status_->setText(timing.warnings.empty() ? tr("Medians, at %1 MP").arg(megapixels, 0, 'f', 1)
                                             : to_qt(join(timing.warnings, "; ")));
}

} // namespace lorikeet::ui
