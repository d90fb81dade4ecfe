#pragma once

#include "engine/render/executor.hpp"

namespace lorikeet::render {

/// Runs Segment Anything: its encoder once for a photo, and its decoder for each set of prompts. It is for whoever has
/// the engine's turn.
class ObjectSelector {
public:
    /// In the model store, which is what downloads it.
    static constexpr const char* model_name = "sam2.1-tiny";

    /// The logits of the object in `view`, whose pixels `pixels_of` makes unless it was encoded last. Throws an Error
    /// that says what to do if the model is not there.
    nn::Tensor select(Executor& executor, const NodePtr& view, const std::function<Image()>& pixels_of,
                      const filters::Prompts& prompts);

private:
    void load();

    std::shared_ptr<const nn::Model> encoder_;
    std::shared_ptr<const nn::Model> decoder_;
    /// Holding the node keeps its hash from being reused.
    NodePtr encoded_;
    std::vector<nn::Tensor> features_;
};

} // namespace lorikeet::render
