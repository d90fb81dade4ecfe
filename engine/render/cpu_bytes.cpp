#include "engine/render/cpu_bytes.hpp"

#include "engine/render/cpu_pass.hpp"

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
    run_pass(pass, levels, nullptr, ramp, levels);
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

} // namespace

ByteShortcut find_byte_shortcut(const Task& task) {
    if (task.source.depth() != Depth::u8 || task.output.depth() != Depth::u8) {
        return {};
    }
    const auto from = [&task](int x, int y) { return task.source.row<const Word>(y) + x; };
    const auto to = [&task](int x, int y) { return task.output.row<Word>(y - task.region.y) + (x - task.region.x); };
    const Pass& pass = task.plan.passes.back();
    const std::vector<filters::PixelOp>& ops = pass.pixel_ops;
    if (task.plan.passes.size() == 2 && pass.area && pass.area->cpu_bytes_of_both && ops.empty() && pass.opaque) {
        return [=, &task, &both = pass.area->cpu_bytes_of_both](int x, int y, int count) {
            both(task.source, x, y, count, to(x, y));
        };
    }
    if (task.plan.passes.size() > 1 || pass.area) {
        return {};
    }
    if (ops.empty()) {
        return [=](int x, int y, int count) { std::copy_n(from(x, y), count, to(x, y)); };
    }
    if (std::ranges::all_of(ops, &filters::PixelOp::tabulate)) {
        return [=, tables = tabulate(pass)](int x, int y, int count) {
            look_up(tables, reinterpret_cast<const std::uint8_t*>(from(x, y)), to(x, y), count);
        };
    }
    if (ops.size() == 1 && ops.front().cpu_bytes && ops.front().amount == 1) {
        return [=, &op = ops.front()](int x, int y, int count) {
            op.cpu_bytes({.x = x, .y = y, .count = count}, from(x, y), to(x, y));
        };
    }
    return {};
}

} // namespace lorikeet::render
