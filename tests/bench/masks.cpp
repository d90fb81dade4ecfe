// Times masks in the real window, from the hand's move to the painted frame, on 24 megapixels.
// Usage: lorikeet-masks-bench [DEVICE [brief]]. It needs a screen of 2560x1600, such as Xvfb's, or
// QT_QPA_PLATFORM=offscreen. Clicks are timed only if sam2.1-tiny has been downloaded.

#include "engine/bench/repetition.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/models/store.hpp"
#include "engine/recipe/masks/mask_text.hpp"
#include "tests/bench/event_loop.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/common/state/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "ui/shell/main_window.hpp"

#include <QtWidgets>
#include <fmt/format.h>

#include <random>

namespace {

using namespace lorikeet;

constexpr int stroke_points = 30;

/// Each wanders a fifth of the photo's width, with a radius of 30 to 180 pixels.
std::vector<filters::Stroke> random_strokes(int count, unsigned seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    std::vector<filters::Stroke> strokes;
    for (int i = 0; i < count; ++i) {
        std::vector<filters::Dab> dabs{{{between(0, 1), between(0, 1)}}};
        for (double angle = between(0, 7); dabs.size() < stroke_points; angle += between(-0.3, 0.3)) {
            dabs.push_back({dabs.back().place + Point{std::cos(angle), 1.5 * std::sin(angle)} * (0.2 / stroke_points)});
        }
        strokes.emplace_back(filters::Brush{between(0.005, 0.03), 0.5, 0.3, i % 5 == 4}, dabs);
    }
    return strokes;
}

/// The brush comes first, so that all else is done again for each of its frames.
recipe::Recipe five_groups(int strokes) {
    recipe::Masks masks;
    for (const char* const part :
         {"1=brush:points=0.5 0.5", "2=linear", "3=radial:aspect=1.5", "4=luminance", "5=color"}) {
        recipe::add_typed_part(masks, part);
    }
    masks.front().parts.front().strokes = random_strokes(strokes, 1);
    recipe::Recipe steps;
    for (const recipe::Mask& mask : masks) {
        recipe::add_mask(steps, recipe::linked_mask(masks, mask.name));
        recipe::adjustment("Exposure").set_in(steps, 0.3, {mask.name});
        recipe::adjustment("Contrast").set_in(steps, 1.1, {mask.name});
        recipe::adjustment("Saturation").set_in(steps, 1.1, {mask.name});
    }
    recipe::adjustment("Highlights").set_in(steps, -0.4, {"2"});
    return steps;
}

class Hand {
public:
    Hand(ui::Workspace& workspace, ui::MainWindow& window)
        : workspace_(workspace), window_(window), canvas_(*window.findChild<ui::Canvas*>()) {}

    void time_brush(const char* zoom, int strokes) {
        workspace_.document.steps().replace(five_groups(strokes), {});
        workspace_.masks.choose("1");
        workspace_.masks.set_shows_overlay(false);
        report(fmt::format("brush at {}, after {} strokes", zoom, strokes), 120, [this](int i) {
            const int point = i % stroke_points;
            const int stroke = i / stroke_points;
            const QPointF at(500 + 12 * point, 300 + 100 * stroke + 3 * point);
            if (point == 0) {
                send(QEvent::MouseButtonRelease, at);
            }
            send(point == 0 ? QEvent::MouseButtonPress : QEvent::MouseMove, at);
        });
        send(QEvent::MouseButtonRelease, {});
    }

    void time_slider(const char* zoom, const char* mask, const char* title) {
        workspace_.masks.choose(mask);
        auto* const slider = window_.findChild<QWidget*>("basic")->findChild<QSlider*>(title);
        report(fmt::format("{} of mask {} at {}", title, mask, zoom), 100,
               [=](int i) { slider->setValue(slider->maximum() / 4 + i % 50); });
    }

