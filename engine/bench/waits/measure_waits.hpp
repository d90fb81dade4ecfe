#pragma once

#include "engine/batch/codec.hpp"
#include "engine/bench/benchmark.hpp"

namespace lorikeet::bench {

struct WaitOptions {
    io::Format format = io::Format::jpeg;
    int quality = io::SaveOptions().quality;
    batch::Codec codec = batch::Codec::automatic;
    /// What a slider's frame fits. Without it, neither a frame nor a batch is timed.
    std::optional<Size> canvas = Size{1920, 1080};
    /// A batch has a file for each thread, and more as far as this allows.
    double batch_budget_ms = 2000;
};

/// On the engine's own device, with the code that exports. `picture` is the photo in `file`. Results reach the disk,
/// but never get a name. Throws an Error if it cannot be exported.
Waits measure_waits(const std::shared_ptr<render::Engine>& engine, const std::filesystem::path& file,
                    const io::Picture& picture, const recipe::Recipe& recipe, const WaitOptions& how,
                    const BenchmarkOptions& options);

/// A JPEG file of a picture that has none, for as long as this lives.
class StandIn {
public:
    StandIn(const io::Picture& picture, const std::stop_token& stop);
    StandIn(const StandIn&) = delete;
    StandIn& operator=(const StandIn&) = delete;
    ~StandIn();

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

private:
    std::filesystem::path file_;
};

} // namespace lorikeet::bench
