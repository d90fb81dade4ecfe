#include "engine/render/cpu/bytes.hpp"

#include "engine/core/image/pixel_rows.hpp"
#include "engine/filters/cpu/shortcuts.hpp"
#include "engine/render/cpu/pass.hpp"

#include <cstring>

namespace lorikeet::render {
namespace {

/// For each channel and level, the result already shifted to that channel's place in a word.
using ChannelTables = std::array<std::array<std::uint32_t, 256>, 3>;

ChannelTables tabulate(const Pass& pass) {
    const Rect ramp{0, 0, 256, 1};
    const CpuSurface levels{.rect = ramp, .stored = Image(ramp.size(), Depth::u8)};
    auto* const words = levels.stored.row<Word>(0);
    for (std::uint32_t level = 0; level < 256; ++level) {
        words[level] = level * 0x01010101U;
    }
    run_pass(pass, {.input = levels, .target = levels}, ramp);
    ChannelTables tables{};
    for (std::uint32_t level = 0; level < 256; ++level) {
        for (std::uint32_t channel = 0; channel < 3; ++channel) {
            tables[channel][level] = words[level] & 0xFFU << 8 * channel;
        }
    }
    return tables;
}

void look_up(const ChannelTables& tables, const std::uint8_t* from, Word* to, int count) {
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i, from += 4) {
        to[i] = tables[0][from[0]] | tables[1][from[1]] | tables[2][from[2]] | Word{from[3]} << 24U;
    }
}

/// No store reaches into the next pixel, whose load would wait for it if both images start at the same place in a page.
void look_up_rgb(const ChannelTables& tables, const std::uint8_t* from, std::uint8_t* to, int count) {
    const auto word = [&](int i) {
        return tables[0][from[3 * i]] | tables[1][from[3 * i + 1]] | tables[2][from[3 * i + 2]];
    };
    for (; count >= 4; count -= 4, from += 12, to += 12) {
        const Word third = word(2);
        const std::uint64_t front = word(0) | std::uint64_t{word(1)} << 24U | std::uint64_t{third} << 48U;
        const Word back = third >> 16U | word(3) << 8U;
        std::memcpy(to, &front, sizeof(front));
        std::memcpy(to + sizeof(front), &back, sizeof(back));
    }
    for (int i = 0; i < count; ++i) {
        const Word last = word(i);
        std::memcpy(to + 3 * i, &last, 3);
    }
}

/// Null unless the plan is just one operation that has such a shortcut.
const filters::ByteRows* byte_rows_of(const Plan& plan) {
    const Pass& pass = plan.passes.back();
    const filters::AreaShortcuts* const shortcuts = pass.area() != nullptr ? pass.area()->shortcuts.get() : nullptr;
    const bool fits = shortcuts != nullptr && shortcuts->byte_rows &&
                      plan.passes.size() == (shortcuts->is_second_half ? 2 : 1) && pass.pixel_stages.empty() &&
                      pass.opaque();
    return fits ? &shortcuts->byte_rows : nullptr;
}

ByteShortcut from_rows(const filters::ByteRows& rows, const ImagePart& source, const ImagePart& output) {
    return [&](int x, int y, int count) {
        const auto make_at = [&](std::byte* first) {
            rows(source.pixels, x - source.rect.x, y - source.rect.y, count, reinterpret_cast<std::uint8_t*>(first));
        };
        if (source.pixels.channels() == output.pixels.channels()) {
            make_at(output.pixels.pixel(x - output.rect.x, y - output.rect.y));
            return;
        }
        const Image made = filters::scratch_image({count, 1}, Depth::u8, source.pixels.channels());
        make_at(made.row(0));
        copy_pixels(made, output.at({x, y, count, 1}));
    };
}

/// `map` takes a PixelRun's place and count, and the words to read and to write.
template <class Map>
ByteShortcut from_words(Map map, const ImagePart& source, const ImagePart& output) {
    const int longest = source.pixels.is_plain() && output.pixels.is_plain() ? max_side : most_run_pixels;
    return [=, &source, &output](int left, int y, int count) {
        RgbaRun spare;
        for (int x = left; x < left + count; x += longest) {
            const filters::PixelRun run{.x = x, .y = y, .count = std::min(longest, left + count - x)};
            const std::byte* const from =
                read_rgba(source.pixels, x - source.rect.x, y - source.rect.y, run.count, spare.bytes.data());
            fill_rgba(output.pixels, x - output.rect.x, y - output.rect.y, run.count, [&](std::byte* to) {
                map(run, reinterpret_cast<const Word*>(from), reinterpret_cast<Word*>(to));
            });
        }
    };
}

bool are_rgb(const ImagePart& source, const ImagePart& output) {
    return source.pixels.channels() == 3 && output.pixels.channels() == 3;
}

std::uint8_t* bytes_at(const ImagePart& part, int x, int y) {
    return reinterpret_cast<std::uint8_t*>(part.pixels.pixel(x - part.rect.x, y - part.rect.y));
}

ByteShortcut from_function(const filters::PixelShortcuts& shortcuts, const ImagePart& source, const ImagePart& output) {
    ByteShortcut by_words = from_words(std::cref(shortcuts.bytes), source, output);
    if (!are_rgb(source, output)) {
        return by_words;
    }
    return [&, by_words](int x, int y, int count) {
        const int grouped = count - count % filters::PixelShortcuts::rgb_group;
        shortcuts.rgb_bytes({.x = x, .y = y, .count = grouped}, bytes_at(source, x, y), bytes_at(output, x, y));
        by_words(x + grouped, y, count - grouped);
    };
}

ByteShortcut from_tables(const ChannelTables& tables, const ImagePart& source, const ImagePart& output) {
    if (are_rgb(source, output)) {
        return [tables, &source, &output](int x, int y, int count) {
            look_up_rgb(tables, bytes_at(source, x, y), bytes_at(output, x, y), count);
        };
    }
    return from_words(
        [tables](const filters::PixelRun& run, const Word* from, Word* to) {
            look_up(tables, reinterpret_cast<const std::uint8_t*>(from), to, run.count);
        },
        source, output);
}

} // namespace

ByteShortcut find_byte_shortcut(const Task& task) {
    const ImagePart& source = task.leaves.front();
    if (task.leaves.size() > 1 || source.pixels.depth() != Depth::u8 || task.output.pixels.depth() != Depth::u8) {
        return {};
    }
    if (const filters::ByteRows* const rows = byte_rows_of(task.plan)) {
        return from_rows(*rows, source, task.output);
    }
    const Pass& pass = task.plan.passes.back();
    const std::vector<PixelStage>& stages = pass.pixel_stages;
    if (task.plan.passes.size() > 1 || pass.head || pass.base || pass.mask) {
        return {};
    }
    if (stages.empty()) {
        return from_words(
            [](const filters::PixelRun& run, const Word* from, Word* to) { std::copy_n(from, run.count, to); }, source,
            task.output);
    }
    if (std::ranges::all_of(
            stages, [](const PixelStage& stage) { return stage.op.shortcuts && stage.op.shortcuts->tabulate; })) {
        return from_tables(tabulate(pass), source, task.output);
    }
    if (const filters::PixelOp& op = stages.front().op; stages.size() == 1 && op.shortcuts && op.shortcuts->bytes) {
        return from_function(*op.shortcuts, source, task.output);
    }
    return {};
}

} // namespace lorikeet::render
