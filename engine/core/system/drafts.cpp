#include "engine/core/system/drafts.hpp"

#include "engine/core/system/platform.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <mutex>
#include <random>
#include <set>

namespace lorikeet {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view prefix = ".lorikeet-";
constexpr std::string_view suffix = ".part";

const std::string& own_prefix() {
    static const std::string text =
        fmt::format("{}{:08x}-", prefix, std::uint32_t(std::hash<std::string>{}(platform::computer_name())));
    return text;
}

void remove_if_stale(const fs::directory_entry& draft, std::string_view name) {
    // A shared folder may not pass locks between computers, so the draft of another has to be old as well.
    const bool is_foreign = !name.starts_with(own_prefix()) && name.find('-', prefix.size()) != std::string_view::npos;
    if (!draft.is_regular_file() ||
        (is_foreign && fs::file_time_type::clock::now() - draft.last_write_time() < std::chrono::hours(24))) {
        return;
    }
    if (const platform::File file = platform::File::open_for_reading(draft); file.try_lock()) {
        fs::remove(draft);
    }
}

} // namespace

std::string new_draft_name() {
    std::random_device random;
    return fmt::format("{}{:08x}{:08x}{}", own_prefix(), random(), random(), suffix);
}

void clear_stale_drafts_once(const fs::path& folder) {
    static std::mutex mutex;
    static std::set<fs::path> cleared;
    if (const std::scoped_lock lock(mutex); !cleared.insert(folder).second) {
        return;
    }
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        try {
            if (const std::string name = to_utf8(entry->path().filename());
                name.starts_with(prefix) && name.ends_with(suffix)) {
                remove_if_stale(*entry, name);
            }
        } catch (const std::system_error&) {
            continue; // It has been published meanwhile, or is someone else's.
        }
    }
}

} // namespace lorikeet
