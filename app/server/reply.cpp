#include "app/server/reply.hpp"

#include "engine/gpu/error.hpp"
#include "engine/io/upload.hpp"

namespace lorikeet::server {
namespace {

template <class Kind>
bool is(const std::exception& error) {
    return dynamic_cast<const Kind*>(&error) != nullptr;
}

/// What the engine refuses is the request's fault, unless it is the device that failed.
Status status_of(const std::exception& error) {
    if (is<io::UnfitFormat>(error)) {
        return unfit_format;
    }
    return is<Error>(error) && !is<gpu::DeviceError>(error) ? unprocessable : internal_error;
}

} // namespace

Reply json_reply(const Json& json, int status) {
    return {status, "application/json", json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'};
}

Reply error_reply(const std::exception& error) {
    const auto* const refusal = dynamic_cast<const Refusal*>(&error);
    Reply reply = json_reply({{"error", describe(error)}}, refusal != nullptr ? refusal->status : status_of(error));
    reply.headers = refusal != nullptr ? refusal->headers : Headers();
    return reply;
}

std::string header_text(const Json& json) {
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

} // namespace lorikeet::server
