#include "app/cli/apply_devices.hpp"
#include "app/cli/apply_report.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/batch/batch.hpp"
#include "engine/batch/folder_watch.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iostream>

namespace lorikeet::cli {
namespace fs = std::filesystem;
namespace {

batch::BatchOptions batch_options(const ApplyArguments& arguments) {
    const recipe::Preset steps = make_recipe(arguments.recipe, arguments.edits && !arguments.save_preset);
    if (arguments.show_mask && !arguments.edits) {
        recipe::linked_mask(steps.masks, *arguments.show_mask);
    }
    batch::BatchOptions options{.recipe = steps.recipe,
                                .masks = steps.masks,
                                .shown_mask = arguments.show_mask,
                                .codec = batch::codec_named(arguments.codec),
                                .jobs = arguments.jobs};
    options.quality = arguments.quality.value_or(options.quality);
    options.edits = arguments.edits ? std::optional(recipe::Sidecars()) : std::nullopt;
    options.is_dry_run = arguments.dry_run;
    if (arguments.strip || arguments.strip_gps) {
        options.strip = arguments.strip ? io::Strip::everything : io::Strip::gps;
    }
    if (arguments.overwrite || arguments.skip_existing) {
        options.existing = arguments.overwrite ? batch::Existing::overwrite : batch::Existing::skip;
    }
    if (arguments.sort_by) {
        options.sorter.emplace(recipe::Step(filters::find_filter("model"), model_file(*arguments.sort_by)),
                               arguments.labels ? std::optional(to_path(*arguments.labels)) : std::nullopt);
    }
    return options;
}

std::vector<fs::path> given_inputs(const ApplyArguments& arguments) {
    std::vector<fs::path> inputs;
    std::ranges::transform(arguments.inputs, std::back_inserter(inputs), to_path);
    if (arguments.files_from) {
        // A stream, because a shell may pass a pipe by name.
        std::ifstream file;
        if (arguments.files_from != "-") {
            file.open(to_path(*arguments.files_from), std::ios::binary);
            if (!file || is_folder(to_path(*arguments.files_from))) {
                throw FileError(to_path(*arguments.files_from), "this list of files cannot be read");
            }
        }
        const std::string text(std::istreambuf_iterator<char>(file.is_open() ? file : std::cin), {});
        std::ranges::move(batch::parse_file_list(text), std::back_inserter(inputs));
    } else if (inputs.empty()) {
        throw UsageError("give at least one INPUT, or --files-from; see --help");
    }
    return inputs;
}

batch::Naming naming_of(const ApplyArguments& arguments, const std::vector<fs::path>& inputs) {
    const fs::path output = to_path(arguments.output);
    const bool needs_folder = arguments.files_from || arguments.name || arguments.sort_by;
    if (needs_folder && io::find_format(to_utf8(output.extension())) != nullptr && !is_folder(output)) {
        throw UsageError(
            "with --files-from, --name or --sort-by, the output is a folder; end it with / if it is meant as one");
    }
    return {output, !needs_folder && batch::names_one_file(inputs, output), arguments.format,
            batch::NamePattern(arguments.name.value_or("{name}"))};
}

/// Every `count`th item from the one at `first`, which counts from 0.
struct Shard {
    std::size_t first = 0;
    std::size_t count = 1;
};

Shard parse_shard(const std::string& text) {
    const std::size_t slash = std::min(text.find('/'), text.size());
    const double index = parse_number(text.substr(0, slash)).value_or(0);
    const double count = parse_number(text.substr(std::min(slash + 1, text.size()))).value_or(0);
    if (index < 1 || index > count || count > 1e9 || index != std::floor(index) || count != std::floor(count)) {
        throw UsageError(fmt::format("--shard must be one of 1/N to N/N, such as 2/8, not '{}'", text));
    }
    return {std::size_t(index) - 1, std::size_t(count)};
}

void save_preset(const recipe::Recipe& recipe, const fs::path& file, const std::vector<batch::BatchItem>& items,
                 bool overwrite) {
    const auto is_taken = [&](const batch::BatchItem& item) {
        return platform::is_same_file(file, item.input) || file.lexically_normal() == item.output.lexically_normal();
    };
    if (std::ranges::any_of(items, is_taken) || recipe::reads_file(recipe, file)) {
        throw FileError(file, "is one of this command's inputs or outputs, so the preset cannot be saved there");
    }
    PendingFile pending(file, overwrite ? IfExists::replace : IfExists::fail);
    recipe::write_preset(recipe, pending);
}

/// A driver that is compiling and a codec that is decoding cannot be stopped, so an interruption waits only so long.
void enforce_interruption(const std::stop_token& all_has_stopped) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    const auto stops_within = [&](int milliseconds) {
        return sleep.wait_for(lock, all_has_stopped, std::chrono::milliseconds(milliseconds),
                              [&] { return all_has_stopped.stop_requested(); });
    };
    while (!stops_within(50)) {
        if (platform::Interruption::has_come() && !stops_within(1000)) {
            platform::Interruption::pass_on();
        }
    }
}

} // namespace

