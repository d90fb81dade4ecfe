#pragma once

#include "engine/core/turnstile.hpp"
#include "engine/nn/picture/picture_job.hpp"
#include "engine/nn/runtime.hpp"

namespace lorikeet::nn {

/// Fill `output` with the part `region` of what `job` makes of `source`.
struct PictureTask {
    const PictureJob& job;
    const Image& source;
    Rect region;
    const Image& output;
    /// Checked, and yielded, between tiles.
    Turnstile::Turn& turn;
    std::stop_token stop;
    /// Whether one tile is copied while another is computed.
    bool overlap_copies = true;
};

struct PictureReport {
    /// Summed over the tiles.
    RunTimes times;
    int tiles = 0;
    std::size_t memory = 0;
    Warnings warnings;
};

/// In tiles as small as the processor's memory asks for. Throws TooLarge if there are none so small.
PictureReport run_on_picture(Runtime& runtime, const Processor& processor, const PictureTask& task);

/// For a job that sees the whole picture, which `view` is at the job's view_size(): the scores, or the mask.
Inference look_at(Runtime& runtime, const Processor& processor, const PictureJob& job, const Image& view,
                  const std::stop_token& stop);

} // namespace lorikeet::nn
