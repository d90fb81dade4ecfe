#pragma once

#include "engine/io/format.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lorikeet::jobs {

enum class Status : std::uint8_t { ok, failed, skipped };

struct BatchItem {
    std::filesystem::path input;
    std::filesystem::path output;
    io::Format format = io::Format::png;
    /// `ok` if there is work to do; otherwise `reason` says why not.
    Status status = Status::ok;
    std::string reason;
};

/// Finds the files under `inputs`, and names the output of each. No two get one name, and none gets an input's.
/// `extension` names the format to convert to; without it each file keeps its own, or becomes PNG if that cannot be
/// written. Throws UsageError.
std::vector<BatchItem> list_batch(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                                  const std::optional<std::string>& extension);

/// The images under `inputs`, and what could not be searched, for a job that writes no files.
std::vector<BatchItem> list_images(const std::vector<std::filesystem::path>& inputs);

} // namespace lorikeet::jobs
