#include "engine/render/device_choice.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace lorikeet::render {
namespace {

bool is_better(const gpu::Adapter& a, const gpu::Adapter& b) {
    return std::tie(a.kind, b.memory, a.index) < std::tie(b.kind, a.memory, b.index);
}

gpu::Adapter find_named(const std::string& wanted, const gpu::Adapters& available) {
    const bool is_index = wanted.size() <= 2 && parse_number(wanted);
    std::vector<std::string> choices{"auto", "all", "cpu", "gpu"};
    for (const gpu::Adapter& adapter : available.usable) {
        if (is_index ? wanted == std::to_string(adapter.index)
                     : lower_case(adapter.name).find(wanted) != std::string::npos) {
            return adapter;
        }
        choices.push_back(fmt::format("{} ({})", adapter.index, adapter.label()));
    }
    throw UsageError(fmt::format("there is no device '{}'; the choices are {}", wanted, join(choices, ", ")));
}

} // namespace

DeviceChoice choose_device(std::string_view wanted, const gpu::Adapters& available) {
    const std::string word = lower_case(wanted) == "all" ? "auto" : lower_case(wanted);
    if (word == "cpu") {
        return {};
    }
    if (word != "auto" && word != "gpu" && !available.is_lost_in_fork) {
        return {.backend = Backend::gpu, .adapter = find_named(word, available)};
    }
    if (available.usable.empty()) {
        if (word != "auto") {
            throw Error("there is no GPU to use: " + available.problem);
        }
        return {.note = available.problem};
    }
    const gpu::Adapter& best = *std::ranges::min_element(available.usable, is_better);
    if (word == "auto" && best.software()) {
        return {.adapter = best, .note = "the only Vulkan device is a software one"};
    }
    return {.backend = Backend::gpu, .adapter = best};
}

std::vector<DeviceChoice> choose_gpus(std::string_view wanted, const gpu::Adapters& available) {
    std::vector<gpu::Adapter> real;
    std::ranges::remove_copy_if(available.usable, std::back_inserter(real), &gpu::Adapter::software);
    std::ranges::sort(real, is_better);
    std::vector<DeviceChoice> choices;
    for (const gpu::Adapter& adapter : real) {
        if (choices.empty() || lower_case(wanted) == "all") {
            choices.push_back({.backend = Backend::gpu, .adapter = adapter});
        }
    }
    return choices;
}

DeviceChoice choose_device(std::string_view wanted) {
    return lower_case(wanted) == "cpu" ? DeviceChoice{} : choose_device(wanted, gpu::adapters());
}

} // namespace lorikeet::render
