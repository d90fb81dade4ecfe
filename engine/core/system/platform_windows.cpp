#include "engine/core/system/platform.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>
#include <tuple>
#include <utility>

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <knownfolders.h>
#include <shlobj.h>

namespace lorikeet::platform {
namespace fs = std::filesystem;
namespace {

/// Sharing everything gives what POSIX does: an open file can be renamed or deleted.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
/// One call moves less than 4 GiB.
constexpr std::size_t most_at_once = std::size_t{1} << 30U;

std::atomic<bool> interrupted = false;

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

void check(bool succeeded) {
    if (!succeeded) {
        throw std::system_error(int(GetLastError()), std::system_category());
    }
}

/// Null if it fails.
Handle open_handle(const fs::path& path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags = 0) {
    HANDLE handle = CreateFileW(path.c_str(), access, sharing, nullptr, disposition, flags, nullptr);
    return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

/// The C library cannot open a file with share_all.
int open_descriptor(const fs::path& path, DWORD access, DWORD disposition, DWORD flags = 0) {
    Handle handle = open_handle(path, access, share_all, disposition, flags);
    check(handle != nullptr);
    const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.get()), _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    std::ignore = handle.release(); // The descriptor owns it now.
    return descriptor;
}

HANDLE handle_of(const File& file) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives a handle as a number
    return reinterpret_cast<HANDLE>(_get_osfhandle(file.descriptor()));
}

std::uint64_t move_to(const File& file, std::uint64_t offset, DWORD origin) {
    LARGE_INTEGER position{};
    position.QuadPart = LONGLONG(offset);
    check(SetFilePointerEx(handle_of(file), position, &position, origin) != 0);
    return std::uint64_t(position.QuadPart);
}

void* map_view(const File& file, std::size_t size) {
    // The view keeps the section alive.
    const Handle section(CreateFileMappingW(handle_of(file), nullptr, PAGE_READONLY, 0, 0, nullptr), CloseHandle);
    check(section != nullptr);
    void* const address = MapViewOfFile(section.get(), FILE_MAP_READ, 0, 0, size);
    check(address != nullptr);
    return address;
}

BOOL WINAPI note_interruption(DWORD event) {
    const bool is_noted = (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !interrupted.exchange(true);
    return is_noted ? TRUE : FALSE;
}

fs::path known_folder(const KNOWNFOLDERID& which) {
    wchar_t* found = nullptr;
    const HRESULT result = SHGetKnownFolderPath(which, 0, nullptr, &found);
    const std::unique_ptr<wchar_t, decltype(&CoTaskMemFree)> owner(found, CoTaskMemFree);
    return result == S_OK ? fs::path(found) : fs::path();
}

std::string machine_setting(const wchar_t* key, const wchar_t* name) {
    std::array<wchar_t, 256> text{};
    DWORD size = sizeof(text);
    RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, text.data(), &size);
    return std::string(trimmed(to_utf8(text.data())));
}

} // namespace

File::File(int descriptor) : descriptor_(descriptor) {}

void File::close() noexcept {
    if (descriptor_ >= 0) {
        _close(std::exchange(descriptor_, -1));
    }
}

File File::open_for_reading(const fs::path& path) {
    return File(open_descriptor(path, GENERIC_READ, OPEN_EXISTING));
}

File File::create(const fs::path& path) {
    return File(open_descriptor(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW));
}

File File::temporary() {
    std::random_device random;
    const fs::path path = fs::temp_directory_path() / fmt::format("lorikeet-{:08x}{:08x}", random(), random());
    return File(open_descriptor(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE));
}

std::optional<File> File::create_nameless(const fs::path& /*folder*/) {
    return std::nullopt;
}

std::uint64_t File::size() const {
    LARGE_INTEGER size{};
    check(GetFileSizeEx(handle_of(*this), &size) != 0);
    return std::uint64_t(size.QuadPart);
}

std::string File::read(std::uint64_t offset, std::size_t count) const {
    // Every read moves the position here, even one that names its offset.
    const std::uint64_t position = move_to(*this, 0, FILE_CURRENT);
    move_to(*this, std::min(offset, size()), FILE_BEGIN);
    std::string buffer(count, '\0');
    std::size_t done = 0;
    for (DWORD got = 1; got > 0 && done < count; done += got) {
        const auto wanted = DWORD(std::min(count - done, most_at_once));
        check(ReadFile(handle_of(*this), &buffer[done], wanted, &got, nullptr) != 0);
    }
    move_to(*this, position, FILE_BEGIN);
    buffer.resize(done);
    return buffer;
}

