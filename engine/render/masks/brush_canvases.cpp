#include "engine/render/masks/brush_canvases.hpp"

namespace lorikeet::render {
namespace {

ImagePart empty_canvas(const Rect& part, Allocator& allocator) {
    ImagePart canvas{Image(part.size(), Depth::u8, allocator), part};
    canvas.pixels.set_opaque(true);
    filters::clear_canvas(canvas.pixels);
    return canvas;
}

} // namespace

ImagePart painted(const Node& painting, const Rect& part, Allocator& allocator, const std::stop_token& stop) {
    const ImagePart canvas = empty_canvas(part, allocator);
    filters::paint_strokes(painting.as<Painting>()->strokes, painting.as<Painting>()->placement, canvas, stop);
    return canvas;
}

bool BrushCanvases::Canvas::leads_to(const Painting& painting) const {
    return strokes.size() <= painting.strokes.size() &&
           std::equal(strokes.begin(), strokes.end() - 1, painting.strokes.begin());
}

void BrushCanvases::Canvas::paint_on(const Painting& painting, const std::stop_token& stop) {
    const std::span<const filters::Stroke> wanted = painting.strokes;
    const std::size_t done = std::max<std::size_t>(strokes.size(), 1) - 1;
    const std::span<const filters::Stroke> to_settle = wanted.subspan(done, wanted.size() - 1 - done);
    Rect stale = strokes.empty() ? Rect() : strokes.back().bounds(painting.placement);
    for (const filters::Stroke& stroke : to_settle) {
        stale = stale.united(stroke.bounds(painting.placement));
    }
    filters::paint_strokes(to_settle, painting.placement, settled, stop);
    if (stale = stale.intersected(all.rect); !stale.empty()) {
        copy_pixels(settled.at(stale), all.at(stale));
    }
    filters::paint_strokes(wanted.last(1), painting.placement, all, stop);
    strokes = painting.strokes;
}

std::shared_ptr<const ImagePart> BrushCanvases::show(const Node& painting, const Rect& part, Allocator& allocator,
                                                     const std::stop_token& stop) {
    const Painting& wanted = *painting.as<Painting>();
    const Hash key = hash_of(wanted.placement.hash(), wanted.strokes.front().dabs().front());
    const auto found = std::ranges::find_if(canvases_, [&](const std::shared_ptr<Canvas>& canvas) {
        return canvas->key == key && canvas->all.rect.contains(part) &&
               (canvas->strokes == wanted.strokes || (canvas.use_count() == 1 && canvas->leads_to(wanted)));
    });
    std::shared_ptr<Canvas> canvas;
    if (found != canvases_.end()) {
        // It is put back only once it is whole again.
        canvas = std::move(*found);
        canvases_.erase(found);
    } else {
        canvas = std::make_shared<Canvas>(Canvas{key, {}, empty_canvas(part, allocator), empty_canvas(part, *heap())});
    }
    if (canvas->strokes != wanted.strokes) {
        canvas->paint_on(wanted, stop);
    }
    canvases_.push_front(canvas);
    make_room();
    return {canvas, &canvas->all};
}

void BrushCanvases::make_room() {
    // Each pan and each undo leaves a canvas behind, and the pixel under the cursor has a small one of its own.
    constexpr int most_of_a_brush = 2;
    constexpr int most = 256;
    std::map<Hash, int> counts;
    std::size_t bytes = 0;
    int count = 0;
    canvases_.remove_if([&](const std::shared_ptr<Canvas>& canvas) {
        const std::size_t size = 2 * Image::bytes_needed(canvas->all.rect.size(), Depth::u8);
        const bool stays = ++counts[hash_of(canvas->key, size < mebibyte)] <= most_of_a_brush && ++count <= most &&
                           bytes + size <= budget_;
        bytes += stays ? size : 0;
        return !stays;
    });
}

} // namespace lorikeet::render
