#include "app/cli/command_line.hpp"

#include "engine/core/text/text.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/core/version.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cmath>

namespace lorikeet::cli {
namespace {

constexpr const char* common_group = "Options of every command";

/// CLI11's own range lets "nan" through, and nothing is ever past a limit of NaN.
template <class Number>
CLI::Validator within(Number least, Number most) {
    const auto refuse_nan = [](const std::string& text) {
        return std::isnan(std::strtod(text.c_str(), nullptr)) ? fmt::format("'{}' is not a number", text) : "";
    };
    return CLI::Range(least, most) & CLI::Validator(refuse_nan, "");
}

void add_common(CLI::App& command, CommonArguments& common) {
    command.add_option("--device", common.device, "auto, cpu, gpu, all, or an index or name from 'devices'")
        ->group(common_group);
    command.add_option("--precision", common.precision, "Of networks on a GPU; auto is fp16 where that is faster")
        ->check(CLI::IsMember({"auto", "fp32", "fp16"}))
        ->group(common_group);
    command.add_option("--gpu-memory", common.gpu_memory, "The most GPU memory to use, such as 64M or 2G")
        ->group(common_group);
    command
        .add_option("--max-megapixels", common.max_megapixels,
                    "Refuse larger pictures; 500 unless given, or 100 for serve")
        ->check(within(0.000001, double(highest_megapixel_limit)))
        ->type_name("N")
        ->group(common_group);
    command.add_flag("--json", common.json, "Print results as JSON")->group(common_group);
}

void add_recipe(CLI::App& command, RecipeArguments& recipe) {
    command.add_option("--preset", recipe.preset, "A preset file, or a name from 'presets'; its steps come first")
        ->type_name("FILE");
    command.add_option("-f,--filter", recipe.steps, "A step, such as hue:degrees=36; repeat for more")
        ->type_name("STEP")
        ->allow_extra_args(false);
    command
        .add_option("--mask", recipe.masks,
                    "A mask for steps with mask=NAME, such as sky=linear:y1=0.2,y2=0.5; repeat a name for more parts")
        ->type_name("NAME=KIND")
        ->allow_extra_args(false);
}

void add_codec(CLI::App& command, std::string& codec) {
    command.add_option("--codec", codec, "Where JPEG is decoded and encoded; " + codec + " unless given")
        ->check(CLI::IsMember({"auto", "cpu", "gpu"}));
}

void add_apply(CLI::App& command, ApplyArguments& apply) {
    command.add_option("INPUT", apply.inputs, "Files, or folders to search");
    command.add_option("-o,--output", apply.output, "A file, or a folder (end it with / if it is new)")
        ->type_name("OUTPUT")
        ->required();
    add_recipe(command, apply.recipe);
    command.add_flag("--edits", apply.edits, "Give each photo the steps in its own sidecar first");
    command.add_option("--show-mask", apply.show_mask, "Write that mask, in grey, in place of the photo")
        ->type_name("NAME");
    command.add_option("--save-preset", apply.save_preset, "Also save the steps as a preset")->type_name("FILE");
    command.add_option("--format", apply.format, "Convert to jpg, png, tif, webp, avif or jxl")->type_name("EXT");
    command.add_option("--quality", apply.quality, "For lossy formats; 90 unless given")->check(within(1, 100));
    add_codec(command, apply.codec);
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
    command.add_option("--jobs", apply.jobs, "How many files to work on at once")->check(within(1, 1024));
    CLI::Option* const watch =
        command.add_flag("--watch", apply.watch, "Go on with files that arrive in the folders, until Ctrl-C");
    command.add_flag("--dry-run", apply.dry_run, "Print what would be written, and write nothing")->excludes(watch);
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
    command.add_option("--threads", bench.threads, "The most threads for the CPU's side")->check(within(1, 4096));
    command.add_flag("--steps-apart", bench.steps_apart, "Run each step by itself, unfused");
    command.add_option("--suite", bench.suite, "Time every filter, networks layer by layer, or tensor arithmetic")
        ->check(CLI::IsMember({"filters", "models", "tensor"}));
    command.add_option("--tensors", bench.tensors, "The sizes for --suite tensor; full if there is a real GPU")
        ->check(CLI::IsMember({"small", "full"}));
    command.add_option("--only", bench.only, "For --suite tensor, the rows that have this in their name");
    command.add_option("--model", bench.models, "ONNX files for --suite models, in place of the built-in networks")
        ->type_name("FILE");
    command.add_flag("--no-cpu", bench.no_cpu, "Time the GPU only");
    command
        .add_option("--format", bench.format, "Of the export that is timed; the image's own unless given, or else JPEG")
        ->type_name("EXT");
    command.add_option("--report", bench.report, "Also write the results as one web page")->type_name("FILE");
}

void add_classify(CLI::App& command, ClassifyArguments& classify) {
    command.add_option("INPUT", classify.inputs, "Files, or folders to search")->required();
    command.add_option("--model", classify.model, "An ONNX classifier, or a name from 'models'; resnet18 unless given")
        ->type_name("NAME|FILE");
    command.add_option("--settings", classify.settings, "As for the step 'model', such as range=255,color=bgr")
        ->type_name("KEY=VALUE,...");
    command.add_option("--labels", classify.labels, "A line for each class")->type_name("FILE");
    command.add_option("--top", classify.top, "How many classes to show; 5 unless given")->check(within(1, 1'000'000));
}

void add_training(CLI::App& command, TrainArguments& train) {
    command.add_option("-o,--output", train.output, "The ONNX file to write")->type_name("FILE")->required();
    command.add_flag("--overwrite", train.overwrite, "Replace it if it exists");
    command.add_option("--seed", train.seed, "For the first weights and the order of examples; 1 unless given")
        ->type_name("N");
}

void add_look(CLI::App& command, LookArguments& look) {
    command.add_option("--before", look.before, "The photos as they were")->type_name("DIR")->required();
    command.add_option("--after", look.after, "The same photos, edited, under the same names")
        ->type_name("DIR")
        ->required();
    add_training(command, look);
    command.add_option("--seconds", look.seconds, "How long to train; 15 on a GPU and 60 on the CPU unless given")
        ->check(within(0.1, 1e6))
        ->type_name("N")
        ->excludes(command.add_option("--steps", look.steps, "Train for so many steps, which repeats exactly")
                       ->check(within(1, 1'000'000'000))
                       ->type_name("N"));
    command.add_option("--loss", look.loss, "l1 unless given, which minds outliers less")
        ->check(CLI::IsMember({"l1", "l2"}));
}

void add_classifier(CLI::App& command, ClassifierArguments& classifier) {
    command.add_option("--data", classifier.data, "A folder of class folders, or of IDX files")
        ->type_name("DIR")
        ->required();
    command.add_option("--arch", classifier.architecture, "The network; convnet unless given")
        ->check(CLI::IsMember({"mlp", "lenet", "convnet"}));
    add_training(command, classifier);
    command.add_option("--epochs", classifier.epochs, "5 unless given; more for few images")
        ->check(within(1, 100'000))
        ->type_name("N");
    command.add_option("--size", classifier.size, "The side to which photos are reduced; 32 unless given")
        ->check(within(16, 128))
        ->type_name("N");
    command.add_option("--labels", classifier.labels, "Names for the classes, a line each")->type_name("FILE");
    command.add_option("--optimizer", classifier.optimizer, "adam unless given; sgd has momentum")
        ->check(CLI::IsMember({"adam", "sgd"}));
}

[[maybe_unused]] void add_serve(CLI::App& command, server::Options& serve) {
    const auto add_limit = [&](const char* name, auto& value, auto least, auto most, const char* help) {
        command.add_option(name, value, fmt::format("{}; {} unless given", help, value))
            ->check(within(least, most))
            ->type_name("N");
    };
    command.add_option("--host", serve.host, "The address to listen on; 127.0.0.1 unless given")->type_name("H");
    add_limit("--port", serve.port, 0, 65'535, "0 takes any that is free");
    command.add_option("--offer", serve.offers, "A preset, LUT or network that requests may name, or a folder of them")
        ->type_name("PATH");
    command.add_option("--swagger-ui", serve.swagger_ui, "A copy of Swagger UI for /docs, in place of the internet's")
        ->type_name("DIR");
    command.add_flag("--behind-proxy", serve.behind_proxy, "Tell clients apart by X-Forwarded-For");
    add_codec(command, serve.codec);
    add_limit("--rate", serve.rate, 1, 10'000'000, "Requests a minute for each client");
    add_limit("--max-body", serve.max_body_mib, 0.001, 4096.0, "The largest upload, in MiB");
    add_limit("--max-steps", serve.max_steps, 0, int(recipe::max_steps), "Steps in a request, beside its preset's");
    add_limit("--max-bench-megapixels", serve.max_bench_megapixels, 0.001, 2000.0,
              "The largest picture in a benchmark");
    add_limit("--jobs", serve.jobs, 1, 256, "Requests that are worked on at once");
    add_limit("--queue", serve.queue, 0, 512, "Further requests that may upload or wait");
    add_limit("--timeout", serve.timeout, 0.1, 86'400.0, "Seconds for each of the upload, the work and the download");
}

void add_compare(CLI::App& command, CompareArguments& compare) {
    command.add_option("IMAGE", compare.images, "Two images of one size")->expected(2)->required();
}

void add_devices(CLI::App& command, DevicesArguments& devices) {
    command.add_flag("--no-check", devices.no_check, "Only list them; open none");
    command.add_flag("--recheck", devices.recheck,
                     "Forget which fast paths were switched off or fastest, and try them again");
}

void add_infer(CLI::App& command, InferArguments& infer) {
    command.add_option("MODEL", infer.model, "An ONNX file, or the name of a network that can be downloaded")
        ->required();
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

/// The parser, and what it fills in.
class CommandLine {
public:
    CommandLine();

    [[nodiscard]] const CLI::App& program() const { return program_; }
    ExitStatus run(int argc, char** argv);

private:
    CLI::App& add(CLI::App& parent, const char* name, const char* summary, std::function<ExitStatus()> action);

    /// `declare` adds the options that fill in the arguments which `action` takes.
    template <class Arguments>
    void add(CLI::App& parent, const char* name, const char* summary, void (*declare)(CLI::App&, Arguments&),
             ExitStatus (*action)(const Arguments&, const CommonArguments&)) {
        const auto arguments = std::make_shared<Arguments>();
        declare(add(parent, name, summary, [=, this] { return action(*arguments, common_); }), *arguments);
    }

    CLI::App program_{"Photo filters and networks on any Vulkan GPU, or on none.", "lorikeet-cli"};
    CommonArguments common_;
    std::vector<std::pair<const CLI::App*, std::function<ExitStatus()>>> actions_;
};

CommandLine::CommandLine() {
    program_.set_version_flag("--version", fmt::format("lorikeet-cli {}", version()));
    program_.footer("Example:\n  lorikeet-cli apply photo.jpg -o out.jpg -f hue:degrees=36 -f blur:sigma=2\n\n"
                    "Exit status: 0 all done, 1 some work failed, 2 wrong usage.");
    program_.require_subcommand(0, 1);
    add(program_, "apply", "Filter or convert photos", add_apply, run_apply);
    add(program_, "bench", "Time the CPU against the GPU, and compare their pixels", add_bench, run_bench);
    add(program_, "classify", "Say what photos show, by a network", add_classify, run_classify);
    add(program_, "compare", "Measure how two images differ", add_compare, run_compare);
    add(program_, "infer", "Run an ONNX model on tensors", add_infer, run_infer);
    CLI::App& train = *program_.add_subcommand("train", "Learn a look from edited photos, or train a classifier");
    train.require_subcommand(1);
    add(train, "look", "Learn an edit from photos before and after it", add_look, run_train_look);
    add(train, "classifier", "Train a network that sorts images into classes", add_classifier, run_train_classifier);
#ifdef LORIKEET_SERVER
    add(program_, "serve", "Serve filters, networks and benchmarks over HTTP; the token is LORIKEET_TOKEN", add_serve,
        run_serve);
#endif
    add(program_, "models", "List, download and remove networks", add_models, run_models);
    add(program_, "filters", "List the filters and their settings", [this] { return run_filters(common_); });
    add(program_, "presets", "List the built-in presets", [this] { return run_presets(common_); });
    add(program_, "devices", "List and check the CPU and the Vulkan devices, for a bug report", add_devices,
        run_devices);
}

CLI::App& CommandLine::add(CLI::App& parent, const char* name, const char* summary,
                           std::function<ExitStatus()> action) {
    CLI::App& command = *parent.add_subcommand(name, summary);
    add_common(command, common_);
    actions_.emplace_back(&command, std::move(action));
    return command;
}

ExitStatus CommandLine::run(int argc, char** argv) {
    try {
        program_.parse(argc, argv);
    } catch (const CLI::Success& request) {
        program_.exit(request);
        return all_done;
    } catch (const CLI::ParseError& error) {
        if (argc > 1 && program_.get_subcommands().empty() && argv[1][0] != '-') {
            std::vector<std::string> names;
            for (const CLI::App* const command : program_.get_subcommands({})) {
                names.push_back(command->get_name());
            }
            throw UsageError(
                fmt::format("there is no command '{}'; the nearest is '{}'", argv[1], nearest(argv[1], names)));
        }
        throw UsageError(std::string(error.what()) + "; see --help");
    }
    Host::current()->set_megapixel_limit(common_.max_megapixels.value_or(usual_megapixel_limit));
    for (const auto& [command, action] : actions_) {
        if (command->parsed()) {
            return action();
        }
    }
    std::cerr << program_.help();
    return wrong_usage;
}

OptionHelp describe_option(const CLI::Option& option) {
    OptionHelp help{.help = option.get_description(),
                    .is_required = option.get_required(),
                    .is_repeated = option.get_expected_max() > 1,
                    .is_common = option.get_group() == common_group};
    for (const std::string& name : option.get_snames()) {
        help.names.push_back("-" + name);
    }
    help.names.push_back(option.get_name());
    // CLI11 tells a value's choices only in its type's name, as "TEXT:{one,two}".
    const std::string type = option.get_expected_max() > 0 ? option.get_type_name() : "";
    help.value = type.substr(0, type.find(':'));
    if (const std::size_t brace = type.find('{'); brace != std::string::npos) {
        help.choices = CLI::detail::split(type.substr(brace + 1, type.size() - brace - 2), ',');
    }
    return help;
}

CommandHelp describe_command(const CLI::App& command) {
    CommandHelp help{command.get_name(), command.get_description()};
    for (const CLI::Option* const option : command.get_options()) {
        if (option != command.get_help_ptr()) {
            help.options.push_back(describe_option(*option));
        }
    }
    std::ranges::transform(command.get_subcommands({}), std::back_inserter(help.commands),
                           [](const CLI::App* inner) { return describe_command(*inner); });
    return help;
}

} // namespace

CommandHelp describe_commands() {
    return describe_command(CommandLine().program());
}

ExitStatus run_command_line(int argc, char** argv) {
    return CommandLine().run(argc, argv);
}

} // namespace lorikeet::cli
