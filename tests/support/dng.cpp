#include "tests/support/dng.hpp"

namespace lorikeet::test {

std::vector<int> fractions(const std::vector<double>& numbers) {
    std::vector<int> values;
    for (const double number : numbers) {
        values.insert(values.end(), {round_to_int(10'000 * number), 10'000});
    }
    return values;
}

std::string Camera::shoot(const Image& scene) const {
    using enum TiffWriter::Type;
    const int period = round_to_int(std::sqrt(double(pattern.size())));
    std::vector<int> samples;
    for (int y = 0; y < scene.height(); ++y) {
        for (int i = 0; i < scene.width() * planes; ++i) {
            const auto color = std::size_t(period > 0 ? pattern[y % period * period + i % period] - '0' : i % planes);
            const double light = pixel(scene, i / planes, y).at(color) * neutral.at(color);
            samples.push_back(black + round_to_int(std::min(light, 1.0) * (white - black)));
        }
    }
    TiffWriter file;
    std::vector<TiffWriter::Tag> all{{254, number, {0}},
                                     {256, number, {scene.width()}},
                                     {257, number, {scene.height()}},
                                     {258, word, std::vector(planes, 16)},
                                     {259, word, {1}},
                                     {262, word, {period > 0 ? 32'803 : 34'892}},
                                     TiffWriter::text(271, "Test"),
                                     TiffWriter::text(272, "Camera"),
                                     {273, number, {file.add(TiffWriter::packed(samples, 2))}},
                                     {277, word, {planes}},
                                     {278, number, {scene.height()}},
                                     {279, number, {2 * int(samples.size())}},
                                     {50'706, byte, {1, 4, 0, 0}},
                                     {50'714, number, std::vector(planes, black)},
                                     {50'717, number, std::vector(planes, white)}};
    if (period > 0 || planes == 3) {
        // The matrix is that of IEC 61966-2-1.
        all.insert(all.end(), {{50'721, signed_fraction,
                                fractions({3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057})},
                               {50'728, fraction, fractions({neutral.begin(), neutral.end()})},
                               {50'778, word, {21}}});
    }
    if (period > 0) {
        all.push_back({33'421, word, {period, period}});
        std::ranges::transform(pattern, std::back_inserter(all.emplace_back(TiffWriter::Tag{33'422, byte}).values),
                               [](char digit) { return digit - '0'; });
    }
    std::erase_if(
        all, [&](const TiffWriter::Tag& tag) { return std::ranges::count(tags, tag.id, &TiffWriter::Tag::id) > 0; });
    all.insert(all.end(), tags.begin(), tags.end());
    return file.finish(file.add_directory(all));
}

} // namespace lorikeet::test
