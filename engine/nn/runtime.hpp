#pragma once

#include "engine/gpu/scheduler.hpp"
#include "engine/nn/executable.hpp"
#include "engine/nn/gpu/tiling.hpp"
#include "engine/nn/model/model.hpp"

#include <functional>
#include <list>

namespace lorikeet::nn {

/// `automatic` is fp16 where a GPU has cooperative matrices. The CPU always computes in fp32.
enum class Precision : std::uint8_t { automatic, fp32, fp16 };
/// Of auto, fp32 or fp16. Throws UsageError.
Precision precision_named(std::string_view name);

/// Where and how networks run.
struct Processor {
    /// Null for the CPU.
    gpu::Scheduler* scheduler = nullptr;
    Arithmetic arithmetic;
    bool time_layers = false;

    /// A GPU without 16-bit storage gets fp32 whatever is asked for. It may have to be tuned first.
    static Processor gpu(gpu::Scheduler& scheduler, Precision precision);
    [[nodiscard]] bool is_real_gpu() const { return scheduler != nullptr && !scheduler->adapter().software(); }
    bool operator==(const Processor&) const = default;
};

/// Keeps the executables that were used last, so that a batch or a slider loads each network once. Callers take turns.
class Runtime {
public:
    /// Finds the executable that `model` and `variant` name, or makes it from `lower`'s program, with memory for
    /// `lanes`. It is kept at least until the next call, and must be let go before the turn is yielded.
    /// Throws TooLarge, Overflow or gpu::DeviceError.
    std::shared_ptr<Executable> prepare(const std::shared_ptr<const Model>& model, const std::string& variant,
                                        const Processor& processor, std::size_t lanes,
                                        const std::function<Program()>& lower);

    /// Waits for work in flight, and frees all memory. Needed after any failure, and before a device is replaced.
    void clear();

private:
    struct Entry {
        std::shared_ptr<const Model> model;
        std::string variant;
        Processor processor;
        std::size_t lanes = 0;
        std::size_t memory = 0;
        std::shared_ptr<Executable> executable;
    };

    /// Drops the oldest entries on `scheduler`, until `needed` more bytes fit `budget`.
    void make_room(gpu::Scheduler* scheduler, std::size_t needed, std::size_t budget);

    /// The newest first.
    std::list<Entry> entries_;
};

struct Inference {
    std::vector<Tensor> outputs;
    RunTimes times;
    /// One for each of `times.layer_ms`.
    std::vector<std::string> layer_names;
    std::size_t memory = 0;
};

/// On the first lane, whose inputs have been filled. The outputs must be tensors.
Inference run_once(Executable& executable, const std::stop_token& stop);

/// Runs a model once, on tensors, as a whole.
Inference infer(Runtime& runtime, const std::shared_ptr<const Model>& model, std::span<const Tensor> inputs,
                const Processor& processor, const std::stop_token& stop = {}, const OnProgress& on_progress = {});

} // namespace lorikeet::nn
