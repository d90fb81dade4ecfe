#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/server/guard.hpp"
#include "app/server/server.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/threads/host.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {

ExitStatus run_serve(const server::Options& options, const CommonArguments& common) {
    Host::current()->set_megapixel_limit(common.max_megapixels.value_or(server::served_megapixel_limit));
    // A token that was read from a file often ends in a line break, which no header can hold.
    const std::string given(trimmed(platform::environment("LORIKEET_TOKEN").value_or("")));
    const std::string token = given.empty() ? server::Token::generate() : given;
    render::Engine engine = make_engine(common, batch::codec_named(options.codec));
    engine.result_pool(); // Opens the device now, so that the first request need not.

    const auto on_listening = [&](const std::string& url) {
        if (common.json) {
            print_json({{"url", url}, {"token", given.empty() ? Json(token) : Json()}});
            return;
        }
        print_result(fmt::format("Serving at {0}; the API is described at {0}/docs", url));
        print_result(given.empty() ? "LORIKEET_TOKEN is not set, so the token for this run is " + token
                                   : "The token is that in LORIKEET_TOKEN");
    };
    const platform::Interruption interruption;
    server::serve(options, engine, token, {on_listening, print_message, platform::Interruption::has_come});
    return all_done;
}

} // namespace lorikeet::cli
