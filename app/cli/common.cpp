#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/recipe/masks/mask_text.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {

namespace {

std::optional<std::size_t> parse_gpu_memory(const CommonArguments& common) {
    if (!common.gpu_memory) {
        return std::nullopt;
    }
    const std::string text = lower_case(*common.gpu_memory);
    const std::size_t digits = std::min(text.find_first_not_of("0123456789. "), text.size());
    const double number = parse_number(trimmed(text.substr(0, digits))).value_or(0);
    const std::string unit = text.substr(digits);
    double bytes = unit.empty() ? number : 0;
    double scale = 1;
    for (const std::string letter : {"k", "m", "g"}) {
        scale *= 1024;
        bytes = unit == letter || unit == letter + "b" || unit == letter + "ib" ? number * scale : bytes;
    }
    if (bytes < mebibyte || bytes > 1e15) {
        throw UsageError(
            fmt::format("--gpu-memory must be a size of at least 1M, such as 64M or 2G, not '{}'", *common.gpu_memory));
    }
    return static_cast<std::size_t>(bytes);
}

} // namespace

recipe::Preset make_recipe(const RecipeArguments& arguments, bool may_lack_masks) {
    recipe::Preset preset = arguments.preset ? recipe::find_preset(*arguments.preset) : recipe::Preset();
    if (!preset.left_out.empty()) {
        print_message(fmt::format("{}: warning: {}", arguments.preset.value_or(""), preset.warning()));
    }
    recipe::Recipe& recipe = preset.recipe;
    for (const std::string& step : arguments.steps) {
        recipe::append(recipe, recipe::Step::parse(step));
    }
    for (const recipe::Step& step : recipe) {
        if (const std::optional<nn::PictureJob> job = step.network();
            step.enabled && job && job->meaning == nn::Meaning::scores) {
            throw UsageError(job->name + " is a classifier and makes no picture; use it with 'classify'");
        }
    }
    for (const std::string& part : arguments.masks) {
        recipe::add_typed_part(preset.masks, part);
    }
    try {
        recipe::bind_masks(recipe, preset.masks);
    } catch (const recipe::UnknownMask&) {
        if (!may_lack_masks) {
            throw;
        }
    }
    return preset;
}

render::DeviceChoice choose_device(const CommonArguments& common, batch::Codec codec) {
    render::DeviceChoice choice = render::choose_device(common.device);
    if (codec == batch::Codec::gpu && !choice.adapter) {
        choice.adapter = render::choose_device("gpu").adapter;
    }
    return choice;
}

render::Engine make_engine(const CommonArguments& common, batch::Codec codec) {
    return render::Engine(choose_device(common, codec), parse_gpu_memory(common),
                          nn::precision_named(common.precision));
}

std::function<std::shared_ptr<render::Engine>(render::DeviceChoice)> engine_maker(const CommonArguments& common) {
    return [memory = parse_gpu_memory(common),
            precision = nn::precision_named(common.precision)](render::DeviceChoice choice) {
        return std::make_shared<render::Engine>(std::move(choice), memory, precision);
    };
}

std::shared_future<std::shared_ptr<render::Engine>> start_engine(const CommonArguments& common) {
    // Any other choice may be refused, and that must come before any work.
    const std::optional<render::DeviceChoice> chosen =
        common.device == "auto" ? std::nullopt : std::optional(choose_device(common));
    return std::async(std::launch::async, for_this_host([chosen, make = engine_maker(common)] {
                          auto engine = make(chosen ? *chosen : render::choose_device("auto"));
                          engine->result_pool(); // This opens the device, and leaves any failure for the first render.
                          return engine;
                      }));
}

} // namespace lorikeet::cli
