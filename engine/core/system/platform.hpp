#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

/// What the standard library cannot do portably. platform_linux.cpp and platform_windows.cpp each implement it.
/// Failures are std::system_error.
namespace lorikeet::platform {

/// An open file descriptor.
class File {
public:
    static File open_for_reading(const std::filesystem::path& path);
    /// Fails if the name is taken.
    static File create(const std::filesystem::path& path);
    /// Has no name, and is gone once it is closed.
    static File temporary();
    /// The same on the disk that `folder` is on, until link_as() names it. Nothing where the system has no such files.
    static std::optional<File> create_nameless(const std::filesystem::path& folder);

    File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    File& operator=(File&&) = delete;
    ~File() { close(); }

    void close() noexcept;
    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::uint64_t size() const;
    /// Returns fewer bytes only if the file ends first. The descriptor's position stays where it is.
    [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;
    /// Writing goes on from there.
    void seek(std::uint64_t offset) const;
    void write(std::string_view bytes) const;
    /// Returns once the contents are on the disk.
    void sync() const;
    /// Names a nameless file. Returns false if the name is taken.
    [[nodiscard]] bool link_as(const std::filesystem::path& path) const;
    /// Marks the file as in use until it is closed. Returns false if it is so marked already.
    [[nodiscard]] bool try_lock() const;

private:
    explicit File(int descriptor);

    int descriptor_;
};

/// A whole file, read as it is touched.
class Mapping {
public:
    /// The file must not be empty.
    explicit Mapping(const File& file);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

private:
    std::size_t size_;
    void* address_;
};

/// Both are atomic. The second returns false if `to` exists.
void rename_replacing(const std::filesystem::path& from, const std::filesystem::path& to);
bool rename_without_replacing(const std::filesystem::path& from, const std::filesystem::path& to);

/// Equal for two paths exactly when they lead to one file; nothing if there is no such file.
std::optional<std::string> file_identity(const std::filesystem::path& path);

inline bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    const std::optional<std::string> identity = file_identity(a);
    return identity && identity == file_identity(b);
}

/// Whether a program on this computer has the file open for writing, as far as the system will say.
bool is_being_written(const std::filesystem::path& path);

/// While one lives, the first Ctrl-C or request to terminate is only noted.
class Interruption {
public:
    Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption();

    static bool has_come();
    /// Ends the program as it would have, so that a shell's loop stops too.
    static void pass_on();
};

/// Makes a write to a closed pipe, or past the limit on a file's size, fail rather than end the program.
void let_writes_fail();

/// Lets the terminal show UTF-8 and redraw a line.
void prepare_console();
bool messages_go_to_terminal();

/// std::localtime for any thread.
std::tm local_time(std::time_t time);

/// An environment variable that is set and not empty.
std::optional<std::string> environment(const char* name);

/// Where this user's disposable files go; empty if there is no such place.
std::filesystem::path cache_folder();

/// Where what this user has made or fetched is kept.
std::filesystem::path data_folder();

/// The file that holds this code: the program, or a module that another program has loaded.
std::filesystem::path program_path();
/// Changes in the child of a fork.
int process_id();

std::string computer_name();
std::string system_name();
std::string processor_name();

/// In bytes.
std::size_t physical_memory();
/// The same, or less if this program runs under a limit.
std::size_t usable_memory();

void prefer_huge_pages(std::span<std::byte> memory);

} // namespace lorikeet::platform
