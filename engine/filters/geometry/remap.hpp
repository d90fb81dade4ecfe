#pragma once

#include "engine/filters/operation.hpp"

#include <functional>

namespace lorikeet::filters {

/// From a coordinate in the output to one inside the input. It must only rise, or only fall.
using Mapping = std::function<int(int)>;

/// Moves pixels without mixing them: output (x, y) is input (of_x(x), of_y(y)), or if `transposed`, input
/// (of_y(y), of_x(x)).
AreaOp remap(Size output, const Mapping& of_x, const Mapping& of_y, bool transposed = false);

inline Mapping shifted(int offset) {
    return [offset](int i) { return i + offset; };
}

inline Mapping mirrored(int length) {
    return [length](int i) { return length - 1 - i; };
}

} // namespace lorikeet::filters
