#include "engine/core/error.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/networks/model_file.hpp"

namespace lorikeet::filters::library {
namespace {

std::vector<Param> params() {
    constexpr double large = 1e6;
    return {
        file("An ONNX file. A .json file of the same name may give other defaults for these settings.", {".onnx"}),
        number("range", {.min = 0.001, .max = 65535, .initial = 1},
               "What the network calls white, before mean and deviation: usually 1 or 255."),
        list("mean", -large, large, {0},
             "Subtracted from the input: one number, or one for each of the network's channels."),
        list("deviation", 1e-6, large, {1}, "What the input is then divided by."),
        choice("color", {"auto", "rgb", "bgr", "luma", "each"},
               "The order of the channels. A grey network gets the luma, which is what auto picks, or each colour in "
               "turn."),
        choice("output", {"auto", "image", "add", "subtract", "mask", "mask-image"},
               "What the network makes: the picture, something to add to or subtract from it, or a mask, which becomes "
               "alpha or a grey picture. With auto, one channel made from colours is a mask."),
        list("output-range", -large, large, {}, "Black and white in the output, if they are not as in the input."),
        choice(
            "logits", {"auto", "yes", "no"},
            "Whether a mask comes as logits, which need a sigmoid. With auto, it does if its values lie well outside 0 "
            "to 1 and no output-range is given."),
        integer("tile", {.min = 0, .max = 16384, .initial = 0},
                "The side of the part that each tile makes, in pixels of the input. 0 chooses."),
        integer("overlap", {.min = -1, .max = 1024, .initial = -1},
                "What a tile sees on each side of that. With less than the network looks at, tiles are blended. -1 "
                "chooses."),
        integer(
            "size", {.min = 0, .max = 4096, .initial = 0},
            "The side to which the photo is resized for a mask or a classifier that takes any size. 0 is 512 or 224."),
        number("mix", {.min = 0, .max = 1, .initial = 1},
               "How much of the result to use; the rest is the photo, plainly enlarged if need be."),
    };
}

nn::PictureJob network(const Settings& settings, const Attachment* file) {
    const nn::Signature& signature = dynamic_cast<const ModelFile&>(*file).network->signature();
    if (!signature.classifies() && signature.output_channels > 4) {
        throw UsageError("the network makes more than four channels, which are no picture; if they are classes, use it "
                         "as a mask of the kind 'model'");
    }
    return model_job(settings, file);
}

} // namespace

Filter model() {
    return {
        .name = "model",
        .title = "Neural Network",
        .category = Category::effect,
        .help = "Runs a convolutional network from an ONNX file: an upscaler, a denoiser, a style or a mask.",
        .params = params(),
        .load = [](const std::filesystem::path& path) -> std::shared_ptr<const Attachment> {
            return read_model(path, params());
        },
        .network = network,
    };
}

} // namespace lorikeet::filters::library
