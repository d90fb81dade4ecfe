#include "engine/core/system/platform.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <utility>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace lorikeet::platform {
namespace {

constexpr std::array stopping_signals{SIGINT, SIGTERM, SIGHUP};
std::atomic<int> noted_signal = 0;

template <class Result>
Result checked(Result result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return result;
}

std::optional<std::string> value_in(const char* file, std::string_view key, char separator) {
    std::ifstream text(file);
    for (std::string line; std::getline(text, line);) {
        if (line.starts_with(key)) {
            return std::string(trimmed(std::string_view(line).substr(line.find(separator) + 1)));
        }
    }
    return std::nullopt;
}

} // namespace

File::File(int descriptor) : descriptor_(checked(descriptor)) {}

void File::close() noexcept {
    if (descriptor_ >= 0) {
        ::close(std::exchange(descriptor_, -1));
    }
}

File File::open_for_reading(const std::filesystem::path& path) {
    return File(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

File File::create(const std::filesystem::path& path) {
    return File(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
}

File File::temporary() {
    return File(::memfd_create("lorikeet", MFD_CLOEXEC));
}

std::optional<File> File::create_nameless(const std::filesystem::path& folder) {
    // Without privileges, only its entry in /proc can name it later.
    if (::access("/proc/self/fd", X_OK) != 0) {
        return std::nullopt;
    }
    const int descriptor = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    return descriptor >= 0 ? std::optional(File(descriptor)) : std::nullopt;
}

std::uint64_t File::size() const {
    struct stat status{};
    checked(::fstat(descriptor_, &status));
    return std::uint64_t(status.st_size);
}

std::string File::read(std::uint64_t offset, std::size_t count) const {
    std::string buffer(count, '\0');
    std::size_t done = 0;
    while (done < buffer.size()) {
        const ssize_t got = checked(::pread(descriptor_, &buffer[done], buffer.size() - done, off_t(offset + done)));
        if (got == 0) {
            break;
        }
        done += std::size_t(got);
    }
    buffer.resize(done);
    return buffer;
}

void File::seek(std::uint64_t offset) const {
    checked(::lseek(descriptor_, off_t(offset), SEEK_SET));
}

void File::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        bytes.remove_prefix(std::size_t(checked(::write(descriptor_, bytes.data(), bytes.size()))));
    }
}

void File::sync() const {
    checked(::fdatasync(descriptor_));
}

bool File::link_as(const std::filesystem::path& path) const {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    const int result = ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW);
    return (result == 0 || errno != EEXIST) && checked(result) == 0;
}

bool File::try_lock() const {
    // Shared locks need no right to write, so a file that is open only for reading can be tested with one.
    const bool can_write = (unsigned(::fcntl(descriptor_, F_GETFL)) & unsigned{O_ACCMODE}) != O_RDONLY;
    return ::flock(descriptor_, (can_write ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0;
}

Mapping::Mapping(const File& file)
    : size_(file.size()), address_(::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.descriptor(), 0)) {
    checked(address_ == MAP_FAILED ? -1 : 0);
}

Mapping::~Mapping() {
    ::munmap(address_, size_);
}

void rename_replacing(const std::filesystem::path& from, const std::filesystem::path& to) {
    checked(std::rename(from.c_str(), to.c_str()));
}

bool rename_without_replacing(const std::filesystem::path& from, const std::filesystem::path& to) {
    int result = ::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE);
    if (result != 0 && (errno == EINVAL || errno == ENOSYS)) {
        // NFS has no such rename, but a new hard link is just as atomic.
        result = ::link(from.c_str(), to.c_str());
        if (result == 0) {
            ::unlink(from.c_str());
        }
    }
    return (result == 0 || errno != EEXIST) && checked(result) == 0;
}

