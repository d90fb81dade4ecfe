#pragma once

#include <QObject>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace lorikeet::ui {

/// A thread for one kind of job, where only the newest request matters.
class Worker : public QObject {
    Q_OBJECT

public:
    /// Runs in the background, and returns what is then to be done on the GUI thread.
    using Job = std::function<std::function<void()>(const std::stop_token&)>;

    Worker();
    ~Worker() override;

    /// Replaces any job that has not started. One that has runs to its end, so a moving slider still shows pictures.
    void submit(Job job);
    /// Stops the running job too. Nothing more is heard of either.
    void cancel();

Q_SIGNALS:
    void failed(const QString& message);

private:
    void serve(const std::stop_token& closing);

    std::mutex mutex_;
    std::condition_variable_any submitted_;
    Job next_;
    std::stop_source stop_;
    std::jthread thread_;
};

} // namespace lorikeet::ui
