#pragma once

#include <httplib.h>
#include <poll.h>

#include <chrono>

namespace lorikeet::server {

/// A client's socket, with a limit on the bytes and on the time in all. cpp-httplib's own stream limits only each
/// pause, so a client could send headers without end, or a byte a second.
class Connection final : public httplib::Stream {
public:
    explicit Connection(int socket) : socket_(socket) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() override;

    /// From now on, reading fails past so many bytes, and reading and writing past so many seconds.
    void allow(std::size_t bytes, double seconds);
    [[nodiscard]] bool is_overdue() const { return std::chrono::steady_clock::now() >= deadline_; }
    [[nodiscard]] bool has_client_left() const;

    /// What the lobby does, which never waits. Takes what has arrived of the head, and says whether that is all that
    /// will come, or more than `most` bytes.
    bool receive_head(std::size_t most);
    /// Ends the answer. Closing with a body unread would reset the connection, and the client might lose its refusal.
    void finish();
    /// After finish(): drops what has arrived, and says whether the client has closed its side.
    bool drain();

    ssize_t read(char* to, std::size_t size) override;
    ssize_t write(const char* from, std::size_t size) override;
    [[nodiscard]] bool is_readable() const override;
#if LORIKEET_HTTPLIB_WAITS
    [[nodiscard]] bool wait_readable() const override { return is_readable(); }
    [[nodiscard]] bool wait_writable() const override { return wait_for(POLLOUT); }
#else
    [[nodiscard]] bool is_writable() const override { return wait_for(POLLOUT); }
#endif
#if LORIKEET_HTTPLIB_TIMES
    /// Only a client asks.
    [[nodiscard]] time_t duration() const override { return 0; }
#endif
    void get_remote_ip_and_port(std::string& ip, int& port) const override;
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    [[nodiscard]] int socket() const override { return socket_; }

private:
    [[nodiscard]] bool wait_for(short event) const;
    /// Adds to `buffer_`, and returns what recv() did.
    ssize_t receive();

    int socket_;
    std::size_t bytes_left_ = 0;
    std::chrono::steady_clock::time_point deadline_;
    /// Headers are asked for a byte at a time.
    std::string buffer_;
    std::string_view unread_;
};

} // namespace lorikeet::server
