#include "engine/bench/waits/verdict.hpp"

#include "engine/render/request.hpp"

#include <fmt/format.h>

namespace lorikeet::bench {
namespace {

using Kind = Stage::Kind;
constexpr std::array kinds{Kind::read, Kind::decode, Kind::copy, Kind::step, Kind::encode, Kind::write};

bool is_real_gpu(const Waits& device) {
    return device.adapter && !device.adapter->software();
}

/// A device on one occasion.
struct Side {
    const Waits* device;
    Wait wait;
    std::string name;

    [[nodiscard]] bool is_software() const { return device->adapter && !is_real_gpu(*device); }
    [[nodiscard]] std::string the() const { return is_software() ? name : "the " + name; }

    [[nodiscard]] std::string activity(Kind kind) const {
        const std::array<std::string, kinds.size()> texts{
            "opening the file",   "decoding", "copying there and back", "the steps", "encoding the " + device->format,
            "writing to the disk"};
        return texts.at(std::size_t(kind));
    }

    [[nodiscard]] std::string bound() const {
        const Kind kind = std::ranges::max(kinds, {}, [&](Kind each) { return wait.ms_of(each); });
        const Stage& stage =
            std::ranges::max(wait.stages, {}, [&](const Stage& s) { return s.kind == kind ? s.ms : -1; });
        const bool is_one_step = kind == Kind::step && stage.ms > 0.6 * wait.ms_of(kind);
        const std::string step =
            stage.name == render::statistics_label ? "measuring the photo before the steps" : stage.name;
        const bool is_left_to_cpu = device->adapter && !stage.on_gpu && (kind == Kind::decode || kind == Kind::encode);
        return fmt::format("{:.0f}% of that is {}{}.", 100 * (is_one_step ? stage.ms : wait.ms_of(kind)) / wait.ms,
                           is_one_step ? step : activity(kind), is_left_to_cpu ? ", which is left to the CPU" : "");
    }
};

std::string cause_of_loss(const Side& loser, const Side& winner) {
    if (loser.is_software()) {
        return "Software Vulkan is no GPU: it imitates one on the CPU.";
    }
    const Kind kind =
        std::ranges::max(kinds, {}, [&](Kind each) { return loser.wait.ms_of(each) - winner.wait.ms_of(each); });
    if (kind == Kind::copy && !winner.device->adapter) {
        return fmt::format("The steps are too light to repay the {} that copying to {} and back takes.",
                           wait_text(loser.wait.ms_of(kind)), loser.the());
    }
    return fmt::format("The largest gain is in {}: {} against {}.", loser.activity(kind),
                       wait_text(winner.wait.ms_of(kind)), wait_text(loser.wait.ms_of(kind)));
}

} // namespace

std::string short_name(const Waits& device, std::span<const Waits> all) {
    if (!device.adapter) {
        return "CPU";
    }
    if (device.adapter->software()) {
        return "software Vulkan";
    }
    if (std::ranges::count_if(all, is_real_gpu) < 2) {
        return "GPU";
    }
    const auto is_namesake = [&](const Waits& other) {
        return other.adapter && other.adapter->name == device.adapter->name;
    };
    return device.adapter->name +
           (std::ranges::count_if(all, is_namesake) > 1 ? fmt::format(" ({})", device.adapter->index) : "");
}

Verdict judge(std::span<const Waits> devices, Occasion occasion) {
    std::vector<Side> sides;
    for (const Waits& device : devices) {
        if (const std::optional<Wait>& wait = device.of(occasion)) {
            sides.push_back({&device, *wait, short_name(device, devices)});
        }
    }
    if (sides.empty() || sides.size() < devices.size()) {
        return {};
    }
    std::ranges::sort(sides, {}, [](const Side& side) { return side.wait.ms; });
    const Side& best = sides.front();
    const Side& other = sides.back();
    constexpr std::array deeds{"exports this photo", "renders a slider's frame", "exports 100 such photos"};
    const std::string deed = fmt::format("{} in {}", deeds.at(std::size_t(occasion)), wait_text(best.wait.ms));
    const std::string bound = best.bound();
    if (sides.size() == 1) {
        return {fmt::format("{} {}.", best.is_software() ? "Software Vulkan" : "The " + best.name, deed), bound, bound};
    }
    // Runs differ by as much.
    constexpr double least_lead = 1.1;
    const double lead = other.wait.ms / best.wait.ms;
    if (lead < least_lead && !best.is_software() && !other.is_software()) {
        return {fmt::format("Either will do: {} {}, and {} in {}.", best.the(), deed, other.the(),
                            wait_text(other.wait.ms)),
                bound, bound};
    }
    return {fmt::format("Use {}: it {}, {:.{}f} times as fast as {}.", best.the(), deed, lead, int(lead < 9.95),
                        other.the()),
            bound + " " + cause_of_loss(other, best), bound};
}

} // namespace lorikeet::bench
