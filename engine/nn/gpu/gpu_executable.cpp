#include "engine/nn/gpu/gpu_executable.hpp"

#include "engine/core/threads/parallel.hpp"
#include "engine/gpu/stream.hpp"
#include "engine/nn/gpu/layer_shader.hpp"
#include "engine/nn/gpu/weight_packing.hpp"

#include <algorithm>
#include <list>
#include <numeric>
#include <utility>

namespace lorikeet::nn {
namespace {

/// As in shaders/nn/layer.glsl.
enum Binding : std::uint8_t { numbers_binding, faults_binding, first_slot_binding };
static_assert(first_slot_binding + slot_count <= gpu::binding_count);

/// Below this, a copy takes less time than handing over to a copy engine and back.
constexpr std::size_t small_transfer = 4 * mebibyte;

void run_now(const gpu::Device& device, gpu::Work copies) {
    copies.one_queue = true;
    gpu::Stream stream(device);
    stream.submit(std::move(copies));
    stream.wait();
}

/// Collects what never changes, and sends it to the device in one copy.
class ConstantUpload {
public:
    ConstantUpload(const gpu::Device& device, const gpu::Buffer& to, std::size_t size)
        : device_(device), to_(to), staging_(device.allocate_on_host(size)) {}

    /// Kernels may read `room` bytes, if that is more.
    template <class Item>
    gpu::BufferRange add(std::span<const Item> items, std::size_t room = 0) {
        const gpu::BufferRange range{&to_, used_, std::max(items.size_bytes(), room)};
        used_ += round_up(range.size, gpu::binding_alignment);
        if (used_ > staging_->bytes().size()) {
            throw std::logic_error("the constants are larger than planned");
        }
        std::ranges::copy(std::as_bytes(items), &staging_->bytes()[range.offset]);
        return range;
    }

    void send() const {
        run_now(device_, {.uploads = {{{device_.buffer_of(*staging_), 0, staging_->bytes().size()}, &to_}}});
    }

private:
    const gpu::Device& device_;
    const gpu::Buffer& to_;
    std::shared_ptr<Block> staging_;
    std::size_t used_ = 0;
};

class CompiledProgram final : public GpuExecutable {
public:
    CompiledProgram(GpuPlan plan, gpu::Device& device, bool time_layers)
        : GpuExecutable(std::move(plan.program)), device_(device), time_layers_(time_layers),
          flops_at_once_(gpu::most_work_at_once(device.adapter()) *
                         (plan.arithmetic.matrices != gpu::Matrices::none ? 8 : 1)),
          fixed_bytes_(plan.memory(0)), port_bytes_(plan.port_bytes),
          arena_(device.allocate_on_device(std::max(plan.arena.size, gpu::binding_alignment))),
          constants_(device.allocate_on_device(std::max<std::size_t>(plan.constant_bytes, 1))),
          parameters_(program_.parameter_bytes() > 0 ? device.allocate_on_device(program_.parameter_bytes())
                                                     : nullptr) {
        place_ports();
        make_dispatches(plan);
    }

    [[nodiscard]] std::size_t memory() const override { return fixed_bytes_ + lanes_.size() * port_bytes_; }

    std::shared_ptr<Block> port(std::size_t lane, const Value& value) override {
        return lane_at(lane).host.at(value.buffer);
    }

    void write_parameters(std::span<const float> numbers) override {
        const std::shared_ptr<Block> staging = device_.allocate_on_host(numbers.size_bytes());
        std::ranges::copy(std::as_bytes(numbers), staging->bytes().begin());
        run_now(device_, {.uploads = {{{device_.buffer_of(*staging), 0, numbers.size_bytes()}, parameters_.get()}}});
    }

    std::vector<float> read_parameters() override {
        const std::size_t bytes = program_.parameter_count() * sizeof(float);
        const std::shared_ptr<Block> staging = device_.allocate_on_host(bytes);
        run_now(device_, {.downloads = {{{parameters_.get(), 0, bytes}, device_.buffer_of(*staging)}}});
        const auto* const first = reinterpret_cast<const float*>(staging->bytes().data());
        return {first, first + program_.parameter_count()};
    }

