#pragma once

#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

#include <sys/types.h>

namespace lorikeet::test {

struct Answer {
    /// 0 if there was none.
    int status = 0;
    std::string head;
    std::string body;
};

/// A client's end of a connection on loopback, which sends just what it is told to.
class Socket {
public:
    explicit Socket(int port);
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket();

    void send(std::string_view bytes) const;
    /// All that comes until the server closes the connection.
    [[nodiscard]] Answer answer() const;

private:
    int descriptor_;
};

/// Runs `lorikeet-cli serve` on a free port.
class Server : public testing::Test {
public:
    ~Server() override;

protected:
    static constexpr const char* token = "open-sesame";
    /// Takes minutes on a CPU.
    static constexpr const char* endless =
        "/v1/apply?step=resize:width=6000&step=denoise&step=denoise&step=denoise&step=denoise";

    void start(const std::vector<std::string>& options = {}, const std::string& given_token = token);
    /// Sends SIGTERM.
    void terminate() const;
    int wait_for_exit();

    /// A GET unless there is a body. `headers` end in CRLF.
    [[nodiscard]] static std::string request(const std::string& target, const std::optional<std::string>& body = {},
                                             const std::string& headers = authorization(token));
    [[nodiscard]] static std::string authorization(const std::string& secret = token);
    [[nodiscard]] Answer ask(const std::string& bytes) const;
    [[nodiscard]] Answer post(const std::string& target) const { return ask(request(target, png)); }
    [[nodiscard]] Image pixels_of(const Answer& answer) const;

    [[nodiscard]] std::string log() const { return bytes_of(folder / "log"); }
    static bool eventually(const std::function<bool()>& condition);

    Folder folder;
    Image image = random_image({60, 40}, Depth::u8, false, 1);
    std::string png = bytes_of(folder.save("photo.png", image));
    int port = 0;
    /// The one that it made, if it was given none.
    std::string printed_token;

private:
    pid_t process_ = 0;
};

/// An answer with this status, whose JSON names this cause.
testing::AssertionResult refuses(const Answer& answer, int status, const std::string& cause);

} // namespace lorikeet::test
