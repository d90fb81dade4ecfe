#include "engine/nn/cpu/cpu_executable.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/nn/cpu/kernels.hpp"
#include "engine/nn/program/memory_plan.hpp"

#include <algorithm>
#include <numeric>

namespace lorikeet::nn {
namespace {

void make_opaque(const Buffer& buffer, std::byte* pixels) {
    with_sample_type(Depth(int(buffer.storage) - int(Storage::pixels8)), [&]<class Sample>(Sample) {
        std::fill_n(reinterpret_cast<Sample*>(pixels), buffer.count, full_scale<Sample>);
    });
}

class CpuExecutable final : public Executable {
public:
    CpuExecutable(Program program, std::size_t budget) : Executable(std::move(program)) {
        const gpu::ArenaLayout layout = plan_memory(program_);
        memory_ = layout.size + program_.parameter_bytes();
        for (const auto* const ports : {&program_.inputs, &program_.outputs}) {
            for (const Value& value : *ports) {
                memory_ += program_.buffers[value.buffer].bytes();
            }
        }
        if (memory_ > budget) {
            throw TooLarge(memory_, budget);
        }
        arena_ = heap()->allocate(layout.size);
        parameters_ = heap()->allocate(program_.parameter_bytes());
        for (std::size_t i = 0; i < program_.buffers.size(); ++i) {
            const Buffer& buffer = program_.buffers[i];
            std::byte*& address = addresses_.emplace_back(arena_->bytes().data() + layout.offsets[i]);
            if (buffer.constant) {
                // Constants are only ever read.
                address = reinterpret_cast<std::byte*>(const_cast<float*>(buffer.constant->floats().data()));
            } else if (buffer.parameter_offset) {
                address = reinterpret_cast<std::byte*>(parameters() + *buffer.parameter_offset);
            }
        }
        make_kernels();
    }

    [[nodiscard]] std::size_t memory() const override { return memory_; }

    std::shared_ptr<Block> port(std::size_t lane, const Value& value) override {
        std::shared_ptr<Block>& block = lanes_.at(lane).ports[value.buffer];
        if (!block) {
            const Buffer& buffer = program_.buffers[value.buffer];
            block = heap()->allocate(buffer.bytes());
            if (holds_pixels(buffer.storage)) {
                make_opaque(buffer, block->bytes().data());
            }
        }
        return block;
    }

    void write_parameters(std::span<const float> numbers) override { std::ranges::copy(numbers, parameters()); }
    std::vector<float> read_parameters() override { return {parameters(), parameters() + program_.parameter_count()}; }

    void start(std::size_t lane, const std::stop_token& stop) override {
        for (const auto* const ports : {&program_.inputs, &program_.outputs}) {
            for (const Value& value : *ports) {
                addresses_[value.buffer] = port(lane, value)->bytes().data();
            }
        }
        RunTimes& times = lanes_.at(lane).times = {};
        for (std::size_t i = 0; i < kernels_.size(); ++i) {
            throw_if_stopped(stop);
            const Stopwatch watch;
            kernels_[i](epilogues_[i]);
            times.compute_ms += times.layer_ms.emplace_back(watch.milliseconds());
            report_progress(on_progress, double(i + 1), double(kernels_.size()));
        }
    }

    RunTimes finish(std::size_t lane) override { return lanes_.at(lane).times; }

private:
    struct Lane {
        std::map<std::size_t, std::shared_ptr<Block>> ports;
        RunTimes times;
    };

    [[nodiscard]] float* parameters() const { return reinterpret_cast<float*>(parameters_->bytes().data()); }

    void make_kernels() {
        kernels_.resize(program_.layers.size());
        std::vector<std::size_t> weight_bytes(kernels_.size());
        parallel_for(int(kernels_.size()), [&](int i) {
            const Layer& layer = program_.layers[i];
            if (std::holds_alternative<WeightGradient>(layer.head)) {
                kernels_[i] = weight_gradient_kernel(layer);
            } else if (std::holds_alternative<Attention>(layer.head)) {
                kernels_[i] = attention_kernel(layer);
            } else if (!std::holds_alternative<Convolution>(layer.head)) {
                kernels_[i] = patch_kernel(layer);
            } else {
                kernels_[i] =
                    (suits_winograd(layer) ? winograd_kernel : convolution_kernel)(program_, layer, weight_bytes[i]);
            }
        });
        memory_ += std::reduce(weight_bytes.begin(), weight_bytes.end());
        for (const Layer& layer : program_.layers) {
            epilogues_.emplace_back(program_, layer, addresses_);
        }
    }

    std::size_t memory_ = 0;
    std::shared_ptr<Block> arena_;
    std::shared_ptr<Block> parameters_;
    Addresses addresses_;
    std::vector<CpuKernel> kernels_;
    std::vector<Epilogue> epilogues_;
    std::array<Lane, lane_count> lanes_;
};

} // namespace

std::unique_ptr<Executable> compile_for_cpu(Program program, std::size_t budget) {
    return std::make_unique<CpuExecutable>(std::move(program), budget);
}

} // namespace lorikeet::nn
