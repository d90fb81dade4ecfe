#include "app/server/connection.hpp"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace lorikeet::server {
using std::chrono::steady_clock;

Connection::~Connection() {
    ::close(socket_);
}

ssize_t Connection::receive() {
    constexpr std::size_t most = 16'384;
    const std::size_t filled = buffer_.size();
    buffer_.resize(filled + most);
    const ssize_t count = ::recv(socket_, &buffer_[filled], most, MSG_DONTWAIT);
    buffer_.resize(filled + std::size_t(std::max<ssize_t>(count, 0)));
    unread_ = buffer_;
    return count;
}

bool Connection::receive_head(std::size_t most) {
    const ssize_t count = receive();
    if (count <= 0) {
        return count == 0 || errno != EAGAIN;
    }
    const std::string_view news = unread_.substr(unread_.size() - std::min(unread_.size(), std::size_t(count) + 2));
    return unread_.size() > most || news.find("\n\r\n") != std::string_view::npos ||
           news.find("\n\n") != std::string_view::npos;
}

void Connection::finish() {
    ::shutdown(socket_, SHUT_WR);
    allow(0, 2);
}

bool Connection::drain() {
    buffer_.clear();
    const ssize_t count = receive();
    return count == 0 || (count < 0 && errno != EAGAIN);
}

void Connection::allow(std::size_t bytes, double seconds) {
    bytes_left_ = bytes;
    deadline_ = steady_clock::now() + std::chrono::milliseconds(std::int64_t(1000 * seconds));
}

bool Connection::wait_for(short event) const {
    pollfd wanted{socket_, event};
    while (!is_overdue()) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - steady_clock::now());
        // A signal ends the wait early, and must not end the request.
        if (::poll(&wanted, 1, std::max(int(left.count()), 0)) > 0) {
            return true;
        }
    }
    return false;
}

bool Connection::has_client_left() const {
    pollfd wanted{socket_, POLLRDHUP};
    return ::poll(&wanted, 1, 0) > 0;
}

bool Connection::is_readable() const {
    return !unread_.empty() || wait_for(POLLIN);
}

ssize_t Connection::read(char* to, std::size_t size) {
    if (bytes_left_ == 0 || !is_readable()) {
        return -1;
    }
    if (unread_.empty()) {
        buffer_.clear();
        if (const ssize_t count = receive(); count <= 0) {
            return count;
        }
    }
    const std::size_t count = unread_.copy(to, std::min(size, bytes_left_));
    unread_.remove_prefix(count);
    bytes_left_ -= count;
    return ssize_t(count);
}

ssize_t Connection::write(const char* from, std::size_t size) {
    // All of it: cpp-httplib does not always look at how much was written.
    for (std::string_view rest(from, size); !rest.empty();) {
        const ssize_t count =
            wait_for(POLLOUT) ? ::send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL) : -1;
        if (count < 0) {
            return -1;
        }
        rest.remove_prefix(std::size_t(count));
    }
    return ssize_t(size);
}

void Connection::get_remote_ip_and_port(std::string& ip, int& port) const {
    sockaddr_storage address{};
    socklen_t length = sizeof(address);
    std::array<char, NI_MAXHOST> text{};
    if (::getpeername(socket_, reinterpret_cast<sockaddr*>(&address), &length) == 0) {
        ::getnameinfo(reinterpret_cast<sockaddr*>(&address), length, text.data(), text.size(), nullptr, 0,
                      NI_NUMERICHOST);
    }
    ip = text.data();
    port = 0;
}

} // namespace lorikeet::server
