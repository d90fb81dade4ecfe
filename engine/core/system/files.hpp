#pragma once

#include "engine/core/error.hpp"
#include "engine/core/system/platform.hpp"

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

/// Reading and safe writing of whole files. Failures are FileError.
namespace lorikeet {

/// Opens a regular file that is not empty, or says what else is at `path`.
platform::File open_input(const std::filesystem::path& path);

/// As open_input().
platform::Mapping map_input(const std::filesystem::path& path);

/// Refuses a file of more than `limit` bytes without reading it.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// As read_file(), for UTF-8 text: drops a byte-order mark.
std::string read_text(const std::filesystem::path& path, std::size_t limit);

/// In order of name, without hidden ones.
std::vector<std::filesystem::path> children_of(const std::filesystem::path& folder, std::error_code& error);
bool is_folder(const std::filesystem::path& path);

enum class IfExists : std::uint8_t { fail, replace };

/// A file that appears complete or not at all. Its draft has no name, or where the system cannot do that, a hidden one
/// beside its destination. Unless it is published, it is removed with any folders made for it.
class PendingFile {
public:
    /// Fails at once if the destination is taken or cannot be written.
    PendingFile(std::filesystem::path destination, IfExists if_exists);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    [[nodiscard]] const std::filesystem::path& destination() const { return destination_; }
    [[nodiscard]] const platform::File& draft() const { return file_; }
    void write(std::string_view bytes);
    void publish();

private:
    platform::File create_draft();
    platform::File create_named_draft();
    /// Runs `action` once the folder exists, and again if that vanishes meanwhile.
    template <class Action>
    auto in_folder(Action action);
    void remove_empty_new_folders() noexcept;

    std::filesystem::path destination_;
    IfExists if_exists_;
    std::filesystem::path folder_;
    /// Empty while the draft has no name.
    std::filesystem::path draft_;
    bool is_published_ = false;
    platform::File file_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes, IfExists if_exists);

/// Renames a stored file that cannot be read to NAME.damaged, so that it is neither read again nor written over.
/// Returns the new path.
std::filesystem::path set_aside(const std::filesystem::path& file);

} // namespace lorikeet
