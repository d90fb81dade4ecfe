#include "engine/nn/operators/windows.hpp"

namespace lorikeet::nn {

std::vector<Sliding> read_windows(const Call& call, const Integers& kernel) {
    const std::size_t count = kernel.size();
    const Integers strides = call.list("strides", count, 1, 1);
    const Integers dilations = call.list("dilations", count, 1, 1);
    const Integers pads = call.list("pads", 2 * count, 0, 0);
    const std::string automatic = call.choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
    std::vector<Sliding> windows;
    for (std::size_t i = 0; i < count; ++i) {
        const std::int64_t length = call[0].shape.at(i + 2);
        Sliding window{{kernel[i], strides[i], dilations[i]}};
        if (automatic == "NOTSET") {
            window.pad = pads[i];
            window.pad_after = pads[i + count];
        } else if (automatic != "VALID") {
            const std::int64_t last_start = (divide_up(length, window.stride) - 1) * window.stride;
            const std::int64_t total = std::max<std::int64_t>(last_start + window.span() - length, 0);
            window.pad = automatic == "SAME_UPPER" ? total / 2 : total - total / 2;
            window.pad_after = total - window.pad;
        }
        const bool rounds_up = automatic == "NOTSET" && call.flag("ceil_mode");
        const std::int64_t room =
            window.pad + length + window.pad_after - window.span() + (rounds_up ? window.stride - 1 : 0);
        require(room >= 0 && length > 0 && window.span() <= max_side, "its kernel is larger than its input");
        window.positions = room / window.stride + 1;
        // Rounding up never adds a window that starts in the padding.
        if (rounds_up && (window.positions - 1) * window.stride >= length + window.pad) {
            --window.positions;
        }
        windows.push_back(window);
    }
    return windows;
}

} // namespace lorikeet::nn