    void time_clicks() {
        workspace_.document.steps().replace({}, {});
        const Stopwatch watch;
        workspace_.masks.add(filters::find_mask_kind("object"), {});
        run_until([this] { return !workspace_.masks.objects().is_busy(); });
        fmt::print("loading the model and encoding the photo: {:.0f} ms\n", watch.milliseconds());
        report(
            "a click on an object", 40,
            [this](int i) {
                const QPointF at(400 + 25 * i, 300 + 10 * i);
                send(QEvent::MouseButtonPress, at);
                send(QEvent::MouseButtonRelease, at);
            },
            [this] { workspace_.masks.set({{"points", std::vector<double>()}}); });
    }

private:
    void send(QEvent::Type kind, QPointF at) {
        QMouseEvent event(kind, at, at, kind == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, Qt::LeftButton, {});
        QApplication::sendEvent(&canvas_, &event);
    }

    void settle() const {
        QTimer pulse;
        pulse.start(5);
        run_until([this] { return !workspace_.preview.result().is_busy(); });
    }

    /// Each move follows the frame of the one before, unless there is something to `reset` between them.
    void report(const std::string& work, int moves, const std::function<void(int)>& move,
                const std::function<void()>& reset = {}) {
        struct Sample {
            double engine_ms = -1;
            double painted_ms = -1;
        };
        std::vector<Sample> samples;
        settle();
        for (int i = 0; i < moves; ++i) {
            if (reset) {
                reset();
                settle();
            }
            Sample& sample = samples.emplace_back();
            const Stopwatch watch;
            const QObject listener;
            QObject::connect(&workspace_.preview.result(), &ui::Layer::rendered, &listener,
                             [&](double ms) { sample.engine_ms = ms; });
            QObject::connect(&canvas_, &ui::Canvas::painted, &listener,
                             [&] { sample.painted_ms = sample.engine_ms >= 0 ? watch.milliseconds() : -1; });
            move(i);
            run_until([&] { return sample.painted_ms >= 0; });
        }
        std::ranges::sort(samples, {}, &Sample::painted_ms);
        fmt::print("{:40} {:6.1f} ms, nine in ten within {:.1f}; the frame's render {:.1f}\n", work,
                   bench::median(samples, &Sample::painted_ms), samples[samples.size() * 9 / 10].painted_ms,
                   bench::median(samples, &Sample::engine_ms));
    }

    ui::Workspace& workspace_;
    ui::MainWindow& window_;
    ui::Canvas& canvas_;
};

void run(const QString& device, bool is_brief) {
    const QTemporaryDir folder;
    ui::Workspace workspace(folder.filePath("settings.ini"), device);
    QObject::connect(&workspace, &ui::Workspace::failed,
                     [](const QString& message) { qFatal("%s", qPrintable(message)); });
    ui::apply_theme(false);
    ui::MainWindow window(workspace);
    window.centralWidget()->setFixedSize(1920, 1080);
    window.show();
    Q_EMIT workspace.masks_wanted();
    fmt::print("{}\n", workspace.document.device().summary().toStdString());

    QFile::copy(":/sample/dandelions.jpg", folder.filePath("sample.jpg"));
    const io::Picture photo = render::Engine({})
                                  .render(io::load_photo(ui::as_path(folder.filePath("sample.jpg"))).picture,
                                          {recipe::Step::parse("resize:width=6000,height=4000,keep-aspect=false")})
                                  .picture;
    PendingFile file(ui::as_path(folder.filePath("shoot/photo.jpg")), IfExists::fail);
    io::save_photo(photo, {}, {.format = io::Format::jpeg}, file);
    workspace.take({file.destination()});
    run_until([&] { return !workspace.preview.result().frame().image.isNull(); });

    Hand hand(workspace, window);
    for (const char* const zoom : is_brief ? std::vector{"fit"} : std::vector{"fit", "100 %"}) {
        for (const int strokes : is_brief ? std::vector{500} : std::vector{5, 500, 4000}) {
            hand.time_brush(zoom, strokes);
        }
        workspace.document.steps().replace(five_groups(500), {});
        hand.time_slider(zoom, "1", "Exposure");
        hand.time_slider(zoom, "2", "Highlights");
        window.findChild<ui::Canvas*>()->zoom_to(1);
    }
    window.findChild<ui::Canvas*>()->fit();
    if (models::object_selector().is_ready) {
        hand.time_clicks();
    }
}

} // namespace

int main(int argc, char** argv) {
    const lorikeet::Host::Scope host(std::make_shared<lorikeet::Host>());
    const QApplication application(argc, argv);
    try {
        run(QApplication::arguments().value(1, "auto"), QApplication::arguments().value(2) == "brief");
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
}
