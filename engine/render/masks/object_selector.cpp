#include "engine/render/masks/object_selector.hpp"

#include "engine/core/system/platform.hpp"

#include <fmt/format.h>

namespace lorikeet::render {
namespace {

nn::Tensor planes_of(const Image& view) {
    const auto area = std::size_t(view.size().area());
    std::vector<float> values(3 * area);
    with_sample_type(view.depth(), [&]<class Sample>(Sample) {
        for (int y = 0; y < view.height(); ++y) {
            for (int x = 0; x < view.width(); ++x) {
                for (std::size_t c = 0; c < 3; ++c) {
                    values[c * area + std::size_t(y) * view.width() + x] =
                        std::clamp(to_unit(view.row<Sample>(y)[4 * x + c]), 0.0F, 1.0F);
                }
            }
        }
    });
    return nn::Tensor::of_reals({1, 3, view.height(), view.width()}, std::move(values));
}

} // namespace

void ObjectSelector::load() {
    const std::filesystem::path folder = platform::data_folder() / "models" / model_name;
    const std::filesystem::path encoder = folder / fmt::format("{}.onnx", model_name);
    if (std::error_code missing; !std::filesystem::exists(encoder, missing)) {
        throw Error(fmt::format("an object has to be found in this photo, which needs the model {0}. Download it under "
                                "Steps > Networks, or with 'lorikeet-cli models --download {0}'",
                                model_name));
    }
    decoder_ = nn::Model::load(folder / fmt::format("{}-decoder.onnx", model_name));
    encoder_ = nn::Model::load(encoder);
}

nn::Tensor ObjectSelector::select(Executor& executor, const NodePtr& view, const std::function<Image()>& pixels_of,
                                  const filters::Prompts& prompts) {
    if (!encoder_) {
        load();
    }
    if (!encoded_ || encoded_->hash != view->hash) {
        features_ =
            executor.infer_on_fastest("object, the photo", encoder_, std::array{planes_of(pixels_of())}).outputs;
        encoded_ = view;
    }
    std::vector<nn::Tensor> inputs = features_;
    inputs.push_back(nn::Tensor::of_reals({std::ssize(prompts.labels), 2}, prompts.points));
    inputs.push_back(nn::Tensor::of_reals({std::ssize(prompts.labels)}, prompts.labels));
    const std::vector<nn::Tensor> outputs = executor.infer_on_fastest("object, the points", decoder_, inputs).outputs;
    // The first mask is for several prompts. One point may mean a part or the whole, so it gets the best of three.
    const std::vector<float>& scores = outputs[1].floats();
    const std::ptrdiff_t best =
        prompts.labels.size() > 1 ? 0 : std::max_element(scores.begin() + 1, scores.end()) - scores.begin();
    const std::int64_t area = filters::Selection::outline_size.area();
    const auto first = outputs[0].floats().begin() + best * area;
    return nn::Tensor::of_reals({area}, {first, first + area});
}

} // namespace lorikeet::render
