#include "engine/training/class_folders.hpp"

#include "engine/batch/inputs.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/io/photo.hpp"
#include "engine/render/engine.hpp"

#include <fmt/format.h>

namespace lorikeet::training {
namespace fs = std::filesystem;
namespace {

struct Example {
    fs::path file;
    std::string label;
    std::vector<std::uint8_t> samples;
    std::string problem;
};

std::vector<fs::path> folders_in(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::path> children = children_of(folder, error);
    if (error) {
        throw FileError(folder, "cannot be read: " + error.message());
    }
    // macOS leaves that one in its zip files.
    std::erase_if(children, [](const fs::path& child) { return !is_folder(child) || child.filename() == "__MACOSX"; });
    return children;
}

/// As a classifier is later shown it: squeezed into the square, in sRGB, over white.
std::vector<std::uint8_t> view_of(const fs::path& file, int side) {
    const recipe::Recipe steps{
        recipe::Step::parse(fmt::format("resize:width={0},height={0},keep-aspect=false,method=linear", side)),
        recipe::Step::parse("convert-profile")};
    const io::Photo photo = io::open_photo(file, 4 * side).decode(*heap(), {});
    const Image view = render::Engine({}).render(photo.picture, steps, {.depth = Depth::f32}).picture.pixels;
    std::vector<std::uint8_t> samples;
    for (int y = 0; y < side; ++y) {
        for (const float* pixel = view.row<float>(y); pixel != view.row<float>(y) + 4 * side; pixel += 4) {
            for (int c = 0; c < 3; ++c) {
                samples.push_back(from_unit<std::uint8_t>((pixel[c] - 1) * pixel[3] + 1));
            }
        }
    }
    return samples;
}

std::vector<Example> read_examples(const fs::path& folder, int side) {
    std::vector<Example> examples;
    for (const fs::path& class_folder : folders_in(folder)) {
        for (const batch::BatchInput& input : batch::find_inputs({class_folder})) {
            if (!input.problem.empty() || io::seems_an_image(input.file)) {
                examples.push_back({input.file, to_utf8(class_folder.filename())});
            }
        }
    }
    // For a moment there are two copies.
    if (examples.size() * 3 * side * side > platform::usable_memory() / 4) {
        throw FileError(folder, fmt::format("its {} photos do not fit in memory at this --size", examples.size()));
    }
    parallel_for(int(examples.size()), [&](int i) {
        try {
            examples[i].samples = view_of(examples[i].file, side);
        } catch (const FileError& error) {
            examples[i].problem = error.what();
        }
    });
    return examples;
}

/// Only the training images may bring a new class.
void add_examples(const fs::path& folder, DataSet& data, LabelledImages& to) {
    for (const Example& example : read_examples(folder, data.size.width)) {
        if (!example.problem.empty()) {
            data.warnings.push_back("left out: " + example.problem);
            continue;
        }
        const auto index = int(std::ranges::find(data.labels, example.label) - data.labels.begin());
        if (index == std::ssize(data.labels)) {
            if (&to != &data.training) {
                throw FileError(folder / to_path(example.label), "is a class that has no training photos");
            }
            data.labels.push_back(example.label);
        }
        to.samples.insert(to.samples.end(), example.samples.begin(), example.samples.end());
        to.classes.push_back(index);
    }
}

} // namespace

DataSet read_class_folders(const fs::path& folder, int side) {
    const std::vector<fs::path> inside = folders_in(folder);
    const auto named = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::find_first_of(inside, names, {},
                                          [](const fs::path& child) { return lower_case(to_utf8(child.filename())); });
    };
    // A class may be called "train" too, but has no classes in it.
    const auto training = named({"train", "training"});
    const bool is_split = training != inside.end() && folders_in(*training).size() > 1;
    DataSet data{.size = {side, side}};
    add_examples(is_split ? *training : folder, data, data.training);
    if (const auto test = named({"test", "testing", "val", "valid", "validation"}); is_split && test != inside.end()) {
        add_examples(*test, data, data.test);
    }
    return data;
}

} // namespace lorikeet::training
