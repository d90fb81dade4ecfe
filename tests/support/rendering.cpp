#include "tests/support/rendering.hpp"

#include "engine/recipe/masks/mask_text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/models.hpp"

namespace lorikeet::render {

void PrintTo(Backend backend, std::ostream* stream) { // NOLINT(readability-identifier-naming)
    *stream << (backend == Backend::cpu ? "cpu" : "gpu");
}

} // namespace lorikeet::render

namespace lorikeet::test {

render::Engine& engine() {
    // Never destroyed: the validation layer's own statics may go first at exit.
    static auto* const shared = new render::Engine(render::choose_device("gpu"));
    return *shared;
}

recipe::Masks typed_masks(const Steps& parts) {
    recipe::Masks masks;
    for (const std::string& part : parts) {
        recipe::add_typed_part(masks, part);
    }
    return masks;
}

recipe::Recipe recipe(const Steps& steps, const Steps& masks) {
    recipe::Recipe made;
    for (const std::string& step : steps) {
        recipe::append(made, recipe::Step::parse(step));
    }
    recipe::bind_masks(made, typed_masks(masks));
    return made;
}

recipe::Step example_with_file(const filters::Filter& filter) {
    const Folder folder;
    if (filter.name == "lut") {
        // A Hald image of level 3 that trades the channels for each other and bends them.
        return recipe::example_step(filter, folder.save("hald.png", paint({27, 27}, Depth::u16, [](int x, int y) {
                                                            const auto part = [index = y * 27 + x](int divisor) {
                                                                return double(index / divisor % 9) / 8;
                                                            }; // NOLINT(bugprone-integer-division)
                                                            return Color{std::sqrt(part(9)),
                                                                         part(81) * 0.5 + part(1) * 0.5,
                                                                         part(1) * part(1), 1};
                                                        })));
    }
    if (filter.name == "model") {
        // It has no bias, so that any range gives a picture.
        GraphWriter g({1, 3, 48, 48});
        return model_step(g.finish(
            g.node("Conv", {GraphWriter::input, g.random({3, 3, 3, 3}, -0.1F, 0.17F)}, {{"pads", Integers(4, 1)}})));
    }
    if (filter.name == "overlay") {
        return recipe::example_step(filter, source_folder() / "assets/icons/lorikeet.png");
    }
    return recipe::example_step(filter,
                                filter.name == "kernel" ? source_folder() / "assets/kernels/motion-blur.glsl" : "");
}

Image run(const Image& image, const recipe::Recipe& steps, Backend backend, render::Request request) {
    request.backend = backend;
    request.may_fall_back = false;
    return engine().render({image}, steps, request).picture.pixels;
}

Image run(const Image& image, const Steps& steps, Backend backend, const render::Request& request) {
    return run(image, recipe(steps), backend, request);
}

} // namespace lorikeet::test
