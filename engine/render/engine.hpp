#pragma once

#include "engine/core/threads/host.hpp"
#include "engine/io/photo.hpp"
#include "engine/recipe/masks/mask.hpp"
#include "engine/render/cache.hpp"
#include "engine/render/devices.hpp"
#include "engine/render/graph/geometry.hpp"
#include "engine/render/masks/object_selector.hpp"
#include "engine/render/request.hpp"

namespace lorikeet::render {

/// A result that is rendered as its rows are asked for.
struct RenderedStream {
    io::StreamedPicture picture;
    /// Complete once the last row has been read.
    std::shared_ptr<const Outcome> outcome;

    static RenderedStream of(const Rendered& whole) {
        return {io::StreamedPicture::of(whole.picture), std::make_shared<Outcome>(static_cast<const Outcome&>(whole))};
    }
};

/// The one way to run a recipe or a network. It owns its devices and its cache, and has a Host for threads and limits:
/// that of the thread which makes it, or else one of its own. Any thread may call it; calls take turns, the most urgent
/// first.
class Engine {
public:
    explicit Engine(DeviceChoice choice, std::optional<std::size_t> gpu_memory = {},
                    nn::Precision precision = nn::Precision::automatic);

    [[nodiscard]] const DeviceChoice& choice() const { return devices_.choice(); }
    [[nodiscard]] const std::shared_ptr<Host>& host() const { return host_; }

    Rendered render(const io::Picture& source, const recipe::Recipe& recipe, const Request& request = {});
    /// Nothing if a network would have to run, since the cache does not hold what it makes.
    std::optional<Rendered> render_without_networks(const io::Picture& source, const recipe::Recipe& recipe,
                                                    const Request& request);
    /// All of the picture at full size, in strips wherever the steps allow, and otherwise now. The source is always
    /// read to its end. The engine must outlive the stream.
    RenderedStream stream(const io::StreamedPicture& source, const recipe::Recipe& recipe, const Request& request = {});

    /// For a part of the kind `object` that has prompts: its own selection if that is of this photo, or else a new one.
    filters::SelectionPtr select_object(const io::Picture& source, const recipe::MaskPart& part,
                                        const Request& request = {});

    // Of the request, these three use only where and how to run.

    /// Runs a model on tensors.
    Inferred infer(const std::shared_ptr<const nn::Model>& model, std::span<const nn::Tensor> inputs,
                   const Request& request = {});
    /// Shows a classifier or a mask's network the whole picture.
    Inferred look(const nn::PictureJob& job, const io::Picture& picture, const Request& request = {});
    /// In fp32. The work should end soon once its turn says that others wait.
    Outcome compute(const NetworkWork& work, Request request = {});

    /// Also lets go of the sources that the cache refers to.
    void clear_cache() { cache_.clear(); }

    /// Pooled memory, which the chosen GPU, if there is one, reaches without a copy on the host.
    std::shared_ptr<Allocator> host_pool();
    /// The same if work runs on the GPU, and otherwise a pool that opens no device.
    std::shared_ptr<Allocator> result_pool();
    /// Pooled memory that no GPU reaches, which another program may keep and its forks inherit.
    [[nodiscard]] const std::shared_ptr<Allocator>& heap_pool() const { return heap_pool_; }
    /// Opens the chosen device if need be. Throws gpu::DeviceError.
    gpu::Scheduler& scheduler() { return devices_.scheduler(); }
    /// The same. A source or a result may lie in its pool, if the request is for the GPU and may not fall back.
    std::shared_ptr<gpu::SharedDevice> shared_device() { return scheduler().shared(); }

private:
    /// Waits for the turn, and returns the account of what `action` then does with an executor.
    template <class Action>
    Rendered in_turn(Request request, Action action);
    std::optional<Rendered> evaluate(const io::Picture& source, const recipe::Recipe& recipe, const Request& request,
                                     bool may_run_networks);

    std::shared_ptr<Host> host_;
    Devices devices_;
    nn::Precision precision_;
    PriorityLock lock_;
    std::shared_ptr<Allocator> heap_pool_ = make_pool(heap(), 512 * mebibyte);
    Cache cache_;
    ObjectSelector objects_;
};

} // namespace lorikeet::render
