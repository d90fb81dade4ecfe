#pragma once

#include "engine/core/progress.hpp"
#include "engine/core/system/files.hpp"

namespace lorikeet::models {

/// A file on the web, pinned to its contents.
struct Download {
    std::string url;
    std::uint64_t bytes = 0;
    /// In lower-case hexadecimal.
    std::string sha256;
};

/// `file` appears only if all arrived and is as it was pinned. Throws an Error that names the cause, or Cancelled.
void download(const Download& wanted, const std::filesystem::path& file, const OnProgress& on_progress = {},
              const std::stop_token& stop = {});

} // namespace lorikeet::models
