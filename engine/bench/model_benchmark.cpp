#include "engine/bench/model_benchmark.hpp"

#include "engine/bench/model_inputs.hpp"
#include "engine/bench/repetition.hpp"
#include "engine/bench/tensor_run.hpp"
#include "engine/core/text/text.hpp"
#include "engine/models/architectures.hpp"

namespace lorikeet::bench {
namespace {

struct ModelSample {
    nn::RunTimes times;
    double wall_ms = 0;
};

double largest_output_difference(const std::vector<nn::Tensor>& a, const std::vector<nn::Tensor>& b) {
    double largest = 0;
    for (std::size_t output = 0; output < a.size(); ++output) {
        largest = std::max(largest, largest_difference(a[output].floats(), b[output].floats()));
    }
    return largest;
}

class ModelMeasurement {
public:
    ModelMeasurement(render::Engine& engine, std::shared_ptr<const nn::Model> model, std::vector<nn::Tensor> inputs,
                     const BenchmarkOptions& options)
        : engine_(engine), model_(std::move(model)), inputs_(std::move(inputs)), options_(options) {}

    std::vector<nn::Tensor> on_cpu(ModelTiming& timing) {
        request_ = options_.request(render::Backend::cpu);
        timing.on_cpu = first_run();
        const std::vector<ModelSample> samples = run_repeatedly();
        timing.cpu_ms = median(samples, [](const ModelSample& s) { return s.times.compute_ms; });
        timing.cpu_label = last_.device;
        add_layer_times(timing.layers, &PartTime::cpu_ms, layers_of(samples));
        return last_.outputs;
    }

    std::vector<nn::Tensor> on_gpu(ModelTiming& timing) {
        request_ = options_.request(render::Backend::gpu);
        const gpu::Adapter& adapter = engine_.scheduler().adapter();
        timing.on_gpu = first_run();
        timing.used_fp16 = last_.used_fp16;
        timing.warnings = last_.warnings;
        request_.precision = last_.used_fp16 ? nn::Precision::fp16 : nn::Precision::fp32;
        wake_up(adapter, [&] { run(); });
        const std::vector<ModelSample> samples = run_repeatedly();
        timing.upload_ms = median(samples, [](const ModelSample& s) { return s.times.upload_ms; });
        timing.gpu_ms = median(samples, [](const ModelSample& s) { return s.times.compute_ms; });
        timing.download_ms = median(samples, [](const ModelSample& s) { return s.times.download_ms; });
        timing.end_to_end_ms = median(samples, &ModelSample::wall_ms);
        request_.time_layers = true;
        add_layer_times(timing.layers, &PartTime::gpu_ms, layers_of(run_repeatedly()));
        return last_.outputs;
    }

private:
    ModelSample run() {
        last_ = {};
        last_ = engine_.infer(model_, inputs_, request_);
        return {last_.times, last_.wall_ms};
    }

    ModelSide first_run() { return {run().wall_ms, last_.memory}; }

    std::vector<ModelSample> run_repeatedly() {
        return repeat([&] { return run(); }, options_.budget_ms);
    }

    [[nodiscard]] render::NamedTimes layers_of(const std::vector<ModelSample>& samples) const {
        render::NamedTimes layers;
        layers.reserve(last_.layer_names.size());
        for (std::size_t i = 0; i < last_.layer_names.size(); ++i) {
            layers.emplace_back(last_.layer_names[i],
                                median(samples, [i](const ModelSample& s) { return s.times.layer_ms[i]; }));
        }
        return layers;
    }

    render::Engine& engine_;
    std::shared_ptr<const nn::Model> model_;
    std::vector<nn::Tensor> inputs_;
    const BenchmarkOptions& options_;
    render::Request request_;
    render::Inferred last_;
};

} // namespace

NamedModel NamedModel::of_file(const std::filesystem::path& file) {
    return {to_utf8(file.filename()), [file] { return nn::Model::load(file); }};
}

std::vector<NamedModel> built_in_models() {
    return {{"compact-4x", [] { return std::make_shared<const nn::Model>(models::compact_upscaler()); }},
            {"u-net", [] { return std::make_shared<const nn::Model>(models::unet()); }},
            {"resnet-18", [] { return std::make_shared<const nn::Model>(models::resnet18()); }}};
}

ModelTiming measure_model(render::Engine& engine, const NamedModel& model, std::optional<Size> size,
                          const BenchmarkOptions& options) {
    const Stopwatch watch;
    const std::shared_ptr<const nn::Model> network = model.load();
    ModelTiming timing{{.name = model.name}, {}, {}, watch.milliseconds()};
    const std::optional<gpu::Adapter>& adapter = engine.choice().adapter;
    const std::vector<nn::Tensor> inputs =
        made_up_inputs(network, size, adapter && !adapter->software() ? Size{960, 540} : Size{128, 128});
    std::ranges::transform(inputs, std::back_inserter(timing.inputs), &nn::Tensor::shape);

    ModelMeasurement measurement(engine, network, inputs, options);
    const std::vector<nn::Tensor> from_cpu = options.cpu ? measurement.on_cpu(timing) : std::vector<nn::Tensor>();
    const std::vector<nn::Tensor> from_gpu = adapter ? measurement.on_gpu(timing) : std::vector<nn::Tensor>();
    std::ranges::transform(adapter ? from_gpu : from_cpu, std::back_inserter(timing.outputs), &nn::Tensor::shape);
    if (options.cpu && adapter) {
        timing.max_diff = largest_output_difference(from_cpu, from_gpu);
    }
    return timing;
}

} // namespace lorikeet::bench
