#include "app/cli/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace lorikeet::cli {
namespace {

std::string printable(std::string_view text) {
    std::string result(text);
    std::ranges::replace_if(result, [](unsigned char letter) { return letter < ' '; }, '?');
    return result;
}

} // namespace

void print_json(const Json& json) {
    print_result(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void print_result(std::string_view line) {
    fmt::print("{}\n", printable(line));
    std::fflush(stdout);
}

void print_message(std::string_view line) {
    fmt::print(stderr, "lorikeet-cli: {}\n", printable(line));
}

} // namespace lorikeet::cli
