#pragma once

#include <array>
#include <chrono>
#include <mutex>
#include <string>
#include <unordered_map>

/// Who may ask, and how often. Each check throws a Refusal.
namespace lorikeet::server {

class Token {
public:
    /// 192 random bits, as text.
    static std::string generate();

    explicit Token(std::string_view secret);

    /// Of an Authorization header. Its time says nothing about the secret, not even the length.
    void check(std::string_view authorization) const;

private:
    std::array<unsigned char, 32> digest_;
};

/// Each client may make a minute's requests at once, and earns them back evenly. Any thread may call it.
class RateLimit {
public:
    using Clock = std::chrono::steady_clock;

    explicit RateLimit(int a_minute) : a_minute_(a_minute) {}

    void count(const std::string& client, Clock::time_point now = Clock::now());

private:
    int a_minute_;
    std::mutex mutex_;
    /// When each client will have earned everything back. It is then forgotten.
    std::unordered_map<std::string, Clock::time_point> rested_at_;
    Clock::time_point next_sweep_;
};

} // namespace lorikeet::server
