#include "ui/canvas/state/frames.hpp"

#include "engine/bench/heat_map.hpp"
#include "engine/recipe/masks/mask_view.hpp"
#include "ui/common/state/qt_images.hpp"

#include <fmt/format.h>

namespace lorikeet::ui {
namespace {

constexpr double histogram_pixels = 100'000;

Histogram count_levels(const Image& pixels) {
    const int step = std::max(1, int(std::sqrt(double(pixels.size().area()) / histogram_pixels)));
    Histogram counts{};
    for (int y = 0; y < pixels.height(); y += step) {
        for (int x = 0; x < pixels.width(); x += step) {
            const std::uint8_t* const pixel = pixels.row<std::uint8_t>(y) + 4 * x;
            for (std::size_t channel = 0; channel < counts.size(); ++channel) {
                counts[channel][pixel[channel]] += pixel[3] > 0 ? 1 : 0;
            }
        }
    }
    return counts;
}

render::Request as_preview(const Scene& scene, render::Request request) {
    request.cached = true;
    request.edited = scene.edited;
    request.allocator = scene.engine->result_pool();
    request.priority = Priority::preview;
    return request;
}

} // namespace

bool Scene::looks_like(const Scene& other) const {
    return engine == other.engine && source.pixels.is(other.source.pixels) && compared_with.is(other.compared_with) &&
           display == other.display && shows_clipping == other.shows_clipping &&
           recipe::have_same_effect(recipe, other.recipe);
}

bool Scene::measures_a_network() const {
    bool has_network = false;
    for (const recipe::Step& step : recipe) {
        const recipe::MaskPtr& mask = step.masking().mask;
        if (has_network && step.has_effect() && (step.filter().measure != nullptr || (mask && mask->measures()))) {
            return true;
        }
        has_network = has_network || (step.enabled && step.filter().network != nullptr);
    }
    return false;
}

Scene Scene::without_networks() const {
    Scene plain = *this;
    plain.recipe = recipe::without_parts(recipe, [](const recipe::MaskPart& part) {
        return part.kind().input == filters::MaskInput::network || part.lacks_selection();
    });
    for (recipe::Step& step : plain.recipe) {
        if (!step.filter().without_network.empty()) {
            step.set_typed(step.filter().without_network);
        }
        if (const std::optional<nn::PictureJob> job = step.network(); job && step.enabled) {
            if (job->scale() == 1) {
                step.enabled = false;
            } else {
                step = recipe::Step::parse(fmt::format("resize:scale={},method=linear", job->scale()));
            }
        }
    }
    return plain;
}

render::Rendered Scene::render(const render::Request& request) const {
    if (!compared_with.empty()) {
        const Size scaled = size().scaled(request.scale);
        render::Rendered map;
        map.picture = {
            bench::heat_map(source.pixels, compared_with, scaled, request.region.value_or(Rect::of(scaled)))};
        return map;
    }
    return engine->render(source, recipe, as_preview(*this, request));
}

std::optional<render::Rendered> Scene::render_without_networks(const render::Request& request) const {
    return compared_with.empty() ? engine->render_without_networks(source, recipe, as_preview(*this, request))
                                 : render(request);
}

QImage Scene::image_of(const io::Picture& picture) const {
    QImage image = to_qimage(picture, display);
    for (int y = 0; shows_clipping && y < image.height(); ++y) {
        auto* const shown = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < image.width(); ++x) {
            const auto& [r, g, b, a] = picture.pixels.row<std::array<std::uint8_t, 4>>(y)[x];
            if (const bool is_white = std::max({r, g, b}) == 255; a > 0 && (is_white || std::min({r, g, b}) == 0)) {
                shown[x] = (is_white ? clipped_highlight : clipped_shadow).rgb();
            }
        }
    }
    return image;
}

Histogram Scene::histogram(const Image& shown, bool is_whole, bool is_draft, const std::stop_token& stop) const {
    Scene untinted = *this;
    untinted.recipe = recipe::without_overlay(recipe);
    if (is_whole && untinted.recipe.size() == recipe.size()) {
        return count_levels(shown);
    }
    const double scale = std::min(1.0, std::sqrt(histogram_pixels / double(size().area())));
    const std::optional<render::Rendered> small =
        untinted.render_without_networks({.scale = scale, .depth = Depth::u8, .allows_draft = is_draft, .stop = stop});
    return count_levels(small ? small->picture.pixels : shown);
}

} // namespace lorikeet::ui
