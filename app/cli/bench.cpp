#include "app/cli/bench_report.hpp"
#include "app/cli/commands.hpp"
#include "engine/bench/waits/measure_waits.hpp"
#include "engine/bench/waits/verdict.hpp"
#include "engine/bench/workloads.hpp"
#include "engine/core/text/size_text.hpp"
#include "engine/core/text/text.hpp"
#include "engine/io/photo.hpp"
#include "engine/recipe/development.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {
namespace {

io::Picture picture_to_time(const BenchArguments& arguments, std::optional<Size> size,
                            std::span<const recipe::Recipe> recipes) {
    if (!arguments.image) {
        return {bench::test_pattern(size.value_or(Size{6000, 4000}))};
    }
    // A suite has steps that do not develop.
    const io::RawReading raw = recipes.size() == 1 ? recipe::raw_reading_for(recipes.front()) : io::RawReading::plain;
    io::Picture picture = io::open_photo(to_path(*arguments.image), max_side, raw).decode(*heap(), {}).picture;
    if (size) {
        picture.pixels = bench::repeated(picture.pixels, *size);
    }
    return picture;
}

std::vector<recipe::Recipe> recipes_to_time(const BenchArguments& arguments) {
    const recipe::Recipe given = make_recipe(arguments.recipe).recipe;
    fetch_for_objects(recipe::masks_of(given));
    std::vector<recipe::Recipe> recipes =
        arguments.suite == "filters" ? bench::filter_suite() : std::vector<recipe::Recipe>();
    if (!given.empty() || recipes.empty()) {
        recipes.insert(recipes.begin(), given.empty() ? recipe::Recipe{recipe::Step::parse("hue")} : given);
    }
    return recipes;
}

/// Nothing unless networks are to be timed by themselves. Without any files, the built-in ones are.
std::optional<std::vector<std::filesystem::path>> models_to_time(const BenchArguments& arguments) {
    if (arguments.suite != "models" && arguments.models.empty()) {
        return std::nullopt;
    }
    if (arguments.suite == "filters" || arguments.image || arguments.recipe.preset || !arguments.recipe.steps.empty()) {
        throw UsageError(
            "--suite models times networks alone, each named by --model; to time steps or a photo, leave both out");
    }
    std::vector<std::filesystem::path> files;
    std::ranges::transform(arguments.models, std::back_inserter(files), network_file);
    return files;
}

void check_tensor_options(const BenchArguments& arguments) {
    if (arguments.suite != "tensor" && !(arguments.tensors.empty() && arguments.only.empty())) {
        throw UsageError("--tensors and --only go with --suite tensor");
    }
    if (arguments.suite == "tensor" && (arguments.image || arguments.size || arguments.recipe.preset ||
                                        !arguments.recipe.steps.empty() || !arguments.models.empty())) {
        throw UsageError("--suite tensor takes no photo, size, step or model; --tensors and --only choose its rows");
    }
}

template <class... Cells>
void print_columns(const Cells&... cells) {
    print_result(fmt::format("{:>9} {:>8} {:>8} {:>8} {:>10} {:>9} {:>9} {:>10} {:>4}  {}", cells...));
}

void print_row(const bench::Timing& timing) {
    const auto times = [](std::optional<double> value) {
        return value ? fmt::format("{:.{}f}x", *value, *value < 10 ? 2 : 0) : "-";
    };
    const bool emulated = timing.cpu_label == render::shader_on_cpu_label;
    print_columns(time_text(timing.cpu_ms), time_text(timing.upload_ms), time_text(timing.gpu_ms),
                  time_text(timing.download_ms), time_text(timing.end_to_end_ms),
                  time_text(timing.end_to_end_unpooled_ms), times(timing.compute_speedup()),
                  times(timing.end_to_end_speedup()), timing.max_diff ? fmt::format("{:.3g}", *timing.max_diff) : "-",
                  timing.name + (emulated ? " (" + timing.cpu_label + ")" : ""));
    for (const bench::Occasion occasion : bench::occasions) {
        if (const bench::Verdict verdict = bench::judge(timing.waits, occasion); !verdict.advice.empty()) {
            print_result(verdict.advice + " " + verdict.reason);
        }
    }
}

/// Times exports of the image on each side.
class ExportTimer {
public:
    ExportTimer(const BenchArguments& arguments, const CommonArguments& common, const io::Picture& picture,
                const std::shared_ptr<render::Engine>& engine)
        : picture_(picture) {
        // RAW data that was repeated cannot be put in a file.
        if (!arguments.image || (arguments.size && picture.sensor)) {
            return;
        }
        file_ = to_path(*arguments.image);
        how_.format = arguments.format ? io::require_format(*arguments.format).format
                                       : io::format_by_content(file_).value_or(io::Format::jpeg);
        if (arguments.suite) {
            how_.canvas.reset();
        }
        if (arguments.size) {
            file_ = stand_in_.emplace(picture, std::stop_token()).file();
        }
        if (!arguments.no_cpu) {
            engines_.push_back(engine_maker(common)({}));
        }
        if (const auto& [backend, adapter, note] = engine->choice(); adapter) {
            engines_.push_back(backend == render::Backend::gpu ? engine
                                                               : engine_maker(common)({render::Backend::gpu, adapter}));
        }
    }

