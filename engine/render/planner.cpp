#include "engine/core/error.hpp"
#include "engine/filters/ops/mix.hpp"
#include "engine/filters/ops/separable.hpp"
#include "engine/render/plan.hpp"

#include <fmt/format.h>

namespace lorikeet::render {
using namespace filters;
namespace {

/// A step, with all about its input that does not depend on the scale.
struct Stage {
    const Step* step = nullptr;
    std::ptrdiff_t index = 0;
    Size full_size;
    io::Profile profile;
    TableData statistics;
};

Size size_after(const Step& step, Size input) {
    const Filter& filter = step.filter();
    try {
        if (const std::optional<nn::PictureJob> job = step.network()) {
            if (job->meaning == nn::Meaning::scores) {
                throw Error(job->name + " is a classifier and makes no picture");
            }
            check_size(double(input.width) * job->scale(), double(input.height) * job->scale());
            return input.scaled(job->scale());
        }
        return filter.output_size != nullptr ? filter.output_size(step.settings(), input) : input;
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", filter.name, error.what()));
    }
}

io::Profile profile_after(const Step& step, const io::Profile& input) {
    const auto change = step.filter().output_profile;
    return change != nullptr ? change(step.settings(), step.attachment().get()) : input;
}

bool reads_step_input(const PixelOp& op) {
    return std::ranges::any_of(op.arguments, [](const Argument& a) { return std::holds_alternative<StepInput>(a); });
}

/// Packs operations into passes.
class PassBuilder {
public:
    PassBuilder(Size size, bool opaque, bool fuse) : size_(size), opaque_(opaque), fuse_(fuse) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] bool opaque() const { return opaque_; }

    void add_step(std::string_view name, Operations operations) {
        const std::size_t first_pass = passes_.size();
        for (Operation& operation : operations) {
            const bool continues = passes_.size() > first_pass;
            if (auto* const area = std::get_if<AreaOp>(&operation)) {
                add_area(name, std::move(*area), continues);
                continue;
            }
            if (passes_.empty() || (!fuse_ && !continues)) {
                open_pass(name);
            } else if (!continues) {
                passes_.back().name.append(" + ").append(name);
            }
            if (reads_step_input(std::get<PixelOp>(operation))) {
                passes_.back().base = first_pass;
            }
            passes_.back().pixel_ops.push_back(std::get<PixelOp>(std::move(operation)));
        }
    }

    std::vector<Pass> finish() && {
        if (passes_.empty()) {
            open_pass("copy");
        }
        return std::move(passes_);
    }

private:
    Pass& open_pass(std::string_view name) {
        return passes_.emplace_back(
            Pass{.name = std::string(name), .input_size = size_, .input_opaque = opaque_, .opaque = opaque_});
    }

    void add_area(std::string_view name, AreaOp area, bool continues) {
        const bool handed_over =
            continues && area.weighs_alpha && passes_.back().unpremultiply && passes_.back().pixel_ops.empty();
        if (handed_over) {
            passes_.back().unpremultiply = false;
        }
        Pass& pass = open_pass(name);
        pass.continues = continues;
        pass.premultiply = area.weighs_alpha && !opaque_ && !handed_over;
        size_ = area.size;
        opaque_ = opaque_ && !area.adds_transparency;
        pass.opaque = opaque_;
        pass.unpremultiply = area.weighs_alpha && !opaque_;
        pass.area = std::move(area);
    }

    std::vector<Pass> passes_;
    Size size_;
    bool opaque_;
    bool fuse_;
};

Plan plan_stages(const io::Picture& source, std::span<const Stage> stages, const PlanOptions& options,
                 Interpolation reduction) {
    PassBuilder builder(options.given_size, options.given_opaque.value_or(source.pixels.opaque()), options.optimise);
    if (options.given_steps == 0) {
        builder.add_step("preview", resize(options.given_size, source.pixels.size().scaled(options.scale), reduction));
    }
    io::Profile profile = source.profile;
    for (const Stage& stage : stages) {
        const Step& step = *stage.step;
        profile = profile_after(step, profile);
        if (stage.index < options.given_steps) {
            continue;
        }
        const Context context{
            {step.settings()}, builder.size(),   size_after(step, stage.full_size).scaled(options.scale),
            options.scale,     stage.full_size,  builder.opaque(),
            stage.profile,     stage.statistics, step.attachment()};
        Operations operations = step.filter().build(context);
        apply_mix(operations, step.mix());
        builder.add_step(step.filter().name, std::move(operations));
    }
    return {std::move(builder).finish(), profile};
}

/// Picking pixels, rather than averaging them, keeps the spread of values that statistics are about.
Image sample_input(const io::Picture& source, std::span<const Stage> earlier, Size input, const Sampler& sampler) {
    constexpr double sample_pixels = 1 << 20;
    const PlanOptions options{.scale = std::min(1.0, std::sqrt(sample_pixels / double(input.area()))),
                              .given_size = source.pixels.size()};
    return sampler(plan_stages(source, earlier, options, Interpolation::nearest));
}

} // namespace

Plan make_plan(const io::Picture& source, std::span<const Step> recipe, const PlanOptions& options,
               const Sampler& sampler) {
    std::vector<Stage> stages;
    Size size = source.pixels.size();
    io::Profile profile = source.profile;
    for (const Step& step : recipe) {
        if (!step.enabled || (options.optimise && step.is_neutral())) {
            continue;
        }
        TableData statistics;
        if (const auto measure = step.filter().measure) {
            statistics = make_table(measure(step.settings(), sample_input(source, stages, size, sampler)));
        }
        stages.push_back({&step, &step - recipe.data(), size, profile, statistics});
        size = size_after(step, size);
        profile = profile_after(step, profile);
    }
    return plan_stages(source, stages, options, Interpolation::linear);
}

Size output_size(const Recipe& recipe, Size input) {
    for (const Step& step : recipe) {
        input = step.enabled ? size_after(step, input) : input;
    }
    return input;
}

} // namespace lorikeet::render
