#include "engine/bench/tensor_run.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/parallel.hpp"

#include <fmt/format.h>

#include <random>

namespace lorikeet::bench {
namespace {

/// A prime, so that no two rows or images are alike.
constexpr std::size_t period = 1'000'003;

nn::Program program_for(const TensorWork& work, int parts) {
    nn::Builder builder;
    work.build(builder, work.batch / parts);
    return std::move(builder).finish();
}

/// Parts stay well within what shaders can index, and are short enough that no system resets the GPU.
bool is_modest(const nn::Program& program, const nn::Processor& processor) {
    constexpr std::int64_t most_elements = 256 * mebibyte;
    const auto is_short = [&](const nn::Layer& layer) {
        return processor.scheduler == nullptr ||
               layer.flops() <= gpu::most_work_at_once(processor.scheduler->adapter());
    };
    return std::ranges::all_of(program.layers, is_short) &&
           std::ranges::all_of(program.buffers, [](const nn::Buffer& buffer) { return buffer.count <= most_elements; });
}

} // namespace

TensorRun::TensorRun(const TensorWork& work, nn::Runtime& runtime, const nn::Processor& processor, std::stop_token stop)
    : stop_(std::move(stop)), numbers_(period) {
    std::mt19937 random(1);
    std::ranges::generate(numbers_, [&] { return std::uniform_real_distribution(-work.spread, work.spread)(random); });
    for (;; ++parts_) {
        const bool is_last_chance = parts_ == work.batch;
        if (work.batch % parts_ != 0 || (!is_last_chance && !is_modest(program_for(work, parts_), processor))) {
            continue;
        }
        try {
            executable_ = runtime
                              .prepare(nullptr, fmt::format("{} in {}", work.name, parts_), processor, 1,
                                       [&] { return program_for(work, parts_); })
                              .get();
            break;
        } catch (const nn::TooLarge&) {
            if (is_last_chance) {
                throw;
            }
        }
    }
    if (std::vector<float> parameters(executable_->program().parameter_count()); !parameters.empty()) {
        fill(parameters, 0, 0);
        executable_->write_parameters(parameters);
    }
}

void TensorRun::fill(std::span<float> to, std::size_t source, std::size_t first) const {
    parallel_for(int(divide_up(to.size(), period)), [&](int turn) {
        const std::span piece = to.subspan(turn * period, std::min(period, to.size() - turn * period));
        const std::size_t start = (first + source * 333'337) % period;
        const std::size_t before_wrap = std::min(piece.size(), period - start);
        std::copy_n(numbers_.begin(), piece.size() - before_wrap,
                    std::copy_n(&numbers_[start], before_wrap, piece.begin()));
    });
}

std::span<float> TensorRun::port(const nn::Value& value) {
    return {reinterpret_cast<float*>(executable_->port(0, value)->bytes().data()), std::size_t(value.count())};
}

TensorTimes TensorRun::run(const std::function<void(std::span<const float>)>& on_result) {
    const nn::Program& program = executable_->program();
    TensorTimes sum;
    for (int part = 0; part < parts_; ++part) {
        throw_if_stopped(stop_);
        for (std::size_t i = 0; i < program.inputs.size() && filled_part_ != part; ++i) {
            fill(port(program.inputs[i]), i + 1, part * program.inputs[i].count());
        }
        filled_part_ = part;
        const Stopwatch watch;
        executable_->start(0, stop_);
        const nn::RunTimes times = executable_->finish(0);
        sum.wall_ms += watch.milliseconds();
        sum.upload_ms += times.upload_ms;
        sum.compute_ms += times.compute_ms;
        sum.download_ms += times.download_ms;
        if (on_result && !program.outputs.empty()) {
            on_result(port(program.outputs.front()));
        }
    }
    if (on_result && program.parameter_count() > 0) {
        on_result(executable_->read_parameters());
    }
    return sum;
}

double largest_difference(std::span<const float> a, std::span<const float> b) {
    float largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const float difference = std::abs(a[i] - b[i]);
        largest = std::max(largest, std::isnan(difference) ? std::numeric_limits<float>::infinity() : difference);
    }
    return largest;
}

} // namespace lorikeet::bench
