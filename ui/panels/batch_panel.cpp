#include "ui/panels/batch_panel.hpp"

#include "ui/dialogs/file_dialogs.hpp"
#include "ui/widgets.hpp"

#include <QListView>

namespace lorikeet::ui {

BatchPanel::BatchPanel(Workspace& workspace) {
    BatchQueue& queue = workspace.batch;
    auto* const list = described(new QListView, "queue", tr("Queue"));
    list->setModel(&queue);
    list->setEditTriggers(QListView::NoEditTriggers);
    QPushButton* const start =
        make_button(tr("Start…"), "start-batch", tr("Choose a folder for the results"), [this, &queue] {
            ask_for_folder(window(), tr("Output Folder"),
                           [&queue](const std::filesystem::path& folder) { queue.start(folder); });
        });
    QPushButton* const cancel = make_button(tr("Cancel"), "cancel-batch", {}, [&queue] { queue.cancel(); });
    const auto show_state = [=, &queue] {
        start->setEnabled(queue.can_start());
        cancel->setEnabled(queue.is_running());
    };
    connect(&queue, &BatchQueue::state_changed, this, show_state);
    show_state();
    setLayout(column({make_hint(tr("Drop several photos or a folder to give them all the same steps.")),
                      {list, 1},
                      row({start, cancel})},
                     6));
}

} // namespace lorikeet::ui
