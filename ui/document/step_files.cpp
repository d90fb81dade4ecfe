#include "ui/document/step_files.hpp"

#include "engine/core/text.hpp"
#include "engine/filters/preset.hpp"

namespace lorikeet::ui {

bool is_step_file(const std::filesystem::path& file) {
    const std::string extension = lower_case(to_utf8(file.extension()));
    return extension == ".json" || extension == ".cube" || extension == ".glsl";
}

filters::Recipe read_step_file(const std::filesystem::path& file) {
    const std::string extension = lower_case(to_utf8(file.extension()));
    if (extension == ".json") {
        return filters::read_preset(file).recipe;
    }
    return {filters::Step(filters::find_filter(extension == ".cube" ? "lut" : "kernel"), file)};
}

} // namespace lorikeet::ui
