#include "ui/timing/charts/step_bars.hpp"

#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "ui/timing/figures.hpp"

#include <QPainter>
#include <QStyledItemDelegate>

namespace lorikeet::ui {
namespace {

struct Bar {
    /// Each as a share of the full length.
    std::vector<std::pair<double, QColor>> parts;
    QString text;
};
using Bars = std::vector<Bar>;

/// The name, and under it each bar with its text over it.
class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int line = option.fontMetrics.height();
        return {100, line + int(index.data(Qt::UserRole).value<Bars>().size()) * (line + thickness + 1) + 8};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QRect line = option.rect.adjusted(2, 3, -4, 0);
        line.setHeight(option.fontMetrics.height());
        const auto write = [&](const QString& text, bool is_bold) {
            QFont font = option.font;
            font.setBold(is_bold);
            painter->setFont(font);
            painter->drawText(line, Qt::AlignVCenter,
                              painter->fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
            line.translate(0, line.height());
        };
        painter->setPen(option.palette.color(QPalette::Text));
        write(index.data().toString(), true);
        for (const Bar& bar : index.data(Qt::UserRole).value<Bars>()) {
            write(bar.text, false);
            double left = line.left();
            for (const auto& [share, color] : bar.parts) {
                const double wide = std::max(share * line.width(), share > 0 ? 1.5 : 0);
                painter->fillRect(QRectF(left, line.top(), wide, thickness), color);
                left += wide;
            }
            line.translate(0, thickness + 1);
        }
    }

private:
    static constexpr int thickness = 5;
};

void fill(QTreeWidgetItem& item, const QString& name, const Bars& bars) {
    QStringList lines{name};
    for (const Bar& bar : bars) {
        lines << bar.text;
    }
    item.setText(0, name);
    item.setData(0, Qt::UserRole, QVariant::fromValue(bars));
    item.setData(0, Qt::AccessibleTextRole, lines.join("; "));
    item.setToolTip(0, plain_tip(lines.join('\n')));
}

void add_part(QTreeWidgetItem& parent, const bench::PartTime& part, double longest, const QString& gpu) {
    Bars bars;
    for (const auto& [side, time, limit, color] :
         {std::tuple(StepBars::tr("CPU"), part.cpu_ms, part.cpu_limit, colors::cpu),
          std::tuple(gpu, part.gpu_ms, part.gpu_limit, colors::gpu)}) {
        if (time) {
            bars.push_back(
                {{{*time / longest, color}}, side + ' ' + time_text(time) + to_qt(bench::nearness_text(limit))});
        }
    }
    auto* const item = new QTreeWidgetItem(&parent);
    fill(*item, to_qt(part.name), bars);
    double longest_layer = 1e-9;
    for (const bench::PartTime& layer : part.layers) {
        longest_layer = std::max({longest_layer, layer.cpu_ms.value_or(0), layer.gpu_ms.value_or(0)});
    }
    for (const bench::PartTime& layer : part.layers) {
        add_part(*item, layer, longest_layer, gpu);
    }
}

} // namespace

StepBars::StepBars() {
    described(this, "step-bars", tr("Time of each step"));
    setHeaderHidden(true);
    setSelectionMode(NoSelection);
    setFrameShape(NoFrame);
    setVerticalScrollMode(ScrollPerPixel);
    setIndentation(12);
    setItemDelegate(new BarDelegate(this));
}

void StepBars::show_timing(const bench::Timing& timing, const QString& gpu) {
    clear();
    setRootIsDecorated(
        std::ranges::any_of(timing.steps, [](const bench::PartTime& step) { return !step.layers.empty(); }));
    const double upload = timing.upload_ms.value_or(0);
    const double compute = timing.gpu_steps_ms().value_or(0);
    const double download = timing.download_ms.value_or(0);
    const double longest = std::max({timing.cpu_ms.value_or(0), upload + compute + download, 1e-9});
    Bars bars{{{{timing.cpu_ms.value_or(0) / longest, colors::cpu}}, tr("CPU %1").arg(time_text(timing.cpu_ms))}};
    if (timing.gpu_ms) {
        bars.push_back({{{upload / longest, colors::upload},
                         {compute / longest, colors::gpu},
                         {download / longest, colors::download}},
                        tr("%1 %2, and copies %3").arg(gpu, time_text(compute), time_text(upload + download))});
    }
    fill(*new QTreeWidgetItem(this), tr("All steps"), bars);
    for (const bench::PartTime& step : timing.steps) {
        add_part(*invisibleRootItem(), step, longest, gpu);
    }
}

} // namespace lorikeet::ui
