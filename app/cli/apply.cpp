#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/core/text.hpp"
#include "engine/filters/preset.hpp"
#include "engine/jobs/batch.hpp"

#include <fmt/format.h>

#include <utility>

namespace lorikeet::cli {
namespace {

jobs::BatchOptions batch_options(const ApplyArguments& arguments) {
    jobs::BatchOptions options;
    options.quality = arguments.quality.value_or(options.quality);
    if (arguments.strip || arguments.strip_gps) {
        options.strip = arguments.strip ? io::Strip::everything : io::Strip::gps;
    }
    if (arguments.overwrite || arguments.skip_existing) {
        options.existing = arguments.overwrite ? jobs::Existing::overwrite : jobs::Existing::skip;
    }
    return options;
}

void save_preset(const filters::Recipe& recipe, const std::filesystem::path& file,
                 const std::vector<jobs::BatchItem>& items, bool overwrite) {
    const auto is_taken = [&](const jobs::BatchItem& item) {
        return platform::is_same_file(file, item.input) || file.lexically_normal() == item.output.lexically_normal();
    };
    if (std::ranges::any_of(items, is_taken) || filters::reads_file(recipe, file)) {
        throw FileError(file, "is one of this command's inputs or outputs, so the preset cannot be saved there");
    }
    PendingFile pending(file, overwrite ? IfExists::replace : IfExists::fail);
    filters::write_preset(recipe, pending);
}

void report(const jobs::BatchResult& result, bool json) {
    const std::string input = to_utf8(result.input);
    const bool failed = result.status == jobs::Status::failed;
    if (failed) {
        print_message(result.reason);
    }
    if (json) {
        constexpr std::array statuses{"ok", "failed", "skipped"};
        print_json({{"input", input},
                    {"output", or_null(to_utf8(result.output))},
                    {"status", statuses.at(static_cast<std::size_t>(result.status))},
                    {"error", failed ? Json(result.reason) : Json()},
                    {"warnings", result.warnings},
                    {"device", or_null(result.device)}});
        return;
    }
    for (const std::string& warning : result.warnings) {
        print_message(fmt::format("{}: warning: {}", input, warning));
    }
    if (result.status == jobs::Status::skipped) {
        print_message(fmt::format("{}: skipped: {}", input, result.reason));
    } else if (!failed) {
        print_result(fmt::format("{} -> {} [{}]", input, to_utf8(result.output), result.device));
    }
}

} // namespace

ExitStatus run_apply(const ApplyArguments& arguments, const CommonArguments& common) {
    const filters::Recipe recipe = make_recipe(arguments.recipe);
    std::vector<std::filesystem::path> inputs;
    std::ranges::transform(arguments.inputs, std::back_inserter(inputs), to_path);
    const std::vector<jobs::BatchItem> items = jobs::list_batch(inputs, to_path(arguments.output), arguments.format);
    render::Renderer renderer = make_renderer(common);
    if (arguments.save_preset) {
        save_preset(recipe, to_path(*arguments.save_preset), items, arguments.overwrite);
    }
    if (items.empty()) {
        print_message("there are no files in " + join(arguments.inputs, ", "));
    }

    ExitStatus status = all_done;
    bool explained = renderer.choice().note.empty();
    jobs::run_batch(renderer, items, recipe, batch_options(arguments), [&](const jobs::BatchResult& result) {
        if (result.status == jobs::Status::ok && !std::exchange(explained, true)) {
            print_message("using the CPU: " + renderer.choice().note);
        }
        report(result, common.json);
        status = result.status == jobs::Status::failed ? some_failed : status;
    });
    return status;
}

} // namespace lorikeet::cli
