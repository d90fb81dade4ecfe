#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/edges.glsl"
}

namespace lorikeet::filters::library {

Filter edges() {
    return {
        .name = "edges",
        .title = "Edges",
        .category = Category::detail,
        .help = "The size of the Sobel gradient in each channel.",
        .params = {number("amount", {.min = 0, .max = 10, .initial = 1},
                          "At 1, a sharp edge from black to white comes out white.")},
        .build = [](const Context& step) -> Operations {
            return {gathering<shaders::edges>("edges", {.size = step.size, .reads = margin(1, 1), .cost = 80},
                                              step.number("amount") / 4)};
        },
        .example = "amount=3",
    };
}

} // namespace lorikeet::filters::library
