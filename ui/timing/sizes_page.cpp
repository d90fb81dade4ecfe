#include "ui/timing/sizes_page.hpp"

#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "ui/timing/charts/legend.hpp"
#include "ui/timing/figures.hpp"

#include <QPainter>

namespace lorikeet::ui {
namespace {

using Sweep = std::vector<bench::SizedTiming>;

struct Series {
    std::optional<double> bench::Timing::* time;
    QColor color;
};

constexpr std::array all_series{Series{&bench::Timing::gpu_ms, colors::gpu},
                                Series{&bench::Timing::end_to_end_ms, colors::upload},
                                Series{&bench::Timing::cpu_ms, colors::cpu}};

class SizeChart : public QWidget {
public:
    void show_sweep(Sweep sweep) {
        sweep_ = std::move(sweep);
        lowest_ = 9;
        highest_ = -9;
        for (const bench::SizedTiming& row : sweep_) {
            for (const Series& series : all_series) {
                if (const double time = (row.timing.*series.time).value_or(0); time > 0) {
                    lowest_ = std::min(lowest_, int(std::floor(std::log10(time))));
                    highest_ = std::max(highest_, int(std::floor(std::log10(time))) + 1);
                }
            }
        }
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(plot(), palette().base());
        paint_axes(painter);
        painter.setRenderHint(QPainter::Antialiasing);
        if (const std::optional<double> from = bench::crossover(sweep_)) {
            const double x = place(*from, 1).x();
            QColor tint = colors::gpu;
            tint.setAlpha(28);
            painter.fillRect(QRectF(x, plot().top(), place(sweep_.back().megapixels, 1).x() - x, plot().height()),
                             tint);
            painter.setPen(QPen(colors::gpu, 1.5, Qt::DashLine));
            painter.drawLine(QLineF(x, plot().top(), x, plot().bottom()));
        }
        for (const Series& series : all_series) {
            paint_series(painter, series);
        }
    }

private:
    [[nodiscard]] QRectF plot() const {
        const int line = fontMetrics().height();
        return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("0.001 ms") + 10, line / 2.0, -2, -line - 2);
    }

    [[nodiscard]] QPointF place(double megapixels, double milliseconds) const {
        const double first = bench::sweep_megapixels.front() / 1.25;
        const double across = std::log(megapixels / first) / std::log(bench::sweep_megapixels.back() * 1.25 / first);
        const double up = (std::log10(milliseconds) - lowest_) / (highest_ - lowest_);
        return plot().bottomLeft() + QPointF(across * plot().width(), -up * plot().height());
    }

    void paint_axes(QPainter& painter) const {
        const double line = fontMetrics().height();
        painter.setPen(faded_text());
        const int stride = int(std::ceil(line * (highest_ - lowest_) / std::max(plot().height(), 1.0)));
        for (int power = lowest_; power <= highest_; power += stride) {
            const double time = std::pow(10, power);
            const double y = place(1, time).y();
            painter.fillRect(QRectF(plot().left(), y, plot().width(), 1), faded_text(0.12));
            painter.drawText(QRectF(0, y - line / 2, plot().left() - 6, line), Qt::AlignRight,
                             power < 3 ? SizesPage::tr("%L1 ms").arg(time) : SizesPage::tr("%L1 s").arg(time / 1000));
        }
        double taken = 0;
        for (const double megapixels : bench::sweep_megapixels) {
            const double x = place(megapixels, 1).x();
            painter.fillRect(QRectF(x, plot().top(), 1, plot().height()), faded_text(0.12));
            const QString text = SizesPage::tr("%L1 MP").arg(megapixels);
            if (const double half = fontMetrics().horizontalAdvance(text) / 2.0; x - half > taken) {
                painter.drawText(QPointF(std::min(x - half, width() - 2 * half), height() - fontMetrics().descent()),
                                 text);
                taken = x + half + 4;
            }
        }
    }

    void paint_series(QPainter& painter, const Series& series) const {
        QPolygonF points;
        for (const bench::SizedTiming& row : sweep_) {
            if (const double time = (row.timing.*series.time).value_or(0); time > 0) {
                points << place(row.megapixels, time);
            }
        }
        painter.setPen(QPen(series.color, 2));
        painter.setBrush(series.color);
        painter.drawPolyline(points);
        for (const QPointF& point : points) {
            painter.drawEllipse(point, 2.5, 2.5);
        }
    }

    Sweep sweep_;
    /// Powers of ten of milliseconds.
    int lowest_ = -1;
    int highest_ = 3;
};

QString verdict_of(const Sweep& sweep, const bench::Report& report) {
    if (!sweep.back().timing.end_to_end_speedup()) {
        return SizesPage::tr("%1 alone was timed").arg(report.adapter ? gpu_word(report) : SizesPage::tr("The CPU"));
    }
    const std::optional<double> from = bench::crossover(sweep);
    if (!from) {
        return SizesPage::tr("The CPU still wins at %L1 MP").arg(sweep.back().megapixels);
    }
    return *from == sweep.front().megapixels
               ? SizesPage::tr("%1 wins at every size").arg(gpu_word(report))
               : SizesPage::tr("%1 wins from %L2 MP").arg(gpu_word(report)).arg(*from, 0, 'g', 2);
}

} // namespace

SizesPage::SizesPage(Bench& bench) : bench_(bench) {
    auto* const chart = described(new SizeChart, "size-chart", tr("Time against size"));
    auto* const legend = new Legend;
    QLabel* const verdict = emphasised(make_label(tr("From which size does the GPU win?"), "crossover"));
    verdict->setWordWrap(true);
    chart->setMaximumHeight(24 * fontMetrics().height());
    setLayout(column(
        {verdict, make_hint(tr("The steps alone, without reading or writing a file.")), {chart, 100}, legend, {}}));
    connect(&bench, &Bench::sizes_timed, this, [=, this](const Sweep& sweep, const bench::Report& report) {
        legend->set_entries(!report.adapter
                                ? Legend::Entries()
                                : Legend::Entries{{colors::cpu, tr("CPU")},
                                                  {colors::upload, tr("%1 with its copies").arg(gpu_word(report))},
                                                  {colors::gpu, tr("Without them")}});
        chart->show_sweep(sweep);
        verdict->setText(verdict_of(sweep, report));
        set_report(report);
    });
    connect(&bench, &Bench::outdated, this, &SizesPage::outdate);
}

} // namespace lorikeet::ui
