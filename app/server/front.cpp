#include "app/server/front.hpp"

#include "app/server/documentation.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::server {
namespace {

/// Through the parser, since the function that it calls has another name in each few versions.
std::string decoded(const std::string& text) {
    std::string query = "a=";
    for (const char letter : text) {
        query += letter == '=' ? "%3D" : std::string(1, letter);
    }
    httplib::Params parsed;
    httplib::detail::parse_query_text(query, parsed);
    return parsed.empty() ? "" : parsed.begin()->second;
}

/// cpp-httplib's own list drops a step that is repeated, and splits a value at its equals signs.
Query::Pairs pairs_in(std::string_view target) {
    Query::Pairs pairs;
    for (std::size_t start = target.find('?'); start != std::string_view::npos; start = target.find('&', start + 1)) {
        const std::string pair(target.substr(start + 1, target.find('&', start + 1) - start - 1));
        const std::size_t equals = std::min(pair.find('='), pair.size());
        if (!pair.empty()) {
            pairs.emplace_back(decoded(pair.substr(0, equals)),
                               decoded(pair.substr(std::min(equals + 1, pair.size()))));
        }
    }
    return pairs;
}

} // namespace

Front::Front(const Options& options, render::Engine& engine, std::string_view token)
    : service_{options, engine, Offers(options.offers)}, routes_(api_routes()), token_(token),
      rate_limit_(options.rate), queue_(options), max_body_(std::size_t(options.max_body_mib * mebibyte)) {
    std::ranges::move(documentation_routes(routes_, options.swagger_ui), std::back_inserter(routes_));
}

std::string Front::client_of(const httplib::Request& request) const {
    // Versions of cpp-httplib keep repeated headers in different orders, so only a single one is believed.
    if (!service_.options.behind_proxy || request.get_header_value_count("X-Forwarded-For") != 1) {
        return request.remote_addr;
    }
    // The last entry is the proxy's own word; a client can put anything before it.
    const std::string list = request.get_header_value("X-Forwarded-For");
    return std::string(trimmed(std::string_view(list).substr(list.rfind(',') + 1)));
}

const Route* Front::route_at(const std::string& path) const {
    const auto found = std::ranges::find(routes_, path, &Route::path);
    return found != routes_.end() ? &*found : nullptr;
}

const Route& Front::admit(const httplib::Request& request) {
    const Route* const route = route_at(request.path);
    if (route == nullptr) {
        throw Refusal(not_found, "there is no such route; /docs lists them");
    }
    if (route->needs_token()) {
        // In this order, so that guessing tokens is limited too.
        rate_limit_.count(client_of(request));
        token_.check(request.get_header_value("Authorization"));
    }
    if (const std::string method(route->method()); method != (request.method == "HEAD" ? "GET" : request.method)) {
        throw Refusal(wrong_method, fmt::format("{} takes {}", route->path, method), {{"Allow", method}});
    }
    return *route;
}

Refusal Front::body_too_large() const {
    return {too_large, fmt::format("the body is larger than the limit of {} MiB", service_.options.max_body_mib)};
}

void Front::check_body_headers(const httplib::Request& request) const {
    if (request.is_multipart_form_data() || request.has_header("Content-Encoding")) {
        throw Refusal(unfit_format, "send the image's own bytes as the body, as with curl --data-binary @photo.jpg");
    }
    const double length = parse_number(request.get_header_value("Content-Length")).value_or(0);
    if (length > double(max_body_)) {
        throw body_too_large();
    }
    if (length <= 0 && !request.has_header("Transfer-Encoding")) {
        throw Refusal(bad_request, "the body is empty; it must be the image");
    }
}

void Front::receive(const httplib::ContentReader& read_body, Connection& connection, const platform::File& body) const {
    // With room for the framing of chunks.
    connection.allow(2 * max_body_ + 1024, service_.options.timeout);
    std::size_t size = 0;
    const bool is_complete = read_body([&](const char* bytes, std::size_t count) {
        size += count;
        body.write({bytes, count});
        return size <= max_body_;
    });
    if (size > max_body_) {
        throw body_too_large();
    }
    if (!is_complete) {
        throw connection.is_overdue()
            ? Refusal(slow_upload,
                      fmt::format("the body did not arrive within the limit of {} s", service_.options.timeout))
            : Refusal(bad_request, "the body is cut short");
    }
}

Reply Front::answer(const httplib::Request& request, const httplib::ContentReader* read_body, Connection& connection) {
    try {
        const Route& route = admit(request);
        const Query query(pairs_in(request.target), route.parameters);
        if (route.get) {
            return route.get(service_);
        }
        const Job job = route.post(service_, query);
        if (route.takes_image) {
            check_body_headers(request);
        }
        WorkQueue::Place place(queue_);
        const platform::File body = platform::File::temporary();
        if (route.takes_image) {
            receive(*read_body, connection, body);
        }
        return place.run(job, body, [&] { return connection.has_client_left(); });
    } catch (const std::exception& error) {
        return error_reply(error);
    }
}

} // namespace lorikeet::server
