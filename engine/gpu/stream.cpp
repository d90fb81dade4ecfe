#include "engine/gpu/stream.hpp"

#include "engine/gpu/vulkan.hpp"

#include <utility>

namespace lorikeet::gpu {
namespace {

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

/// The host memory in `work` whose caches the driver does not keep right by itself.
std::vector<vk::MappedMemoryRange> incoherent_ranges(const Work& work) {
    std::vector<vk::MappedMemoryRange> ranges;
    const auto add = [&](const BufferRange& used) {
        const auto range =
            used.buffer != nullptr ? used.buffer->incoherent_range(used.offset, used.size) : std::nullopt;
        if (range && std::ranges::find(ranges, *range) == ranges.end()) {
            ranges.push_back(*range);
        }
    };
    for (const auto* const copies : {&work.uploads, &work.downloads}) {
        for (const Copy& copy : *copies) {
            add(copy.from);
            add({copy.to, copy.to_offset, copy.from.size});
        }
    }
    for (const Dispatch& dispatch : work.dispatches) {
        std::ranges::for_each(dispatch.bindings, add);
    }
    std::ranges::for_each(work.zeroed, add);
    return ranges;
}

} // namespace

/// What a stream keeps for each of its phases.
struct Lane {
    Lane(const Context& context, const Queue& chosen)
        : queue(context.device, chosen.family, chosen.index), pool(context.device, {{}, chosen.family}),
          commands(std::move(
              vk::raii::CommandBuffers(context.device, {*pool, vk::CommandBufferLevel::ePrimary, 1}).front())),
          done(context.device, vk::SemaphoreCreateInfo()), timestamp_bits(chosen.timestamp_bits) {}

    vk::raii::Queue queue;
    vk::raii::CommandPool pool;
    vk::raii::CommandBuffer commands;
    vk::raii::Semaphore done;
    std::uint32_t timestamp_bits;
};

class Stream::Commands {
public:
    explicit Commands(std::shared_ptr<Context> context)
        : context_(std::move(context)), fence_(context_->device, vk::FenceCreateInfo()) {
        for (const Queue& queue : context_->queues) {
            lanes_.emplace_back(*context_, queue);
        }
    }
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;
    ~Commands() {
        if (in_flight_) {
            const std::scoped_lock lock(context_->queue_mutex);
            // The C call, because a lost device must not throw here.
            context_->device.getDispatcher()->vkDeviceWaitIdle(*context_->device);
        }
    }

    void record(Work work) {
        work_ = std::move(work);
        incoherent_ = incoherent_ranges(work_);
        reserve(static_cast<std::uint32_t>(work_.dispatches.size()));
        stamp_count_ = 0;
        used_lanes_.clear();
        if (!work_.uploads.empty()) {
            record_copies(begin(uploading), work_.uploads);
        }
        record_dispatches(begin(computing));
        if (!work_.downloads.empty()) {
            record_copies(begin(downloading), work_.downloads);
        }
        for (const Lane* const lane : used_lanes_) {
            const vk::MemoryBarrier for_host(Access::eMemoryWrite, Access::eHostRead);
            lane->commands.pipelineBarrier(Stage::eAllCommands, Stage::eHost, {}, for_host, {}, {});
            lane->commands.end();
        }
    }

    void submit() {
        throw_injected_fault();
        if (stamp_count_ > 0) {
            stamps_.reset(0, stamp_count_);
        }
        // Also what the device only writes: a line that the host had changed would later be written over it.
        if (!incoherent_.empty()) {
            context_->device.flushMappedMemoryRanges(incoherent_);
        }
        in_flight_ = true;
        const std::scoped_lock lock(context_->queue_mutex);
        const Lane* previous = nullptr;
        for (const Lane* const lane : used_lanes_) {
            send(*lane, std::exchange(previous, lane), lane == used_lanes_.back());
        }
    }

