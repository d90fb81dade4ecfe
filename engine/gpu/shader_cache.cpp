#include "engine/core/error.hpp"
#include "engine/core/system/files.hpp"
#include "engine/core/system/memory.hpp"
#include "engine/gpu/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>

namespace lorikeet::gpu {
namespace fs = std::filesystem;
namespace {

// An entry is a checksum of the rest, the whole key, then the SPIR-V. Drivers crash on damaged SPIR-V.

std::string checksum(std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

std::optional<Spirv> read_entry(const fs::path& file, const std::string& key) {
    std::string entry;
    try {
        entry = read_file(file, 64 * mebibyte);
    } catch (const FileError&) {
        return std::nullopt;
    }
    const std::string_view body = std::string_view(entry).substr(std::min(checksum({}).size(), entry.size()));
    if (!entry.starts_with(checksum(body)) || !body.starts_with(key)) {
        return std::nullopt;
    }
    Spirv spirv((body.size() - key.size()) / sizeof(std::uint32_t));
    std::memcpy(spirv.data(), body.data() + key.size(), spirv.size() * sizeof(std::uint32_t));
    return spirv;
}

void remove_oldest_if_full(const fs::path& folder) {
    constexpr std::size_t most_entries = 2000;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
    if (entries.size() <= most_entries) {
        return;
    }
    std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) { return entry.last_write_time(); });
    entries.resize(entries.size() - most_entries / 2);
    for (const fs::directory_entry& entry : entries) {
        fs::remove(entry);
    }
}

void try_write_entry(const fs::path& file, const std::string& key, const Spirv& spirv) {
    const std::string body =
        key + std::string(reinterpret_cast<const char*>(spirv.data()), spirv.size() * sizeof(std::uint32_t));
    try {
        write_file(file, checksum(body) + body, IfExists::replace);
        remove_oldest_if_full(file.parent_path());
    } catch (const std::runtime_error&) {
        return; // The shader is compiled again next time.
    }
}

} // namespace

Spirv compile_cached(const std::string& source, const fs::path& folder) {
    if (folder.empty()) {
        return compile(source);
    }
    const std::string key = compiler_fingerprint() + source + '\0';
    const fs::path file = folder / "shaders" / checksum(key);
    if (std::optional<Spirv> cached = read_entry(file, key)) {
        return *std::move(cached);
    }
    Spirv spirv = compile(source);
    try_write_entry(file, key, spirv);
    return spirv;
}

} // namespace lorikeet::gpu
