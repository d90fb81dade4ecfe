#include "ui/shell/window_input.hpp"

#include "ui/canvas/canvas.hpp"

#include <QCoreApplication>
#include <QDialog>
#include <QDropEvent>

namespace lorikeet::ui {

WindowInput::WindowInput(QWidget& window, Workspace& workspace) : window_(window), workspace_(workspace) {
    QCoreApplication::instance()->installEventFilter(this);
}

bool WindowInput::eventFilter(QObject* watched, QEvent* event) {
    switch (event->type()) {
    case QEvent::DragEnter:
    case QEvent::DragMove:
    case QEvent::Drop:
        return is_ours(watched) && on_drag(dynamic_cast<QDropEvent&>(*event));
    case QEvent::KeyPress:
    case QEvent::KeyRelease:
        return is_ours(watched) && on_key(*watched, dynamic_cast<QKeyEvent&>(*event));
    case QEvent::WindowDeactivate:
        // The key's release will go to another window.
        if (watched == &window_ && workspace_.preview.is_peeking()) {
            workspace_.preview.set_peeking(false);
        }
        return false;
    default:
        return false;
    }
}

bool WindowInput::is_ours(const QObject* object) const {
    while (object != nullptr && object != &window_ && qobject_cast<const QDialog*>(object) == nullptr) {
        object = object->parent();
    }
    return object == &window_;
}

bool WindowInput::on_drag(QDropEvent& event) {
    // After a move, a file manager would delete the original.
    if (!event.possibleActions().testFlag(Qt::CopyAction) || !Workspace::can_take(*event.mimeData())) {
        return false;
    }
    event.setDropAction(Qt::CopyAction);
    event.accept();
    if (event.type() == QEvent::Drop) {
        workspace_.take(*event.mimeData());
    }
    return true;
}

bool WindowInput::on_key(const QObject& receiver, const QKeyEvent& event) {
    const bool is_press = event.type() == QEvent::KeyPress;
    const bool is_typing =
        receiver.inherits("QLineEdit") || receiver.inherits("QMenu") || receiver.inherits("QMenuBar");
    if (is_press && !is_typing && workspace_.preview.tool() &&
        (event.key() == Qt::Key_BracketLeft || event.key() == Qt::Key_BracketRight)) {
        constexpr double notch = 1.2;
        window_.findChild<Canvas*>()->scale_tip(event.key() == Qt::Key_BracketLeft ? 1 / notch : notch);
        return true;
    }
    if (event.key() != Qt::Key_B || (is_press && (is_typing || event.modifiers() != Qt::NoModifier))) {
        return false;
    }
    if (!event.isAutoRepeat()) {
        workspace_.preview.set_peeking(is_press);
    }
    return true;
}

} // namespace lorikeet::ui
