#pragma once

#include <opencv2/core/cvdef.h>

namespace lorikeet::nn {

#if CV_VERSION_MAJOR > 4 || CV_VERSION_MINOR >= 10
using Half = cv::hfloat;
#else
using Half = cv::float16_t;
#endif

} // namespace lorikeet::nn
