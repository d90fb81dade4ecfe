#include "engine/render/engine.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/gpu/error.hpp"
#include "engine/recipe/development.hpp"
#include "engine/render/evaluator.hpp"
#include "engine/render/graph/mask_nodes.hpp"
#include "engine/render/strips.hpp"

namespace lorikeet::render {

Engine::Engine(DeviceChoice choice, std::optional<std::size_t> gpu_memory, nn::Precision precision)
    : host_(Host::current() != nullptr ? Host::share_current() : std::make_shared<Host>()),
      devices_(std::move(choice), gpu_memory), precision_(precision), cache_(platform::usable_memory() / 4) {}

template <class Action>
Rendered Engine::in_turn(Request request, Action action) {
    const Host::Scope scope(host_);
    const Stopwatch waiting;
    PriorityLock unshared;
    PriorityLock::Hold turn(request.takes_turn ? lock_ : unshared, request.priority, request.stop);
    const double waited_ms = waiting.milliseconds();
    const ThreadLimit limit(request.threads);
    const Stopwatch watch;
    request.backend = request.backend.value_or(choice().backend);
    request.precision = request.precision.value_or(precision_);
    Executor executor(devices_, turn, request);
    action(executor, request);
    executor.account().waited_ms = waited_ms;
    executor.account().wall_ms = watch.milliseconds();
    return std::move(executor.account());
}

std::optional<Rendered> Engine::evaluate(const io::Picture& source, const recipe::Recipe& recipe,
                                         const Request& request, bool may_run_networks) {
    const Host::Scope scope(host_);
    output_size(recipe, request.full_size.value_or(
                            source.pixels.size())); // Whatever is past the limits is refused before any step runs.
    const io::Picture start = recipe::source_for(recipe, source);
    std::optional<io::Picture> picture;
    Rendered rendered = in_turn(request, [&](Executor& executor, const Request& settled) {
        const auto preview_memory = [&] { return settled.backend == Backend::gpu ? host_pool() : heap(); };
        picture =
            Evaluator(executor, settled,
                      {request.cached ? &cache_ : nullptr, *heap_pool_, objects_, preview_memory, may_run_networks})
                .render(start, recipe);
    });
    if (!picture) {
        return std::nullopt;
    }
    rendered.picture = std::move(*picture);
    return rendered;
}

Rendered Engine::render(const io::Picture& source, const recipe::Recipe& recipe, const Request& request) {
    return evaluate(source, recipe, request, true).value_or(Rendered());
}

std::optional<Rendered> Engine::render_without_networks(const io::Picture& source, const recipe::Recipe& recipe,
                                                        const Request& request) {
    return evaluate(source, recipe, request, false);
}

RenderedStream Engine::stream(const io::StreamedPicture& source, const recipe::Recipe& recipe, const Request& request) {
    if (source.sensor || !works_in_strips(recipe)) {
        return RenderedStream::of(render(source.whole(), recipe, request));
    }
    const Host::Scope scope(host_);
    const std::shared_ptr<RowWindow> input = source.rows;
    output_size(recipe, input->size());
    const NodePtr given =
        source_node(Format{input->size(), input->depth(), input->opaque(), source.profile}, {.optics = source.optics});
    const Graph graph = compile(given, recipe, {}, {}).value_or(Graph());
    const NodePtr output = graph.output;
    const Plan plan = make_plan(output);
    const Size size = output->format.size;
    const bool needs_device = request.backend.value_or(choice().backend) == Backend::gpu || plan.needs_vulkan();
    const auto outcome = std::make_shared<Outcome>(Outcome{.warnings = graph.warnings});
    Request for_strips = request;
    for_strips.takes_turn = needs_device; // The files of a batch need not wait for each other.
    const auto read = [=, this](int top, const Image& strip) {
        const Rect rows{0, top, size.width, strip.height()};
        const int still_needed = plan.regions(Rect::between(0, top, size.width, size.height)).front().y;
        const ImagePart part = input->reach(still_needed, plan.regions(rows).front().bottom());
        const Rendered made = in_turn(for_strips, [&](Executor& executor, const Request& /*settled*/) {
            executor.run(plan, leaves_of_strip(plan, rows, part, request.stop), {strip, rows});
        });
        outcome->device = made.device;
        outcome->wall_ms += made.wall_ms;
        outcome->waited_ms += made.waited_ms;
        add_new(outcome->warnings, made.warnings);
        outcome->steps.resize(made.steps.size());
        for (std::size_t i = 0; i < made.steps.size(); ++i) {
            outcome->steps[i] = {made.steps[i].name, outcome->steps[i].ms + made.steps[i].ms};
        }
        if (rows.bottom() == size.height) {
            input->reach(input->size().height - 1, input->size().height); // Damage in the last rows is still damage.
        }
    };
    // Each submission to a GPU costs the same, and the CPU's strips should stay in its caches.
    const int pixels = needs_device ? 4'000'000 : 250'000 * request.threads.value_or(thread_count());
    const RowStream rows{size, request.depth.value_or(input->depth()), output->format.opaque, strip_rows(plan, pixels),
                         read};
    return {{std::make_shared<RowWindow>(rows, request.allocator ? request.allocator : heap()), output->format.profile},
            outcome};
}

filters::SelectionPtr Engine::select_object(const io::Picture& source, const recipe::MaskPart& part,
                                            const Request& request) {
    filters::SelectionPtr selection;
    in_turn(request, [&](Executor& executor, const Request& settled) {
        Evaluator evaluator(executor, settled, {request.cached ? &cache_ : nullptr, *heap_pool_, objects_});
        selection = selection_of(
            part, {.source = source_node(source), .measure = std::bind_front(&Evaluator::measure, &evaluator)});
    });
    return selection;
}

Inferred Engine::infer(const std::shared_ptr<const nn::Model>& model, std::span<const nn::Tensor> inputs,
                       const Request& request) {
    nn::Inference inference;
    const Rendered account = in_turn(
        request, [&](Executor& executor, const Request& /*settled*/) { inference = executor.infer(model, inputs); });
    return {std::move(inference), static_cast<const Outcome&>(account)};
}

Inferred Engine::look(const nn::PictureJob& job, const io::Picture& picture, const Request& request) {
    const io::Picture photo = recipe::source_for({}, picture);
    nn::Inference inference;
    const Rendered account = in_turn(request, [&](Executor& executor, const Request& settled) {
        Evaluator evaluator(executor, settled, {.scratch = *heap_pool_, .objects = objects_});
        const NodePtr view = squeezed_for_network(source_node(photo), job.view_size(picture.pixels.size()), 0);
        inference = executor.look(job, evaluator.sample(view).value_or(Image()));
    });
    return {std::move(inference), static_cast<const Outcome&>(account)};
}

Outcome Engine::compute(const NetworkWork& work, Request request) {
    request.precision = nn::Precision::fp32;
    const Rendered account =
        in_turn(request, [&](Executor& executor, const Request& /*settled*/) { executor.compute(work); });
    return static_cast<const Outcome&>(account);
}

std::shared_ptr<Allocator> Engine::result_pool() {
    return choice().backend == Backend::gpu ? host_pool() : heap_pool_;
}

std::shared_ptr<Allocator> Engine::host_pool() {
    try {
        return scheduler().host_pool();
    } catch (const gpu::DeviceError&) {
        return heap_pool_;
    }
}

} // namespace lorikeet::render
