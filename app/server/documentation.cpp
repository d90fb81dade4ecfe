#include "app/server/documentation.hpp"

#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::server {
namespace {

constexpr std::string_view pinned = "https://cdn.jsdelivr.net/npm/swagger-ui-dist@4.15.5/";

struct SwaggerFile {
    const char* name;
    const char* type;
    const char* pinned_hash;
};

constexpr SwaggerFile style{"swagger-ui.css", "text/css",
                            "sha384-2/StnWvcTFa+ulN5XGsmRCRCHlS3w55zYM2opgTX9cGDkOHlC2PJMND08SWG4Bag"};
constexpr SwaggerFile script{"swagger-ui-bundle.js", "text/javascript",
                             "sha384-GJoyyEnbeIyINXWDkEzUHpPPCZPcP2KrAg83c6DGAkTPr2tDHQ59DuqMRwAwsJwV"};

Reply page(bool is_local) {
    const auto source = [&](const char* attribute, const SwaggerFile& file) {
        return is_local ? fmt::format(R"({}="docs/{}")", attribute, file.name)
                        : fmt::format(R"({}="{}{}" integrity="{}" crossorigin="anonymous")", attribute, pinned,
                                      file.name, file.pinned_hash);
    };
    const std::string html = fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Lorikeet</title>
<link rel="stylesheet" {}>
<div id="api"><p>Loading Swagger UI. Without the internet, start the server with --swagger-ui, or read
<a href="openapi.json">openapi.json</a>.</div>
<script {}></script>
<script src="docs/start.js"></script>
</html>
)",
                                         source("href", style), source("src", script));
    // The token is typed into this page, so it may send nothing to anyone else.
    const std::string policy =
        fmt::format("default-src 'self'; script-src 'self' {0}; style-src 'self' 'unsafe-inline' "
                    "{0}; img-src 'self' data: blob:; frame-ancestors 'none'",
                    is_local ? "" : pinned);
    return {ok, "text/html; charset=utf-8", html, {{"Content-Security-Policy", policy}}};
}

Route fixed(std::string path, Reply reply) {
    return {.path = std::move(path), .get = [reply = std::move(reply)](const Service&) { return reply; }};
}

} // namespace

std::vector<Route> documentation_routes(const std::vector<Route>& api, const std::string& swagger_ui) {
    std::vector routes{
        fixed("/openapi.json", json_reply(openapi_file(api))),
        fixed("/docs", page(!swagger_ui.empty())),
        fixed("/docs/start.js", {ok, script.type,
                                 "SwaggerUIBundle({url: new URL('openapi.json', location).href, "
                                 "dom_id: '#api', validatorUrl: null});\n"}),
    };
    if (!swagger_ui.empty()) {
        for (const SwaggerFile& file : {style, script}) {
            routes.push_back(fixed(fmt::format("/docs/{}", file.name),
                                   {ok, file.type, read_file(to_path(swagger_ui) / file.name, 32 * mebibyte)}));
        }
    }
    return routes;
}

} // namespace lorikeet::server
