#include "tests/server/server.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <netinet/in.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lorikeet::test {

Socket::Socket(int port) : descriptor_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const timeval patience{.tv_sec = 120};
    ::setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    const sockaddr_in address{AF_INET, htons(std::uint16_t(port)), {htonl(INADDR_LOOPBACK)}};
    // If this fails, there is no answer.
    std::ignore = ::connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof(address));
}

Socket::~Socket() {
    ::close(descriptor_);
}

void Socket::send(std::string_view bytes) const {
    ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

Answer Socket::answer() const {
    std::string all;
    std::array<char, 4096> piece{};
    for (ssize_t count = 0; (count = ::recv(descriptor_, piece.data(), piece.size(), 0)) > 0;) {
        all.append(piece.data(), std::size_t(count));
    }
    const std::size_t gap = all.find("\r\n\r\n");
    return gap == std::string::npos ? Answer()
                                    : Answer{std::stoi(all.substr(9, 3)), all.substr(0, gap), all.substr(gap + 4)};
}

Server::~Server() {
    if (process_ != 0) {
        ::kill(process_, SIGKILL);
        wait_for_exit();
    }
}

void Server::start(const std::vector<std::string>& options, const std::string& given_token) {
    std::vector<std::string> command{"env",
                                     "LORIKEET_TOKEN=" + given_token,
                                     "XDG_DATA_HOME=" + folder / "data",
                                     cli_path(),
                                     "serve",
                                     "--port",
                                     "0",
                                     "--json"};
    command.insert(command.end(), options.begin(), options.end());
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& argument) { return argument.data(); });
    posix_spawn_file_actions_t redirections;
    posix_spawn_file_actions_init(&redirections);
    posix_spawn_file_actions_addopen(&redirections, 1, (folder / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&redirections, 2, (folder / "log").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawnp(&process_, "env", &redirections, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&redirections);
    if (!eventually([&] { return bytes_of(folder / "out").ends_with('\n'); })) {
        throw std::runtime_error("the server did not start: " + log());
    }
    const nlohmann::json printed = nlohmann::json::parse(bytes_of(folder / "out"));
    const std::string url = printed["url"];
    EXPECT_THAT(url, testing::StartsWith("http://127.0.0.1:"));
    port = std::stoi(url.substr(url.rfind(':') + 1));
    printed_token = printed["token"].is_null() ? "" : printed["token"];
}

void Server::terminate() const {
    ::kill(process_, SIGTERM);
}

int Server::wait_for_exit() {
    int status = 0;
    ::waitpid(std::exchange(process_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

std::string Server::authorization(const std::string& secret) {
    return "Authorization: Bearer " + secret + "\r\n";
}

std::string Server::request(const std::string& target, const std::optional<std::string>& body,
                            const std::string& headers) {
    return fmt::format("{} {} HTTP/1.1\r\nHost: test\r\n{}{}\r\n{}", body ? "POST" : "GET", target, headers,
                       body ? fmt::format("Content-Length: {}\r\n", body->size()) : "", body.value_or(""));
}

Answer Server::ask(const std::string& bytes) const {
    const Socket socket(port);
    socket.send(bytes);
    return socket.answer();
}

Image Server::pixels_of(const Answer& answer) const {
    return answer.status == 200 ? load(folder.write("answer", answer.body))
                                : throw std::runtime_error(answer.head + answer.body);
}

bool Server::eventually(const std::function<bool()>& condition) {
    for (int tries = 0; tries < 3000; ++tries) {
        if (condition()) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return false;
}

testing::AssertionResult refuses(const Answer& answer, int status, const std::string& cause) {
    const nlohmann::json json = nlohmann::json::parse(answer.body, nullptr, false);
    if (answer.status == status && json.is_object() && json.value("error", "").find(cause) != std::string::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << answer.head << '\n' << answer.body.substr(0, 300);
}

} // namespace lorikeet::test
