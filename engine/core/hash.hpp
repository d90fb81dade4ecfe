#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lorikeet {

/// Good for this run of the program only.
using Hash = std::uint64_t;

template <class Value>
std::string_view bytes_in(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// Mixes plain values, or text, into a hash.
template <class... Values>
Hash hash_of(const Values&... values) {
    std::string bytes;
    const auto append = [&]<class Value>(const Value& value) {
        if constexpr (std::is_convertible_v<Value, std::string_view>) {
            bytes.append(std::to_string(std::string_view(value).size())).append(":").append(value);
        } else {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
        }
    };
    (append(values), ...);
    return std::hash<std::string>()(bytes);
}

} // namespace lorikeet