ExitStatus run_apply(const ApplyArguments& arguments, const CommonArguments& common) {
    const batch::BatchOptions options = batch_options(arguments);
    const Shard shard = parse_shard(arguments.shard);
    const std::vector<fs::path> inputs = given_inputs(arguments);
    const batch::Naming naming = naming_of(arguments, inputs);
    batch::BatchList list(naming);
    std::optional<batch::FolderWatch> watch =
        arguments.watch ? std::make_optional<batch::FolderWatch>(inputs, naming.output) : std::nullopt;
    const ApplyDevices devices =
        arguments.dry_run ? ApplyDevices({.device = "cpu"}, batch::Codec::cpu) : ApplyDevices(common, options.codec);
    const std::vector<batch::BatchItem> items =
        list.add(watch ? watch->poll() : batch::find_inputs(inputs, naming.output));
    if (!arguments.dry_run) {
        fetch_for_objects(options.masks);
    }
    if (arguments.save_preset && !arguments.dry_run) {
        save_preset(options.recipe, to_path(*arguments.save_preset), items, arguments.overwrite);
    }
    if (watch) {
        print_message(fmt::format("watching {}; press Ctrl-C to stop", join(arguments.inputs, ", ")));
    } else if (items.empty()) {
        print_message("there are no files in " + arguments.files_from.value_or(join(arguments.inputs, ", ")));
    }

    const platform::Interruption interruption;
    ApplyReport report(common.json, arguments.dry_run, std::bind_front(&ApplyDevices::note, &devices));
    const auto goes_on = [&] { return !platform::Interruption::has_come() && !report.has_failed(); };
    {
        const std::jthread watchdog(enforce_interruption);
        batch::Batch batch(devices.engines(), options, list,
                           {.on_finish = std::bind_front(&ApplyReport::finish, &report)});
        batch.set_paused(true); // The choice of a device goes by the number of files.
        for (std::size_t i = shard.first; i < items.size(); i += shard.count) {
            batch.add(report.expect(), items[i]);
        }
        batch.set_paused(false);
        while (watch && goes_on()) {
            std::this_thread::sleep_for(batch::FolderWatch::period);
            for (const batch::BatchItem& item : list.add(watch->poll())) {
                batch.add(report.expect(), item);
            }
            report.tick();
        }
        while (goes_on() && !batch.wait_for(std::chrono::milliseconds(100))) {
            report.tick();
        }
    }
    const batch::BatchTally tally = report.close();
    if (tally.waiting > 0 && platform::Interruption::has_come()) {
        platform::Interruption::pass_on();
    }
    if (tally.done > 0 && !platform::Interruption::has_come()) {
        const std::jthread watchdog(enforce_interruption);
        devices.measure_if_new();
    }
    return tally.failed > 0 || report.has_failed() ? some_failed : all_done;
}

} // namespace lorikeet::cli