    WorkTimes wait() {
        std::ignore = context_->device.waitForFences(*fence_, VK_TRUE, UINT64_MAX);
        context_->device.resetFences(*fence_);
        in_flight_ = false;
        if (!incoherent_.empty()) {
            context_->device.invalidateMappedMemoryRanges(incoherent_);
        }
        return read_times();
    }

private:
    void throw_injected_fault() {
        if (context_->injected_fault_count > 0 && !context_->record.is_in_trial()) {
            --context_->injected_fault_count;
            if (context_->injected_fault == Fault::out_of_memory) {
                throw OutOfMemory();
            }
            throw DeviceLost();
        }
    }

    void reserve(std::uint32_t dispatches) {
        // Two timestamps around each copy phase, one before the dispatches and one after each.
        constexpr std::uint32_t other_stamps = 5;
        if (dispatches >= capacity_) {
            const std::uint32_t capacity = std::max(16U, 2 * dispatches);
            const std::array sizes{
                vk::DescriptorPoolSize(vk::DescriptorType::eUniformBuffer, capacity),
                vk::DescriptorPoolSize(vk::DescriptorType::eStorageBuffer, capacity * binding_count)};
            descriptors_ = vk::raii::DescriptorPool(context_->device, {{}, capacity, sizes});
            stamps_ = vk::raii::QueryPool(context_->device, {{}, vk::QueryType::eTimestamp, capacity + other_stamps});
            capacity_ = capacity;
        }
        descriptors_.reset();
    }

    void stamp(const Lane& lane) {
        if (timed()) {
            lane.commands.writeTimestamp(Stage::eBottomOfPipe, *stamps_, stamp_count_++);
        }
    }

    [[nodiscard]] bool timed() const { return lanes_[computing].timestamp_bits > 0; }

    [[nodiscard]] const Lane& lane_of(Phase phase) const { return lanes_[work_.one_queue ? computing : phase]; }

    /// Whatever came earlier on the phase's queue is done before it starts.
    const Lane& begin(Phase phase) {
        const Lane& lane = lane_of(phase);
        if (used_lanes_.empty() || used_lanes_.back() != &lane) {
            lane.pool.reset();
            lane.commands.begin(vk::CommandBufferBeginInfo());
            used_lanes_.push_back(&lane);
        }
        const vk::MemoryBarrier barrier(Access::eMemoryWrite, Access::eMemoryRead | Access::eMemoryWrite);
        lane.commands.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands, {}, barrier, {}, {});
        stamp(lane);
        return lane;
    }

    void record_copies(const Lane& lane, const std::vector<Copy>& copies) {
        for (const Copy& copy : copies) {
            lane.commands.copyBuffer(copy.from.buffer->handle(), copy.to->handle(),
                                     vk::BufferCopy(copy.from.offset, copy.to_offset, copy.from.size));
        }
        stamp(lane);
    }

    void record_zeroing(const Lane& lane) const {
        for (const BufferRange& range : work_.zeroed) {
            lane.commands.fillBuffer(range.buffer->handle(), range.offset, range.size, 0);
        }
        const vk::MemoryBarrier barrier(Access::eTransferWrite, Access::eShaderRead | Access::eShaderWrite);
        lane.commands.pipelineBarrier(Stage::eTransfer, Stage::eComputeShader, {}, barrier, {}, {});
    }

