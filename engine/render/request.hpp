#pragma once

#include "engine/core/error.hpp"
#include "engine/core/threads/priority_lock.hpp"
#include "engine/nn/runtime.hpp"
#include "engine/render/device_choice.hpp"
#include "engine/render/gpu/backend.hpp"

namespace lorikeet::render {

constexpr std::string_view cpu_label = "CPU";
constexpr std::string_view shader_on_cpu_label = "shader on CPU";
/// The name of the step that stands for them in timings.
constexpr const char* statistics_label = "statistics, on the CPU";

/// Render this rectangle at this scale. The defaults give the whole picture at full size.
struct Request {
    /// Up to 1.
    double scale = 1;
    /// In the scaled output.
    std::optional<Rect> region;
    /// The source's, unless given.
    std::optional<Depth> depth;
    /// Whether it may use, and add to, the engine's cache. The source's pixels must then never change.
    bool cached = false;
    /// With the cache: the step that is likely to change next, whose input is worth keeping.
    std::optional<std::size_t> edited;
    /// With the cache: whether a step may go by what it measured last, although an earlier step has changed since.
    bool allows_draft = false;
    /// If the source is a reduced copy, the size of the photo, which the steps and the scale then go by.
    std::optional<Size> full_size;
    /// For the result; ordinary memory unless given.
    std::shared_ptr<Allocator> allocator;
    /// In place of that: gives the result's pixels, once its size and whether it is sure to be opaque are known.
    std::function<Image(Size, bool is_opaque)> place_result;

    std::optional<Backend> backend;
    /// Whether work that the GPU cannot do moves to the CPU, with a warning, or fails.
    bool may_fall_back = true;
    /// The most CPU threads to use.
    std::optional<int> threads;
    Priority priority = Priority::background;
    /// Work on the CPU that has no networks, kernels or cache shares nothing with other work, and need not wait for it.
    bool takes_turn = true;
    std::stop_token stop;
    OnProgress on_progress;
    /// Of encoding the photo for an object mask.
    OnProgress on_object_progress;

    /// Of networks. The engine's, unless given.
    std::optional<nn::Precision> precision;
    bool time_layers = false;

    GpuOptions gpu;
    /// These two change how a picture is made, never the picture: see CompileOptions, make_plan() and Task.
    bool optimise = true;
    std::int64_t tile_pixels = 0;
};

/// Of a step, or of steps that were fused. On the GPU it is compute alone, and layers are timed only on request.
struct StepTime {
    std::string name;
    double ms = 0;
    NamedTimes layers;
    Effort effort;
};

struct Outcome {
    /// Where it ran, for people to read.
    std::string device;
    Warnings warnings;
    /// From the start of the turn, so without any wait for other work.
    double wall_ms = 0;
    /// For the turn.
    double waited_ms = 0;
    /// Whether a network computed in fp16.
    bool used_fp16 = false;
    std::vector<StepTime> steps;
};

struct Rendered : Outcome {
    io::Picture picture;
    /// Whether some statistics were stale, as the request allowed.
    bool is_draft = false;
    std::vector<std::string> pass_names;
    /// Empty for the CPU back end.
    PlanTimes gpu;
};

/// Work of the caller's own with networks. It is run again if the device fails, perhaps on another processor.
using NetworkWork = std::function<void(nn::Runtime&, const nn::Processor&, const PriorityLock::Hold&)>;

struct Inferred : nn::Inference, Outcome {};

} // namespace lorikeet::render
