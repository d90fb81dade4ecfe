#include "engine/jobs/classify.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/core/text.hpp"
#include "engine/io/photo.hpp"
#include "engine/jobs/batch_list.hpp"
#include "engine/jobs/listings.hpp"
#include "engine/jobs/model_store.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {
namespace {

void report(const std::string& input, const jobs::Classification& result, const std::string& error, bool json) {
    if (!error.empty()) {
        print_message(error);
    }
    if (json) {
        print_json({{"input", input},
                    {"top", jobs::to_json(result.top)},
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
    for (const jobs::Guess& guess : result.top) {
        print_result(fmt::format("{:7.1f}%  {}", 100 * guess.score, guess.label));
    }
}

} // namespace

ExitStatus run_classify(const ClassifyArguments& arguments, const CommonArguments& common) {
    filters::Step step(filters::find_filter("model"),
                       model_file(arguments.model.value_or(jobs::default_classifier().name)));
    step.set_typed(arguments.settings);
    const jobs::Classifier classifier(step,
                                      arguments.labels ? std::optional(to_path(*arguments.labels)) : std::nullopt);
    std::vector<std::filesystem::path> inputs;
    std::ranges::transform(arguments.inputs, std::back_inserter(inputs), to_path);
    const std::vector<jobs::BatchItem> items = jobs::list_images(inputs);
    if (items.empty()) {
        print_message("there are no images in " + join(arguments.inputs, ", "));
    }

    render::Renderer renderer = make_renderer(common);
    ExitStatus status = all_done;
    for (const jobs::BatchItem& item : items) {
        jobs::Classification result;
        std::string error = item.reason;
        try {
            if (error.empty()) {
                result = classifier.classify(renderer, io::load_photo(item.input).picture, arguments.top);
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
