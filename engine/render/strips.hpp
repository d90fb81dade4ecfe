#pragma once

#include "engine/recipe/step.hpp"
#include "engine/render/plan.hpp"

#include <stop_token>

namespace lorikeet::render {

/// Whether the steps can take a picture strip by strip: none measures all of it, and none is a network, which needs
/// tiles of its own shape.
bool works_in_strips(const recipe::Recipe& recipe);

/// The first is the stream's. Any others are those of masks.
std::vector<ImagePart> leaves_of_strip(const Plan& plan, const Rect& rows, const ImagePart& streamed,
                                       const std::stop_token& stop);

/// The fewest rows, from about `pixels` on, for which margins cost little. It may be all of them.
int strip_rows(const Plan& plan, int pixels);

} // namespace lorikeet::render