    void record_dispatches(const Lane& lane) {
        if (!work_.zeroed.empty()) {
            record_zeroing(lane);
        }
        const vk::PipelineLayout layout = *context_->pipeline_layout;
        for (const Dispatch& dispatch : work_.dispatches) {
            if (&dispatch != &work_.dispatches.front()) {
                const vk::MemoryBarrier barrier(Access::eShaderWrite, Access::eShaderRead | Access::eShaderWrite);
                lane.commands.pipelineBarrier(Stage::eComputeShader, Stage::eComputeShader, {}, barrier, {}, {});
            }
            lane.commands.bindPipeline(vk::PipelineBindPoint::eCompute, dispatch.kernel->handle());
            lane.commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, layout, 0, bind(dispatch), {});
            lane.commands.pushConstants<std::int32_t>(layout, vk::ShaderStageFlagBits::eCompute, 0,
                                                      dispatch.push_constants);
            lane.commands.dispatch(dispatch.groups[0], dispatch.groups[1], 1);
            if (work_.time_each || &dispatch == &work_.dispatches.back()) {
                stamp(lane);
            }
        }
    }

    [[nodiscard]] vk::DescriptorSet bind(const Dispatch& dispatch) const {
        // The pool frees its sets all at once, so they are not RAII objects.
        const vk::DescriptorSet set =
            (*context_->device)
                .allocateDescriptorSets({*descriptors_, *context_->set_layout}, *context_->device.getDispatcher())
                .front();
        std::array<vk::DescriptorBufferInfo, binding_count> infos;
        std::vector<vk::WriteDescriptorSet> writes;
        for (std::uint32_t i = 0; i < binding_count; ++i) {
            const BufferRange& range = dispatch.bindings.at(i);
            if (range.buffer != nullptr) {
                infos.at(i) = vk::DescriptorBufferInfo(range.buffer->handle(), range.offset, range.size);
                const auto type = i == 0 ? vk::DescriptorType::eUniformBuffer : vk::DescriptorType::eStorageBuffer;
                writes.emplace_back(set, i, 0, 1, type, nullptr, &infos.at(i));
            }
        }
        context_->device.updateDescriptorSets(writes, {});
        return set;
    }

    void send(const Lane& lane, const Lane* previous, bool last) {
        const vk::PipelineStageFlags everything = Stage::eAllCommands;
        vk::SubmitInfo info;
        info.setCommandBuffers(*lane.commands);
        if (previous != nullptr) {
            info.setWaitSemaphores(*previous->done).setWaitDstStageMask(everything);
        }
        if (!last) {
            info.setSignalSemaphores(*lane.done);
        }
        lane.queue.submit(info, last ? *fence_ : vk::Fence());
    }

    [[nodiscard]] WorkTimes read_times() const {
        const std::size_t count = work_.dispatches.size();
        WorkTimes times{.dispatch_ms = std::vector<double>(work_.time_each ? count : std::min<std::size_t>(count, 1))};
        if (!timed()) {
            return times;
        }
        const auto [status, results] = stamps_.getResults<std::uint64_t>(
            0, stamp_count_, stamp_count_ * sizeof(std::uint64_t), sizeof(std::uint64_t),
            vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
        const std::span ticks = results;
        std::size_t next = 0;
        const auto interval = [&](Phase phase) {
            const std::uint64_t valid = UINT64_MAX >> (64 - lane_of(phase).timestamp_bits);
            ++next;
            return double((ticks[next] - ticks[next - 1]) & valid) * context_->limits.timestampPeriod / 1e6;
        };
        const auto note_start = [&](Phase phase) {
            times.began_ms.at(phase) = double(ticks[next]) * context_->limits.timestampPeriod / 1e6;
        };
        if (!work_.uploads.empty()) {
            note_start(uploading);
            times.upload_ms = interval(uploading);
            ++next;
        }
        note_start(computing);
        for (double& milliseconds : times.dispatch_ms) {
            milliseconds = interval(computing);
        }
        if (!work_.downloads.empty()) {
            ++next;
            note_start(downloading);
            times.download_ms = interval(downloading);
        }
        return times;
    }

    std::shared_ptr<Context> context_;
    Work work_;
    std::vector<vk::MappedMemoryRange> incoherent_;
    vk::raii::Fence fence_;
    vk::raii::DescriptorPool descriptors_{nullptr};
    vk::raii::QueryPool stamps_{nullptr};
    std::vector<Lane> lanes_;
    std::vector<const Lane*> used_lanes_;
    std::uint32_t capacity_ = 0;
    std::uint32_t stamp_count_ = 0;
    bool in_flight_ = false;
};

Stream::Stream(const Device& device)
    : commands_(translating_errors([&] { return std::make_unique<Commands>(device.context_); })) {}

Stream::~Stream() = default;

void Stream::submit(Work work) {
    translating_errors([&] { commands_->record(std::move(work)); });
    repeat();
}

void Stream::repeat() {
    translating_errors([&] { commands_->submit(); });
}

WorkTimes Stream::wait() {
    return translating_errors([&] { return commands_->wait(); });
}

} // namespace lorikeet::gpu
