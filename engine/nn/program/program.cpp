#include "engine/nn/program/program.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::nn {

Taps Taps::blank(std::size_t axis, std::int64_t length, std::int64_t each, double step) {
    constexpr double most_taps = 1 << 24;
    if (length < 0 || double(length) * double(each) > most_taps) {
        throw Error(fmt::format("an axis would have a length of {}, with {} values for each position", length, each));
    }
    return {axis, length, each, std::vector<Tap>(length * each), step};
}

std::size_t Layer::room_for_operands() const {
    const auto* const attention = std::get_if<Attention>(&head);
    return max_operands - (attention != nullptr ? attention->biases.size() : 0);
}

std::vector<const View*> Layer::reads() const {
    std::vector<const View*> views;
    if (const auto* const convolution = std::get_if<Convolution>(&head)) {
        views.push_back(&convolution->source);
        if (convolution->live) {
            views.push_back(&convolution->weights);
        }
    } else if (const auto* const gradient = std::get_if<WeightGradient>(&head)) {
        views = {&gradient->convolution.source, &gradient->gradient};
    } else if (const auto* const resampling = std::get_if<Resampling>(&head)) {
        views.push_back(&resampling->source);
    } else if (const auto* const reduction = std::get_if<Reduction>(&head)) {
        views.push_back(&reduction->source.first);
        if (reduction->factor) {
            views.push_back(&reduction->factor->first);
        }
    } else if (const auto* const attention = std::get_if<Attention>(&head)) {
        views = {&attention->queries, &attention->keys, &attention->values};
        for (const View& bias : attention->biases) {
            views.push_back(&bias);
        }
    }
    for (const View& operand : operands) {
        views.push_back(&operand);
    }
    return views;
}

std::string Layer::label() const {
    std::vector<std::string> parts;
    parts.reserve(names.size());
    for (const std::string& name : names) {
        parts.push_back(parts.empty() ? name : name.substr(0, name.find(' ')));
    }
    return join(parts, " + ");
}

double Layer::flops() const {
    auto each = double(epilogue.size());
    if (const auto* const convolution = std::get_if<Convolution>(&head)) {
        each += 2 * double(convolution->depth());
    } else if (const auto* const gradient = std::get_if<WeightGradient>(&head)) {
        each += 2 * double(gradient->pixels()) / double(target.shape[0]);
    } else if (const auto* const resampling = std::get_if<Resampling>(&head)) {
        each += 2 * double(resampling->axes.front().each * resampling->axes.back().each);
    } else if (const auto* const reduction = std::get_if<Reduction>(&head)) {
        each += 2 * double(reduction->count);
    } else if (const auto* const attention = std::get_if<Attention>(&head)) {
        each += 2 * double(attention->key_count()) *
                (1 + double(attention->keys.shape.back()) / double(target.shape.back()));
    }
    return each * double(target.count());
}

std::int64_t Program::parameter_count() const {
    std::int64_t count = 0;
    for (const Buffer& buffer : buffers) {
        count = buffer.parameter_offset ? std::max(count, *buffer.parameter_offset + buffer.count) : count;
    }
    return count;
}

double Program::flops() const {
    double total = 0;
    for (const Layer& layer : layers) {
        total += layer.flops();
    }
    return total;
}

} // namespace lorikeet::nn
