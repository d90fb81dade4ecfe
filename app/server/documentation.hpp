#pragma once

#include "app/server/routes.hpp"

namespace lorikeet::server {

Json openapi_file(const std::vector<Route>& api);

/// /openapi.json, /docs and what that page loads. Throws a FileError if `swagger_ui` is given and is no copy of it.
std::vector<Route> documentation_routes(const std::vector<Route>& api, const std::string& swagger_ui);

} // namespace lorikeet::server
