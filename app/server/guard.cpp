#include "app/server/guard.hpp"

#include "app/server/reply.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

namespace lorikeet::server {
namespace {

std::array<unsigned char, 32> digest_of(std::string_view text) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
    return digest;
}

} // namespace

std::string Token::generate() {
    std::array<unsigned char, 24> bytes{};
    if (RAND_bytes(bytes.data(), bytes.size()) != 1) {
        throw Error("the system gave no random numbers for a token; set LORIKEET_TOKEN");
    }
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Token::Token(std::string_view secret) : digest_(digest_of(secret)) {}

void Token::check(std::string_view authorization) const {
    constexpr std::string_view scheme = "bearer ";
    const Headers challenge{{"WWW-Authenticate", "Bearer"}};
    if (lower_case(authorization.substr(0, scheme.size())) != scheme) {
        throw Refusal(unauthorized, "the token is missing: send the header 'Authorization: Bearer TOKEN'", challenge);
    }
    const auto given = digest_of(trimmed(authorization.substr(scheme.size())));
    if (CRYPTO_memcmp(given.data(), digest_.data(), digest_.size()) != 0) {
        throw Refusal(unauthorized, "the token is wrong", challenge);
    }
}

void RateLimit::count(const std::string& client, Clock::time_point now) {
    constexpr Clock::duration minute = std::chrono::minutes(1);
    const std::scoped_lock lock(mutex_);
    if (now >= next_sweep_) {
        std::erase_if(rested_at_, [&](const auto& entry) { return entry.second <= now; });
        next_sweep_ = now + minute;
    }
    Clock::time_point& rested_at = rested_at_[client];
    const Clock::time_point later = std::max(rested_at, now) + minute / a_minute_;
    if (later > now + minute) {
        const auto seconds = std::chrono::ceil<std::chrono::seconds>(later - now - minute).count();
        throw Refusal(too_many_requests, fmt::format("more than {} requests a minute; wait {} s", a_minute_, seconds),
                      {{"Retry-After", std::to_string(seconds)}});
    }
    rested_at = later;
}

} // namespace lorikeet::server
