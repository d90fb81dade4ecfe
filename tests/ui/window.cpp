#include "tests/ui/window.hpp"
#include "engine/core/threads/host.hpp"

#include "ui/common/state/qt_images.hpp"
#include "ui/editor/export_dialog.hpp"

namespace lorikeet::test {

Window::Window() {
    qputenv("XDG_DATA_HOME", home.path().c_str());
    ui::Preferences{.time_automatically = false}.write(to_qt(home / "settings.ini"));
    restart();
    window->resize(1366, 900);
    QCoreApplication::processEvents();
}

void Window::restart() {
    window.reset();
    workspace.reset();
    workspace = std::make_unique<ui::Workspace>(to_qt(home / "settings.ini"));
    window = std::make_unique<ui::MainWindow>(*workspace);
    window->show();
    EXPECT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

void Window::drag(QWidget& widget, QPointF from, QPointF to) {
    const auto send = [&](QEvent::Type kind, QPointF at) {
        QMouseEvent event(kind, at, widget.mapToGlobal(at), kind == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                          kind == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, {});
        QApplication::sendEvent(&widget, &event);
    };
    send(QEvent::MouseButtonPress, from);
    for (const double share : {0.25, 0.5, 0.75, 1.0}) {
        send(QEvent::MouseMove, from + (to - from) * share);
    }
    send(QEvent::MouseButtonRelease, to);
}

void Window::type(QWidget& field, const QString& text) {
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&field, text);
    QTest::keyClick(&field, Qt::Key_Return);
}

void Window::drop(const std::vector<std::string>& files, QWidget* onto) {
    QList<QUrl> urls;
    for (const std::string& file : files) {
        urls << QUrl::fromLocalFile(to_qt(file));
    }
    QMimeData data;
    data.setUrls(urls);
    drop(data, onto != nullptr ? *onto : *window);
}

void Window::drop(const QMimeData& data, QWidget& onto) {
    // Through the native window, so that Qt itself finds the widget that takes it. Shift asks for a move.
    QWindow* const target = onto.window()->windowHandle();
    using Place = std::conditional_t<(QT_VERSION < QT_VERSION_CHECK(6, 12, 0)), QPoint, QPointF>;
    const Place at = onto.mapTo(onto.window(), onto.rect().center());
    QDragEnterEvent enter(at, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(target, &enter);
    ASSERT_TRUE(enter.isAccepted());
    QDropEvent release(at, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(target, &release);
    EXPECT_EQ(release.dropAction(), Qt::CopyAction);
}

void Window::choose(const QString& action, const std::string& file) {
    trigger(action);
    answer_file_dialog(file);
}

void Window::answer_file_dialog(const std::string& file) {
    auto& dialog = find<QFileDialog>();
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    auto& name = find<QLineEdit>("fileNameEdit", &dialog);
    name.setFocus();
    name.setText(to_qt(file));
    QTest::keyClick(&name, Qt::Key_Return);
}

void Window::pick(const QString& menu, const QString& text) {
    auto& opened = find<QMenu>(menu);
    opened.popup({});
    QList<QAction*> actions = opened.actions();
    for (const QString& step : text.split(" > ")) {
        const auto found = std::ranges::find_if(
            actions, [&](const QAction* action) { return action->text().remove('&').startsWith(step); });
        if (found == actions.end()) {
            opened.hide();
            FAIL() << step.toStdString();
        }
        actions = (*found)->menu() != nullptr ? (*found)->menu()->actions() : QList{*found};
    }
    opened.hide();
    actions.front()->trigger();
}

void Window::open(const std::string& file) {
    drop({file});
    ASSERT_TRUE(eventually([&] { return !workspace->document.is_opening(); }));
    wait_for_frames();
}

void Window::start_export(const std::string& file) {
    trigger("export");
    auto& dialog = find<ui::ExportDialog>();
    find<QLineEdit>("name", &dialog).setText(to_qt(file));
    QTest::keyClick(&dialog, Qt::Key_Return);
}

Image Window::export_and_load(const std::string& file) {
    start_export(file);
    EXPECT_TRUE(eventually([&] { return !workspace->exporter.is_busy(); }));
    return magick(file);
}

void Window::wait_for_frames() {
    QCoreApplication::processEvents();
    ASSERT_TRUE(
        eventually([&] { return !workspace->preview.result().is_busy() && !workspace->preview.other().is_busy(); }));
}

Image Window::shown() {
    wait_for_frames();
    const QImage painted = canvas().grab().toImage();
    const QRect place = workspace->preview.viewport().place().intersected(painted.rect());
    return ui::to_photo(painted.copy(place)).picture.pixels;
}

testing::AssertionResult Window::shows(const Image& expected, double levels) {
    const auto matches = [&] { return canvas().isVisible() && are_close(shown(), expected, levels); };
    return QTest::qWaitFor(matches, 15'000) ? testing::AssertionSuccess() : are_close(shown(), expected, levels);
}

testing::AssertionResult Window::notices(const QString& text) {
    auto& notice = find<QLabel>("notice");
    return testing::AssertionResult(eventually([&] { return notice.isVisible() && notice.text().contains(text); }))
           << "the notice is: " << notice.text().toStdString();
}

Steps Window::steps() {
    Steps texts;
    for (const recipe::Step& step : workspace->document.steps().recipe()) {
        if (step.enabled) {
            texts.push_back(step.text());
        }
    }
    return texts;
}

Image Window::turned(const Image& image, double degrees) {
    return reference::map(image, [=](const Color& color) { return reference::turn_hue(color, degrees); });
}

} // namespace lorikeet::test

int main(int argc, char** argv) {
    const lorikeet::Host::Scope host(std::make_shared<lorikeet::Host>());
    testing::InitGoogleTest(&argc, argv);
    // File dialogs remember their folders; those of a test are not the user's.
    const lorikeet::test::Folder settings;
    qputenv("XDG_CONFIG_HOME", settings.path().c_str());
    const QApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
