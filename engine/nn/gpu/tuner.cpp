#include "engine/nn/gpu/tuner.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/nn/cpu/cpu_executable.hpp"
#include "engine/nn/gpu/gpu_executable.hpp"
#include "engine/nn/gpu/layer_shader.hpp"
#include "engine/nn/gpu/trial_networks.hpp"

namespace lorikeet::nn {
namespace {

/// All at once, on all threads.
void compile(gpu::Device& device, const std::vector<GpuPlan>& plans) {
    std::vector<std::string> sources;
    for (const GpuPlan& plan : plans) {
        for (std::size_t i = 0; i < plan.tilings.size(); ++i) {
            sources.push_back(
                make_shader(plan.program, plan.program.layers[i], plan.tilings[i], plan.arithmetic).source);
        }
    }
    device.kernels(sources);
}

std::unique_ptr<Executable> load_timing_network(gpu::Device& device, const Candidate& candidate, int side) {
    auto executable = compile_for_gpu({timing_network(side), candidate.arithmetic, device.limits()}, device, true);
    fill_input(*executable);
    return executable;
}

double heaviest_layer_ms(Executable& executable) {
    executable.start(0, {});
    const std::vector<Layer>& layers = executable.program().layers;
    return executable.finish(0).layer_ms.at(std::ranges::max_element(layers, {}, &Layer::flops) - layers.begin());
}

constexpr int least_side = 192;

/// A fast GPU needs a large picture to be kept full, and a slow one would take too long over that.
int choose_side(gpu::Scheduler& scheduler, std::span<const Candidate> candidates) {
    int side = least_side;
    for (; side < 768; side *= 2) {
        const std::unique_ptr<Executable> probe = load_timing_network(scheduler.device(), candidates.front(), side);
        if (heaviest_layer_ms(*probe) > 2 || 4 * probe->memory() * candidates.size() > scheduler.slot_budget()) {
            break;
        }
    }
    return side;
}

/// The first, unless another is clearly faster. They take turns, since an idle GPU is slow to raise its clock.
const Candidate& fastest(gpu::Scheduler& scheduler, const std::vector<Candidate>& candidates) {
    std::vector<GpuPlan> plans;
    plans.reserve(candidates.size());
    for (const Candidate& candidate : candidates) {
        plans.emplace_back(timing_network(least_side), candidate.arithmetic, scheduler.device().limits());
    }
    compile(scheduler.device(), plans);
    const int side = choose_side(scheduler, candidates);
    std::vector<std::unique_ptr<Executable>> executables;
    executables.reserve(candidates.size());
    for (const Candidate& candidate : candidates) {
        executables.push_back(load_timing_network(scheduler.device(), candidate, side));
    }
    std::vector<double> times(candidates.size(), HUGE_VAL);
    const Stopwatch watch;
    for (int round = 0; round < 30 && watch.milliseconds() < 100; ++round) {
        for (std::size_t i = 0; i < times.size(); ++i) {
            times[i] = std::min(times[i], heaviest_layer_ms(*executables[i]) * (i == 0 ? 1 : 1.08));
        }
    }
    return candidates[std::ranges::min_element(times) - times.begin()];
}

std::vector<float> results_of(Executable& executable) {
    fill_input(executable);
    executable.start(0, {});
    executable.finish(0);
    std::vector<float> all;
    for (const Value& output : executable.program().outputs) {
        const auto* const first = reinterpret_cast<const float*>(executable.port(0, output)->bytes().data());
        all.insert(all.end(), first, first + output.count());
    }
    return all;
}

bool agrees_with_cpu(gpu::Device& device, const Arithmetic& arithmetic) {
    const std::vector<float> expected = results_of(*compile_for_cpu(checking_network(), SIZE_MAX));
    return std::ranges::equal(
        results_of(*compile_for_gpu({checking_network(), arithmetic, device.limits()}, device, false)), expected,
        [](float a, float b) { return std::abs(a - b) <= 0.02F; });
}

} // namespace

std::vector<Candidate> fp32_candidates() {
    return {{"large tiles", {}}, {"medium tiles", {.tiles = Tiles::medium}}};
}

std::vector<Candidate> matrix_candidates(const gpu::Features& features) {
    const auto with = [&](Tiles tiles) {
        return Arithmetic{true, features.matrices, features.team_size, features.shape, tiles};
    };
    std::vector<Candidate> candidates{{"large tiles", with(Tiles::large)},
                                      {"medium tiles", with(Tiles::medium)},
                                      {"small tiles", with(Tiles::small)},
                                      {"plain products", with(Tiles::plain)},
                                      {"no use, since plain shaders are faster", {}}};
    // AMD's GPUs, whose subgroups are usually of 64, hold each factor twice. Large tiles would spill their registers.
    if (features.subgroup_size == 64) {
        candidates.erase(candidates.begin());
    }
    return candidates;
}

Arithmetic tuned_fp32(gpu::Scheduler& scheduler) {
    if (scheduler.adapter().software()) {
        return {};
    }
    const std::vector<Candidate> candidates = fp32_candidates();
    const auto choice =
        scheduler.device().record().settle("networks in fp32", [&] { return fastest(scheduler, candidates).name; });
    return candidates.at(choice == candidates.back().name ? 1 : 0).arithmetic;
}

std::optional<Arithmetic> tuned_matrices(gpu::Scheduler& scheduler) {
    gpu::Device& device = scheduler.device();
    const gpu::Features& features = device.features();
    if (features.matrices == gpu::Matrices::none || scheduler.adapter().software()) {
        return std::nullopt;
    }
    const std::vector<Candidate> candidates = matrix_candidates(features);
    const auto choice = device.record().settle("cooperative matrices", [&] {
        const Candidate& winner = fastest(scheduler, candidates);
        return agrees_with_cpu(device, winner.arithmetic) ? std::optional(winner.name) : std::nullopt;
    });
    const auto chosen = std::ranges::find(candidates, choice.value_or(""), &Candidate::name);
    return chosen != candidates.end() && chosen->arithmetic.halves ? std::optional(chosen->arithmetic) : std::nullopt;
}

Arithmetic tuned_fp16(gpu::Scheduler& scheduler) {
    gpu::Device& device = scheduler.device();
    Arithmetic arithmetic = tuned_fp32(scheduler);
    arithmetic.halves = device.features().half_storage && device.record().allows("fp16 storage", [&] {
        return agrees_with_cpu(device, {.halves = true, .tiles = arithmetic.tiles});
    });
    return arithmetic;
}

} // namespace lorikeet::nn
