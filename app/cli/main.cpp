#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/core/text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace lorikeet::cli {
namespace {

struct Arguments {
    CommonArguments common;
    ApplyArguments apply;
    BenchArguments bench;
    ClassifyArguments classify;
    CompareArguments compare;
    InferArguments infer;
    ModelsArguments models;
};

CLI::App& add_command(CLI::App& app, const char* name, const char* summary, CommonArguments& common) {
    CLI::App& command = *app.add_subcommand(name, summary);
    constexpr const char* group = "Options of every command";
    command.add_option("--device", common.device, "auto, cpu, gpu, or an index or name from 'devices'")->group(group);
    command.add_option("--precision", common.precision, "Of networks on a GPU; auto is fp16 where that is faster")
        ->check(CLI::IsMember({"auto", "fp32", "fp16"}))
        ->group(group);
    command.add_option("--gpu-memory", common.gpu_memory, "The most GPU memory to use, such as 64M or 2G")
        ->group(group);
    command.add_option("--max-megapixels", common.max_megapixels, "Refuse larger pictures; 500 unless given")
        ->check(CLI::Range(0.000001, double(highest_megapixel_limit)))
        ->type_name("N")
        ->group(group);
    command.add_flag("--json", common.json, "Print results as JSON")->group(group);
    return command;
}

void add_recipe(CLI::App& command, RecipeArguments& recipe) {
    command.add_option("--preset", recipe.preset, "A preset file, or a name from 'presets'; its steps come first")
        ->type_name("FILE");
    command.add_option("-f,--filter", recipe.steps, "A step, such as hue:degrees=36; repeat for more")
        ->type_name("STEP")
        ->allow_extra_args(false);
}

void add_apply(CLI::App& command, ApplyArguments& apply) {
    command.add_option("INPUT", apply.inputs, "Files, or folders to search");
    command.add_option("-o,--output", apply.output, "A file, or a folder (end it with / if it is new)")->required();
    add_recipe(command, apply.recipe);
    command.add_option("--save-preset", apply.save_preset, "Also save the steps as a preset")->type_name("FILE");
    command.add_option("--format", apply.format, "Convert to jpg, png, tif, webp, avif or jxl")->type_name("EXT");
    command.add_option("--quality", apply.quality, "For lossy formats; 90 unless given")->check(CLI::Range(1, 100));
    command.add_flag("--strip-gps", apply.strip_gps, "Remove the position from the metadata")
        ->excludes(command.add_flag("--strip", apply.strip, "Remove all metadata but the colour profile"));
    command.add_flag("--skip-existing", apply.skip_existing, "Pass over files whose output exists")
        ->excludes(command.add_flag("--overwrite", apply.overwrite, "Replace existing outputs, but never an input"));
    command.add_option("--name", apply.name, "Name outputs by a pattern of {name}, {date} and {seq}")
        ->type_name("PATTERN");
    command.add_option("--labels", apply.labels, "The names of that classifier's classes")
        ->type_name("FILE")
        ->needs(command.add_option("--sort-by", apply.sort_by, "Sort outputs into folders by a classifier's top label")
                    ->type_name("MODEL"));
    command.add_option("--jobs", apply.jobs, "How many files to work on at once")->check(CLI::Range(1, 1024));
    CLI::Option* const watch =
        command.add_flag("--watch", apply.watch, "Go on with files that arrive in the folders, until Ctrl-C");
    command.add_option("--files-from", apply.files_from, "More inputs, one a line; - is standard input")
        ->type_name("FILE")
        ->excludes(watch);
    command.add_option("--shard", apply.shard, "Take only every Nth file, from the Kth")
        ->type_name("K/N")
        ->excludes(watch);
}

void add_bench(CLI::App& command, BenchArguments& bench) {
    command.add_option("IMAGE", bench.image, "A photo; a test pattern unless given");
    add_recipe(command, bench.recipe);
    command.add_option("--size", bench.size, "6000x4000 for the pattern unless given; a photo is repeated to fill it")
        ->type_name("WxH");
    command.add_option("--threads", bench.threads, "The most threads for the CPU's side")->check(CLI::Range(1, 4096));
    command.add_flag("--steps-apart", bench.steps_apart, "Run each step by itself, unfused");
    command.add_option("--suite", bench.suite, "Time every filter, or networks layer by layer")
        ->check(CLI::IsMember({"filters", "models"}));
    command.add_option("--model", bench.models, "ONNX files for --suite models, in place of the built-in networks")
        ->type_name("FILE");
    command.add_flag("--no-cpu", bench.no_cpu, "Time the GPU only");
}

void add_classify(CLI::App& command, ClassifyArguments& classify) {
    command.add_option("INPUT", classify.inputs, "Files, or folders to search")->required();
    command.add_option("--model", classify.model, "An ONNX classifier, or a name from 'models'; resnet18 unless given")
        ->type_name("NAME|FILE");
    command.add_option("--settings", classify.settings, "As for the step 'model', such as range=255,color=bgr")
        ->type_name("KEY=VALUE,...");
    command.add_option("--labels", classify.labels, "A line for each class")->type_name("FILE");
    command.add_option("--top", classify.top, "How many classes to show; 5 unless given")
        ->check(CLI::Range(1, 1'000'000));
}

void add_infer(CLI::App& command, InferArguments& infer) {
    command.add_option("MODEL", infer.model, "An ONNX file")->required();
    command.add_option("-i,--input", infer.inputs, "A .npy file, or ONNX's own .pb, for each input in order")
        ->type_name("FILE");
    command.add_option("-o,--output", infer.output, "The folder for output_0.npy, output_1.npy and so on")
        ->type_name("DIR")
        ->required();
    command.add_flag("--overwrite", infer.overwrite, "Replace existing outputs, but never an input");
}

void add_models(CLI::App& command, ModelsArguments& models) {
    command.add_option("--download", models.download, "Fetch one now, rather than at its first use")->type_name("NAME");
    command.add_option("--remove", models.remove, "Delete one that was downloaded")->type_name("NAME");
    command.add_option("--folder", models.folder, "Also list its ONNX files; LORIKEET_MODELS unless given")
        ->type_name("DIR");
}

ExitStatus run(int argc, char** argv) {
    Arguments arguments;
    CommonArguments& common = arguments.common;
    CLI::App app("Photo filters and networks on any Vulkan GPU, or on none.", "lorikeet-cli");
    app.set_version_flag("--version", "lorikeet-cli " LORIKEET_VERSION);
    app.footer("Example:\n  lorikeet-cli apply photo.jpg -o out.jpg -f hue:degrees=36 -f blur:sigma=2\n\n"
               "Exit status: 0 all done, 1 some work failed, 2 wrong usage.");
    app.require_subcommand(0, 1);
    CLI::App& apply = add_command(app, "apply", "Filter or convert photos", common);
    CLI::App& bench = add_command(app, "bench", "Time the CPU against the GPU, and compare their pixels", common);
    CLI::App& classify = add_command(app, "classify", "Say what photos show, by a network", common);
    CLI::App& compare = add_command(app, "compare", "Measure how two images differ", common);
    CLI::App& infer = add_command(app, "infer", "Run an ONNX model on tensors", common);
    CLI::App& models = add_command(app, "models", "List, download and remove networks", common);
    const CLI::App& filters = add_command(app, "filters", "List the filters and their settings", common);
    const CLI::App& presets = add_command(app, "presets", "List the built-in presets", common);
    const CLI::App& devices = add_command(app, "devices", "List the CPU and the Vulkan devices", common);
    add_apply(apply, arguments.apply);
    add_bench(bench, arguments.bench);
    add_classify(classify, arguments.classify);
    compare.add_option("IMAGE", arguments.compare.images, "Two images of one size")->expected(2)->required();
    add_infer(infer, arguments.infer);
    add_models(models, arguments.models);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return all_done;
    } catch (const CLI::ParseError& error) {
        if (argc > 1 && app.get_subcommands().empty() && argv[1][0] != '-') {
            std::vector<std::string> names;
            for (const CLI::App* const command : app.get_subcommands({})) {
                names.push_back(command->get_name());
            }
            throw UsageError(
                fmt::format("there is no command '{}'; the nearest is '{}'", argv[1], nearest(argv[1], names)));
        }
        throw UsageError(std::string(error.what()) + "; see --help");
    }

    set_megapixel_limit(common.max_megapixels);
    if (apply.parsed()) {
        return run_apply(arguments.apply, common);
    }
    if (bench.parsed()) {
        return run_bench(arguments.bench, common);
    }
    if (classify.parsed()) {
        return run_classify(arguments.classify, common);
    }
    if (compare.parsed()) {
        return run_compare(arguments.compare, common);
    }
    if (infer.parsed()) {
        return run_infer(arguments.infer, common);
    }
    if (models.parsed()) {
        return run_models(arguments.models, common);
    }
    if (filters.parsed()) {
        return run_filters(common);
    }
    if (presets.parsed()) {
        return run_presets(common);
    }
    if (devices.parsed()) {
        return run_devices(common);
    }
    std::cerr << app.help();
    return wrong_usage;
}

} // namespace
} // namespace lorikeet::cli

int main(int argc, char** argv) {
    using namespace lorikeet;
    try {
        return cli::run(argc, argv);
    } catch (const UsageError& error) {
        cli::print_message(error.what());
        return cli::wrong_usage;
    } catch (const std::exception& error) {
        cli::print_message(describe(error));
        return cli::some_failed;
    }
}