void File::seek(std::uint64_t offset) const {
    move_to(*this, offset, FILE_BEGIN);
}

void File::write(std::string_view bytes) const {
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        const auto wanted = DWORD(std::min(bytes.size(), most_at_once));
        check(WriteFile(handle_of(*this), bytes.data(), wanted, &written, nullptr) != 0);
    }
}

void File::sync() const {
    check(FlushFileBuffers(handle_of(*this)) != 0);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is a member on Linux
bool File::link_as(const fs::path& /*path*/) const {
    throw std::system_error(std::make_error_code(std::errc::not_supported));
}

bool File::try_lock() const {
    // A locked byte cannot be read by others, so it is one that no file has.
    OVERLAPPED place{};
    place.OffsetHigh = 0x7FFF'FFFF;
    return LockFileEx(handle_of(*this), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) != 0;
}

Mapping::Mapping(const File& file) : size_(file.size()), address_(map_view(file, size_)) {}

Mapping::~Mapping() {
    UnmapViewOfFile(address_);
}

void rename_replacing(const fs::path& from, const fs::path& to) {
    check(MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0);
}

bool rename_without_replacing(const fs::path& from, const fs::path& to) {
    const bool renamed = MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_WRITE_THROUGH) != 0;
    check(renamed || GetLastError() == ERROR_ALREADY_EXISTS || GetLastError() == ERROR_FILE_EXISTS);
    return renamed;
}

std::optional<std::string> file_identity(const fs::path& path) {
    // The flag lets a folder be opened.
    const Handle handle = open_handle(path, 0, share_all, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    BY_HANDLE_FILE_INFORMATION about{};
    if (!handle || GetFileInformationByHandle(handle.get(), &about) == 0) {
        return std::nullopt;
    }
    return fmt::format("{}:{}:{}", about.dwVolumeSerialNumber, about.nFileIndexHigh, about.nFileIndexLow);
}

bool is_being_written(const fs::path& path) {
    return !open_handle(path, GENERIC_READ, share_all & ~DWORD{FILE_SHARE_WRITE}, OPEN_EXISTING) &&
           GetLastError() == ERROR_SHARING_VIOLATION;
}

Interruption::Interruption() {
    SetConsoleCtrlHandler(note_interruption, TRUE);
}

Interruption::~Interruption() {
    SetConsoleCtrlHandler(note_interruption, FALSE);
}

bool Interruption::has_come() {
    return interrupted;
}

void Interruption::pass_on() {
    std::fflush(nullptr);
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

// They do so here anyway.
void let_writes_fail() {}

void prepare_console() {
    // The arguments are UTF-8 already, by installer/windows/lorikeet.manifest.
    SetConsoleOutputCP(CP_UTF8);
    HANDLE messages = GetStdHandle(STD_ERROR_HANDLE);
    if (DWORD mode = 0; GetConsoleMode(messages, &mode) != 0) {
        SetConsoleMode(messages, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

bool messages_go_to_terminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

std::tm local_time(std::time_t time) {
    std::tm parts{};
    localtime_s(&parts, &time);
    return parts;
}

std::optional<std::string> environment(const char* name) {
    const wchar_t* const value = _wgetenv(to_path(name).c_str());
    return value != nullptr && *value != L'\0' ? std::optional(to_utf8(value)) : std::nullopt;
}

fs::path cache_folder() {
    return data_folder() / "cache";
}

fs::path data_folder() {
    return known_folder(FOLDERID_LocalAppData) / "lorikeet";
}

fs::path program_path() {
    constexpr DWORD longest_path = 32'768;
    std::wstring path(longest_path, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
    return path;
}

int process_id() {
    return int(GetCurrentProcessId());
}

std::string computer_name() {
    return environment("COMPUTERNAME").value_or("");
}

std::string system_name() {
    return "Windows, build " + machine_setting(LR"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)", L"CurrentBuild");
}

std::string processor_name() {
    const std::string name =
        machine_setting(LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"ProcessorNameString");
    return name.empty() ? "CPU" : name;
}

std::size_t physical_memory() {
    MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

std::size_t usable_memory() {
    return physical_memory();
}

// Large pages need a privilege that ordinary users lack.
void prefer_huge_pages(std::span<std::byte> /*memory*/) {}

} // namespace lorikeet::platform
