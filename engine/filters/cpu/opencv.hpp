#pragma once

#include "engine/core/image/image.hpp"

#include <opencv2/imgproc.hpp>

namespace lorikeet::filters {

/// The same pixels, not a copy.
inline cv::Mat as_mat(const Image& image) {
    const int depth =
        with_sample_type(image.depth(), []<class Sample>(Sample) { return cv::traits::Depth<Sample>::value + 0; });
    return {image.height(), image.width(), CV_MAKETYPE(depth, image.channels()), image.row(0), image.stride()};
}

/// Where `part` lies within `whole`.
inline cv::Rect within(const Rect& whole, const Rect& part) {
    return {part.x - whole.x, part.y - whole.y, part.width, part.height};
}

} // namespace lorikeet::filters
