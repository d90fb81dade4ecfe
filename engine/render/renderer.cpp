#include "engine/render/renderer.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/gpu/error.hpp"
#include "engine/render/cpu_backend.hpp"

#include <fmt/format.h>

namespace lorikeet::render {
namespace {

const gpu::Adapter& software_adapter() {
    for (const gpu::Adapter& adapter : gpu::adapters().usable) {
        if (adapter.software()) {
            return adapter;
        }
    }
    throw NoSoftwareDevice();
}

} // namespace

gpu::Scheduler& Renderer::scheduler() {
    const std::scoped_lock lock(opening_);
    if (!choice_.adapter) {
        throw gpu::DeviceError("there is no GPU to use");
    }
    if (!scheduler_) {
        scheduler_ = std::make_unique<gpu::Scheduler>(*choice_.adapter, gpu_memory_);
    }
    return *scheduler_;
}

std::shared_ptr<Allocator> Renderer::host_pool() {
    try {
        return scheduler().host_pool();
    } catch (const gpu::DeviceError&) {
        return heap_pool_;
    }
}

Rendered Renderer::render(const io::Picture& source, const filters::Recipe& recipe, const Request& request) {
    Turnstile::Turn turn(turnstile_, request.priority, request.stop);
    const Stopwatch watch;
    const bool on_gpu = request.backend.value_or(choice_.backend) == Backend::gpu;
    Rendered result;

    // Statistics come from the CPU wherever it can make them, so that both back ends start from the same ones.
    const Sampler sampler = [&](const Plan& plan) {
        Image sample(plan.size(), Depth::f32, *heap_pool_);
        sample.set_opaque(plan.opaque());
        const Task task{plan, source.pixels, Rect::of(plan.size()), sample, turn, request.stop};
        Rendered unused;
        on_gpu&& plan.needs_vulkan() ? run_on_gpu(task, request, unused) : run_on_cpu(task, unused);
        return sample;
    };
    const Image& given = request.reduced.empty() ? source.pixels : request.reduced;
    const Plan plan = make_plan(source, recipe, {request.scale, given.size(), request.optimise}, sampler);
    const Rect region = request.region.value_or(Rect::of(plan.size()));
    if (region.empty() || !Rect::of(plan.size()).contains(region)) {
        throw std::invalid_argument("the region to render is not inside the picture");
    }

    Image output(region.size(), request.depth.value_or(source.pixels.depth()),
                 *(request.allocator ? request.allocator : heap()));
    output.set_opaque(plan.opaque());
    const Task task{plan, given, region, output, turn, request.stop, request.tile_pixels};
    on_gpu ? run_on_gpu(task, request, result) : run_on_cpu(task, result);

    result.picture = {output, plan.profile};
    for (const Pass& pass : plan.passes) {
        result.pass_names.push_back(pass.name);
    }
    result.wall_ms = watch.milliseconds();
    return result;
}

void Renderer::run_on_gpu(const Task& task, const Request& request, Rendered& result) {
    const auto attempt = [&] {
        result.gpu = render_on_gpu(task, scheduler(), request.gpu);
        result.device = scheduler().adapter().label();
    };
    try {
        try {
            scheduler().restore_budget();
            attempt();
        } catch (const gpu::OutOfMemory& error) {
            scheduler().shrink_budget();
            attempt();
            result.warnings.push_back(fmt::format("{}, so smaller tiles were used", error.what()));
        } catch (const gpu::DeviceLost& error) {
            scheduler().replace_device();
            attempt();
            result.warnings.push_back(fmt::format("{}, and was started again", error.what()));
        }
    } catch (const gpu::DeviceError& error) {
        if (!request.may_fall_back) {
            throw;
        }
        run_on_cpu(task, result);
        result.warnings.push_back(fmt::format("{}, so the CPU did the work", error.what()));
    }
}

void Renderer::run_on_cpu(const Task& task, Rendered& result) {
    if (!task.plan.needs_vulkan()) {
        render_on_cpu(task);
        result.device = cpu_label;
        return;
    }
    if (!software_) {
        software_ = std::make_unique<gpu::Scheduler>(software_adapter(), std::nullopt);
    }
    render_on_gpu(task, *software_, {});
    result.device = shader_on_cpu_label;
}

} // namespace lorikeet::render
