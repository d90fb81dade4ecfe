#include "engine/filters/masks/kinds.hpp"

#include "engine/core/text/text.hpp"
#include "engine/filters/masks/selection.hpp"
#include "engine/filters/masks/stroke.hpp"
#include "engine/filters/masks/weights.hpp"
#include "engine/filters/networks/model_file.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {
namespace {

Param place(std::string name, double initial, std::string help) {
    return with_role(Role::place, number(std::move(name), {.min = least_place, .max = most_place, .initial = initial},
                                         std::move(help)));
}

Param places(std::string name, std::string help) {
    return with_role(Role::place, list(std::move(name), least_place, most_place, {}, std::move(help)));
}

Param share(std::string name, double initial, std::string help) {
    return number(std::move(name), {.min = 0, .max = 1, .initial = initial}, std::move(help));
}

std::vector<Param> common_params() {
    return {choice("combine", {"add", "subtract", "intersect"}, "How it joins the parts before it."),
            boolean("invert", false, "Take all that it leaves, and leave all that it takes."),
            share("refine", 0, "Snaps its edge to the photo's. 1, or true, looks as far as 2% of the longer side.")};
}

MaskKind kind(MaskInput input, Filter filter) {
    filter.category = Category::mask;
    std::ranges::move(common_params(), std::back_inserter(filter.params));
    return {std::move(filter), input};
}

MaskKind linear() {
    return kind(MaskInput::position,
                {.name = "linear",
                 .title = "Linear",
                 .help = "A gradient: 1 up to the first point, and 0 from the second.",
                 .params = {place("x1", 0.5, "Of the first point."), place("y1", 0.2, "Of the first point."),
                            place("x2", 0.5, "Of the second point."), place("y2", 0.5, "Of the second point.")},
                 .build = linear_weights,
                 .check = [](const Settings& part) {
                     if (part.number("x1") == part.number("x2") && part.number("y1") == part.number("y2")) {
                         throw UsageError("the two points are the same, so the gradient has no direction");
                     }
                 }});
}

MaskKind radial() {
    return kind(
        MaskInput::position,
        {.name = "radial",
         .title = "Radial",
         .help = "A circle or an ellipse: 1 in the middle, and 0 from the radius.",
         .params = {place("x", 0.5, "Of the middle."), place("y", 0.5, "Of the middle."),
                    number("radius", {.min = 0.0001, .max = 4, .initial = 0.25}, "Across, before it is turned."),
                    number("aspect", {.min = 0.02, .max = 50, .initial = 1}, "Its width over its height."),
                    number("degrees", {.min = -360, .max = 360, .initial = 0, .unit = "°"}, "Turns it clockwise."),
                    share("softness", 0.5, "The share of the radius over which it fades.")},
         .build = radial_weights});
}

MaskKind brush() {
    return kind(
        MaskInput::strokes,
        {.name = "brush",
         .title = "Brush",
         .help = "Strokes, each painted over those before it.",
         .params = {places("points", "x and y of each point of a stroke."),
                    with_role(Role::place,
                              list("pressures", 0, 1, {}, "One for each point, or none. It multiplies the flow.")),
                    number("radius", {.min = 0.0001, .max = 0.5, .initial = 0.03}, "Of the brush."),
                    share("softness", 0.5, "The share of the radius over which it fades."),
                    share("flow", 1, "How much one stroke paints."), boolean("erase", false, "Take paint away.")},
         .check = [](const Settings& part) { Stroke::of(part); }});
}

MaskKind luminance() {
    return kind(MaskInput::picture, {.name = "luminance",
                                     .title = "Luminance",
                                     .help = "The pixels whose luma is in a range.",
                                     .params = {share("low", 0.6, "The darkest that is fully in."),
                                                share("high", 1, "The brightest that is fully in."),
                                                number("softness", {.min = 0.002, .max = 1, .initial = 0.15},
                                                       "How far beyond the range it fades out.")},
                                     .build = luminance_weights,
                                     .check = [](const Settings& part) {
                                         if (part.number("low") > part.number("high")) {
                                             throw UsageError(fmt::format("low ({}) is above high ({})",
                                                                          part.number("low"), part.number("high")));
                                         }
                                     }});
}

MaskKind color() {
    return kind(
        MaskInput::picture,
        {.name = "color",
         .title = "Colour",
         .help = "The pixels that are near a colour.",
         .params = {list("color", 0, 1, {0.4, 0.6, 0.9}, "Red, green and blue, as the photo encodes them."),
                    share("tolerance", 0.08, "The distance up to which a colour is fully in."),
                    number("softness", {.min = 0.002, .max = 1, .initial = 0.12}, "How far beyond that it fades out.")},
         .build = color_weights,
         .check = [](const Settings& part) {
             if (part.list("color").size() != 3) {
                 throw UsageError("color must be three numbers: red, green and blue");
             }
         }});
}

MaskKind image() {
    return kind(
        MaskInput::image,
        {.name = "image",
         .title = "Image",
         .help = "A picture, stretched over the original, in which white is 1.",
         .params = {file("The picture."),
                    choice("channel", {"auto", "luma", "alpha"},
                           "What gives the weight. With auto, alpha does if the picture has any transparency.")},
         .load = [](const std::filesystem::path& path) -> std::shared_ptr<const Attachment> {
             auto loaded = std::make_shared<MaskImage>();
             Image& pixels = (loaded->picture = io::load_photo(path).picture).pixels;
             pixels.set_opaque(pixels.opaque() || is_opaque(pixels));
             return loaded;
         }});
}

nn::PictureJob segmentation(const Settings& part, const Attachment* file) {
    const nn::Signature& signature = dynamic_cast<const ModelFile&>(*file).network->signature();
    if (signature.classifies()) {
        throw UsageError("the network is a classifier, and makes no mask");
    }
    if (signature.output_channels > 1 && part.integer("class") >= signature.output_channels) {
        throw UsageError(
            fmt::format("class must be below {}, the number of the network's classes", signature.output_channels));
    }
    Settings as_mask = part;
    as_mask.set("output", "mask-image");
    as_mask.set("tile", 0.0);
    as_mask.set("overlap", automatic);
    nn::PictureJob job = model_job(as_mask, file);
    job.meaning = nn::Meaning::segmentation;
    return job;
}

MaskKind model() {
    const Filter& step = find_filter("model");
    std::vector<Param> params = step.params;
    std::erase_if(params, [](const Param& param) {
        return param.name == "output" || param.name == "tile" || param.name == "overlap" || param.name == "mix";
    });
    params.push_back(integer("class", {.min = automatic, .max = 1000, .initial = automatic},
                             "Of a network with several classes, the one to take. With auto, all but the first, which "
                             "is the background."));
    MaskKind made = kind(MaskInput::network, {.name = "model",
                                              .title = "Network",
                                              .help = "What a segmentation network finds in the original.",
                                              .params = std::move(params),
                                              .load = step.load,
                                              .network = segmentation});
    made.params.push_back(share("mix", 1, "How much of the result to use."));
    return made;
}

MaskKind object() {
    return kind(MaskInput::object, {.name = "object",
                                    .title = "Object",
                                    .help = "What Segment Anything finds in the original at some points, or in a box.",
                                    .params = {places("points", "x and y of points on the object."),
                                               places("exclude", "x and y of points that are not on it."),
                                               places("box", "x and y of two opposite corners of a box around it.")},
                                    .check = [](const Settings& part) { Prompts::of(part); }});
}

MaskKind other_mask() {
    return kind(MaskInput::other_mask, {.name = "mask",
                                        .title = "Another Mask",
                                        .help = "The weights of another mask.",
                                        .params = {text("name", "", "That mask's name.")}});
}

} // namespace

