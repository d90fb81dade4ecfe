#pragma once

#include "engine/io/photo.hpp"
#include "engine/recipe/step.hpp"

/// The step that develops RAW data.
namespace lorikeet::recipe {

/// The first that is switched on, which alone counts. Null if there is none.
const Step* development_of(const Recipe& recipe);
io::RawReading raw_reading_for(const Recipe& recipe);

/// With default settings.
Step default_development();
/// The recipe with such a step first, unless it has one, on or off.
Recipe with_development(Recipe recipe);

/// What the recipe starts from. For RAW data that it does not develop, that is LibRaw's plain development. Throws
/// FileError.
io::Picture source_for(const Recipe& recipe, const io::Picture& picture);

} // namespace lorikeet::recipe
