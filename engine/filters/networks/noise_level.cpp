#include "engine/filters/networks/noise_level.hpp"

#include "engine/core/embedded.hpp"
#include "engine/filters/geometry/remap.hpp"
#include "engine/nn/model/onnx_file.hpp"
#include "engine/nn/runtime.hpp"

#include <algorithm>

namespace lorikeet::filters {
namespace {

/// As the network was trained.
constexpr int side = 32;

/// The blocks along one side of a picture: evenly spread, and on a JPEG's own grid.
struct Spread {
    explicit Spread(int length) : all(length / side), taken(std::min(all, 16)) {}

    [[nodiscard]] int start_of(int block) const { return block * all / taken * side; }

    int all;
    int taken;
};

using Block = std::array<float, 3 * side * side>;

/// As three planes. Nothing if part of it is transparent: what is stored there may be anything.
template <class Sample>
std::optional<Block> block_at(const Image& image, int left, int top) {
    Block block{};
    for (int i = 0; i < side * side; ++i) {
        const Sample* const pixel = image.row<Sample>(top + i / side) + 4 * (left + i % side);
        if (!(pixel[3] > 0)) {
            return std::nullopt;
        }
        for (int channel = 0; channel < 3; ++channel) {
            block.at(channel * side * side + i) = std::clamp(to_unit(pixel[channel]), 0.0F, 1.0F);
        }
    }
    return block;
}

/// In text and diagrams, neighbours are equal or far apart. Noise and JPEG both make small steps instead. The network
/// can take the edges of such a block for noise.
bool is_drawn(const Block& block) {
    int equal = 0;
    int near = 0;
    int far = 0;
    for (int i = 1; i < side * side; ++i) {
        float step = 0;
        for (int at = i; at < std::ssize(block); at += side * side) {
            step = std::max(step, std::abs(block.at(at) - block.at(at - 1)));
        }
        const float levels = step * 255;
        equal += int(levels == 0);
        near += int(levels > 0 && levels < 4);
        far += int(levels > 24);
    }
    return equal > side * side / 4 && near < equal / 4 && near < far;
}

} // namespace

Operations noise_blocks(Size picture) {
    const Spread across(picture.width);
    const Spread down(picture.height);
    if (across.taken == 0 || down.taken == 0) {
        return {remap({1, 1}, shifted(0), shifted(0))};
    }
    const auto places = [](Spread spread) { return [spread](int i) { return spread.start_of(i / side) + i % side; }; };
    return {remap({across.taken * side, down.taken * side}, places(across), places(down))};
}

NoiseLevels estimate_noise(const Image& image) {
    const Spread across(image.width());
    const Spread down(image.height());
    std::vector<float> planes;
    with_sample_type(image.depth(), [&]<class Sample>(Sample) {
        for (int i = 0; i < across.taken * down.taken; ++i) {
            const std::optional<Block> block =
                block_at<Sample>(image, across.start_of(i % across.taken), down.start_of(i / across.taken));
            if (block && !is_drawn(*block)) {
                planes.insert(planes.end(), block->begin(), block->end());
            }
        }
    });
    NoiseLevels levels{};
    if (const std::int64_t count = std::ssize(planes) / (3 * side * side); count > 0) {
        static const auto meter =
            std::make_shared<const nn::Model>(nn::parse_onnx(embedded::models().at("denoise-meter.onnx")));
        const std::array blocks{nn::Tensor::of_reals({count, 3, side, side}, std::move(planes))};
        nn::Runtime runtime;
        std::ranges::copy(nn::infer(runtime, meter, blocks, {}).outputs.front().floats(), levels.begin());
    }
    return levels;
}

} // namespace lorikeet::filters
