#include "engine/nn/runtime.hpp"

#include "engine/core/system/platform.hpp"
#include "engine/nn/cpu/cpu_executable.hpp"
#include "engine/nn/gpu/gpu_executable.hpp"
#include "engine/nn/gpu/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace lorikeet::nn {
namespace {

/// Of a running program. What is only kept in case it is wanted again gets less.
std::size_t cpu_budget() {
    return platform::usable_memory() / 2;
}
constexpr std::size_t kept_on_cpu = 1024 * mebibyte;

float* floats_at(Executable& executable, const Value& port) {
    return reinterpret_cast<float*>(executable.port(0, port)->bytes().data());
}

std::string variant_for(const Model& model, std::span<const Tensor> inputs) {
    static std::atomic<std::uint64_t> one_offs = 0;
    std::string variant = "tensors";
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        variant += fmt::format(" {}", to_text(inputs[i].shape));
        if (i < model.graph().inputs.size() && model.needs_values_of(i)) {
            variant += fmt::format(" #{}", ++one_offs);
        }
    }
    return variant;
}

} // namespace

Precision precision_named(std::string_view name) {
    if (name != "auto" && name != "fp32" && name != "fp16") {
        throw UsageError(fmt::format("the precision must be auto, fp32 or fp16, not '{}'", name));
    }
    if (name == "auto") {
        return Precision::automatic;
    }
    return name == "fp32" ? Precision::fp32 : Precision::fp16;
}

Processor Processor::gpu(gpu::Scheduler& scheduler, Precision precision) {
    if (const std::optional<Arithmetic> matrices =
            precision != Precision::fp32 ? tuned_matrices(scheduler) : std::nullopt) {
        return {&scheduler, *matrices};
    }
    return {&scheduler, precision == Precision::fp16 ? tuned_fp16(scheduler) : tuned_fp32(scheduler)};
}

std::shared_ptr<Executable> Runtime::prepare(const std::shared_ptr<const Model>& model, const std::string& variant,
                                             const Processor& processor, std::size_t lanes,
                                             const std::function<Program()>& lower) {
    const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.model == model && entry.variant == variant && entry.processor == processor && entry.lanes >= lanes;
    });
    if (known != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, known);
        return known->executable;
    }
    Entry entry{model, variant, processor, lanes};
    if (gpu::Scheduler* const scheduler = processor.scheduler) {
        GpuPlan plan(lower(), processor.arithmetic, scheduler->device().limits());
        entry.memory = plan.memory(lanes);
        if (entry.memory > scheduler->most_reserved()) {
            throw TooLarge(entry.memory, scheduler->most_reserved());
        }
        make_room(scheduler, entry.memory, scheduler->most_reserved());
        entry.executable = compile_for_gpu(std::move(plan), scheduler->device(), processor.time_layers);
    } else {
        // Its arena is not touched until it runs.
        entry.executable = compile_for_cpu(lower(), cpu_budget());
        entry.memory = entry.executable->memory();
        make_room(nullptr, entry.memory, kept_on_cpu);
    }
    return entries_.emplace_front(std::move(entry)).executable;
}

void Runtime::make_room(gpu::Scheduler* scheduler, std::size_t needed, std::size_t budget) {
    constexpr int most_kept = 6;
    int kept = 0;
    entries_.remove_if([&](const Entry& entry) {
        if (entry.processor.scheduler != scheduler) {
            return false;
        }
        const bool stays = ++kept < most_kept && needed + entry.memory <= budget;
        needed += stays ? entry.memory : 0;
        return !stays;
    });
    if (scheduler != nullptr) {
        scheduler->reserve(needed);
    }
}

void Runtime::clear() {
    for (const Entry& entry : entries_) {
        if (entry.processor.scheduler != nullptr) {
            entry.processor.scheduler->reserve(0);
        }
    }
    entries_.clear();
}

Inference run_once(Executable& executable, const std::stop_token& stop) {
    executable.start(0, stop);
    Inference result{.times = executable.finish(0), .memory = executable.memory()};
    for (const Value& output : executable.program().outputs) {
        const float* const first = floats_at(executable, output);
        result.outputs.push_back(Tensor::of_reals(output.shape, {first, first + output.count()}));
        result.outputs.back().kind = output.kind;
    }
    for (std::size_t i = 0; i < result.times.layer_ms.size(); ++i) {
        result.layer_names.push_back(executable.program().layers[i].label());
    }
    return result;
}

Inference infer(Runtime& runtime, const std::shared_ptr<const Model>& model, std::span<const Tensor> inputs,
                const Processor& processor, const std::stop_token& stop, const OnProgress& on_progress) {
    Executable& executable =
        *runtime.prepare(model, variant_for(*model, inputs), processor, 1, [&] { return model->program_for(inputs); });
    for (std::size_t i = 0, next = 0; i < inputs.size(); ++i) {
        if (!model->needs_values_of(i)) {
            std::ranges::copy(inputs[i].floats(), floats_at(executable, executable.program().inputs.at(next++)));
        }
    }
    executable.on_progress = on_progress;
    return run_once(executable, stop);
}

} // namespace lorikeet::nn
