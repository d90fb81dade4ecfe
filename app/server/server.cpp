#include "app/server/server.hpp"

#include "app/server/front.hpp"
#include "app/server/lobby.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/host.hpp"

#include <fmt/format.h>

#include <future>

namespace lorikeet::server {
namespace {

constexpr std::size_t largest_head = 32'768;
constexpr double head_seconds = 10;
/// Beside those in the queue, for requests that are being refused or need no work.
constexpr int spare_threads = 32;

/// cpp-httplib hands a handler nothing but the request. It runs on the connection's thread, though.
thread_local Connection* connection_in_hand = nullptr;

/// cpp-httplib accepts, parses and writes. A connection gets a thread only once its head is there, and serves one
/// request, so that no refused body is taken for the next.
class Listener final : public httplib::Server {
public:
    Listener(const server::Options& options, Front& front, const Callbacks& callbacks)
        : options_(options), front_(front), callbacks_(callbacks),
          workers_(std::size_t(options.jobs + options.queue + spare_threads)),
          lobby_(largest_head, [this](const Lobby::Guest& guest) { workers_.enqueue([=, this] { serve(guest); }); }) {
        // All that it does is to show connections into the lobby.
        new_task_queue = [] { return new httplib::ThreadPool(1); };
        // Its default lets a second server share the port, unnoticed.
        set_socket_options([](int socket) {
            const int yes = 1;
            ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
        });
        set_tcp_nodelay(true);
        // Before routing, it has not yet read the body, which it would do without asking who sent it.
        set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
            if (request.method == "POST" && front_.route_at(request.path) != nullptr) {
                return HandlerResponse::Unhandled;
            }
            answer(request, response, nullptr);
            return HandlerResponse::Handled;
        });
        Post(".*", [this](const httplib::Request& request, httplib::Response& response,
                          const httplib::ContentReader& read_body) { answer(request, response, &read_body); });
        set_error_handler(Handler([](const httplib::Request&, httplib::Response& response) {
            if (response.body.empty()) {
                const Reply reply = json_reply({{"error", "the request's head is malformed, too long or too slow"}});
                response.set_content(reply.body, reply.type);
                connection_in_hand->allow(0, head_seconds);
            }
        }));
    }

    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    /// Requests in hand are answered first.
    ~Listener() override {
        lobby_.stop_serving();
        workers_.shutdown();
    }

    /// Returns the port.
    int open() {
        const int port = options_.port == 0 ? bind_to_any_port(options_.host) : options_.port;
        if (options_.port == 0 ? port < 0 : !bind_to_port(options_.host, port)) {
            throw Error(fmt::format("cannot listen on {}, port {}: the port is taken or not allowed, or the address is "
                                    "not this computer's",
                                    options_.host, options_.port));
        }
        // Its backlog of five would make a sixth client wait a second to connect.
        ::listen(svr_sock_, SOMAXCONN);
        return port;
    }

private:
    void answer(const httplib::Request& request, httplib::Response& response, const httplib::ContentReader* read_body) {
        const Stopwatch watch;
        Reply reply = front_.answer(request, read_body, *connection_in_hand);
        // A path that is no route might be anything, even a token.
        const bool is_route = front_.route_at(request.path) != nullptr;
        callbacks_.log(fmt::format("{} {} {} {} {:.0f} ms", front_.client_of(request), request.method,
                                   is_route ? request.path : "-", reply.status, watch.milliseconds()));
        response.status = reply.status;
        response.body = std::move(reply.body);
        reply.headers.insert({{"Content-Type", reply.type}, {"X-Content-Type-Options", "nosniff"}});
        response.headers = {reply.headers.begin(), reply.headers.end()};
        connection_in_hand->allow(0, options_.timeout);
    }

    bool process_and_close_socket(int socket) override {
        auto connection = std::make_shared<Connection>(socket);
        connection->allow(largest_head, std::min(head_seconds, options_.timeout));
        lobby_.await_head(std::move(connection));
        return true;
    }

    void serve(const Lobby::Guest& connection) {
        const Host::Scope scope(host_);
        connection_in_hand = connection.get();
        process(*this, *connection);
        connection_in_hand = nullptr;
        lobby_.see_off(connection);
    }

    /// A template, since newer versions of cpp-httplib take the addresses as arguments.
    template <class Self>
    static bool process(Self& self, Connection& connection) {
        const auto prepare = [](httplib::Request& request) {
            // Neither parts of a result nor compressing it are worth a stranger's asking.
            request.ranges.clear();
            request.headers.erase("Accept-Encoding");
        };
        bool is_closed = false;
        if constexpr (requires { self.process_request(connection, true, is_closed, prepare); }) {
            return self.process_request(connection, true, is_closed, prepare);
        } else {
            std::string address;
            int port = 0;
            connection.get_remote_ip_and_port(address, port);
            return self.process_request(connection, address, port, "", 0, true, is_closed, prepare);
        }
    }

    const server::Options& options_;
    Front& front_;
    const Callbacks& callbacks_;
    std::shared_ptr<Host> host_ = Host::share_current();
    httplib::ThreadPool workers_;
    Lobby lobby_;
};

} // namespace

void serve(const Options& options, render::Engine& engine, std::string_view token, const Callbacks& callbacks) {
    Front front(options, engine, token);
    Listener listener(options, front, callbacks);
    const int port = listener.open();
    const bool is_ipv6 = options.host.find(':') != std::string::npos;
    callbacks.on_listening(fmt::format("http://{}:{}", is_ipv6 ? "[" + options.host + "]" : options.host, port));
    std::future<bool> listening = std::async(std::launch::async, [&] { return listener.listen_after_bind(); });
    bool is_stopping = false;
    while (listening.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        if (!is_stopping && listener.is_running() && callbacks.should_stop()) {
            is_stopping = true;
            listener.stop();
            callbacks.log("stopping once the requests in hand are answered");
        }
    }
    listening.get();
    if (!is_stopping) {
        throw Error("the server could no longer accept connections");
    }
}

} // namespace lorikeet::server
