#pragma once

#include "engine/core/error.hpp"
#include "engine/gpu/adapters.hpp"

#include <atomic>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

namespace lorikeet::gpu {

/// How the trial of one fast path ended.
struct Finding {
    enum class State : std::uint8_t { on, wrong, crashed };

    std::string path;
    State state = State::on;
    /// The variant that was fastest, if there are several.
    std::string choice;

    /// Such as "on, with large tiles" or "switched off, since it gave wrong results".
    [[nodiscard]] std::string text() const;
};

/// What has been found out about one device under one driver and one set of shaders. It is kept in the cache folder;
/// where that cannot be written, each run finds it out again. Any thread may use it.
class DeviceRecord {
public:
    /// Returns its choice, which may be empty, or nothing if the results were wrong.
    using Trial = std::function<std::optional<std::string>()>;

    explicit DeviceRecord(const Adapter& adapter);

    /// The choice, or nothing if `path` is switched off. `trial` runs if it never has. One that fails, or during which
    /// the device or the program dies, switches the path off. OutOfMemory and DeviceLost are passed on.
    std::optional<std::string> settle(const std::string& path, const Trial& trial);
    bool allows(const std::string& path, const std::function<bool()>& is_right);

    [[nodiscard]] bool is_in_trial() const { return is_in_trial_; }
    /// Names each path that was wanted and is switched off, once.
    Warnings take_warnings();
    [[nodiscard]] std::vector<Finding> findings() const;
    /// For records that are made after this.
    void forget() const;

private:
    [[nodiscard]] std::optional<Finding> read(const std::string& path) const;
    Finding run(const std::string& path, const Trial& trial);
    void write(const Finding& finding) const;

    std::filesystem::path folder_;
    /// Held during a trial.
    std::mutex trial_mutex_;
    std::atomic<bool> is_in_trial_ = false;
    mutable std::mutex mutex_;
    std::map<std::string, Finding> settled_;
    Warnings warnings_;
};

} // namespace lorikeet::gpu
