#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/core/text/text.hpp"
#include "engine/filters/networks/model_file.hpp"
#include "engine/training/classifier.hpp"
#include "engine/training/look.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {
namespace fs = std::filesystem;
using platform::Interruption;
namespace {

IfExists if_exists(const TrainArguments& arguments) {
    return arguments.overwrite ? IfExists::replace : IfExists::fail;
}

/// Fails now, rather than after the training, if the file cannot be written.
fs::path checked_output(const TrainArguments& arguments) {
    fs::path file = to_path(arguments.output);
    if (lower_case(to_utf8(file.extension())) != ".onnx") {
        throw UsageError(fmt::format("the output must be a file that ends in .onnx, not '{}'", arguments.output));
    }
    const PendingFile trial(file, if_exists(arguments));
    return file;
}

void warn(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        print_message("warning: " + warning);
    }
}

/// `figures` and `remark` are the command's own part of the line. The last has an `output`.
void report(int epoch, const training::TrainingProgress& progress, const Json& figures, const std::string& remark,
            const std::string& output, const CommonArguments& common) {
    warn(progress.warnings);
    if (common.json) {
        Json line{{"epoch", epoch},
                  {"steps", progress.steps},
                  {"loss", progress.loss},
                  {"seconds", progress.seconds},
                  {"device", progress.device}};
        line.update(figures);
        line["output"] = or_null(output);
        print_json(line);
        return;
    }
    print_result(fmt::format("epoch {:>2}  {:>6} steps  {:6.1f} s  loss {:<9.4g} {}", epoch, progress.steps,
                             progress.seconds, progress.loss, remark));
    if (!output.empty()) {
        print_result(fmt::format("{} [{}]", output, progress.device));
    }
}

ExitStatus finish() {
    if (Interruption::has_come()) {
        print_message("stopped early; what was learned so far has been saved");
        Interruption::pass_on();
    }
    return all_done;
}

} // namespace

ExitStatus run_train_look(const LookArguments& arguments, const CommonArguments& common) {
    const fs::path output = checked_output(arguments);
    const auto engine = start_engine(common);
    const training::PhotoPairs found =
        training::find_pairs(to_path(arguments.before), to_path(arguments.after), training::LookExamples::side);
    warn(found.warnings);
    print_message(fmt::format("learning from {} pair(s); Ctrl-C stops early and saves", found.pairs.size()));
    const training::LookExamples examples(found.pairs, arguments.seed);
    training::LookTraining training(*engine.get(), examples,
                                    {arguments.seconds, arguments.steps, arguments.seed,
                                     arguments.loss == "l2" ? nn::LossKind::l2 : nn::LossKind::l1});

    const Interruption interruption;
    // A look draws its patches at random, so an epoch is just a tenth of the run.
    constexpr double epochs = 10;
    double seconds_before = 0;
    for (int epoch = 1;; ++epoch) {
        training::TrainingProgress progress;
        do {
            progress = training.advance();
        } while (progress.share < epoch / epochs && !Interruption::has_come());
        const bool is_last = progress.share >= 1 || Interruption::has_come();
        if (is_last) {
            write_file(output, training.onnx(), if_exists(arguments));
            if (const std::optional<std::string> doubt = training.doubt(progress.loss)) {
                progress.warnings.push_back(*doubt);
            }
        }
        progress.seconds -= std::exchange(seconds_before, progress.seconds);
        const double error = training.error_in_levels(progress.loss);
        report(epoch, progress, {{"error_levels", error}}, fmt::format("off by {:.2f} levels of 255", error),
               is_last ? arguments.output : "", common);
        if (is_last) {
            return finish();
        }
    }
}

ExitStatus run_train_classifier(const ClassifierArguments& arguments, const CommonArguments& common) {
    const fs::path output = checked_output(arguments);
    const fs::path description = fs::path(output).replace_extension(".json");
    if (arguments.labels && platform::is_same_file(to_path(*arguments.labels), description)) {
        throw FileError(description, "holds the labels, and would be replaced by the network's description");
    }
    static_cast<void>(PendingFile(description, if_exists(arguments)));
    const auto engine = start_engine(common);
    training::DataSet data = training::read_data_set(to_path(arguments.data), arguments.size, arguments.seed);
    if (arguments.labels) {
        data.labels = filters::read_labels(to_path(*arguments.labels), data.labels.size());
    }
    warn(data.warnings);
    print_message(fmt::format("{} classes, {} images to train on and {} to test; Ctrl-C stops early and saves",
                              data.labels.size(), data.training.count(), data.test.count()));
    const auto architecture = training::Architecture(
        std::ranges::find(training::architecture_names, arguments.architecture) - training::architecture_names.begin());
    training::ClassifierTraining training(*engine.get(), data,
                                          {architecture, arguments.epochs, arguments.seed,
                                           arguments.optimizer == "sgd" ? nn::Optimiser::sgd : nn::Optimiser::adam});

    const Interruption interruption;
    for (int epoch = 1;; ++epoch) {
        const training::TrainingProgress progress = training.run_epoch(Interruption::has_come);
        const std::optional<double> accuracy = training.test_accuracy();
        const bool is_last = epoch == training.epochs() || Interruption::has_come();
        if (is_last) {
            write_file(output, training.onnx(), if_exists(arguments));
            write_file(description, training.description(), if_exists(arguments));
        }
        report(epoch, progress, {{"test_accuracy", or_null(accuracy)}},
               accuracy ? fmt::format("test accuracy {:.1f}%", 100 * *accuracy) : "too few images to test",
               is_last ? arguments.output : "", common);
        if (is_last) {
            return finish();
        }
    }
}

} // namespace lorikeet::cli
