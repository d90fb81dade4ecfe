#pragma once

#include "engine/bench/race.hpp"
#include "engine/bench/reports/report.hpp"
#include "engine/bench/size_sweep.hpp"
#include "engine/bench/waits/measure_waits.hpp"
#include "ui/editor/state/document.hpp"
#include "ui/shell/state/preferences.hpp"

#include <QTimer>

namespace lorikeet::ui {

/// The timing panel's measurements, one at a time. An edit cancels whichever is running.
class Bench : public QObject {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { steps, race, sizes, suite };
    enum class Suite : std::uint8_t { filters, networks, tensors };

    Bench(Document& document, const Preferences& preferences);

    /// One or two. Until they are set, they are the CPU and the GPU, if there is a real one. The waits are timed on
    /// each; all else sets the CPU against the last Vulkan device among them.
    const std::vector<render::DeviceChoice>& devices();
    void set_devices(std::vector<render::DeviceChoice> devices);
    /// What a slider's frame is made for.
    void set_canvas_size(Size size) { canvas_ = size; }

    /// The waits, and then the steps by themselves.
    void time_steps();
    /// The pictures fit `picture_size`.
    void race(const bench::Sweep& sweep, Size picture_size);
    void sweep_sizes();
    /// `size` is for the filters' test pattern.
    void run_suite(Suite suite, Size size);
    void cancel();
    [[nodiscard]] std::optional<Kind> running() const;

    void set_threads(int threads);
    void set_steps_apart(bool apart);
    /// Whether the steps are timed once the user pauses, unless that would take long.
    void set_automatic(bool automatic);
    /// Not even the first photo is then timed unasked before an edit.
    void expect_browsing() { ++photos_since_edit_; }
    /// While other work would distort a timing, none starts by itself.
    void set_held(bool held);
    /// A timing that nobody asked for gives way, and starts again later.
    void make_way();

Q_SIGNALS:
    void state_changed();
    /// Earlier results no longer describe the photo and its steps.
    void outdated();
    /// It comes before steps_timed(), with a row that has only the waits.
    void waits_timed(const lorikeet::bench::Report& report);
    void steps_timed(const lorikeet::bench::Report& report);
    void raced(const lorikeet::bench::Race& race, const lorikeet::bench::Report& report);
    /// These two come again with each row.
    void sizes_timed(const std::vector<lorikeet::bench::SizedTiming>& sweep, const lorikeet::bench::Report& report);
    void suite_timed(const lorikeet::bench::Report& report);
    /// Why there is no result, or less than all.
    void gave_up(const QString& message);

private:
    using Run = std::function<Worker::Delivery(const Snapshot&, const bench::BenchmarkOptions&, bench::Report)>;

    using Engines = std::vector<std::shared_ptr<render::Engine>>;

    /// Of the devices.
    const Engines& engines();
    std::shared_ptr<render::Engine> vulkan_or_cpu_engine();
    [[nodiscard]] bench::WaitOptions wait_options() const;
    void start(Kind kind, Run run);
    void time_steps(double batch_budget_ms);
    void forget_devices();
    void outdate();
    void time_if_affordable();

    Document& document_;
    const Preferences& preferences_;
    std::vector<render::DeviceChoice> devices_;
    Engines engines_;
    /// Of those engines, without networks and with.
    std::array<std::optional<bench::BothLimits>, 2> limits_;
    Size canvas_;
    bench::BenchmarkOptions options_{.unpooled = false, .budget_ms = 200};
    Kind kind_ = Kind::steps;
    bool automatic_ = false;
    /// The one that was open then counts too.
    int photos_since_edit_ = 0;
    bool held_ = false;
    bool is_unasked_ = false;
    bool steps_are_timed_ = false;
    QTimer settled_;
    Worker timing_;
};

} // namespace lorikeet::ui
