#pragma once

#include "ui/document/document.hpp"

#include <QWidget>

class QMenu;
class QScrollArea;

namespace lorikeet::ui {

/// The document's steps, each with the controls that its filter declares.
class StepsPanel : public QWidget {
    Q_OBJECT

public:
    explicit StepsPanel(Document& document, QWidget* parent = nullptr);

    /// Lists every filter, and adds the chosen one.
    [[nodiscard]] QMenu* add_menu() const { return add_menu_; }

Q_SIGNALS:
    void failed(const QString& message);
    void edited();

private:
    void rebuild();
    QWidget* make_editor(std::size_t index);
    void add(const filters::Filter& filter);
    void edit(std::size_t index, const filters::Param& param, const filters::Value& value);
    void change_recipe(const std::function<void(filters::Recipe&)>& change);

    Document& document_;
    QMenu* add_menu_;
    QScrollArea* scroll_;
};

} // namespace lorikeet::ui
