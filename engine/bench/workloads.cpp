#include "engine/bench/workloads.hpp"

#include "engine/core/threads/parallel.hpp"

#include <random>

namespace lorikeet::bench {

Image test_pattern(Size size) {
    check_size(size.width, size.height);
    Image image(size, Depth::u8);
    image.set_opaque(true);
    parallel_rows(size, [&](int y) {
        std::minstd_rand random(std::uint32_t(y) * 7919U + 1);
        const auto wave = [&](int phase) {
            return std::uint8_t(std::abs(phase / 4 % 448 - 224) + int(random() >> 26U));
        };
        auto* pixel = image.row<std::uint8_t>(y);
        for (int x = 0; x < size.width; ++x, pixel += 4) {
            pixel[0] = wave(x + y / 3), pixel[1] = wave(2 * y + x / 5), pixel[2] = wave(3 * (x + y) / 2 + 400);
            pixel[3] = 255;
        }
    });
    return image;
}

Image repeated(const Image& image, Size size) {
    Image result(size, image.depth());
    result.set_opaque(image.opaque());
    for (int y = 0; y < size.height; y += image.height()) {
        for (int x = 0; x < size.width; x += image.width()) {
            const Rect place = Rect::of(image.size()).moved(x, y).clamped(Rect::of(size));
            copy_pixels(image.part(Rect::of(place.size())), result.part(place));
        }
    }
    return result;
}

recipe::Recipe color_chain() {
    recipe::Recipe chain;
    for (const char* step :
         {"exposure:stops=0.3", "contrast:amount=1.1", "levels:black=0.02,white=0.98,gamma=1.1", "hue:degrees=10",
          "saturation:amount=1.2", "vibrance:amount=0.3", "sepia:mix=0.2", "vignette"}) {
        recipe::append(chain, recipe::Step::parse(step));
    }
    return chain;
}

std::vector<recipe::Recipe> filter_suite() {
    std::vector<recipe::Recipe> suite;
    for (const filters::Filter& filter : filters::registry()) {
        if ((filter.load == nullptr || filter.file_is_optional) && filter.network == nullptr && !filter.develops) {
            suite.push_back({recipe::example_step(filter)});
        }
    }
    suite.push_back({recipe::Step::parse("blur:sigma=50")});
    suite.push_back(color_chain());
    return suite;
}

} // namespace lorikeet::bench
