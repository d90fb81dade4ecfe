#include "engine/nn/pipeline.hpp"

#include "engine/core/threads/host.hpp"

#include <future>

namespace lorikeet::nn {
namespace {

Ports ports_of(Executable& executable, std::size_t lane, const std::vector<Value>& values) {
    Ports ports;
    for (const Value& value : values) {
        ports.emplace_back(reinterpret_cast<float*>(executable.port(lane, value)->bytes().data()), value.count());
    }
    return ports;
}

} // namespace

RunTimes run_pipeline(Executable& executable, const Processor& processor,
                      const std::function<bool(std::int64_t, const Ports&)>& fill,
                      const std::function<void(std::int64_t, const Ports&)>& collect) {
    const Program& program = executable.program();
    const std::array inputs{ports_of(executable, 0, program.inputs), ports_of(executable, 1, program.inputs)};
    const std::array outputs{ports_of(executable, 0, program.outputs), ports_of(executable, 1, program.outputs)};
    RunTimes sum;
    const auto finish = [&](std::int64_t number) {
        const RunTimes times = executable.finish(number % 2);
        sum.upload_ms += times.upload_ms;
        sum.compute_ms += times.compute_ms;
        sum.download_ms += times.download_ms;
        collect(number, outputs.at(number % 2));
    };
    // A GPU computes after start() has returned, which leaves this thread free. The CPU computes inside it.
    const std::launch where = processor.scheduler != nullptr ? std::launch::deferred : std::launch::async;
    std::int64_t number = 0;
    for (bool has_more = fill(0, inputs[0]); has_more; ++number) {
        std::future<bool> others = std::async(where, for_this_host([&] {
                                                  if (number > 0) {
                                                      finish(number - 1);
                                                  }
                                                  return fill(number + 1, inputs.at((number + 1) % 2));
                                              }));
        executable.start(number % 2, {});
        has_more = others.get();
    }
    if (number > 0) {
        finish(number - 1);
    }
    return sum;
}

} // namespace lorikeet::nn
