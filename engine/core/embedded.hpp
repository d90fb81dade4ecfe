#pragma once

#include <map>
#include <string_view>

/// Folders of the source tree that are compiled into the program (see cmake/embed.cmake).
namespace lorikeet::embedded {

/// Contents by relative path.
using Files = std::map<std::string_view, std::string_view>;

const Files& shaders();
const Files& presets();
const Files& models();
const Files& model_descriptions();

} // namespace lorikeet::embedded