std::span<const MaskKind> mask_kinds() {
    static const std::array all{object(), brush(), linear(), radial(),    luminance(),
                                color(),  image(), model(),  other_mask()};
    return all;
}

const MaskKind& find_mask_kind(std::string_view name) {
    std::vector<std::string> names;
    for (const MaskKind& each : mask_kinds()) {
        if (each.name == american(name)) {
            return each;
        }
        names.emplace_back(each.name);
    }
    throw UsageError(fmt::format("there is no kind of mask '{}'; the nearest is '{}' (of {})", name.substr(0, 60),
                                 nearest(american(name), names), join(names, ", ")));
}

bool is_common_to_masks(const Param& param) {
    return param.name == "mix" || std::ranges::count(common_params(), param.name, &Param::name) > 0;
}

const Filter& solid_color_filter() {
    static const Filter filter{.name = "solid-color",
                               .title = "Solid Colour",
                               .params = {list("color", 0, 1, {0, 0, 0}, "Red, green and blue.")},
                               .build = solid_color};
    return filter;
}

const Filter& plain_grey_filter() {
    static const Filter filter = [] {
        Filter untagged = solid_color_filter();
        untagged.output_profile = [](const Settings&, const Attachment*) { return io::Profile(); };
        return untagged;
    }();
    return filter;
}

} // namespace lorikeet::filters
