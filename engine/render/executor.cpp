#include "engine/render/executor.hpp"

#include "engine/gpu/error.hpp"
#include "engine/render/cpu/backend.hpp"

#include <fmt/format.h>

namespace lorikeet::render {

bool Executor::prefers_real_gpu() const {
    const std::optional<gpu::Adapter>& adapter = devices_.choice().adapter;
    return request_.backend == Backend::gpu && adapter && !adapter->software();
}

void Executor::run(const Plan& plan, std::span<const ImagePart> leaves, const ImagePart& output,
                   const OnProgress& on_progress) {
    const Task task{plan, leaves, output, turn_, request_.stop, request_.tile_pixels, on_progress, devices_.networks()};
    PlanTimes times;
    on_processor(
        [&](const nn::Processor& processor) {
            if (processor.scheduler != nullptr) {
                times = render_on_gpu(task, processor, request_.gpu);
            } else {
                if (!output.pixels.is_on_host() ||
                    !std::ranges::all_of(leaves, &Image::is_on_host, &ImagePart::pixels)) {
                    throw gpu::DeviceError("the picture is in the GPU's memory, where the CPU cannot reach it");
                }
                times = plan.needs_vulkan() ? render_on_gpu(task, {&devices_.software()}, {}) : render_on_cpu(task);
            }
        },
        plan.network_count() > 0);
    const std::vector<Effort> efforts = plan.efforts(output.rect, output.pixels.depth(), account_.device == cpu_label);
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        const Pass& pass = plan.passes[i];
        add_pass({pass.name, times.pass_ms[i], std::move(times.layer_ms[i]), efforts[i]}, pass.continues);
        if (pass.network() != nullptr) {
            add_warnings(pass.network()->network->model()->warnings());
        }
    }
    add_transfers(times);
    if (account_.device == cpu_label && plan.needs_vulkan()) {
        account_.device = shader_on_cpu_label;
    }
}

void Executor::copy(const NodePtr& node, const ImagePart& from, const ImagePart& to) {
    run({{node}, {{.name = "copy", .result = node}}}, {&from, 1}, to);
}

void Executor::run_aside(const Plan& plan, std::span<const ImagePart> leaves, const ImagePart& output) {
    render_on_cpu({plan, leaves, output, turn_, request_.stop, 0, {}, devices_.networks()});
}

void Executor::run_blended(const Node& network, const Image& input, const ImagePart& output, nn::KeptTiles* kept,
                           const OnProgress& on_progress) {
    const nn::PictureJob& job = *network.as<nn::PictureJob>();
    nn::PictureReport report;
    on_processor([&](const nn::Processor& processor) {
        report = nn::run_on_picture(devices_.networks(), processor,
                                    {job, input.size(), ImagePart::whole(input), output, turn_, request_.stop,
                                     request_.gpu.overlap, on_progress, kept});
    });
    add_warnings(job.network->model()->warnings());
    add_network(job.name, report);
}

nn::Inference Executor::look(const nn::PictureJob& job, const Image& view) {
    nn::Inference inference;
    on_processor([&](const nn::Processor& processor) {
        inference = nn::look_at(devices_.networks(), processor, job, view, request_.stop);
    });
    add_warnings(job.network->model()->warnings());
    add_network(job.name, {inference.times, inference.layer_names, 1, inference.memory});
    return inference;
}

nn::Inference Executor::infer(const std::shared_ptr<const nn::Model>& model, std::span<const nn::Tensor> inputs) {
    nn::Inference inference;
    add_warnings(model->warnings());
    on_processor([&](const nn::Processor& processor) {
        inference = nn::infer(devices_.networks(), model, inputs, processor, request_.stop);
    });
    return inference;
}

nn::Inference Executor::infer_on_fastest(const std::string& name, const std::shared_ptr<const nn::Model>& model,
                                         std::span<const nn::Tensor> inputs) {
    nn::Inference inference;
    const Work work = [&](const nn::Processor& processor) {
        inference =
            nn::infer(devices_.networks(), model, inputs, processor, request_.stop, request_.on_object_progress);
    };
    prefers_real_gpu() ? on_processor(work) : work({});
    add_network(name, {inference.times, inference.layer_names, 1, inference.memory});
    return inference;
}

