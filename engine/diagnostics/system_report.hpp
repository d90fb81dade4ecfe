#pragma once

#include "engine/gpu/device_record.hpp"
#include "engine/render/device_choice.hpp"

#include <nlohmann/json_fwd.hpp>

#include <stop_token>

/// What a bug report needs. It names no user, folder or file.
namespace lorikeet::diagnostics {

struct DeviceReport {
    gpu::Adapter adapter;
    /// Such as "fp16 storage".
    std::vector<std::string> features;
    /// From check_pixels(); nothing if that was not run.
    std::optional<std::vector<std::string>> faults;
    /// Without a check, what is remembered of earlier ones.
    std::vector<gpu::Finding> fast_paths;
};

struct SystemReport {
    std::optional<std::vector<std::string>> cpu_faults;
    std::vector<DeviceReport> gpus;
    /// The index of the device in use; nothing for the CPU.
    std::optional<int> selected;
    std::string note;
};

/// With `check`, each device is opened and its pixels are checked, which takes a moment.
SystemReport inspect_system(const render::DeviceChoice& choice, bool check, const std::stop_token& stop = {});

/// A line for each device, of which a star marks the one in use.
std::vector<std::string> device_lines(const SystemReport& report);
/// The program, the system, the libraries and each device's details.
std::vector<std::string> detail_lines(const SystemReport& report);
nlohmann::ordered_json to_json(const SystemReport& report);

} // namespace lorikeet::diagnostics
