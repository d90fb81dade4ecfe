#pragma once

#include "engine/render/renderer.hpp"

namespace lorikeet::jobs {

/// Runs a few small renders on one back end, and says what went wrong; empty if nothing did. Some have known answers.
/// The others cover more kinds of shader, and must agree with the CPU's.
std::vector<std::string> check_pixels(render::Renderer& renderer, render::Backend backend,
                                      const std::stop_token& stop = {});

} // namespace lorikeet::jobs