    void start(std::size_t index, const std::stop_token& /*stop*/) override {
        Lane& lane = lane_at(index);
        if (!lane.streams.empty()) {
            std::ranges::for_each(lane.streams, &gpu::Stream::repeat);
            return;
        }
        for (gpu::Work& work : work_of(lane)) {
            lane.streams.emplace_back(device_).submit(std::move(work));
        }
    }

    RunTimes finish(std::size_t index) override {
        Lane& lane = lanes_.at(index);
        RunTimes times;
        for (gpu::Stream& stream : lane.streams) {
            const gpu::WorkTimes part = stream.wait();
            times.upload_ms += part.upload_ms;
            times.compute_ms += std::reduce(part.dispatch_ms.begin(), part.dispatch_ms.end());
            times.download_ms += part.download_ms;
            if (time_layers_) {
                times.layer_ms.insert(times.layer_ms.end(), part.dispatch_ms.begin(), part.dispatch_ms.end());
            }
        }
        std::exchange(lane.faults(), {}).check();
        return times;
    }

    [[nodiscard]] std::vector<gpu::Dispatch> dispatches_on(const DevicePorts& ports) const override {
        const std::map<std::size_t, gpu::BufferRange> by_offset{
            {0, ports.faults},
            {port_ranges_.at(program_.inputs.front().buffer).offset, ports.input},
            {port_ranges_.at(program_.outputs.front().buffer).offset, ports.output}};
        std::vector<gpu::Dispatch> dispatches = dispatches_;
        for (gpu::Dispatch& dispatch : dispatches) {
            for (gpu::BufferRange& range : dispatch.bindings) {
                range = range.buffer == nullptr && range.size > 0 ? by_offset.at(range.offset) : range;
            }
        }
        return dispatches;
    }

private:
    struct Lane {
        /// Each input and output, by its buffer in the program.
        std::map<std::size_t, std::shared_ptr<Block>> host;
        std::shared_ptr<Block> host_faults;
        std::shared_ptr<gpu::Buffer> ports;
        /// Last, so that they wait for the GPU before the memory goes.
        std::list<gpu::Stream> streams;

        [[nodiscard]] Faults& faults() const { return *reinterpret_cast<Faults*>(host_faults->bytes().data()); }
    };

    /// A range without a buffer is in a lane's own. The faults come first there.
    void place_ports() {
        std::size_t next = gpu::binding_alignment;
        for (const auto* const ports : {&program_.inputs, &program_.outputs}) {
            for (const Value& value : *ports) {
                const std::size_t bytes = program_.buffers[value.buffer].bytes();
                port_ranges_[value.buffer] = {nullptr, next, bytes};
                next += round_up(bytes, gpu::binding_alignment);
            }
        }
    }

