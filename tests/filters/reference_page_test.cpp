// docs/filters.md and its pictures are generated here. To bring them up to date:
//   LORIKEET_UPDATE_DOCS=1 ./run test -R '^filters$'

#include "engine/core/text/text.hpp"
#include "engine/recipe/preset.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

using filters::Filter;

constexpr std::string_view introduction = R"(# Filters

<!-- Generated from the filter registry by tests/filters/reference_page_test.cpp. -->

A step is `name` or `name:key=value,key=value`, as in `-f hue:degrees=36 -f blur:sigma=2`. Lists have spaces between
their numbers; put a value with a comma in double quotes. Colour values run from 0 to 1, and lengths are pixels of the
full-size photo. Every filter but `crop`, `develop`, `resize` and `rotate` also takes `mix`, from 0 to 1, which blends its result
with its input, and those that keep the size take a [`mask`](masks.md). [Files and pixels](files.md) says how depth, alpha and profiles are treated.

![Each filter, with the settings of its example](images/filters.jpg)
)";

std::string section(const Filter& filter) {
    std::string text = fmt::format("\n### `{}`\n\n{}", filter.name, filter.help);
    if (filter.has_threshold) {
        text += " The CPU and the GPU may differ on a pixel that sits exactly on a threshold.";
    }
    text += filter.example.empty() ? "\n" : fmt::format("\nExample: `{}:{}`\n", filter.name, filter.example);
    if (!filter.params.empty()) {
        text += "\n| Setting | Default | Range | Meaning |\n|---|---|---|---|\n";
    }
    for (const filters::Param& param : filter.params) {
        text += fmt::format("| `{}` | {} | {} | {} |\n", param.name, filters::to_text(param.initial),
                            filters::range_text(param), param.help);
    }
    return text;
}

std::string reference_page() {
    std::string page(introduction);
    std::optional<filters::Category> category;
    for (const Filter& filter : filters::registry()) {
        if (category != filter.category) {
            category = filter.category;
            page += fmt::format("\n## {}\n", filters::category_name(filter.category));
        }
        page += section(filter);
    }
    return page;
}

void draw_sheet(const std::vector<recipe::Preset>& entries, int width, const char* columns, const std::string& name) {
    const Folder folder;
    const Image photo = run(load(source_folder() / "assets/sample/dandelions.jpg"),
                            Steps{"crop:aspect=3:2,width=4482", fmt::format("resize:width={}", width)}, Backend::cpu);
    std::vector<std::string> command{"montage", "-background", "#202020",     "-fill",
                                     "#E4E4E4", "-font",       "DejaVu-Sans", "-pointsize",
                                     "14",      "-label",      "original",    folder.save("original.png", photo)};
    for (const recipe::Preset& entry : entries) {
        command.insert(command.end(), {"-label", entry.name,
                                       folder.save(entry.name + ".png", run(photo, entry.recipe, Backend::cpu))});
    }
    command.insert(command.end(), {"-tile", columns, "-geometry", fmt::format("{}x{}>+4+4", width, width * 2 / 3),
                                   "-quality", "85", to_utf8(source_folder() / "docs/images" / name)});
    output_of(command);
}

TEST(ReferencePage, IsCurrent) {
    const std::filesystem::path file = source_folder() / "docs/filters.md";
    if (platform::environment("LORIKEET_UPDATE_DOCS")) {
        write_file(file, reference_page(), IfExists::replace);
        std::vector<recipe::Preset> examples;
        for (const Filter& filter : filters::registry()) {
            examples.push_back({.name = std::string(filter.name), .recipe = {example_with_file(filter)}});
        }
        draw_sheet(examples, 228, "5x", "filters.jpg");
        draw_sheet(recipe::built_in_presets(), 384, "3x", "presets.jpg");
    }
    EXPECT_EQ(bytes_of(file), reference_page()) << "run: LORIKEET_UPDATE_DOCS=1 ./run test -R '^filters$'";
}

} // namespace
} // namespace lorikeet::test
