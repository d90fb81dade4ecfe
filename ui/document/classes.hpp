#pragma once

#include "engine/jobs/classify.hpp"
#include "ui/document/document.hpp"

namespace lorikeet::ui {

/// What a classifier sees in the open photo, before any steps.
class Classes : public QObject {
    Q_OBJECT

public:
    explicit Classes(Document& document);

    /// Nothing puts the classifier away.
    void use(std::optional<filters::Step> model);
    [[nodiscard]] const std::optional<filters::Step>& model() const { return model_; }
    /// The five likeliest; empty until they are known.
    [[nodiscard]] const std::vector<jobs::Guess>& top() const { return top_; }

Q_SIGNALS:
    void changed();
    void failed(const QString& message);

private:
    void classify();

    Document& document_;
    std::optional<filters::Step> model_;
    std::vector<jobs::Guess> top_;
    Worker looking_;
};

} // namespace lorikeet::ui