void Executor::compute(const NetworkWork& work) {
    on_processor([&](const nn::Processor& processor) { work(devices_.networks(), processor, turn_); });
}

void Executor::on_processor(const Work& work, bool has_networks) {
    const Attempts attempts{
        .on_gpu = [&](gpu::Scheduler& scheduler) { on_gpu(work, scheduler, has_networks); },
        .on_cpu =
            [&] {
                work({});
                account_.device = cpu_label;
            },
    };
    Warnings warnings;
    request_.backend == Backend::gpu ? devices_.prefer_gpu(attempts, request_.may_fall_back, warnings)
                                     : attempts.on_cpu();
    add_warnings(warnings);
}

void Executor::on_gpu(const Work& work, gpu::Scheduler& scheduler, bool has_networks) {
    const auto attempt = [&](nn::Precision precision) {
        nn::Processor processor = has_networks ? nn::Processor::gpu(scheduler, precision) : nn::Processor{&scheduler};
        processor.time_layers = request_.time_layers;
        try {
            work(processor);
        } catch (const Cancelled&) {
            throw;
        } catch (const nn::TooLarge& error) {
            throw gpu::DeviceError(fmt::format("on the GPU, {}", error.what()));
        } catch (...) {
            devices_.networks().clear(); // A tile may still be in flight.
            throw;
        }
        account_.device = scheduler.adapter().label();
        account_.used_fp16 = account_.used_fp16 || processor.arithmetic.halves;
        add_warnings(scheduler.device().record().take_warnings());
    };
    const nn::Precision wanted = request_.precision.value_or(nn::Precision::automatic);
    const auto again_in_fp32 = [&] {
        attempt(nn::Precision::fp32);
        add_warnings({"the network's numbers do not fit fp16, so it was run again in fp32"});
    };
    try {
        attempt(wanted);
    } catch (const nn::Overflow&) {
        again_in_fp32();
    } catch (const nn::NotFinite&) {
        // Numbers too small for fp16 end this way, as zero divided by zero.
        if (!nn::Processor::gpu(scheduler, wanted).arithmetic.halves) {
            throw;
        }
        again_in_fp32();
    }
}

void Executor::add_warnings(const Warnings& warnings) {
    add_new(account_.warnings, warnings);
}

void Executor::add_pass(StepTime pass, bool continues) {
    account_.pass_names.push_back(pass.name);
    StepTime& step = continues ? account_.steps.back() : account_.steps.emplace_back();
    step.name = pass.name;
    step.ms += pass.ms;
    step.effort = step.effort + pass.effort;
    std::ranges::move(pass.layers, std::back_inserter(step.layers));
}

void Executor::add_network(const std::string& name, const nn::PictureReport& report) {
    const nn::RunTimes& times = report.times;
    NamedTimes layers;
    for (std::size_t i = 0; i < report.layer_names.size(); ++i) {
        layers.emplace_back(report.layer_names[i], times.layer_ms[i]);
    }
    add_pass({name, times.compute_ms, std::move(layers)}, false);
    add_warnings(report.warnings);
    add_transfers({times.upload_ms, {times.compute_ms}, {}, times.download_ms, report.tiles, report.memory});
}

void Executor::add_transfers(const PlanTimes& times) {
    if (account_.device == cpu_label) {
        return;
    }
    PlanTimes& total = account_.gpu;
    total.upload_ms += times.upload_ms;
    total.pass_ms.insert(total.pass_ms.end(), times.pass_ms.begin(), times.pass_ms.end());
    total.download_ms += times.download_ms;
    total.tiles += times.tiles;
    total.submissions.insert(total.submissions.end(), times.submissions.begin(), times.submissions.end());
    total.tile_bytes = std::max(total.tile_bytes, times.tile_bytes);
}

} // namespace lorikeet::render
