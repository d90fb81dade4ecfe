#include "ui/timing/timing_panel.hpp"

#include "ui/common/file_dialogs.hpp"
#include "ui/common/widgets.hpp"
#include "ui/timing/device_picker.hpp"
#include "ui/timing/figures.hpp"
#include "ui/timing/race_page.hpp"
#include "ui/timing/sizes_page.hpp"
#include "ui/timing/steps_page.hpp"
#include "ui/timing/suite_page.hpp"
#include "ui/timing/summary_page.hpp"

#include <QBuffer>
#include <QCheckBox>
#include <QStackedWidget>
#include <QStyleOptionTab>
#include <QStylePainter>
#include <QTabBar>
#include <nlohmann/json.hpp>

namespace lorikeet::ui {
namespace {

/// All five fit the width of a side panel.
class NarrowTabs : public QTabBar {
protected:
    [[nodiscard]] QSize tabSizeHint(int index) const override {
        return {fontMetrics().horizontalAdvance(tabText(index)) + 10, QTabBar::tabSizeHint(index).height()};
    }

    /// A style would keep its wide margins, and cut the text.
    void paintEvent(QPaintEvent* /*event*/) override {
        QStylePainter painter(this);
        for (int index = 0; index < count(); ++index) {
            QStyleOptionTab tab;
            initStyleOption(&tab, index);
            const QString text = std::exchange(tab.text, {});
            painter.drawControl(QStyle::CE_TabBarTab, tab);
            painter.drawItemText(tab.rect, Qt::AlignCenter, palette(), true, text, QPalette::WindowText);
        }
    }
};

} // namespace

TimingPanel::TimingPanel(Workspace& workspace, QWidget& canvas)
    : workspace_(workspace), picker_(new DevicePicker(workspace.bench)), pages_(new QStackedWidget),
      sheet_(new QWidget), devices_(make_hint({}, "devices")), status_(emphasised(make_label({}, "timing-status"))),
      start_(make_button({}, "start-timing", {},
                         [this] { workspace_.bench.running() ? workspace_.bench.cancel() : page().start(); })),
      export_(make_export_button()) {
    QTabBar* const tabs = described(new NarrowTabs, "timing-tabs", tr("Kind of timing"));
    tabs->setDrawBase(false);
    tabs->setUsesScrollButtons(false);
    const auto add_page = [&](const QString& title, TimingPage* added) {
        tabs->addTab(title);
        pages_->addWidget(added);
        connect(added, &TimingPage::changed, this, &TimingPanel::show_state);
    };
    add_page(tr("Summary"), new SummaryPage(workspace.bench));
    add_page(tr("Steps"), new StepsPage(workspace));
    add_page(tr("Race"), new RacePage(workspace, canvas));
    add_page(tr("Sizes"), new SizesPage(workspace.bench));
    add_page(tr("Suites"), new SuitePage(workspace.bench));
    status_->setWordWrap(true);
    sheet_->setAutoFillBackground(true);
    sheet_->setLayout(column({{pages_, 1}, devices_}));
    // It asks for no room of its own, which would be the photo's.
    sheet_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QBoxLayout* const foot = row({start_, make_automatic_box(), export_});
    foot->setSpacing(3);
    for (QPushButton* const button : {start_, export_}) {
        button->setMinimumWidth(fontMetrics().averageCharWidth() * 9);
    }
    setLayout(column({tabs, picker_, {sheet_, 1}, status_, foot}, 5));
    layout()->setSpacing(4);

    const auto report_problem = [this](const QString& problem) {
        last_problem_ = problem;
        show_state();
    };
    connect(tabs, &QTabBar::currentChanged, this, [=, this](int index) {
        page().leave();
        pages_->setCurrentIndex(index);
        follow_edits();
        report_problem({});
    });
    connect(&workspace.bench, &Bench::waits_timed, this, [this] {
        activity_ = tr("Now timing each step, and comparing the pixels…");
        show_state();
    });
    connect(&workspace.bench, &Bench::state_changed, this, [this] { activity_ = tr("Timing…"); });
    connect(&workspace.bench, &Bench::gave_up, this, report_problem);
    connect(&workspace.bench, &Bench::outdated, this, [=] { report_problem({}); });
    connect(&workspace.bench, &Bench::state_changed, this,
            [=, this] { report_problem(workspace_.bench.running() ? QString() : last_problem_); });
    show_state();
}

TimingPage& TimingPanel::page() const {
    return dynamic_cast<TimingPage&>(*pages_->currentWidget());
}

void TimingPanel::set_in_view(bool in_view) {
    is_in_view_ = in_view;
    in_view ? picker_->list_devices() : page().leave();
    follow_edits();
}

void TimingPanel::follow_edits() {
    workspace_.bench.set_automatic(is_in_view_ && page().follows_edits() && workspace_.preferences.time_automatically);
}

QWidget* TimingPanel::make_automatic_box() {
    auto* const box =
        described(new QCheckBox(tr("After edits")), "automatic", {}, tr("Time the photo again whenever you pause"));
    box->setChecked(workspace_.preferences.time_automatically);
    connect(box, &QCheckBox::toggled, this, [this](bool on) {
        workspace_.preferences.time_automatically = on;
        follow_edits();
    });
    return box;
}

QPushButton* TimingPanel::make_export_button() {
    auto* const menu = new QMenu(this);
    add_action(*menu, "timing-html", tr("&Report (HTML)…"), [this] {
        export_as("html",
                  [](const bench::Report& report, const QImage&) { return bench::to_html(report, to_json(report)); });
    });
    add_action(*menu, "timing-png", tr("&Picture (PNG)…"), [this] {
        export_as("png", [](const bench::Report&, const QImage& picture) {
            QBuffer png;
            picture.save(&png, "PNG");
            return png.data().toStdString();
        });
    });
    add_action(*menu, "timing-csv", tr("&CSV…"), [this] {
        export_as("csv", [](const bench::Report& report, const QImage&) { return bench::to_csv(report); });
    });
    add_action(*menu, "timing-json", tr("&JSON…"), [this] {
        export_as("json", [](const bench::Report& report, const QImage&) {
            return to_json(report).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
        });
    });
    add_action(*menu, "timing-md", tr("&Markdown…"), [this] {
        export_as("md", [](const bench::Report& report, const QImage&) { return bench::to_markdown(report); });
    });
    auto* const button = described(new QPushButton(tr("Save")), "export-timing", {}, tr("Save these results"));
    button->setMenu(menu);
    return button;
}

void TimingPanel::export_as(const QString& extension,
                            const std::function<std::string(const bench::Report&, const QImage&)>& encode) {
    ask_where_to_save(window(), tr("Export Timings"), tr("timings") + '.' + extension,
                      [this, encode, report = page().report(),
                       picture = sheet_->grab().toImage()](const std::filesystem::path& file) {
                          workspace_.exporter.save_bytes(file, [=] { return encode(report, picture); });
                      });
}

void TimingPanel::show_state() {
    const bool is_running = workspace_.bench.running().has_value();
    const bool has_results = !page().report().rows.empty();
    QString status = last_problem_;
    if (is_running) {
        status = page().is_outdated() ? tr("Timing… These results are the old ones.") : activity_;
    } else if (status.isEmpty() && page().is_outdated()) {
        status = tr("These results are from before your last change.");
    }
    status_->setText(status);
    status_->setHidden(status.isEmpty());
    start_->setText(is_running ? tr("Cancel") : tr("Start"));
    start_->setEnabled(is_running || workspace_.document.photo() != nullptr ||
                       dynamic_cast<SuitePage*>(&page()) != nullptr);
    export_->setEnabled(has_results && !page().is_outdated());
    devices_->setText(has_results ? devices_text(page().report()) : "");
}

} // namespace lorikeet::ui
