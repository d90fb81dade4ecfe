#pragma once

#include "engine/render/devices.hpp"
#include "engine/render/request.hpp"

namespace lorikeet::render {

/// The one way to run a recipe or a network. Any thread may call it; calls take turns, the most urgent first.
class Renderer {
public:
    explicit Renderer(DeviceChoice choice, std::optional<std::size_t> gpu_memory = {},
                      nn::Precision precision = nn::Precision::automatic)
        : devices_(std::move(choice), gpu_memory), precision_(precision) {}

    [[nodiscard]] const DeviceChoice& choice() const { return devices_.choice(); }

    Rendered render(const io::Picture& source, const filters::Recipe& recipe, const Request& request = {});

    // Of the request, these three use only where and how to run.

    /// Runs a model on tensors.
    Inferred infer(const std::shared_ptr<const nn::Model>& model, std::span<const nn::Tensor> inputs,
                   const Request& request = {});
    /// Shows a classifier or a mask's network the whole picture.
    Inferred look(const nn::PictureJob& job, const io::Picture& picture, const Request& request = {});
    /// In fp32. The work should end soon once its turn says that others wait.
    Outcome compute(const NetworkWork& work, Request request = {});

    /// Pooled memory, which the chosen GPU, if there is one, reaches without a copy on the host.
    std::shared_ptr<Allocator> host_pool();
    /// The same if work runs on the GPU, and otherwise a pool that opens no device.
    std::shared_ptr<Allocator> result_pool();
    /// Opens the chosen device if need be. Throws gpu::DeviceError.
    gpu::Scheduler& scheduler() { return devices_.scheduler(); }

private:
    /// Waits for the turn, and times what `action` then does with it.
    template <class Action>
    auto in_turn(Request request, Action action);

    Devices devices_;
    nn::Precision precision_;
    Turnstile turnstile_;
    std::shared_ptr<Allocator> heap_pool_ = make_pool(heap(), 512 * mebibyte);
};

} // namespace lorikeet::render
