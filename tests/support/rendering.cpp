#include "tests/support/rendering.hpp"

namespace lorikeet::render {

void PrintTo(Backend backend, std::ostream* stream) { // NOLINT(readability-identifier-naming)
    *stream << (backend == Backend::cpu ? "cpu" : "gpu");
}

} // namespace lorikeet::render

namespace lorikeet::test {

render::Renderer& renderer() {
    // Never destroyed: the validation layer's own statics may go first at exit.
    static auto* const shared = new render::Renderer(render::choose_device("gpu"));
    return *shared;
}

filters::Recipe recipe(const Steps& steps) {
    filters::Recipe result;
    for (const std::string& step : steps) {
        filters::append(result, filters::Step::parse(step));
    }
    return result;
}

Image run(const Image& image, const filters::Recipe& steps, Backend backend, render::Request request) {
    request.backend = backend;
    request.may_fall_back = false;
    return renderer().render({image}, steps, request).picture.pixels;
}

Image run(const Image& image, const Steps& steps, Backend backend, const render::Request& request) {
    return run(image, recipe(steps), backend, request);
}

} // namespace lorikeet::test
