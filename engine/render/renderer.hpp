#pragma once

#include "engine/core/error.hpp"
#include "engine/core/turnstile.hpp"
#include "engine/render/device_choice.hpp"
#include "engine/render/gpu_backend.hpp"

namespace lorikeet::render {

/// A step exists only as a shader, and there is no Vulkan device on which the CPU could run it.
class NoSoftwareDevice : public Error {
public:
    NoSoftwareDevice()
        : Error("on the CPU, a GLSL kernel needs a software Vulkan device: install Mesa's lavapipe (on Debian and "
                "Ubuntu: mesa-vulkan-drivers and libvulkan1)") {}
};

/// Render this rectangle at this scale. The defaults give the whole picture at full size.
struct Request {
    /// Up to 1.
    double scale = 1;
    /// In the scaled output.
    std::optional<Rect> region;
    /// The source's, unless given.
    std::optional<Depth> depth;
    /// The source at `scale`, from an earlier render of no steps. It saves reducing the source again.
    Image reduced;
    /// For the result; ordinary memory unless given.
    std::shared_ptr<Allocator> allocator;

    std::optional<Backend> backend;
    /// Whether work that the GPU cannot do moves to the CPU, with a warning, or fails.
    bool may_fall_back = true;
    Priority priority = Priority::background;
    std::stop_token stop;

    GpuOptions gpu;
    /// These two change how a picture is made, never the picture: see PlanOptions and Task.
    bool optimise = true;
    std::int64_t tile_pixels = 0;
};

struct Rendered {
    io::Picture picture;
    /// Where it ran, for people to read.
    std::string device;
    Warnings warnings;
    /// From the start of the turn, so without any wait for other work.
    double wall_ms = 0;
    std::vector<std::string> pass_names;
    /// Empty for the CPU back end.
    GpuTimes gpu;
};

/// The one way to run a recipe. Any thread may call it; renders take turns, the most urgent first.
class Renderer {
public:
    explicit Renderer(DeviceChoice choice, std::optional<std::size_t> gpu_memory = {})
        : choice_(std::move(choice)), gpu_memory_(gpu_memory) {}

    [[nodiscard]] const DeviceChoice& choice() const { return choice_; }

    Rendered render(const io::Picture& source, const filters::Recipe& recipe, const Request& request = {});

    /// Pooled memory, which the chosen GPU, if there is one, reaches without a copy on the host.
    std::shared_ptr<Allocator> host_pool();
    /// Opens the chosen device if need be. Throws gpu::DeviceError.
    gpu::Scheduler& scheduler();

    static constexpr std::string_view cpu_label = "CPU";
    static constexpr std::string_view shader_on_cpu_label = "shader on CPU";

private:
    void run_on_gpu(const Task& task, const Request& request, Rendered& result);
    void run_on_cpu(const Task& task, Rendered& result);

    DeviceChoice choice_;
    std::optional<std::size_t> gpu_memory_;
    Turnstile turnstile_;
    std::mutex opening_;
    std::unique_ptr<gpu::Scheduler> scheduler_;
    /// Runs shader-only steps for the CPU back end.
    std::unique_ptr<gpu::Scheduler> software_;
    std::shared_ptr<Allocator> heap_pool_ = make_pool(heap(), 512 * mebibyte);
};

} // namespace lorikeet::render
