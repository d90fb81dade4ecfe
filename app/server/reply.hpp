#pragma once

#include "engine/core/error.hpp"

#include <nlohmann/json.hpp>

#include <map>

namespace lorikeet::server {

using Json = nlohmann::ordered_json;

enum Status : std::uint16_t {
    ok = 200,
    bad_request = 400,
    unauthorized = 401,
    not_found = 404,
    wrong_method = 405,
    slow_upload = 408,
    too_large = 413,
    unfit_format = 415,
    unprocessable = 422,
    too_many_requests = 429,
    /// Nobody receives it. The number is nginx's, for the log.
    client_gone = 499,
    internal_error = 500,
    busy = 503,
    out_of_time = 504,
};

using Headers = std::map<std::string, std::string>;

struct Reply {
    int status = ok;
    std::string type;
    std::string body;
    Headers headers;
};

/// A request that is not served, for a reason that the client is told.
class Refusal : public Error {
public:
    Refusal(Status why, const std::string& cause, Headers more = {})
        : Error(cause), status(why), headers(std::move(more)) {}

    Status status;
    Headers headers;
};

Reply json_reply(const Json& json, int status = ok);
/// For whatever ended a request.
Reply error_reply(const std::exception& error);

/// On one line and in ASCII, so that it can be a header's value.
std::string header_text(const Json& json);

} // namespace lorikeet::server
