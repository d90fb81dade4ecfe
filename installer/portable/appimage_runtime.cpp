// The program at the start of the AppImage. It unpacks the file system behind it into the cache folder, once, and runs
// AppRun there. So it needs no FUSE, and later starts are as quick as from an archive.

extern "C" {
#include <squashfuse/squashfuse.h>
}

#include <elf.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

namespace {
namespace fs = std::filesystem;

constexpr const char* own_file = "/proc/self/exe";

void check(sqfs_err error) {
    if (error != SQFS_OK) {
        throw std::runtime_error("this file is damaged or incomplete");
    }
}

/// The table of sections is the program's last part.
std::size_t image_offset() {
    Elf64_Ehdr header{};
    std::ifstream(own_file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
    return header.e_shoff + std::size_t(header.e_shentsize) * header.e_shnum;
}

void copy_out(sqfs& image, sqfs_inode& inode, const fs::path& path) {
    std::vector<char> bytes(inode.xtra.reg.file_size); // NOLINT(cppcoreguidelines-pro-type-union-access)
    auto size = sqfs_off_t(bytes.size());
    check(bytes.empty() ? SQFS_OK : sqfs_read_range(&image, &inode, 0, &size, bytes.data()));
    if (!std::ofstream(path, std::ios::binary).write(bytes.data(), size).flush()) {
        throw std::system_error(errno, std::generic_category(), path);
    }
    fs::permissions(path, fs::perms(inode.base.mode) & fs::perms::all);
}

/// The image has only folders and plain files.
void unpack(sqfs& image, const fs::path& folder) {
    fs::create_directories(folder);
    sqfs_traverse walk{};
    sqfs_err error = sqfs_traverse_open(&walk, &image, sqfs_inode_root(&image));
    while (error == SQFS_OK && sqfs_traverse_next(&walk, &error)) {
        if (walk.dir_end) {
            continue;
        }
        sqfs_inode inode{};
        check(sqfs_inode_get(&image, &inode, walk.entry.inode));
        if (S_ISDIR(inode.base.mode)) {
            fs::create_directory(folder / walk.path);
        } else {
            copy_out(image, inode, folder / walk.path);
        }
    }
    check(error);
    sqfs_traverse_close(&walk);
}

fs::path cache_folder() {
    if (const char* const cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') {
        return cache;
    }
    if (const char* const home = std::getenv("HOME")) {
        return fs::path(home) / ".cache";
    }
    throw std::runtime_error("it unpacks itself, and neither HOME nor XDG_CACHE_HOME says where");
}

/// The lock lasts until the program is replaced or ends, or with `flags` of 0 until its successor does.
bool lock(const fs::path& folder, int kind, int flags = O_CLOEXEC) {
    return flock(open(folder.c_str(), O_RDONLY | flags), kind) == 0;
}

/// Other versions' copies are removed, unless they are running.
fs::path unpacked_copy(sqfs& image) {
    const fs::path copies = cache_folder() / "lorikeet/appimage";
    fs::path copy = copies / (std::to_string(image.sb.mkfs_time) + "-" + std::to_string(image.sb.bytes_used));
    fs::create_directories(copies);
    lock(copies, LOCK_EX);
    if (!fs::exists(copy)) {
        for (const fs::directory_entry& other : std::vector(fs::directory_iterator(copies), {})) {
            if (lock(other, LOCK_EX | LOCK_NB)) {
                fs::rename(other, copies / "draft");
                fs::remove_all(copies / "draft");
            }
        }
        unpack(image, copies / "draft");
        fs::rename(copies / "draft", copy);
    }
    lock(copy, LOCK_SH, 0);
    return copy;
}

} // namespace

int main(int argc, char** argv) try {
    const std::string_view option = argc > 1 ? argv[1] : "";
    if (option == "--appimage-offset") {
        std::cout << image_offset() << '\n';
        return 0;
    }
    sqfs image{};
    check(sqfs_init(&image, open(own_file, O_RDONLY | O_CLOEXEC), image_offset()));
    if (option == "--appimage-extract") {
        unpack(image, "squashfs-root");
        return 0;
    }
    const fs::path copy = unpacked_copy(image);
    setenv("APPIMAGE", fs::read_symlink(own_file).c_str(), 1);
    setenv("APPDIR", copy.c_str(), 1);
    execv((copy / "AppRun").c_str(), option == "--appimage-extract-and-run" ? argv + 1 : argv);
    throw std::system_error(errno, std::generic_category(), copy);
} catch (const std::exception& error) {
    std::cerr << "Lorikeet cannot start: " << error.what() << '\n';
    return 1;
}
