#pragma once

#include "engine/core/progress.hpp"
#include "engine/core/threads/priority_lock.hpp"
#include "engine/nn/picture/picture_job.hpp"
#include "engine/nn/runtime.hpp"

#include <deque>

namespace lorikeet::nn {

/// The newest tiles of one job and source, each with the place of its input. Blended tiles lie alike whatever region is
/// asked for, so neighbouring regions need the same ones.
using KeptTiles = std::deque<std::pair<Rect, Image>>;

/// Fill `output` with its part of what `job` makes of a picture.
struct PictureTask {
    const PictureJob& job;
    Size picture;
    /// What the output depends on. If tiles blend, that is all of it.
    ImagePart source;
    ImagePart output;
    /// Checked, and yielded, between tiles.
    PriorityLock::Hold& turn;
    std::stop_token stop;
    /// Whether one tile is copied while another is computed.
    bool overlap_copies = true;
    OnProgress on_progress;
    KeptTiles* kept = nullptr;
    /// If more parts are to be made, all of them, so that they share a program.
    std::span<const Rect> all_regions;
};

struct PictureReport {
    /// Summed over the tiles.
    RunTimes times;
    /// One for each of `times.layer_ms`.
    std::vector<std::string> layer_names;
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
