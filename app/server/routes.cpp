#include "app/server/routes.hpp"

#include "engine/batch/convert.hpp"
#include "engine/bench/reports/report.hpp"
#include "engine/bench/tensor_benchmark.hpp"
#include "engine/bench/workloads.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/core/text/size_text.hpp"
#include "engine/diagnostics/system_report.hpp"
#include "engine/io/upload.hpp"
#include "engine/models/listings.hpp"
#include "engine/models/store.hpp"
#include "engine/recipe/masks/mask_view.hpp"

#include <fmt/format.h>

namespace lorikeet::server {
namespace {

constexpr const char* upload_name = "the image";
constexpr const char* result_name = "the result";

recipe::Recipe recipe_of(const Service& service, const Query& query) {
    const std::vector<std::string> steps = query.all("step");
    const std::vector<std::string> parts = query.all("mask");
    for (const auto& [count, what] : {std::pair(std::ssize(steps), "steps"), {std::ssize(parts), "parts of masks"}}) {
        if (count > service.options.max_steps) {
            throw UsageError(
                fmt::format("{} {} are more than the limit of {}", count, what, service.options.max_steps));
        }
    }
    const std::optional<std::string> name = query.text("preset");
    recipe::Preset preset = name ? service.offers.preset(*name) : recipe::Preset();
    for (const std::string& step : steps) {
        recipe::append(preset.recipe, service.offers.step(step));
    }
    for (const std::string& part : parts) {
        service.offers.add_mask_part(preset.masks, part);
    }
    recipe::bind_masks(preset.recipe, preset.masks);
    const std::optional<std::string> shown = query.text("show-mask");
    return shown ? recipe::showing_mask(preset.recipe, recipe::linked_mask(preset.masks, *shown)) : preset.recipe;
}

void add_to(Warnings& warnings, const Warnings& more) {
    warnings.insert(warnings.end(), more.begin(), more.end());
}

Job apply(const Service& service, const Query& query) {
    const std::map<std::string, io::Strip> strips{
        {"nothing", io::Strip::nothing}, {"gps", io::Strip::gps}, {"everything", io::Strip::everything}};
    return [&service, recipe = recipe_of(service, query), asked = query.text("format"),
            quality = query.integer("quality", io::SaveOptions().quality),
            strip = strips.at(query.text("strip").value_or("nothing"))](const platform::File& body,
                                                                        const std::stop_token& stop) {
        const io::Upload upload = io::open_upload(body, upload_name);
        const io::Format format = asked ? io::require_format(*asked).format : upload.format;
        // An encoder that was abandoned would no longer count against the limit on jobs.
        const io::SaveOptions options{
            .format = format, .quality = quality, .strip = strip, .stop = stop, .may_abandon = false};
        const platform::File result = platform::File::temporary();
        const batch::Converted done =
            batch::convert(service.engine, upload,
                           {.recipe = recipe, .options = options, .codec = batch::codec_named(service.options.codec)},
                           result, result_name);
        return Reply{
            .type = media_type(io::info(format).extensions.front()),
            .body = result.read(0, result.size()),
            .headers = {{"Server-Timing", fmt::format("decode;dur={:.1f}, render;dur={:.1f}, encode;dur={:.1f}",
                                                      done.read_ms, done.waited_ms + done.wall_ms, done.write_ms)},
                        {"Lorikeet-Device", header_text(done.device)},
                        {"Lorikeet-Warnings", header_text(done.warnings)}}};
    };
}

Job classify(const Service& service, const Query& query) {
    const models::Classifier classifier(
        service.offers.classifier(query.text("model").value_or(models::default_classifier().name)));
    return [&service, classifier, count = query.integer("top", 5)](const platform::File& body,
                                                                   const std::stop_token& stop) {
        io::Photo photo = batch::decode(service.engine, io::open_upload(body, upload_name),
                                        batch::codec_named(service.options.codec), stop)
                              .photo;
        const models::Classification seen = classifier.classify(service.engine, photo.picture, count, {.stop = stop});
        add_to(photo.warnings, seen.warnings);
        return json_reply({{"top", models::to_json(seen.top)}, {"warnings", photo.warnings}, {"device", seen.device}});
    };
}

Job bench(const Service& service, const Query& query) {
    const std::optional<std::string> suite = query.text("suite");
    const recipe::Recipe given = recipe_of(service, query);
    if (suite && !given.empty()) {
        throw UsageError("a suite has steps of its own; give either");
    }
    const Size size = parse_size(query.text("size").value_or("1500x1000"), "size");
    for (const Size timed : {size, render::output_size(given, size)}) {
        if (double(timed.area()) > 1e6 * service.options.max_bench_megapixels) {
            throw UsageError(fmt::format("{}x{} is more than the limit of {} megapixels for a benchmark", timed.width,
                                         timed.height, service.options.max_bench_megapixels));
        }
    }
    const std::vector<recipe::Recipe> recipes =
        suite ? bench::filter_suite()
              : std::vector<recipe::Recipe>{given.empty() ? recipe::Recipe{recipe::Step::parse("hue")} : given};
    return [=, &service](const platform::File& /*body*/, const std::stop_token& stop) {
        const bench::BenchmarkOptions options{.cpu = query.text("cpu") != "false", .budget_ms = 200, .stop = stop};
        bench::Report report = bench::Report::of(service.engine, options);
        if (suite == "tensor") {
            bench::run_tensor_suite(service.engine, bench::TensorSizes::small, query.text("only").value_or(""), options,
                                    [&](const bench::Timing& row) { report.rows.push_back(row); });
            return json_reply(to_json(report));
        }
        const io::Picture pattern{bench::test_pattern(report.size.emplace(size))};
        for (const recipe::Recipe& recipe : recipes) {
            report.rows.push_back(bench::measure(service.engine, pattern, recipe, options));
        }
        return json_reply(to_json(report));
    };
}

std::vector<std::string> writable_extensions() {
    std::vector<std::string> extensions;
    for (const io::FormatInfo& format : io::formats()) {
        extensions.insert(extensions.end(), format.extensions.begin(), format.extensions.end());
    }
    return extensions;
}

} // namespace

std::string media_type(std::string_view format_extension) {
    const std::map<std::string_view, std::string_view> longer{{"jpg", "jpeg"}, {"tif", "tiff"}};
    return fmt::format("image/{}", longer.contains(format_extension) ? longer.at(format_extension) : format_extension);
}

std::vector<Route> api_routes() {
    const Parameter step{.name = "step",
                         .help =
                             "A step, such as `hue:degrees=36`; repeat it for more. The `file` of `lut` and `model` is "
                             "a name from `/v1/models`.",
                         .repeats = true};
    const Parameter mask{.name = "mask",
                         .help =
                             "A mask for steps with `mask=NAME`, such as `sky=linear:y1=0.2,y2=0.5`; repeat a name for "
                             "more parts. The `file` of `model` is a name from `/v1/models`.",
                         .repeats = true};
    const Parameter preset{"preset", "A name from `/v1/models`. Its steps come first."};
    return {
        {.path = "/v1/apply",
         .summary = "Filter or convert an image",
         .parameters =
             {step,
              mask,
              preset,
              {"show-mask", "Answer with this mask, in grey, in place of the photo."},
              {"format", "That of the image unless given; PNG if that cannot be written.", writable_extensions()},
              {.name = "quality", .help = "For lossy formats; 90 unless given.", .range = {{1, 100}}},
              {"strip", "The metadata to remove; the colour profile always stays.", {"nothing", "gps", "everything"}}},
         .post = apply,
         .takes_image = true,
         .gives_image = true},
        {.path = "/v1/classify",
         .summary = "Say what an image shows",
         .parameters = {{"model", "A classifier from `/v1/models`; resnet18 unless given."},
                        {.name = "top", .help = "How many classes; 5 unless given.", .range = {{1, 1'000'000}}}},
         .post = classify,
         .takes_image = true},
        {.path = "/v1/bench",
         .summary = "Time the CPU against the GPU on a test pattern",
         .parameters = {step,
                        mask,
                        preset,
                        {"size", "1500x1000 unless given."},
                        {"suite", "In place of steps. The tensors are the small ones.", {"filters", "tensor"}},
                        {"only", "Of the tensor suite, the rows that have this in their name."},
                        {"cpu", "Whether to time the CPU too; true unless given.", {"true", "false"}}},
         .post = bench},
        {.path = "/v1/filters",
         .summary = "List the filters and their settings",
         .get = [](const Service&) { return json_reply(models::filters_json()); }},
        {.path = "/v1/devices",
         .summary = "List the CPU and the Vulkan devices",
         .get =
             [](const Service& service) {
                 return json_reply(to_json(diagnostics::inspect_system(service.engine.choice(), false)));
             }},
        {.path = "/v1/models",
         .summary = "List the networks, LUTs and presets that a request may name",
         .get = [](const Service& service) { return json_reply(service.offers.to_json()); }},
        {.path = "/healthz",
         .summary = "Say that the server is up",
         .get = [](const Service&) { return json_reply({{"status", "ok"}}); }},
    };
}

} // namespace lorikeet::server
