#include "ui/document/worker.hpp"

#include "engine/core/error.hpp"
#include "ui/qt_text.hpp"

#include <utility>

namespace lorikeet::ui {

Worker::Worker() : thread_([this](const std::stop_token& closing) { serve(closing); }) {}

Worker::~Worker() {
    cancel();
}

void Worker::submit(Job job) {
    const std::scoped_lock lock(mutex_);
    next_ = std::move(job);
    submitted_.notify_one();
}

void Worker::cancel() {
    const std::scoped_lock lock(mutex_);
    next_ = nullptr;
    std::exchange(stop_, {}).request_stop();
}

void Worker::serve(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (submitted_.wait(lock, closing, [&] { return bool(next_); })) {
        const std::stop_token stop = stop_.get_token();
        Job job = std::exchange(next_, nullptr);
        lock.unlock();
        std::function<void()> deliver;
        try {
            deliver = std::exchange(job, nullptr)(stop);
        } catch (const std::exception& error) {
            deliver = [this, message = to_qt(describe(error))] { Q_EMIT failed(message); };
        }
        QMetaObject::invokeMethod(
            this,
            [this, stop, deliver] {
                try {
                    if (!stop.stop_requested()) {
                        deliver();
                    }
                } catch (const std::exception& error) {
                    Q_EMIT failed(to_qt(describe(error)));
                }
            },
            Qt::QueuedConnection);
        lock.lock();
    }
}

} // namespace lorikeet::ui
