#include "ui/editor/state/photo_cache.hpp"

namespace lorikeet::ui {
namespace fs = std::filesystem;
namespace {

bool is_cheap_to_hold(const fs::path& file) {
    try {
        const io::UnreadPhoto photo = io::open_photo(file);
        return Image::bytes_needed(photo.size, photo.depth) <= platform::usable_memory() / 16;
    } catch (const FileError&) {
        return false;
    }
}

} // namespace

PhotoCache::Loading PhotoCache::get(const fs::path& file) {
    std::error_code missing;
    const fs::file_time_type written = fs::last_write_time(file, missing);
    Held& held = held_[file];
    if (!held.photo.valid() || held.written != written) {
        held = {
            written, std::async(std::launch::deferred, [file, engine = device_.engine(), codec = device_.codec()] {
                return std::make_shared<const io::Photo>(
                    batch::decode(*engine, io::open_photo(file, max_side, io::RawReading::sensor), codec, {}).photo);
            })};
    }
    return held.photo;
}

void PhotoCache::load_ahead(const std::vector<fs::path>& files) {
    loading_.cancel();
    std::erase_if(held_, [&](const auto& held) { return std::ranges::count(files, held.first) == 0; });
    for (const fs::path& file : files) {
        loading_.append([file, photo = get(file)](const std::stop_token&) {
            if (is_cheap_to_hold(file)) {
                photo.wait();
            }
            return nullptr;
        });
    }
}

} // namespace lorikeet::ui
