#include "engine/models/download.hpp"

#include <curl/curl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

namespace lorikeet::models {
namespace {

/// What libcurl's callbacks need. No exception may pass through it.
struct Transfer {
    const Download& wanted;
    PendingFile& file;
    const OnProgress& on_progress;
    std::stop_token stop;
    std::uint64_t received = 0;
    std::exception_ptr failure;

    static std::size_t write(const char* data, std::size_t /*one*/, std::size_t size, void* self) noexcept {
        Transfer& transfer = *static_cast<Transfer*>(self);
        try {
            transfer.received += size;
            if (transfer.received > transfer.wanted.bytes) {
                throw Error("the server sent more than the file that was expected");
            }
            transfer.file.write({data, size});
            report_progress(transfer.on_progress, double(transfer.received), double(transfer.wanted.bytes));
            return size;
        } catch (...) {
            transfer.failure = std::current_exception();
            return 0;
        }
    }

    /// Also called while nothing arrives.
    static int is_stopped(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) noexcept {
        return int(static_cast<Transfer*>(self)->stop.stop_requested());
    }
};

std::string cause_of(CURLcode code, CURL* curl) {
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    switch (code) {
    case CURLE_HTTP_RETURNED_ERROR:
        return fmt::format("the server answered with HTTP status {}", status);
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
        return "the server cannot be reached; is this computer offline?";
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
        return "the download was cut off";
    default:
        return curl_easy_strerror(code);
    }
}

/// A portable archive's libcurl looks where Debian keeps the certificates.
void find_certificates(CURL* curl) {
    const char* built_in = nullptr;
    curl_easy_getinfo(curl, CURLINFO_CAINFO, &built_in);
    // Fedora's two; openSUSE's; Alpine's.
    for (const char* const bundle :
         {built_in, "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
        if (std::error_code unreadable; built_in != nullptr && std::filesystem::exists(bundle, unreadable)) {
            curl_easy_setopt(curl, CURLOPT_CAINFO, bundle);
            return;
        }
    }
}

void receive(Transfer& transfer) {
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(), curl_easy_cleanup);
    CURL* const curl = owner.get();
    constexpr long patience_s = 30;
    curl_easy_setopt(curl, CURLOPT_URL, transfer.wanted.url.c_str());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "https,http");
    find_certificates(curl);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Lorikeet");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, patience_s);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 4 * patience_s);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Transfer::write);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, Transfer::is_stopped);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
    const CURLcode code = curl_easy_perform(curl);
    if (transfer.failure) {
        std::rethrow_exception(transfer.failure);
    }
    if (code != CURLE_OK || transfer.received < transfer.wanted.bytes) {
        throw Error(cause_of(code != CURLE_OK ? code : CURLE_PARTIAL_FILE, curl));
    }
}

std::string sha256_of(std::string_view bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

} // namespace

void download(const Download& wanted, const std::filesystem::path& file, const OnProgress& on_progress,
              const std::stop_token& stop) {
    PendingFile pending(file, IfExists::replace);
    try {
        Transfer transfer{wanted, pending, on_progress, stop};
        receive(transfer);
        if (sha256_of(platform::Mapping(pending.draft()).bytes()) != wanted.sha256) {
            throw Error("what arrived is not the expected file: its SHA-256 differs");
        }
    } catch (const Error& error) {
        throw_if_stopped(stop);
        throw Error(fmt::format("{} was not downloaded: {}", wanted.url, error.what()));
    }
    pending.publish();
}

} // namespace lorikeet::models