    void make_dispatches(const GpuPlan& plan) {
        const std::size_t count = program_.layers.size();
        std::vector<LayerShader> shaders(count);
        std::vector<std::string> sources(count);
        std::vector<std::shared_ptr<const Bytes>> weights(count);
        parallel_for(int(count), [&](int i) {
            shaders[i] = make_shader(program_, program_.layers[i], plan.tilings[i], plan.arithmetic);
            sources[i] = shaders[i].source;
            if (const auto* const convolution = std::get_if<Convolution>(&program_.layers[i].head);
                convolution != nullptr && !convolution->live) {
                weights[i] = pack_weights(program_, *convolution, plan.tilings[i]);
            }
        });
        const auto kernels = device_.kernels(sources);

        ConstantUpload upload(device_, *constants_, std::max<std::size_t>(plan.constant_bytes, 1));
        std::map<std::size_t, gpu::BufferRange> ranges = port_ranges_;
        for (std::size_t i = 0; i < program_.buffers.size(); ++i) {
            if (const Buffer& buffer = program_.buffers[i]; buffer.parameter_offset) {
                ranges[i] = {parameters_.get(), *buffer.parameter_offset * sizeof(float), buffer.bytes()};
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            gpu::Dispatch& dispatch =
                dispatches_.emplace_back(gpu::Dispatch{.kernel = kernels[i], .groups = grid_of(shaders[i].workgroups)});
            dispatch.bindings[numbers_binding] = upload.add<LayerNumbers>({&shaders[i].numbers, 1});
            dispatch.bindings[faults_binding] = {nullptr, 0, sizeof(Faults)};
            const std::span slots = std::span(dispatch.bindings).subspan(first_slot_binding);
            for (const auto& [slot, index] : shaders[i].buffers) {
                const Buffer& buffer = program_.buffers[index];
                if (!ranges.contains(index)) {
                    ranges[index] = buffer.constant
                                        ? upload.add<float>(buffer.constant->floats(), buffer.bytes())
                                        : gpu::BufferRange{arena_.get(), plan.arena.offsets[index], buffer.bytes()};
                }
                slots[slot] = ranges[index];
            }
            if (weights[i]) {
                slots[second_slot] = upload.add<std::byte>(*weights[i]);
            } else if (const auto* const resampling = std::get_if<Resampling>(&program_.layers[i].head)) {
                slots[second_slot] = upload.add<PlacedTap>(placed_taps(*resampling, 0));
                slots[third_slot] = upload.add<PlacedTap>(placed_taps(*resampling, 1));
            }
        }
        upload.send();
    }

    /// Kernels pass over the few workgroups too many.
    [[nodiscard]] std::array<std::uint32_t, 2> grid_of(std::int64_t workgroups) const {
        const auto rows = divide_up<std::int64_t>(workgroups, device_.limits().groups[0]);
        return {std::uint32_t(divide_up(workgroups, rows)), std::uint32_t(rows)};
    }

    Lane& lane_at(std::size_t index) {
        if (!lanes_.contains(index)) {
            Lane lane{.host_faults = device_.allocate_on_host(sizeof(Faults)),
                      .ports = device_.allocate_on_device(port_bytes_)};
            lane.faults() = {};
            for (const auto& [buffer, range] : port_ranges_) {
                lane.host[buffer] = device_.allocate_on_host(range.size);
            }
            lanes_.emplace(index, std::move(lane));
        }
        return lanes_.at(index);
    }

    /// In as many submissions as keep each one short. They share a queue, so they run in order.
    [[nodiscard]] std::vector<gpu::Work> work_of(const Lane& lane) const {
        const gpu::Work blank{.one_queue = port_bytes_ < small_transfer, .time_each = time_layers_};
        std::vector<gpu::Work> parts{blank};
        double flops = 0;
        for (std::size_t i = 0; i < dispatches_.size(); ++i) {
            if (flops > flops_at_once_) {
                parts.push_back(blank);
                flops = 0;
            }
            flops += program_.layers[i].flops();
            for (gpu::BufferRange& range : parts.back().dispatches.emplace_back(dispatches_[i]).bindings) {
                range.buffer = range.buffer == nullptr && range.size > 0 ? lane.ports.get() : range.buffer;
            }
        }
        const gpu::Buffer* const host_faults = device_.buffer_of(*lane.host_faults);
        parts.front().uploads.push_back({{host_faults, 0, sizeof(Faults)}, lane.ports.get()});
        parts.back().downloads.push_back({{lane.ports.get(), 0, sizeof(Faults)}, host_faults});
        for (const Value& input : program_.inputs) {
            const gpu::BufferRange& range = port_ranges_.at(input.buffer);
            parts.front().uploads.push_back(
                {{device_.buffer_of(*lane.host.at(input.buffer)), 0, range.size}, lane.ports.get(), range.offset});
        }
        for (const Value& output : program_.outputs) {
            const gpu::BufferRange& range = port_ranges_.at(output.buffer);
            parts.back().downloads.push_back(
                {{lane.ports.get(), range.offset, range.size}, device_.buffer_of(*lane.host.at(output.buffer))});
        }
        return parts;
    }

    gpu::Device& device_;
    bool time_layers_;
    double flops_at_once_;
    std::size_t fixed_bytes_;
    std::size_t port_bytes_;
    std::shared_ptr<gpu::Buffer> arena_;
    std::shared_ptr<gpu::Buffer> constants_;
    std::shared_ptr<gpu::Buffer> parameters_;
    std::map<std::size_t, gpu::BufferRange> port_ranges_;
    std::vector<gpu::Dispatch> dispatches_;
    std::map<std::size_t, Lane> lanes_;
};

} // namespace

std::unique_ptr<Executable> compile_for_gpu(GpuPlan plan, gpu::Device& device, bool time_layers) {
    return std::make_unique<CompiledProgram>(std::move(plan), device, time_layers);
}

} // namespace lorikeet::nn
