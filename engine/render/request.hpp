#pragma once

#include "engine/core/error.hpp"
#include "engine/core/turnstile.hpp"
#include "engine/nn/runtime.hpp"
#include "engine/render/device_choice.hpp"
#include "engine/render/gpu_backend.hpp"

namespace lorikeet::render {

constexpr std::string_view cpu_label = "CPU";
constexpr std::string_view shader_on_cpu_label = "shader on CPU";

/// Render this rectangle at this scale. The defaults give the whole picture at full size.
struct Request {
    /// Up to 1.
    double scale = 1;
    /// In the scaled output.
    std::optional<Rect> region;
    /// The source's, unless given.
    std::optional<Depth> depth;
    /// The source at `scale`, from an earlier render of no steps. It saves reducing the source again, unless
    /// there is a network, which always runs at full size.
    Image reduced;
    /// For the result; ordinary memory unless given.
    std::shared_ptr<Allocator> allocator;

    std::optional<Backend> backend;
    /// Whether work that the GPU cannot do moves to the CPU, with a warning, or fails.
    bool may_fall_back = true;
    Priority priority = Priority::background;
    std::stop_token stop;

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

struct Rendered : Outcome {
    io::Picture picture;
    std::vector<std::string> pass_names;
    /// Empty for the CPU back end.
    GpuTimes gpu;
};

struct Inferred : nn::Inference, Outcome {};

} // namespace lorikeet::render
