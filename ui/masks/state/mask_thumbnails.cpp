#include "ui/masks/state/mask_thumbnails.hpp"

#include "engine/recipe/masks/mask_view.hpp"
#include "ui/canvas/state/frames.hpp"

namespace lorikeet::ui {

MaskThumbnails::MaskThumbnails(Document& document) : document_(document) {
    pause_.setSingleShot(true);
    pause_.setInterval(300);
    connect(&pause_, &QTimer::timeout, this, &MaskThumbnails::make);
    connect(&document, &Document::changed, &pause_, qOverload<>(&QTimer::start));
    connect(&document, &Document::opened, this, [this] {
        making_.cancel();
        images_.clear();
    });
}

void MaskThumbnails::make() {
    if (document_.photo() == nullptr) {
        return;
    }
    // What is wrong with the steps, the preview says.
    making_.submit([this, now = document_.snapshot()](const std::stop_token& stop) {
        const recipe::Recipe steps = recipe::without_parts(now.recipe, &recipe::MaskPart::lacks_selection);
        const recipe::Masks masks = recipe::masks_of(steps);
        std::map<std::string, QImage> images;
        for (const recipe::Mask& mask : masks) {
            const Scene scene{now.engine, now.photo->picture,
                              recipe::showing_mask(steps, recipe::linked_mask(masks, mask.name))};
            const Size size = scene.size();
            const render::Request request{
                .scale = std::min({1.0, double(bounds.width()) / size.width, double(bounds.height()) / size.height}),
                .depth = Depth::u8,
                .stop = stop};
            const std::optional<render::Rendered> known = scene.render_without_networks(request);
            images[mask.name] = scene.image_of((known ? *known : scene.without_networks().render(request)).picture);
        }
        return [this, images] {
            images_ = images;
            Q_EMIT made();
        };
    });
}

} // namespace lorikeet::ui
