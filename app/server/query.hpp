#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lorikeet::server {

/// One key of a route's query, as it is checked and as the OpenAPI file tells of it.
struct Parameter {
    std::string name;
    std::string help;
    /// Any text, unless it has these or a range.
    std::vector<std::string> choices;
    std::optional<std::pair<int, int>> range;
    bool repeats = false;
};

class Query {
public:
    using Pairs = std::vector<std::pair<std::string, std::string>>;

    /// Throws a Refusal for a key that is not declared, or a value that does not fit its declaration.
    Query(Pairs pairs, std::span<const Parameter> declared);

    /// In the order that they were sent.
    [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
    [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
    [[nodiscard]] int integer(std::string_view name, int otherwise) const;

private:
    Pairs pairs_;
};

} // namespace lorikeet::server
