#pragma once

#include <filesystem>
#include <string>

/// Drafts that have a name. Their writer holds a lock on them, so one that is not locked was left by a killed program.
namespace lorikeet {

std::string new_draft_name();

/// Does nothing for a folder that this program has cleared before. Failures are ignored.
void clear_stale_drafts_once(const std::filesystem::path& folder);

} // namespace lorikeet
