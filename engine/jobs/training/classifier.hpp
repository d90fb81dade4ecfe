#pragma once

#include "engine/jobs/training/architectures.hpp"
#include "engine/jobs/training/course.hpp"
#include "engine/jobs/training/data_set.hpp"

namespace lorikeet::jobs {

struct ClassifierOptions {
    Architecture architecture = Architecture::convnet;
    /// Five unless given; for a small data set, more.
    std::optional<int> epochs;
    unsigned seed = 1;
    nn::Optimiser optimiser = nn::Optimiser::adam;
};

class ClassifierTraining {
public:
    static constexpr std::int64_t usual_batch = 64;

    /// Both must outlive it.
    ClassifierTraining(render::Renderer& renderer, const DataSet& data, const ClassifierOptions& options);

    [[nodiscard]] int epochs() const { return epochs_; }
    /// Its loss and its seconds are those of this epoch. It ends early once `should_stop` says so.
    TrainingProgress run_epoch(const std::function<bool()>& should_stop);
    /// From 0 to 1; nothing without test images.
    [[nodiscard]] std::optional<double> test_accuracy() const;

    /// It takes pixels from 0 to 1, and gives probabilities.
    [[nodiscard]] std::string onnx() const;
    /// The JSON that goes beside it, with the labels.
    [[nodiscard]] std::string description() const;

private:
    [[nodiscard]] nn::Lesson lesson(const ClassifierOptions& options) const;

    render::Renderer& renderer_;
    const DataSet& data_;
    std::int64_t batch_;
    std::int64_t steps_in_epoch_;
    int epochs_;
    Course course_;
    TrainingProgress done_;
};

} // namespace lorikeet::jobs
