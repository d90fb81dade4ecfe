#include "engine/bench/limits.hpp"

#include "engine/bench/model_inputs.hpp"
#include "engine/bench/repetition.hpp"
#include "engine/bench/tensor_benchmark.hpp"
#include "engine/bench/workloads.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/models/architectures.hpp"

#include <fmt/format.h>

namespace lorikeet::bench {
namespace {

constexpr double budget_ms = 100;
/// Far more than the caches hold.
constexpr Size copied{6000, 4000};

Limits of_cpu(const BenchmarkOptions& options) {
    const ThreadLimit limit(options.threads);
    const Image from = test_pattern(copied);
    const Image to(copied, Depth::u8);
    const auto copy = [&] {
        throw_if_stopped(options.stop);
        const Stopwatch watch;
        copy_pixels(from, to);
        return watch.milliseconds();
    };
    const double bytes = 2e-6 * double(Image::bytes_needed(copied, Depth::u8)) / median_time(copy, budget_ms);
    render::Engine cpu({});
    const Timing product = measure_tensors(cpu, matrix_work(thread_count() > 4 ? 2048 : 1024, 1),
                                           {.budget_ms = budget_ms, .threads = options.threads, .stop = options.stop});
    const double flops = product.rates.value_or(Rates()).cpu.value_or(0);
    return {bytes, flops, flops};
}

/// Each pass changes the numbers, since some hardware is faster on zeros.
constexpr const char* copy_shader = R"(
    layout(local_size_x = 256) in;
    layout(binding = 1) readonly buffer From { uvec4 from[]; };
    layout(binding = 2) writeonly buffer To { uvec4 to[]; };
    void main() {
        uint i = gl_GlobalInvocationID.x;
        to[i] = from[i] + i * 2654435761u;
    })";

constexpr double flops_a_thread = 512 * 4 * 4 * 2;
constexpr const char* arithmetic_shader = R"(
    layout(local_size_x = 256) in;
    layout(binding = 2) writeonly buffer To { vec4 to[]; };
    void main() {
        vec4 a = vec4(1, 2, 3, 4) / float(gl_GlobalInvocationID.x + 5u), b = a + 1.0, c = a + 2.0, d = a + 3.0;
        float k = a.x;
        for (int i = 0; i < 512; ++i) {
            a = a * k + k, b = b * k + k, c = c * k + k, d = d * k + k;
        }
        to[gl_GlobalInvocationID.x] = a + b + c + d;
    })";

Limits of_gpu(gpu::Scheduler& scheduler, const std::stop_token& stop) {
    constexpr std::size_t group_bytes = 256 * 16;
    const std::size_t groups = std::min(Image::bytes_needed(copied, Depth::u8), scheduler.slot_budget()) / group_bytes;
    gpu::Device& device = scheduler.device();
    std::array buffers{device.allocate_on_device(groups * group_bytes),
                       device.allocate_on_device(groups * group_bytes)};
    gpu::Stream stream(device);
    const auto run = [&](const char* shader, std::size_t count) {
        throw_if_stopped(stop);
        gpu::Dispatch dispatch{.kernel = device.kernel(shader), .groups = {std::uint32_t(count), 1}};
        std::swap(buffers[0], buffers[1]);
        dispatch.bindings[1] = {buffers[0].get(), 0, groups * group_bytes};
        dispatch.bindings[2] = {buffers[1].get(), 0, groups * group_bytes};
        stream.submit({.dispatches = {dispatch}});
        return std::max(stream.wait().dispatch_ms.front(), 1e-6);
    };
    const std::size_t busy_groups = std::min<std::size_t>(groups, scheduler.adapter().software() ? 32 : 4096);
    wake_up(scheduler.adapter(), [&] { run(arithmetic_shader, busy_groups); });
    const double flops = 1e-6 * flops_a_thread * double(256 * busy_groups) /
                         median_time([&] { return run(arithmetic_shader, busy_groups); }, budget_ms);
    return {2e-6 * double(groups * group_bytes) / median_time([&] { return run(copy_shader, groups); }, budget_ms),
            flops, flops};
}

double network_flops(render::Engine& engine, const BenchmarkOptions& options) {
    constexpr int layers = 6;
    constexpr int channels = 256;
    const int side = engine.scheduler().adapter().kind == gpu::AdapterKind::discrete ? 256 : 64;
    const auto model = std::make_shared<const nn::Model>(models::compact_upscaler(1, layers, channels));
    const std::vector<nn::Tensor> inputs = made_up_inputs(model, {}, {side, side});
    const auto run = [&] {
        return engine.infer(model, inputs, options.request(render::Backend::gpu)).times.compute_ms;
    };
    return 2e-6 * 9 * channels * channels * layers * side * side / std::max(median_time(run, budget_ms), 1e-6);
}

} // namespace

BothLimits measure_limits(render::Engine& engine, const BenchmarkOptions& options, bool with_networks) {
    BothLimits limits;
    if (options.cpu) {
        // The user's limit on pixels is for the user's photos.
        const Host::Scope scope(std::make_shared<Host>());
        limits.cpu = of_cpu(options);
    }
    if (const std::optional<gpu::Adapter>& adapter = engine.choice().adapter) {
        Limits& found = limits.gpu.emplace();
        engine.compute([&](nn::Runtime&, const nn::Processor& processor,
                           const PriorityLock::Hold&) { found = of_gpu(*processor.scheduler, options.stop); },
                       options.request(render::Backend::gpu));
        if (with_networks && !adapter->software()) {
            found.network_flops = std::max(found.flops, network_flops(engine, options));
        }
    }
    return limits;
}

std::optional<Nearness> nearness(const render::Effort& effort, double milliseconds,
                                 const std::optional<Limits>& limits) {
    if (!limits || effort.operations == 0 || std::min({milliseconds, limits->bytes, limits->flops}) <= 0) {
        return std::nullopt;
    }
    const double memory_ms = 1e-6 * effort.bytes / limits->bytes;
    const double arithmetic_ms =
        1e-6 * (effort.operations / limits->flops + effort.network_flops / limits->network_flops);
    return Nearness{memory_ms >= arithmetic_ms, std::min(std::max(memory_ms, arithmetic_ms) / milliseconds, 1.0)};
}

std::string nearness_text(const std::optional<Nearness>& nearness) {
    return nearness ? fmt::format(", {:.0f}% of {} limit", 100 * nearness->share,
                                  nearness->is_memory ? "memory" : "arithmetic")
                    : "";
}

} // namespace lorikeet::bench
