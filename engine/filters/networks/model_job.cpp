#include "engine/core/error.hpp"
#include "engine/filters/networks/model_file.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {
namespace {

using nn::Color;
using nn::Meaning;

std::array<double, 4> per_channel(const Settings& settings, const char* name, int channels) {
    const std::vector<double>& values = settings.list(name);
    if (values.size() != 1 && std::ssize(values) != channels) {
        throw UsageError(
            fmt::format("{} needs one number, or one for each of the network's {} channel(s)", name, channels));
    }
    std::array<double, 4> all{};
    all.fill(values.front());
    std::ranges::copy(values, all.begin());
    return all;
}

Color color_of(const std::string& text, const nn::Signature& signature) {
    static const std::map<std::string, Color> colors{
        {"rgb", Color::rgb}, {"bgr", Color::bgr}, {"luma", Color::luma}, {"each", Color::each}};
    const bool grey = signature.input_channels == 1;
    if (text == "auto") {
        return grey ? Color::luma : Color::rgb;
    }
    if (text == "luma" && signature.input_channels == 4) {
        throw UsageError("color=luma does not suit a network that takes alpha");
    }
    if (text != "luma" && grey != (text == "each")) {
        throw UsageError(fmt::format("color={} does not suit a network that takes {}", text, grey ? "grey" : "colour"));
    }
    return colors.at(text);
}

Meaning meaning_of(const std::string& text, const nn::Signature& signature) {
    static const std::map<std::string, Meaning> meanings{{"image", Meaning::image},
                                                         {"add", Meaning::add},
                                                         {"subtract", Meaning::subtract},
                                                         {"mask", Meaning::mask},
                                                         {"mask-image", Meaning::mask_image}};
    if (signature.classifies()) {
        return Meaning::scores;
    }
    if (text == "auto") {
        return signature.looks_like_mask() ? Meaning::mask : Meaning::image;
    }
    return meanings.at(text);
}

void check_fit(const nn::PictureJob& job) {
    const nn::Signature& signature = job.signature();
    if (job.color == Color::each && (job.sees_whole_picture() || signature.output_channels != 1)) {
        throw UsageError("color=each needs a network that makes a grey picture");
    }
    if (!job.sees_whole_picture() && signature.output_channels == 4 && signature.input_channels != 4) {
        throw UsageError("the network makes four channels but takes no alpha, so they are no picture; if the first is "
                         "a mask, say output=mask");
    }
    if (!job.sees_whole_picture() && (signature.scale == 0 || signature.output_channels == 2)) {
        throw UsageError("the network's output is no picture of the size of its input, or of a whole multiple; "
                         "if it is a mask, say output=mask");
    }
}

} // namespace

nn::PictureJob model_job(const Settings& settings, const Attachment* attachment) {
    const auto& file = dynamic_cast<const ModelFile&>(*attachment);
    const nn::Signature& signature = file.network->signature();
    const auto given = [&](const char* name, int least) {
        return settings.integer(name) >= least ? std::optional(settings.integer(name)) : std::nullopt;
    };
    nn::PictureJob job{
        .network = file.network,
        .name = file.name,
        .color = color_of(settings.text("color"), signature),
        .meaning = meaning_of(settings.text("output"), signature),
        .range = settings.number("range"),
        .mean = per_channel(settings, "mean", signature.input_channels),
        .deviation = per_channel(settings, "deviation", signature.input_channels),
        .tile = given("tile", 1),
        .overlap = given("overlap", 0),
        .size = given("size", 1),
    };
    if (const std::vector<double>& range = settings.list("output-range"); !range.empty()) {
        if (range.size() != 2 || range.front() == range.back()) {
            throw UsageError("output-range needs two different numbers, black and white, such as 0 255");
        }
        job.output_range = {range.front(), range.back()};
    }
    if (const std::string& logits = settings.text("logits"); logits != "auto" || job.output_range) {
        job.has_logits = logits == "yes";
    }
    check_fit(job);
    return job;
}

} // namespace lorikeet::filters