bool is_being_written(const std::filesystem::path& path) {
    try {
        // A lease for reading is refused just then. A writer that came while it is held would cause a signal, so that
        // is made one which is ignored.
        const File file = File::open_for_reading(path);
        return ::fcntl(file.descriptor(), F_SETSIG, SIGURG) == 0 &&
               ::fcntl(file.descriptor(), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    } catch (const std::system_error&) {
        return false;
    }
}

Interruption::Interruption() {
    for (const int signal : stopping_signals) {
        struct sigaction action{};
        ::sigaction(signal, nullptr, &action);
        // One that is ignored, as under nohup, stays so.
        if (action.sa_handler != SIG_IGN) {
            action.sa_handler = [](int number) { noted_signal = number; };
            action.sa_flags = int(SA_RESETHAND | SA_RESTART);
            ::sigaction(signal, &action, nullptr);
        }
    }
}

Interruption::~Interruption() {
    for (const int signal : stopping_signals) {
        if (std::signal(signal, SIG_DFL) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

bool Interruption::has_come() {
    return noted_signal != 0;
}

void Interruption::pass_on() {
    std::raise(noted_signal);
}

void let_writes_fail() {
    // Unlike an ignored signal, a handler is not passed on to the programs that this one starts.
    for (const int signal : {SIGPIPE, SIGXFSZ}) {
        std::signal(signal, [](int /*number*/) {});
    }
}

// A terminal here needs no preparing.
void prepare_console() {}

bool messages_go_to_terminal() {
    return ::isatty(STDERR_FILENO) == 1;
}

std::optional<std::string> file_identity(const std::filesystem::path& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
        return std::nullopt;
    }
    return fmt::format("{}:{}", status.st_dev, status.st_ino);
}

std::tm local_time(std::time_t time) {
    std::tm parts{};
    localtime_r(&time, &parts);
    return parts;
}

std::optional<std::string> environment(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::filesystem::path cache_folder() {
    if (const auto cache = environment("XDG_CACHE_HOME")) {
        return to_path(*cache) / "lorikeet";
    }
    if (const auto home = environment("HOME")) {
        return to_path(*home) / ".cache" / "lorikeet";
    }
    return {};
}

std::filesystem::path data_folder() {
    return to_path(environment("XDG_DATA_HOME").value_or(environment("HOME").value_or(".") + "/.local/share")) /
           "lorikeet";
}

std::filesystem::path program_path() {
    Dl_info symbol{};
    void* object = nullptr;
    ::dladdr1(&noted_signal, &symbol, &object, RTLD_DL_LINKMAP);
    const std::string_view name = object != nullptr ? static_cast<const link_map*>(object)->l_name : "";
    std::error_code no_proc;
    return name.empty() ? std::filesystem::read_symlink("/proc/self/exe", no_proc) : std::filesystem::path(name);
}

int process_id() {
    return ::getpid();
}

std::string computer_name() {
    utsname kernel{};
    ::uname(&kernel);
    return kernel.nodename;
}

std::string system_name() {
    utsname kernel{};
    ::uname(&kernel);
    std::string distribution = value_in("/etc/os-release", "PRETTY_NAME", '=').value_or("An unknown distribution");
    std::erase(distribution, '"');
    return fmt::format("{}, Linux {}, {}", distribution, kernel.release, kernel.machine);
}

std::string processor_name() {
    return value_in("/proc/cpuinfo", "model name", ':').value_or("CPU");
}

std::size_t physical_memory() {
    return std::size_t(::sysconf(_SC_PHYS_PAGES)) * std::size_t(::sysconf(_SC_PAGESIZE));
}

std::size_t usable_memory() {
    static const std::size_t bytes = [] {
        auto least = double(physical_memory());
        for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
            rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
            ::getrlimit(resource, &limit);
            least = std::min(least, double(limit.rlim_cur));
        }
        // Each control group up to the root may set one.
        const std::string own = value_in("/proc/self/cgroup", "0::", '/').value_or("");
        for (std::filesystem::path group = own;; group = group.parent_path()) {
            std::string text;
            std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> text;
            least = std::min(least, parse_number(text).value_or(least));
            if (!group.has_relative_path()) {
                return std::size_t(least);
            }
        }
    }();
    return bytes;
}

void prefer_huge_pages(std::span<std::byte> memory) {
    ::madvise(memory.data(), memory.size(), MADV_HUGEPAGE);
}

} // namespace lorikeet::platform
