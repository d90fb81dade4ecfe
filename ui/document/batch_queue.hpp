#pragma once

#include "ui/document/document.hpp"

#include <QStringListModel>

namespace lorikeet::ui {

/// Files and folders that wait for the document's steps, and then a line for each result.
class BatchQueue : public QStringListModel {
    Q_OBJECT

public:
    explicit BatchQueue(Document& document);

    void add(const std::vector<std::filesystem::path>& inputs);
    void start(const std::filesystem::path& output_folder);
    void cancel() { working_.cancel(); }
    [[nodiscard]] bool is_running() const { return working_.is_busy(); }
    [[nodiscard]] bool can_start() const { return !inputs_.empty() && !is_running(); }

Q_SIGNALS:
    void state_changed();
    void failed(const QString& message);

private:
    Document& document_;
    std::vector<std::filesystem::path> inputs_;
    Worker working_;
};

} // namespace lorikeet::ui
