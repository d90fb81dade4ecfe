#pragma once

#include "engine/core/error.hpp"
#include "engine/core/progress.hpp"
#include "engine/nn/program/program.hpp"

#include <span>
#include <stop_token>

namespace lorikeet::nn {

/// A number did not fit in fp16. The same work may succeed in fp32.
class Overflow : public Error {
public:
    Overflow() : Error("the network's numbers are too large for fp16") {}
};

class NotFinite : public Error {
public:
    NotFinite() : Error("the network's result is infinite or not a number; is its input range set right?") {}
};

/// A program needs more memory than it may have. Nothing has been allocated.
class TooLarge : public Error {
public:
    TooLarge(std::size_t needed, std::size_t allowed);
};

/// In milliseconds, by the GPU's own clock if there is one.
struct RunTimes {
    double upload_ms = 0;
    double compute_ms = 0;
    double download_ms = 0;
    /// For each of the program's layers, if they were timed.
    std::vector<double> layer_ms;
};

/// What a program's shaders report, as shaders/nn/layer.glsl has it. It starts as zeros.
struct Faults {
    std::uint32_t overflowed = 0;
    std::uint32_t not_finite = 0;

    /// Throws Overflow or NotFinite.
    void check() const;
};

/// A program with its memory, ready to run again and again on one back end. Each lane has inputs and outputs of its
/// own, so that one can be filled or emptied while the other runs.
class Executable {
public:
    static constexpr std::size_t lane_count = 2;

    explicit Executable(Program program) : program_(std::move(program)) {}
    Executable(const Executable&) = delete;
    Executable& operator=(const Executable&) = delete;
    virtual ~Executable() = default;

    [[nodiscard]] const Program& program() const { return program_; }
    /// On the device that it runs on, weights included.
    [[nodiscard]] virtual std::size_t memory() const = 0;

    /// The host memory behind one of the program's inputs or outputs.
    virtual std::shared_ptr<Block> port(std::size_t lane, const Value& value) = 0;

    /// All of the program's parameters. They must be written before the first, and no run may
    /// be under way.
    virtual void write_parameters(std::span<const float> numbers) = 0;
    virtual std::vector<float> read_parameters() = 0;

    /// Either may throw Overflow or NotFinite. The CPU does its work in start(), and stops between layers if asked.
    virtual void start(std::size_t lane, const std::stop_token& stop) = 0;
    virtual RunTimes finish(std::size_t lane) = 0;

    /// The CPU tells it after each layer.
    OnProgress on_progress;

protected:
    Program program_;
};

} // namespace lorikeet::nn
