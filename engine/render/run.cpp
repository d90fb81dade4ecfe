#include "engine/render/run.hpp"

#include "engine/render/cpu_backend.hpp"

#include <algorithm>

namespace lorikeet::render {
namespace {

bool is_on(const filters::Step& step) {
    return step.enabled && !step.is_neutral();
}

} // namespace

Rect Run::Wanted::within(Size size) const {
    const Rect part = region.value_or(Rect::of(size));
    if (part.empty() || !Rect::of(size).contains(part)) {
        throw std::invalid_argument("the region to render is not inside the picture");
    }
    return part;
}

Rendered Run::render(const io::Picture& source, const filters::Recipe& recipe) {
    result_.picture = run_steps(source, recipe,
                                {request_.scale, request_.region, request_.depth.value_or(source.pixels.depth()),
                                 (request_.allocator ? request_.allocator : heap()).get(), request_.reduced});
    return std::move(result_);
}

io::Picture Run::run_steps(const io::Picture& source, Steps steps, const Wanted& wanted) {
    const auto last = std::ranges::find_if(steps.rbegin(), steps.rend(),
                                           [](const filters::Step& step) { return step.enabled && step.network(); });
    const std::optional<nn::PictureJob> job = last != steps.rend() ? last->network() : std::nullopt;
    if (!job) {
        return run_filters({source}, steps, wanted);
    }
    const Steps before(steps.begin(), last.base() - 1);
    const Steps after(last.base(), steps.end());
    const io::Picture input =
        std::ranges::any_of(before, is_on) ? run_steps(source, before, {.allocator = &scratch_}) : source;
    const Size size = input.pixels.size().scaled(job->scale());
    const bool is_final = wanted.scale == 1 && std::ranges::none_of(after, is_on);
    // Where more follows, the system backs only the part of this that is made.
    Image output = is_final ? Image(wanted.within(size).size(), wanted.depth, *wanted.allocator)
                            : Image(size, Depth::f32, scratch_);
    output.set_opaque(input.pixels.opaque() && job->meaning != nn::Meaning::mask);
    if (is_final) {
        run_network(*job, input, wanted.within(size), output);
        return {output, input.profile};
    }
    Rect made;
    const auto make = [&](const Rect& part) {
        if (!made.contains(part)) {
            run_network(*job, input, part, output.part(part));
            made = part;
        }
    };
    return run_filters({{output, input.profile}, make}, after,
                       {wanted.scale, wanted.region, wanted.depth, wanted.allocator});
}

io::Picture Run::run_filters(const Source& source, Steps steps, const Wanted& wanted) {
    const Image& pixels = source.picture.pixels;
    const bool on_gpu = request_.backend == Backend::gpu;
    // Statistics come from the CPU wherever it can make them, so that both back ends start from the same ones.
    const Sampler sampler = [&](const Plan& plan) {
        source.make(Rect::of(pixels.size()));
        Image sample(plan.size(), Depth::f32, scratch_);
        sample.set_opaque(plan.opaque());
        Outcome unused;
        run_task({plan, pixels, Rect::of(plan.size()), sample, turn_, request_.stop}, on_gpu && plan.needs_vulkan(),
                 unused);
        return sample;
    };
    const Image& given = wanted.reduced.empty() ? pixels : wanted.reduced;
    const Plan plan = make_plan(source.picture, steps, {wanted.scale, given.size(), request_.optimise}, sampler);
    const Rect region = wanted.within(plan.size());
    source.make(plan.regions(region).front());

    Image output(region.size(), wanted.depth, *wanted.allocator);
    output.set_opaque(plan.opaque());
    std::vector<std::string> names;
    std::ranges::transform(plan.passes, std::back_inserter(names), &Pass::name);
    add_times(names,
              run_task({plan, given, region, output, turn_, request_.stop, request_.tile_pixels}, on_gpu, result_));
    return {output, plan.profile};
}

GpuTimes Run::run_task(const Task& task, bool on_gpu, Outcome& outcome) {
    GpuTimes times;
    const Attempts attempts{
        .on_gpu =
            [&](gpu::Scheduler& scheduler) {
                times = render_on_gpu(task, scheduler, request_.gpu);
                outcome.device = scheduler.adapter().label();
            },
        .on_cpu =
            [&] {
                if (task.plan.needs_vulkan()) {
                    render_on_gpu(task, devices_.software(), {});
                } else {
                    render_on_cpu(task);
                }
                outcome.device = task.plan.needs_vulkan() ? shader_on_cpu_label : cpu_label;
            },
    };
    on_gpu ? devices_.prefer_gpu(attempts, request_.may_fall_back, outcome.warnings) : attempts.on_cpu();
    return times;
}

void Run::add_times(const std::vector<std::string>& pass_names, const GpuTimes& times) {
    result_.pass_names.insert(result_.pass_names.end(), pass_names.begin(), pass_names.end());
    GpuTimes& total = result_.gpu;
    total.upload_ms += times.upload_ms;
    total.pass_ms.insert(total.pass_ms.end(), times.pass_ms.begin(), times.pass_ms.end());
    total.download_ms += times.download_ms;
    total.tiles += times.tiles;
    total.tile_bytes = std::max(total.tile_bytes, times.tile_bytes);
}

} // namespace lorikeet::render
