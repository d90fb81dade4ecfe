#pragma once

namespace lorikeet::ui {

/// Neutral dark greys, which do not tint the user's judgement of a photo's colours.
void apply_theme();

} // namespace lorikeet::ui
