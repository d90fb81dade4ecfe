#include "engine/models/classify.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/batch/list.hpp"
#include "engine/core/text/text.hpp"
#include "engine/io/photo.hpp"
#include "engine/models/listings.hpp"
#include "engine/models/store.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {
namespace {

void report(const std::string& input, const models::Classification& result, const std::string& error, bool json) {
    if (!error.empty()) {
        print_message(error);
    }
    if (json) {
        print_json({{"input", input},
                    {"top", models::to_json(result.top)},
                    {"error", or_null(error)},
                    {"warnings", result.warnings},
                    {"device", or_null(result.device)}});
        return;
    }
    for (const std::string& warning : result.warnings) {
        print_message(fmt::format("{}: warning: {}", input, warning));
    }
    if (error.empty()) {
        print_result(fmt::format("{} [{}]", input, result.device));
    }
    for (const models::Guess& guess : result.top) {
        print_result(fmt::format("{:7.1f}%  {}", 100 * guess.score, guess.label));
    }
}

} // namespace

ExitStatus run_classify(const ClassifyArguments& arguments, const CommonArguments& common) {
    recipe::Step step(filters::find_filter("model"),
                      model_file(arguments.model.value_or(models::default_classifier().name)));
    step.set_typed(arguments.settings);
    const models::Classifier classifier(step,
                                        arguments.labels ? std::optional(to_path(*arguments.labels)) : std::nullopt);
    std::vector<std::filesystem::path> inputs;
    std::ranges::transform(arguments.inputs, std::back_inserter(inputs), to_path);
    const std::vector<batch::BatchItem> items = batch::list_images(inputs);
    if (items.empty()) {
        print_message("there are no images in " + join(arguments.inputs, ", "));
    }

    render::Engine engine = make_engine(common);
    ExitStatus status = all_done;
    for (const batch::BatchItem& item : items) {
        models::Classification result;
        std::string error = item.reason;
        try {
            if (error.empty()) {
                result = classifier.classify(engine, io::load_photo(item.input).picture, arguments.top);
            }
        } catch (const FileError& failure) {
            error = failure.what();
        } catch (const std::exception& failure) {
            error = FileError(item.input, describe(failure)).what();
        }
        report(to_utf8(item.input), result, error, common.json);
        status = error.empty() ? status : some_failed;
    }
    return status;
}

} // namespace lorikeet::cli
