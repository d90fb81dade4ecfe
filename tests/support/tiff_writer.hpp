#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace lorikeet::test {

/// Writes a little-endian TIFF from its leaves up, so that every offset is known when it is needed.
class TiffWriter {
public:
    enum Type : std::uint8_t {
        byte = 1,
        ascii = 2,
        word = 3,
        number = 4,
        fraction = 5,
        opaque = 7,
        signed_fraction = 10
    };
    struct Tag {
        std::uint16_t id;
        Type type;
        std::vector<int> values;
    };

    /// Each returns where it starts.
    int add(const std::string& data) {
        bytes_.resize(bytes_.size() + bytes_.size() % 2);
        bytes_ += data;
        return int(bytes_.size() - data.size());
    }

    int add_directory(std::vector<Tag> tags) {
        std::ranges::sort(tags, {}, &Tag::id);
        std::string directory = packed({int(tags.size())}, 2);
        for (const Tag& tag : tags) {
            const std::map<Type, int> widths{{byte, 1}, {ascii, 1}, {opaque, 1}, {word, 2}};
            const std::string data = packed(tag.values, widths.contains(tag.type) ? widths.at(tag.type) : 4);
            const int count = int(tag.values.size()) / (tag.type == fraction || tag.type == signed_fraction ? 2 : 1);
            directory += packed({tag.id, tag.type}, 2) + packed({count}, 4);
            directory += data.size() > 4 ? packed({add(data)}, 4) : data + std::string(4 - data.size(), '\0');
        }
        return add(directory + packed({0}, 4));
    }

    std::string finish(int first_directory) { return bytes_.replace(4, 4, packed({first_directory}, 4)); }

    static std::string packed(const std::vector<int>& values, int width) {
        std::string result;
        for (const int value : values) {
            result.append(reinterpret_cast<const char*>(&value), width);
        }
        return result;
    }

    static Tag text(std::uint16_t id, const std::string& letters) {
        return {id, ascii, {letters.c_str(), letters.c_str() + letters.size() + 1}};
    }

private:
    std::string bytes_{"II*\0\0\0\0\0", 8};
};

} // namespace lorikeet::test
