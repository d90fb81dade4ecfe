#include "ui/common/state/worker.hpp"

#include "engine/core/error.hpp"
#include "engine/core/threads/host.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QTimer>

#include <utility>

namespace lorikeet::ui {

Worker::Worker() : thread_(for_this_host([this](const std::stop_token& closing) { serve(closing); })) {}

Worker::~Worker() {
    blockSignals(true);
    cancel();
}

void Worker::append(Job job) {
    const bool was_busy = is_busy();
    {
        const std::scoped_lock lock(mutex_);
        waiting_.push_back({std::move(job), unfinished_.emplace_back()});
    }
    submitted_.notify_one();
    if (!was_busy) {
        Q_EMIT busy_changed();
    }
}

void Worker::submit(Job job) {
    constexpr int patience_ms = 300;
    drop_waiting();
    for (const std::stop_source& running : unfinished_) {
        QTimer::singleShot(patience_ms, this, [running] { running.request_stop(); });
    }
    append(std::move(job));
}

void Worker::cancel() {
    const bool was_busy = is_busy();
    drop_waiting();
    for (const std::stop_source& running : std::exchange(unfinished_, {})) {
        running.request_stop();
    }
    if (was_busy) {
        Q_EMIT busy_changed();
    }
}

void Worker::drop_waiting() {
    const std::scoped_lock lock(mutex_);
    for (const Entry& entry : std::exchange(waiting_, {})) {
        unfinished_.remove(entry.stop);
    }
}

void Worker::post(const std::stop_token& stop, Delivery delivery) {
    QMetaObject::invokeMethod(
        this,
        [this, stop, delivery = std::move(delivery)] {
            try {
                if (!stop.stop_requested() && delivery) {
                    delivery();
                }
            } catch (const std::exception& error) {
                Q_EMIT failed(to_qt(describe(error)));
            }
        },
        Qt::QueuedConnection);
}

void Worker::serve(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (submitted_.wait(lock, closing, [&] { return !waiting_.empty(); })) {
        Entry entry = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        const std::stop_token stop = entry.stop.get_token();
        try {
            post(stop, std::exchange(entry.job, nullptr)(stop));
        } catch (const std::exception& error) {
            post(stop, [this, message = to_qt(describe(error))] { Q_EMIT failed(message); });
        }
        post({}, [this, source = entry.stop] {
            if (unfinished_.remove(source) > 0 && !is_busy()) {
                Q_EMIT busy_changed();
            }
        });
        lock.lock();
    }
}

} // namespace lorikeet::ui
