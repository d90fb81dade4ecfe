#include "engine/render/renderer.hpp"

#include "engine/core/parallel.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/gpu/error.hpp"
#include "engine/render/run.hpp"

namespace lorikeet::render {

template <class Action>
auto Renderer::in_turn(Request request, Action action) {
    Turnstile::Turn turn(turnstile_, request.priority, request.stop);
    const ThreadLimit limit(request.threads);
    const Stopwatch watch;
    request.backend = request.backend.value_or(choice().backend);
    request.precision = request.precision.value_or(precision_);
    Run run(devices_, turn, request, *heap_pool_);
    auto result = action(run);
    result.wall_ms = watch.milliseconds();
    return result;
}

Rendered Renderer::render(const io::Picture& source, const filters::Recipe& recipe, const Request& request) {
    output_size(recipe, source.pixels.size()); // Whatever is past the limits is refused before any step runs.
    return in_turn(request, [&](Run& run) { return run.render(source, recipe); });
}

Inferred Renderer::infer(const std::shared_ptr<const nn::Model>& model, std::span<const nn::Tensor> inputs,
                         const Request& request) {
    return in_turn(request, [&](Run& run) { return run.infer(model, inputs); });
}

Inferred Renderer::look(const nn::PictureJob& job, const io::Picture& picture, const Request& request) {
    return in_turn(request, [&](Run& run) { return run.look(job, picture); });
}

Outcome Renderer::compute(const NetworkWork& work, Request request) {
    request.precision = nn::Precision::fp32;
    return in_turn(request, [&](Run& run) { return run.compute(work); });
}

std::shared_ptr<Allocator> Renderer::result_pool() {
    return choice().backend == Backend::gpu ? host_pool() : heap_pool_;
}

std::shared_ptr<Allocator> Renderer::host_pool() {
    try {
        return scheduler().host_pool();
    } catch (const gpu::DeviceError&) {
        return heap_pool_;
    }
}

} // namespace lorikeet::render
