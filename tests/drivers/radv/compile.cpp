// Makes pipelines on the first Vulkan device and runs none, for .ci/radv. Before each, it prints a line that names it.
// Usage: lorikeet-compile-pipelines [CACHE] takes the shaders in that cache folder, or else the built-in networks'.

#include "engine/bench/model_benchmark.hpp"
#include "engine/bench/model_inputs.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/nn/gpu/gpu_plan.hpp"
#include "engine/nn/gpu/layer_shader.hpp"
#include "engine/nn/gpu/trial_networks.hpp"
#include "engine/nn/gpu/tuner.hpp"

#include <fmt/format.h>

#include <set>

namespace lorikeet {
namespace {

/// An entry has its source between the end of its first line and a zero; see engine/gpu/shader_cache.cpp.
std::set<std::string> cached_sources(const std::filesystem::path& cache) {
    std::set<std::string> sources;
    for (const auto& entry : std::filesystem::directory_iterator(cache / "lorikeet/shaders")) {
        const std::string bytes = read_file(entry, 64 * mebibyte);
        const std::size_t start = bytes.find('\n') + 1;
        sources.insert(bytes.substr(start, bytes.find('\0') - start));
    }
    return sources;
}

/// With each tiling that the tuner may choose.
std::set<std::string> network_sources(const gpu::Device& device) {
    std::vector programs{nn::timing_network(768), nn::checking_network()};
    for (const bench::NamedModel& named : bench::built_in_models()) {
        const std::shared_ptr<const nn::Model> model = named.load();
        programs.push_back(model->program_for(bench::made_up_inputs(model, {}, {512, 512})));
    }
    std::vector<nn::Candidate> candidates = nn::fp32_candidates();
    candidates.push_back({"fp16 storage", {.halves = device.features().half_storage}});
    if (device.features().matrices != gpu::Matrices::none) {
        std::ranges::copy(nn::matrix_candidates(device.features()), std::back_inserter(candidates));
    }
    std::set<std::string> sources;
    for (const auto& [name, arithmetic] : candidates) {
        for (const nn::Program& program : programs) {
            const nn::GpuPlan plan(program, arithmetic, device.limits());
            for (std::size_t i = 0; i < plan.tilings.size(); ++i) {
                sources.insert(
                    nn::make_shader(plan.program, plan.program.layers[i], plan.tilings[i], arithmetic).source);
            }
        }
    }
    return sources;
}

/// Its last include, and what tells convolutions apart.
std::string name_of(std::string_view source) {
    std::string name = "a test's own";
    std::string tile;
    for (const std::string_view line : lines(source)) {
        name = line.starts_with("#include") ? line.substr(9) : name;
        if (line.starts_with("#define TILE_") || line.starts_with("#define INPUTS") ||
            line.starts_with("#define RADIUS")) {
            tile += line.substr(7);
        }
    }
    return name + tile;
}

} // namespace
} // namespace lorikeet

int main(int argc, char** argv) try {
    using namespace lorikeet;
    const Host::Scope host(std::make_shared<Host>());
    gpu::Device device(gpu::adapters().usable.at(0));
    for (const std::string& source : argc > 1 ? cached_sources(to_path(argv[1])) : network_sources(device)) {
        fmt::print(stderr, "pipeline {}\n", name_of(source));
        device.kernel(source);
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
