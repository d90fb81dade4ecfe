#include "ui/document/batch_queue.hpp"

#include "engine/jobs/batch.hpp"
#include "ui/qt_text.hpp"

namespace lorikeet::ui {

BatchQueue::BatchQueue(Document& document) : document_(document) {
    connect(&working_, &Worker::busy_changed, this, &BatchQueue::state_changed);
    connect(&working_, &Worker::failed, this, &BatchQueue::failed);
}

void BatchQueue::add(const std::vector<std::filesystem::path>& inputs) {
    inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
    QStringList names;
    for (const std::filesystem::path& input : inputs_) {
        names << path_text(input.filename());
    }
    setStringList(names);
    Q_EMIT state_changed();
}

void BatchQueue::start(const std::filesystem::path& output_folder) {
    setStringList({});
    working_.append([this, inputs = std::exchange(inputs_, {}), output_folder,
                     now = document_.snapshot()](const std::stop_token& stop) {
        jobs::run_batch(*now.renderer, jobs::list_batch(inputs, output_folder / "", {}), now.recipe, {},
                        [&](const jobs::BatchResult& result) {
                            throw_if_stopped(stop);
                            working_.post(stop, [this, result] {
                                insertRow(rowCount());
                                setData(index(rowCount() - 1), result.status == jobs::Status::ok
                                                                   ? path_text(result.output.filename())
                                                                   : to_qt(result.reason));
                            });
                        });
        return nullptr;
    });
}

} // namespace lorikeet::ui
