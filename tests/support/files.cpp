#include "tests/support/files.hpp"

#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <cstring>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lorikeet::test {
namespace fs = std::filesystem;

std::string Folder::save(std::string_view name, const Image& image) const {
    test::save(path_ / name, {.picture = {image}});
    return *this / name;
}

Warnings save(const fs::path& file, const io::Photo& photo, io::Strip strip) {
    PendingFile pending(file, IfExists::replace);
    const io::SaveOptions options{io::require_format(to_utf8(file.extension())).format, 100, strip};
    return io::save_photo(photo.picture, photo.origin, options, pending);
}

Image load(const fs::path& file) {
    return io::load_photo(file).picture.pixels;
}

fs::path source_folder() {
    return LORIKEET_SOURCE;
}

fs::path outside_data() {
    return platform::environment("LORIKEET_TEST_DATA").value_or("");
}

Finished execute(const std::vector<std::string>& command) {
    const Folder folder;
    posix_spawn_file_actions_t redirections;
    posix_spawn_file_actions_init(&redirections);
    posix_spawn_file_actions_addopen(&redirections, 1, (folder / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&redirections, 2, (folder / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    std::vector<std::string> owned = command;
    std::vector<char*> arguments(owned.size() + 1);
    std::ranges::transform(owned, arguments.begin(), [](std::string& argument) { return argument.data(); });
    pid_t process = 0;
    const int error = posix_spawnp(&process, arguments[0], &redirections, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&redirections);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), command.front());
    }
    int status = 0;
    waitpid(process, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, bytes_of(folder / "out"), bytes_of(folder / "err")};
}

std::string output_of(const std::vector<std::string>& command) {
    const Finished finished = execute(command);
    if (finished.status != 0) {
        throw std::runtime_error(join(command, " ") + " failed: " + finished.err);
    }
    return finished.out;
}

std::string cli_path() {
    return LORIKEET_CLI;
}

Finished cli(const std::vector<std::string>& arguments, const std::vector<std::string>& environment) {
    std::vector<std::string> command{"env"};
    command.insert(command.end(), environment.begin(), environment.end());
    command.push_back(cli_path());
    command.insert(command.end(), arguments.begin(), arguments.end());
    return execute(command);
}

Image magick(const std::string& file, const std::vector<std::string>& operations) {
    std::vector<std::string> command{"convert", file};
    command.insert(command.end(), operations.begin(), operations.end());
    command.insert(command.end(), {"-print", "%w %h\n", "-depth", "16", "-endian", "LSB", "rgba:-"});
    const std::string output = output_of(command);
    Size size;
    std::istringstream(output.substr(0, output.find('\n'))) >> size.width >> size.height;
    Image image(size, Depth::u16);
    const std::size_t row_bytes = std::size_t(size.width) * bytes_per_pixel(Depth::u16);
    for (int y = 0; y < size.height; ++y) {
        std::memcpy(image.row(y), &output.at(output.find('\n') + 1 + std::size_t(y) * row_bytes), row_bytes);
    }
    return image;
}

} // namespace lorikeet::test
