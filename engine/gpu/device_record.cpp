#include "engine/gpu/device_record.hpp"

#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"
#include "engine/gpu/compiler.hpp"
#include "engine/gpu/error.hpp"

#include <fmt/format.h>

#include <random>
#include <utility>

namespace lorikeet::gpu {
namespace fs = std::filesystem;
using State = Finding::State;
namespace {

// Each path has a file, with its state on the first line and its choice after that.
constexpr std::array<std::string_view, 3> state_lines{"on\n", "wrong\n", "crashed\n"};
constexpr std::string_view mark_extension = ".trial";

/// A file that is locked while a trial runs. One that is there and not locked has outlived its program.
class TrialMark {
public:
    explicit TrialMark(fs::path path) : path_(std::move(path)) {
        const fs::path draft = path_.parent_path() / fmt::format(".{:08x}", std::random_device()());
        try {
            fs::create_directories(path_.parent_path());
            std::ignore = file_.emplace(platform::File::create(draft)).try_lock();
            platform::rename_replacing(draft, path_);
        } catch (const std::system_error&) {
            path_ = draft;
        }
    }
    TrialMark(const TrialMark&) = delete;
    TrialMark& operator=(const TrialMark&) = delete;
    ~TrialMark() {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }

    static bool is_orphaned(const fs::path& path) {
        try {
            return platform::File::open_for_reading(path).try_lock() && fs::exists(path);
        } catch (const std::system_error&) {
            return false;
        }
    }

private:
    fs::path path_;
    std::optional<platform::File> file_;
};

fs::path mark_of(const fs::path& file) {
    return fs::path(file).concat(mark_extension);
}

} // namespace

std::string Finding::text() const {
    if (state == State::on) {
        return choice.empty() ? "on" : "on, with " + choice;
    }
    return state == State::wrong ? "switched off, since it gave wrong results"
                                 : "switched off, since it crashed when it was first tried";
}

DeviceRecord::DeviceRecord(const Adapter& adapter) {
    if (const fs::path cache = platform::cache_folder(); !cache.empty()) {
        const std::size_t key = std::hash<std::string>{}(adapter.identity + compiler_fingerprint());
        folder_ = cache / "devices" / fmt::format("{:016x}", key);
    }
}

std::optional<std::string> DeviceRecord::settle(const std::string& path, const Trial& trial) {
    const auto known = [&] {
        const std::scoped_lock lock(mutex_);
        return settled_.contains(path) ? std::optional(settled_.at(path)) : std::nullopt;
    };
    std::optional<Finding> finding = known();
    if (!finding) {
        const std::scoped_lock alone(trial_mutex_);
        finding = known().value_or(Finding());
        if (finding->path.empty()) {
            finding = read(path);
            finding = finding ? *finding : run(path, trial);
            const std::scoped_lock lock(mutex_);
            settled_.emplace(path, *finding);
            if (finding->state != State::on) {
                warnings_.push_back(fmt::format("on this GPU, the fast path '{}' is {}; lorikeet-cli devices --recheck "
                                                "tries it again",
                                                path, finding->text()));
            }
        }
    }
    return finding->state == State::on ? std::optional(finding->choice) : std::nullopt;
}

bool DeviceRecord::allows(const std::string& path, const std::function<bool()>& is_right) {
    return settle(path, [&] { return is_right() ? std::optional(std::string()) : std::nullopt; }).has_value();
}

Finding DeviceRecord::run(const std::string& path, const Trial& trial) {
    const auto mark = folder_.empty() ? nullptr : std::make_unique<TrialMark>(mark_of(folder_ / to_path(path)));
    is_in_trial_ = true;
    const std::unique_ptr<std::atomic<bool>, void (*)(std::atomic<bool>*)> ending(
        &is_in_trial_, [](std::atomic<bool>* flag) { *flag = false; });
    std::optional<std::string> choice;
    try {
        choice = trial();
    } catch (const OutOfMemory&) {
        throw;
    } catch (const DeviceLost&) {
        write({path, State::crashed});
        throw;
    } catch (const FileError&) {
        return {path}; // A trial that cannot have its file says nothing against the device.
    } catch (const std::system_error&) {
        return {path};
    } catch (const Error&) {
        choice.reset();
    }
    Finding finding{path, choice ? State::on : State::wrong, choice.value_or("")};
    write(finding);
    return finding;
}

std::optional<Finding> DeviceRecord::read(const std::string& path) const {
    if (folder_.empty()) {
        return std::nullopt;
    }
    const fs::path file = folder_ / to_path(path);
    std::string text;
    try {
        text = read_file(file, 256);
    } catch (const FileError&) {
        return TrialMark::is_orphaned(mark_of(file)) ? std::optional(Finding{path, State::crashed}) : std::nullopt;
    }
    for (std::size_t state = 0; state < state_lines.size(); ++state) {
        if (text.starts_with(state_lines.at(state))) {
            return Finding{path, State(state), text.substr(state_lines.at(state).size())};
        }
    }
    return std::nullopt;
}

void DeviceRecord::write(const Finding& finding) const {
    try {
        if (!folder_.empty()) {
            write_file(folder_ / to_path(finding.path),
                       std::string(state_lines.at(std::size_t(finding.state))) + finding.choice, IfExists::replace);
        }
    } catch (const FileError&) {
        return; // The next run tries again.
    }
}

Warnings DeviceRecord::take_warnings() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(warnings_, {});
}

std::vector<Finding> DeviceRecord::findings() const {
    const std::scoped_lock lock(mutex_);
    std::map<std::string, Finding> all = settled_;
    std::error_code missing;
    for (const fs::path& file : folder_.empty() ? std::vector<fs::path>() : children_of(folder_, missing)) {
        if (const std::optional<Finding> finding = read(to_utf8(file.stem()))) {
            all.emplace(finding->path, *finding);
        }
    }
    std::vector<Finding> list;
    std::ranges::transform(all, std::back_inserter(list), [](const auto& entry) { return entry.second; });
    return list;
}

void DeviceRecord::forget() const {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

} // namespace lorikeet::gpu
