#pragma once

#include "app/server/options.hpp"
#include "engine/batch/file_processor.hpp"
#include "engine/recipe/preset.hpp"

#include <optional>
#include <string>
#include <vector>

/// Each command takes its arguments as typed and returns the exit status. command_line.cpp parses them.
namespace lorikeet::cli {

enum ExitStatus : std::uint8_t { all_done, some_failed, wrong_usage };

/// Accepted after any command.
struct CommonArguments {
    std::string device = "auto";
    std::string precision = "auto";
    std::optional<std::string> gpu_memory;
    std::optional<double> max_megapixels;
    bool json = false;
};

struct RecipeArguments {
    std::optional<std::string> preset;
    std::vector<std::string> steps;
    std::vector<std::string> masks;
};

struct ApplyArguments {
    std::vector<std::string> inputs;
    std::string output;
    RecipeArguments recipe;
    std::optional<std::string> show_mask;
    std::optional<std::string> save_preset;
    std::optional<std::string> format;
    std::optional<int> quality;
    std::string codec = "auto";
    bool strip = false;
    bool strip_gps = false;
    bool overwrite = false;
    bool skip_existing = false;
    std::optional<std::string> files_from;
    std::optional<std::string> name;
    std::optional<std::string> sort_by;
    std::optional<std::string> labels;
    std::optional<int> jobs;
    std::string shard = "1/1";
    bool watch = false;
    bool edits = false;
    bool dry_run = false;
};

struct BenchArguments {
    std::optional<std::string> image;
    RecipeArguments recipe;
    std::optional<std::string> size;
    std::optional<std::string> suite;
    std::vector<std::string> models;
    bool no_cpu = false;
    std::optional<int> threads;
    bool steps_apart = false;
    std::string tensors;
    std::string only;
    std::optional<std::string> format;
    std::optional<std::string> report;
};

struct ClassifyArguments {
    std::vector<std::string> inputs;
    std::optional<std::string> model;
    std::string settings;
    std::optional<std::string> labels;
    int top = 5;
};

struct CompareArguments {
    std::vector<std::string> images;
};

struct InferArguments {
    std::string model;
    std::vector<std::string> inputs;
    std::string output;
    bool overwrite = false;
};

struct ModelsArguments {
    std::optional<std::string> download;
    std::optional<std::string> remove;
    std::string folder;
};

struct TrainArguments {
    std::string output;
    bool overwrite = false;
    unsigned seed = 1;
};

struct LookArguments : TrainArguments {
    std::string before;
    std::string after;
    std::optional<double> seconds;
    std::optional<std::int64_t> steps;
    std::string loss = "l1";
};

struct ClassifierArguments : TrainArguments {
    std::string data;
    std::string architecture = "convnet";
    std::optional<int> epochs;
    int size = 32;
    std::optional<std::string> labels;
    std::string optimizer = "adam";
};

struct DevicesArguments {
    bool no_check = false;
    bool recheck = false;
};

ExitStatus run_apply(const ApplyArguments& arguments, const CommonArguments& common);
ExitStatus run_bench(const BenchArguments& arguments, const CommonArguments& common);
ExitStatus run_train_look(const LookArguments& arguments, const CommonArguments& common);
ExitStatus run_train_classifier(const ClassifierArguments& arguments, const CommonArguments& common);
ExitStatus run_classify(const ClassifyArguments& arguments, const CommonArguments& common);
ExitStatus run_compare(const CompareArguments& arguments, const CommonArguments& common);
ExitStatus run_infer(const InferArguments& arguments, const CommonArguments& common);
ExitStatus run_models(const ModelsArguments& arguments, const CommonArguments& common);
ExitStatus run_serve(const server::Options& options, const CommonArguments& common);
ExitStatus run_filters(const CommonArguments& common);
ExitStatus run_presets(const CommonArguments& common);
ExitStatus run_devices(const DevicesArguments& arguments, const CommonArguments& common);

// Shared by the commands. They throw UsageError, or FileError for a file that a step names.

/// With `may_lack_masks`, steps are left unbound if one names a mask that is not among these.
recipe::Preset make_recipe(const RecipeArguments& arguments, bool may_lack_masks = false);
/// Downloads the model if one of the masks has an object that has yet to be found.
void fetch_for_objects(const recipe::Masks& masks);
/// Downloads it first, if need be.
std::filesystem::path model_file(const std::string& name_or_file);
/// The same for any network: a file, or else a name from the hub.
std::filesystem::path network_file(const std::string& file_or_name);
/// With `--codec gpu`, it has a Vulkan device even if the steps run on the CPU. Throws an Error if there is none.
render::DeviceChoice choose_device(const CommonArguments& common, batch::Codec codec = batch::Codec::automatic);
render::Engine make_engine(const CommonArguments& common, batch::Codec codec = batch::Codec::automatic);
/// Makes engines that keep to the common arguments.
std::function<std::shared_ptr<render::Engine>(render::DeviceChoice)> engine_maker(const CommonArguments& common);
/// Finds and opens the device in the background.
std::shared_future<std::shared_ptr<render::Engine>> start_engine(const CommonArguments& common);

} // namespace lorikeet::cli
