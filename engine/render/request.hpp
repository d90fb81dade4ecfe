#pragma once

#include "engine/core/error.hpp"
#include "engine/core/turnstile.hpp"
#include "engine/nn/runtime.hpp"
#include "engine/render/device_choice.hpp"
#include "engine/render/gpu_backend.hpp"

namespace lorikeet::render {

constexpr std::string_view cpu_label = "CPU";
constexpr std::string_view shader_on_cpu_label = "shader on CPU";

class Cache;

class NetworkNeeded : public Error {
public:
    NetworkNeeded() : Error("a network has not run on this part yet") {}
};

/// Render this rectangle at this scale. The defaults give the whole picture at full size.
struct Request {
    /// Up to 1.
    double scale = 1;
    /// In the scaled output.
    std::optional<Rect> region;
    /// The source's, unless given.
    std::optional<Depth> depth;
    /// Spares work that earlier requests have done.
    Cache* cache = nullptr;
    /// With a cache: the step that is likely to change next, whose input is worth keeping.
    std::optional<std::size_t> edited;
    /// With a cache: if false, NetworkNeeded is thrown instead.
    bool may_run_networks = true;
    /// For the result; ordinary memory unless given.
    std::shared_ptr<Allocator> allocator;

    std::optional<Backend> backend;
    /// Whether work that the GPU cannot do moves to the CPU, with a warning, or fails.
    bool may_fall_back = true;
    /// The most CPU threads to use.
    std::optional<int> threads;
    Priority priority = Priority::background;
    std::stop_token stop;
    OnProgress on_progress;

    /// Of networks. The renderer's, unless given.
    std::optional<nn::Precision> precision;
    bool time_layers = false;

    GpuOptions gpu;
    /// These two change how a picture is made, never the picture: see PlanOptions and Task.
    bool optimise = true;
    std::int64_t tile_pixels = 0;
};

struct Outcome {
    /// Where it ran, for people to read.
    std::string device;
    Warnings warnings;
    /// From the start of the turn, so without any wait for other work.
    double wall_ms = 0;
    /// Whether a network computed in fp16.
    bool used_fp16 = false;
};

using NamedTimes = std::vector<std::pair<std::string, double>>;

/// Of a step, or of steps that were fused. On the GPU it is compute alone, and layers are timed only on request.
struct StepTime {
    std::string name;
    double ms = 0;
    NamedTimes layers;
};

struct Rendered : Outcome {
    io::Picture picture;
    std::vector<std::string> pass_names;
    std::vector<StepTime> steps;
    /// Empty for the CPU back end.
    GpuTimes gpu;
};

/// Work of the caller's own with networks. It is run again if the device fails, perhaps on another processor.
using NetworkWork = std::function<void(nn::Runtime&, const nn::Processor&, const Turnstile::Turn&)>;

struct Inferred : nn::Inference, Outcome {};

} // namespace lorikeet::render
