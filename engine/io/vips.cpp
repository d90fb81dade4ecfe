#include "engine/io/vips.hpp"

#include "engine/core/text.hpp"

#include <atomic>
#include <mutex>

namespace lorikeet::io {
namespace {

std::atomic<int> threads_at_work = 0;

} // namespace

void start_vips() {
    static std::once_flag started;
    std::call_once(started, [] {
        // Its warnings name no file, and what matters in them also arrives as an error.
        g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, [](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
        // From the program's path it finds the format modules of a portable bundle.
        if (VIPS_INIT(to_utf8(platform::program_path()).c_str()) != 0) {
            throw Error("libvips did not start: " + take_vips_error());
        }
        // It caches by file name, and would serve a file's old contents.
        vips_cache_set_max(0);
        // With threads of its own, it loses an error in the last rows of a file at random.
        vips_concurrency_set(1);
    });
}

VipsWork::VipsWork() {
    start_vips();
    if (threads_at_work++ == 0) {
        vips_error_clear();
    }
}

VipsWork::~VipsWork() {
    --threads_at_work;
}

std::string take_vips_error() {
    const std::unique_ptr<char, decltype(&g_free)> log(vips_error_buffer_copy(), g_free);
    const std::vector<std::string_view> entries = lines(trimmed(log.get()));
    if (entries.empty()) {
        return {};
    }
    const std::size_t colon = entries.front().find(": ");
    return std::string(trimmed(entries.front().substr(colon == std::string_view::npos ? 0 : colon + 2)));
}

std::string blob(const vips::VImage& image, const char* field) {
    if (image.get_typeof(field) != VIPS_TYPE_BLOB) {
        return {};
    }
    std::size_t size = 0;
    const void* const bytes = image.get_blob(field, &size);
    return {static_cast<const char*>(bytes), size};
}

void set_blob(vips::VImage& image, const char* field, std::string_view bytes) {
    if (!bytes.empty()) {
        vips_image_set_blob_copy(image.get_image(), field, bytes.data(), bytes.size());
    }
}

} // namespace lorikeet::io
