#include "engine/recipe/development.hpp"

#include "engine/io/sensor.hpp"

namespace lorikeet::recipe {

const Step* development_of(const Recipe& recipe) {
    const auto found =
        std::ranges::find_if(recipe, [](const Step& step) { return step.enabled && step.filter().develops; });
    return found != recipe.end() ? &*found : nullptr;
}

io::RawReading raw_reading_for(const Recipe& recipe) {
    return development_of(recipe) != nullptr ? io::RawReading::sensor : io::RawReading::plain;
}

Step default_development() {
    return Step(*std::ranges::find_if(filters::registry(), &filters::Filter::develops));
}

Recipe with_development(Recipe recipe) {
    if (std::ranges::none_of(recipe, [](const Step& step) { return step.filter().develops; })) {
        append(recipe, default_development());
        std::ranges::rotate(recipe, recipe.end() - 1);
    }
    return recipe;
}

io::Picture source_for(const Recipe& recipe, const io::Picture& picture) {
    return picture.sensor && development_of(recipe) == nullptr
               ? io::Picture{.pixels = picture.sensor->plain(), .optics = picture.optics}
               : picture;
}

} // namespace lorikeet::recipe
