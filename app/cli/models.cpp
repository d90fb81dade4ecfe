#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/core/text/text.hpp"
#include "engine/models/store.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {
namespace {

using Origin = models::ModelEntry::Origin;

void fetch_aloud(const models::ModelEntry& model) {
    if (model.is_ready) {
        return;
    }
    print_message(fmt::format("downloading {} ({:.1f} MB, licence {}) to {}", model.name, double(model.bytes) / 1e6,
                              model.licence, to_utf8(model.file.parent_path())));
    const bool is_terminal = platform::messages_go_to_terminal();
    int shown = 0;
    models::fetch_model(model, [&](double share) {
        // A log gets a line for each quarter.
        if (const int percent = int(100 * share); percent >= shown + (is_terminal ? 1 : 25)) {
            shown = percent;
            print_progress(fmt::format("{:3} %{}", percent, is_terminal && percent < 100 ? '\r' : '\n'));
        }
    });
}

std::string state_of(const models::ModelEntry& model) {
    if (model.origin == Origin::hub) {
        return model.is_ready ? "downloaded" : "to download";
    }
    return model.origin == Origin::bundled ? "bundled" : "your own";
}

} // namespace

std::filesystem::path model_file(const std::string& name_or_file) {
    const models::ModelEntry model = models::ModelStore().find_file(name_or_file);
    fetch_aloud(model);
    return model.file;
}

void fetch_for_objects(const recipe::Masks& masks) {
    if (std::ranges::any_of(masks, &recipe::Mask::lacks_selection)) {
        fetch_aloud(models::object_selector());
    }
}

std::filesystem::path network_file(const std::string& file_or_name) {
    const models::ModelEntry model = models::find_network(file_or_name);
    fetch_aloud(model);
    return model.file;
}

ExitStatus run_models(const ModelsArguments& arguments, const CommonArguments& common) {
    const models::ModelStore store(to_path(arguments.folder));
    if (arguments.download) {
        fetch_aloud(store.find(*arguments.download));
    }
    if (arguments.remove) {
        models::remove_model(store.find(*arguments.remove));
    }
    Json all = Json::array();
    for (const models::ModelEntry& model : store.list()) {
        all.push_back({{"name", model.name},
                       {"origin", models::origin_name(model.origin)},
                       {"ready", model.is_ready},
                       {"bytes", model.bytes},
                       {"licence", or_null(model.licence)},
                       {"description", or_null(model.description)},
                       {"file", or_null(to_utf8(model.file))},
                       {"url", or_null(model.weights.url)}});
        if (!common.json) {
            print_result(fmt::format("{:<11} {:<11} {:6.1f} MB  {:<10}  {}", model.name, state_of(model),
                                     double(model.bytes) / 1e6, model.licence,
                                     model.origin == Origin::folder ? to_utf8(model.file) : model.description));
        }
    }
    if (common.json) {
        print_json(all);
    }
    return all_done;
}

} // namespace lorikeet::cli
