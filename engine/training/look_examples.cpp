#include "engine/training/look_examples.hpp"

#include "engine/core/system/simd.hpp"
#include "engine/io/photo.hpp"
#include "engine/training/schedule.hpp"

namespace lorikeet::training {
namespace {

constexpr std::size_t patch_count = 8192;
constexpr int side = LookExamples::side;

void append_colors(const Image& image, const Rect& rect, std::vector<std::uint16_t>& to) {
    with_sample_type(image.depth(), [&]<class Sample>(Sample) {
        for (int y = rect.y; y < rect.y + rect.height; ++y) {
            for (int i = 4 * rect.x; i < 4 * (rect.x + rect.width); ++i) {
                if (i % 4 != 3) {
                    to.push_back(from_unit<std::uint16_t>(to_unit(image.row<Sample>(y)[i])));
                }
            }
        }
    });
}

/// Rare colours are preferred. Otherwise the sky would fill most patches, and the one red flower hardly any.
std::vector<Rect> choose_patches(const Image& image, std::size_t count, std::mt19937& random) {
    std::vector<Rect> candidates(32 * count);
    std::vector<std::size_t> bins;
    std::array<double, 4096> counts{};
    for (Rect& patch : candidates) {
        patch = {int(random() % (image.width() - side + 1)), int(random() % (image.height() - side + 1)), side, side};
        std::vector<std::uint16_t> color;
        append_colors(image, {patch.x + side / 2, patch.y + side / 2, 1, 1}, color);
        ++counts.at(bins.emplace_back(color[0] / 4096 * 256 + color[1] / 4096 * 16 + color[2] / 4096));
    }
    std::vector<double> weights(bins.size());
    std::ranges::transform(bins, weights.begin(), [&](std::size_t bin) { return std::pow(counts.at(bin), -0.7); });
    std::discrete_distribution<std::size_t> pick(weights.begin(), weights.end());
    std::vector<Rect> chosen(count);
    std::ranges::generate(chosen, [&] { return candidates[pick(random)]; });
    return chosen;
}

io::Picture reduced(const io::Picture& picture) {
    const recipe::Recipe fit{recipe::Step::parse("resize:width=320,height=240,enlarge=false")};
    return render::Engine({}).render(picture, fit, {.depth = Depth::u8}).picture;
}

void widen(const std::uint16_t* from, std::span<float> to) {
    vectorised([=] { std::transform(from, from + to.size(), to.begin(), to_unit<std::uint16_t>); });
}

} // namespace

LookExamples::LookExamples(const std::vector<PhotoPair>& pairs, unsigned seed, const OnProgress& on_progress,
                           const std::stop_token& stop)
    : seed_(seed) {
    before_.reserve(patch_count * 3 * side * side);
    after_.reserve(patch_count * 3 * target_side * target_side);
    std::mt19937 random(seed);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const io::Picture before = io::open_photo(pairs[i].before).decode(*heap(), stop).picture;
        io::Picture after = io::open_photo(pairs[i].after).decode(*heap(), stop).picture;
        if (after.pixels.size() != before.pixels.size()) {
            throw FileError(pairs[i].after, "is not of the size of its original");
        }
        // A step keeps its photo's profile, so it must not learn an editor's conversion to another.
        if (after.profile != before.profile && !(after.profile.is_like_srgb() && before.profile.is_like_srgb())) {
            after = {io::convert_pixels(after.pixels, after.profile, before.profile), before.profile};
        }
        const std::size_t count = patch_count * (i + 1) / pairs.size() - patch_count * i / pairs.size();
        for (const Rect& patch : choose_patches(before.pixels, count, random)) {
            append_colors(before.pixels, patch, before_);
            append_colors(after.pixels, {patch.x + look_margin, patch.y + look_margin, target_side, target_side},
                          after_);
        }
        if (i == 0) {
            small_before = reduced(before);
            small_after = reduced(after);
        }
        report_progress(on_progress, double(i + 1), double(pairs.size()));
    }
}

void LookExamples::fill(std::int64_t step, std::span<float> before, std::span<float> after) const {
    constexpr std::size_t before_size = 3 * side * side;
    constexpr std::size_t after_size = 3 * target_side * target_side;
    std::mt19937 random = random_for(seed_, step);
    for (std::size_t i = 0; i < before.size() / before_size; ++i) {
        const std::size_t patch = random() % patch_count;
        widen(&before_[patch * before_size], before.subspan(i * before_size, before_size));
        widen(&after_[patch * after_size], after.subspan(i * after_size, after_size));
    }
}

} // namespace lorikeet::training
