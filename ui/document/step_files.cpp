#include "ui/document/step_files.hpp"

#include "engine/core/text.hpp"
#include "engine/filters/preset.hpp"

namespace lorikeet::ui {
namespace {

const std::map<std::string, std::string>& filter_by_extension() {
    static const std::map<std::string, std::string> names{{".cube", "lut"}, {".glsl", "kernel"}, {".onnx", "model"}};
    return names;
}

} // namespace

bool is_step_file(const std::filesystem::path& file) {
    const std::string extension = lower_case(to_utf8(file.extension()));
    return extension == ".json" || filter_by_extension().contains(extension);
}

filters::Recipe read_step_file(const std::filesystem::path& file) {
    const std::string extension = lower_case(to_utf8(file.extension()));
    if (extension == ".json") {
        return filters::read_preset(file).recipe;
    }
    return {filters::Step(filters::find_filter(filter_by_extension().at(extension)), file)};
}

} // namespace lorikeet::ui
