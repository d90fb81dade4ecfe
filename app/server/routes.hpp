#pragma once

#include "app/server/offers.hpp"
#include "app/server/options.hpp"
#include "app/server/query.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/render/engine.hpp"

namespace lorikeet::server {

/// What stays the same, and warm, from request to request.
struct Service {
    const Options& options;
    render::Engine& engine;
    Offers offers;
};

/// The slow part of a request. It runs once the body has come and it is this request's turn.
using Job = std::function<Reply(const platform::File& body, const std::stop_token& stop)>;

/// The one declaration of a route: the server and the OpenAPI file both come from it.
struct Route {
    std::string path;
    std::string summary;
    std::vector<Parameter> parameters;
    /// One of these is set. A GET is answered at once. A POST is checked at once, and queued.
    std::function<Reply(const Service&)> get;
    std::function<Job(const Service&, const Query&)> post;
    bool takes_image = false;
    bool gives_image = false;

    [[nodiscard]] std::string_view method() const { return post ? "POST" : "GET"; }
    [[nodiscard]] bool needs_token() const { return path.starts_with("/v1/"); }
};

/// Without those of the documentation.
std::vector<Route> api_routes();

/// Such as "image/jpeg".
std::string media_type(std::string_view format_extension);

} // namespace lorikeet::server