    void add_to(bench::Timing& timing, const recipe::Recipe& recipe, const bench::BenchmarkOptions& options) const {
        for (const std::shared_ptr<render::Engine>& engine : engines_) {
            try {
                timing.waits.push_back(bench::measure_waits(engine, file_, picture_, recipe, how_, options));
            } catch (const Error& error) {
                add_new(timing.warnings, {fmt::format("an export could not be timed: {}", error.what())});
            }
        }
    }

private:
    const io::Picture& picture_;
    std::filesystem::path file_;
    std::optional<bench::StandIn> stand_in_;
    bench::WaitOptions how_;
    std::vector<std::shared_ptr<render::Engine>> engines_;
};

} // namespace

ExitStatus run_bench(const BenchArguments& arguments, const CommonArguments& common) {
    check_tensor_options(arguments);
    const auto models = models_to_time(arguments);
    const std::vector<recipe::Recipe> recipes = models ? std::vector<recipe::Recipe>() : recipes_to_time(arguments);
    const std::optional<Size> wanted_size =
        arguments.size ? std::optional(parse_size(*arguments.size, "--size")) : std::nullopt;
    if (arguments.format && !arguments.image) {
        throw UsageError("--format is that of an image's export, so it needs an image");
    }
    BenchOutput output(arguments, common);
    const std::shared_ptr<render::Engine> engine = engine_maker(common)(render::choose_device(common.device));
    const std::optional<gpu::Adapter>& adapter = engine->choice().adapter;
    if (!adapter && !engine->choice().note.empty()) {
        print_message("there is no GPU to time: " + engine->choice().note);
    }
    if (!adapter && arguments.no_cpu) {
        throw UsageError("with --no-cpu and no GPU, there is nothing to time");
    }
    bench::BenchmarkOptions options{
        .cpu = !arguments.no_cpu, .threads = arguments.threads, .steps_apart = arguments.steps_apart};
    if (arguments.suite == "tensor") {
        return run_tensor_suite(*engine, arguments, options, output);
    }
    if (models) {
        return run_model_suite(*engine, *models, wanted_size, options, output);
    }
    const io::Picture picture = picture_to_time(arguments, wanted_size, recipes);
    const ExportTimer exports(arguments, common, picture, engine);
    const Size size = picture.pixels.size();
    options.limits =
        bench::measure_limits(*engine, options, std::ranges::any_of(recipes.front(), &recipe::Step::may_run_network));
    bench::Report report = bench::Report::of(*engine, options);
    report.size = size;
    report.photo = to_utf8(to_path(arguments.image.value_or("")).filename());
    if (output.prints_table()) {
        print_devices(report);
        print_result(fmt::format("{} x {} pixels; medians in ms; the largest difference in levels of 255", size.width,
                                 size.height));
        print_result("");
        print_columns("", "GPU", "GPU", "GPU", "GPU", "the same,", "speed-up", "speed-up", "", "");
        print_columns("CPU", "upload", "compute", "download", "end to end", "unpooled", "compute", "end to end", "diff",
                      "steps");
    }

    for (const recipe::Recipe& recipe : recipes) {
        bench::Timing& timing = report.rows.emplace_back(bench::measure(*engine, picture, recipe, options));
        exports.add_to(timing, recipe, options);
        std::ranges::for_each(timing.warnings, print_message);
        if (output.prints_table()) {
            print_row(timing);
        }
    }
    output.finish(report, to_json(report));
    return all_done;
}

} // namespace lorikeet::cli
