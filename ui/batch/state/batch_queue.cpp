#include "ui/batch/state/batch_queue.hpp"

#include "engine/core/text/text.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QDebug>

namespace lorikeet::ui {
namespace fs = std::filesystem;
using Row = QueueModel::Row;
using State = QueueModel::State;

BatchQueue::BatchQueue(Document& document, BatchSettings& settings, const fs::path& storage)
    : document_(document), settings_(settings), file_(storage) {
    for (const Worker* const worker : {filing_.get(), &searching_, &trying_}) {
        connect(worker, &Worker::failed, this, &BatchQueue::failed);
    }
    connect(&searching_, &Worker::busy_changed, this, &BatchQueue::state_changed);
    connect(&trying_, &Worker::busy_changed, this, &BatchQueue::state_changed);
    connect(this, &BatchQueue::state_changed, this, &BatchQueue::store_soon);
    connect(&document.steps(), &StepStack::changed, this, &BatchQueue::store_soon);
    store_delay_.setSingleShot(true);
    connect(&store_delay_, &QTimer::timeout, this, [this] {
        filing_->append([store = storing()](const std::stop_token&) {
            store();
            return nullptr;
        });
    });
    filing_->append([this](const std::stop_token&) {
        Warnings problems;
        const std::optional<StoredQueue> stored = file_.adopt(problems);
        return [this, stored, problems] {
            has_looked_ = true;
            if (stored) {
                restore(*stored);
            }
            if (!problems.empty()) {
                Q_EMIT failed(to_qt(join(problems, "\n")));
            }
        };
    });
}

BatchQueue::~BatchQueue() {
    blockSignals(true);
    if (run_) {
        run_->stop_now();
    }
    filing_.reset();
    try {
        storing()();
    } catch (const std::exception& error) {
        qWarning().noquote() << to_qt(describe(error));
    }
}

void BatchQueue::restore(const StoredQueue& stored) {
    settings_ = stored.order.settings;
    steps_ = stored.order.steps;
    folders_.insert(folders_.end(), stored.folders.begin(), stored.folders.end());
    model_.add(stored.rows);
    Q_EMIT restored(model_.unfinished());
    Q_EMIT state_changed();
}

void BatchQueue::store_soon() {
    // Less often for a long queue, so that storing stays a small share of the work.
    if (!store_delay_.isActive()) {
        store_delay_.start(1000 + int(model_.rows().size() / 2));
    }
}

std::function<void()> BatchQueue::storing() {
    if (!has_looked_) {
        return [] {};
    }
    if (model_.unfinished() == 0) {
        return [this] { file_.remove(); };
    }
    const BatchOrder kept{settings_, steps_used_.value_or(order().steps)};
    return [this, queue = std::make_shared<StoredQueue>(StoredQueue{kept, folders_, model_.rows()})] {
        file_.write(*queue);
    };
}

BatchOrder BatchQueue::order() const {
    return {settings_, steps_.value_or(document_.steps().recipe()), document_.device().codec()};
}

bool BatchQueue::can_start() const {
    return !is_running() && !is_trying() && (model_.unfinished() > 0 || (settings_.watch && has_folders()));
}

void BatchQueue::set_settings(const BatchSettings& settings) {
    if (std::exchange(settings_, settings) != settings) {
        Q_EMIT state_changed();
    }
}

void BatchQueue::set_steps(std::optional<BatchSteps> steps) {
    steps_ = std::move(steps);
    steps_used_.reset();
    Q_EMIT steps_changed();
    Q_EMIT state_changed();
}

void BatchQueue::add(const std::vector<fs::path>& given) {
    searching_.append([this, given](const std::stop_token& stop) {
        std::vector<fs::path> paths;
        std::ranges::transform(given, std::back_inserter(paths),
                               [](const fs::path& path) { return fs::absolute(path).lexically_normal(); });
        std::vector<fs::path> folders;
        std::ranges::copy_if(paths, std::back_inserter(folders), is_folder);
        auto rows = std::make_shared<std::vector<Row>>();
        for (batch::BatchInput& input : batch::find_inputs(paths, {}, stop)) {
            // All of a folder is often selected and dropped, and what is no image in it is no failure.
            input.was_found = input.was_found || (paths.size() > 1 && input.problem.empty());
            rows->push_back({.input = std::move(input)});
        }
        return [this, folders, rows] {
            folders_.insert(folders_.end(), folders.begin(), folders.end());
            model_.add(std::move(*rows));
            if (run_) {
                run_->feed();
            }
        };
    });
}

void BatchQueue::remove(const std::set<std::size_t>& ids) {
    if (run_) {
        run_->withdraw(ids);
    }
    model_.remove(ids);
    Q_EMIT state_changed();
}

void BatchQueue::clear() {
    cancel();
    folders_.clear();
    steps_used_.reset();
    if (steps_ && std::holds_alternative<StoredSteps>(*steps_)) {
        set_steps({});
    }
    std::set<std::size_t> ids;
    std::ranges::transform(model_.rows(), std::inserter(ids, ids.end()), &Row::id);
    remove(ids);
}

void BatchQueue::start() {
    if (!can_start()) {
        return;
    }
    steps_used_ = order().steps;
    run_ = std::make_unique<BatchRun>(model_, order(), document_.device().batch_engines(),
                                      settings_.watch ? folders_ : std::vector<fs::path>());
    connect(run_.get(), &BatchRun::ticked, this, &BatchQueue::state_changed);
    connect(run_.get(), &BatchRun::failed, this, &BatchQueue::failed);
    connect(run_.get(), &BatchRun::ended, this, &BatchQueue::end_run, Qt::QueuedConnection);
    Q_EMIT state_changed();
}

void BatchQueue::end_run() {
    const batch::BatchTally tally = std::exchange(run_, nullptr)->tally();
    if (model_.unfinished() == 0 || model_.count(State::done) == 0) {
        steps_used_.reset();
    }
    Q_EMIT state_changed();
    if (tally.finished() > 0) {
        Q_EMIT finished(tally);
    }
}

void BatchQueue::set_paused(bool paused) {
    if (run_) {
        run_->set_paused(paused);
        Q_EMIT state_changed();
    }
}

void BatchQueue::retry_failed() {
    model_.set_state_where([](const Row& row) { return row.state == State::failed; }, State::waiting);
    run_ ? run_->feed() : start();
}

void BatchQueue::queue_again() {
    model_.set_state_where(&Row::is_finished, State::waiting);
    Q_EMIT state_changed();
}

void BatchQueue::try_three() {
    std::vector<batch::BatchInput> inputs;
    for (const Row& row : model_.rows()) {
        if (!row.is_finished()) {
            inputs.push_back(row.input);
        }
    }
    trying_.submit(
        [this, inputs, asked = order(), engine = document_.device().export_engine()](const std::stop_token& stop) {
            return [this, trial = ui::try_three(asked, engine, inputs, stop)] { Q_EMIT tried(trial); };
        });
}

void BatchQueue::cancel() {
    searching_.cancel();
    trying_.cancel();
    if (run_) {
        run_->stop();
    }
    Q_EMIT state_changed();
}

std::function<std::string()> BatchQueue::csv_report() const {
    std::vector<batch::BatchResult> results;
    for (const Row& row : model_.rows()) {
        if (row.is_finished()) {
            constexpr std::array statuses{batch::Status::ok, batch::Status::failed, batch::Status::skipped};
            results.emplace_back(row.result).status = statuses.at(std::size_t(row.state));
        }
    }
    return [results = std::move(results)] { return batch::to_csv(results); };
}

} // namespace lorikeet::ui
