// Times the CPU's filters beside OpenCV and libvips, on the same pixels in the same run, for write_performance.py.
// Usage: lorikeet-peers [TEXT] runs the rows whose steps contain TEXT.

#include "engine/bench/benchmark.hpp"
#include "engine/bench/workloads.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/core/threads/parallel.hpp"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>
#include <vips/vips8>

namespace {

using namespace lorikeet;

constexpr Size size{6000, 4000};
constexpr double budget_ms = 250;

using Call = std::function<void(const cv::Mat& in, cv::Mat& out)>;

struct Row {
    std::string step;
    /// What OpenCV does. Empty for libvips.
    std::string peer;
    Call call;
};

void opencv_hue(const cv::Mat& in, cv::Mat& out) {
    static cv::Mat hls;
    cv::cvtColor(in, hls, cv::COLOR_RGB2HLS_FULL);
    cv::cvtColor(hls, out, cv::COLOR_HLS2RGB_FULL, in.channels());
}

Row blur(double sigma) {
    return {fmt::format("blur:sigma={}", sigma), "GaussianBlur",
            [=](auto& in, auto& out) { cv::GaussianBlur(in, out, {}, sigma); }};
}

Row morphology(const char* name, int operation, int radius) {
    const cv::Mat square = cv::Mat::ones(2 * radius + 1, 2 * radius + 1, CV_8U);
    return {fmt::format("{}:radius={}", name, radius), name,
            [=](auto& in, auto& out) { cv::morphologyEx(in, out, operation, square); }};
}

Row median(int radius) {
    return {fmt::format("median:radius={}", radius), "medianBlur",
            [=](auto& in, auto& out) { cv::medianBlur(in, out, 2 * radius + 1); }};
}

Row vips_resize(double scale) {
    return {fmt::format("resize:scale={}", scale), "", [=](const cv::Mat& in, cv::Mat& out) {
                const vips::VImage result =
                    vips::VImage::new_from_memory(in.data, in.total() * in.elemSize(), in.cols, in.rows, in.channels(),
                                                  VIPS_FORMAT_UCHAR)
                        .resize(scale,
                                vips::VImage::option()->set("gap", 0.0)); // Plain Lanczos, with no box filter first.
                out.create(result.height(), result.width(), in.type());
                result.write(vips::VImage::new_from_memory(out.data, out.total() * out.elemSize(), out.cols, out.rows,
                                                           out.channels(), VIPS_FORMAT_UCHAR));
            }};
}

void opencv_table(const cv::Mat& in, cv::Mat& out) {
    cv::Mat table(1, 256, CV_8U);
    cv::randu(table, 0, 256);
    cv::LUT(in, table, out);
}

void opencv_matrix(const cv::Mat& in, cv::Mat& out) {
    cv::transform(in, out, cv::Mat(in.channels(), in.channels(), CV_32F, cv::Scalar(0.3)));
}

void opencv_grey(const cv::Mat& in, cv::Mat& out) {
    static cv::Mat grey;
    cv::cvtColor(in, grey, cv::COLOR_RGB2GRAY);
    cv::cvtColor(grey, out, cv::COLOR_GRAY2RGB, in.channels());
}

void opencv_edges(const cv::Mat& in, cv::Mat& out) {
    static cv::Mat across;
    static cv::Mat down;
    cv::Sobel(in, across, CV_32F, 1, 0);
    cv::Sobel(in, down, CV_32F, 0, 1);
    cv::magnitude(across, down, across);
    across.convertTo(out, CV_8U, 0.25);
}

void opencv_straighten(const cv::Mat& in, cv::Mat& out) {
    const double cos = std::cos(3 * CV_PI / 180);
    const double sin = std::sin(3 * CV_PI / 180);
    cv::warpAffine(in, out, cv::Matx23d(cos, sin, 0, -sin, cos, size.width * sin), {6202, 4309}, cv::INTER_CUBIC);
}

std::vector<Row> rows() {
    const cv::Matx33f emboss(-2, -1, 0, -1, 1, 1, 0, 1, 2);
    return {
        {"hue", "HLS round trip", opencv_hue},
        {"contrast:amount=1.5", "convertTo", [](auto& in, auto& out) { in.convertTo(out, -1, 1.5, -64); }},
        {"invert", "bitwise_not", [](auto& in, auto& out) { cv::bitwise_not(in, out); }},
        {"threshold", "threshold", [](auto& in, auto& out) { cv::threshold(in, out, 127, 255, cv::THRESH_BINARY); }},
        {"grayscale", "cvtColor both ways", opencv_grey},
        {"sepia", "transform", opencv_matrix},
        {"curves:master=0 0 0.5 0.6 1 1", "LUT", opencv_table},
        {"posterize", "LUT", opencv_table},
        {"auto-levels", "normalize", [](auto& in, auto& out) { cv::normalize(in, out, 0, 255, cv::NORM_MINMAX); }},
        blur(1),
        blur(4),
        blur(50),
        median(1),
        median(2),
        median(7),
        {"bilateral", "bilateralFilter", [](auto& in, auto& out) { cv::bilateralFilter(in, out, 9, 38, 3); }},
        {"edges", "Sobel, magnitude", opencv_edges},
        morphology("dilate", cv::MORPH_DILATE, 1),
        morphology("erode", cv::MORPH_ERODE, 10),
        {"convolve:matrix=-2 -1 0 -1 1 1 0 1 2", "filter2D",
         [=](auto& in, auto& out) { cv::filter2D(in, out, -1, emboss); }},
        vips_resize(0.25),
        vips_resize(0.7),
        {"rotate", "rotate", [](auto& in, auto& out) { cv::rotate(in, out, cv::ROTATE_90_CLOCKWISE); }},
        {"rotate:degrees=3", "warpAffine", opencv_straighten},
        {"flip", "flip", [](auto& in, auto& out) { cv::flip(in, out, 1); }},
        {"crop:aspect=1", "copyTo", [](auto& in, auto& out) { in(cv::Rect(1000, 0, 4000, 4000)).copyTo(out); }},
    };
}

/// Our median and the peer's. They take turns, so that a busy moment on the machine hits both. The peer gets four
/// channels, as Lorikeet does, or three if it takes no more.
std::pair<double, double> race(const std::function<double()>& ours, const Call& theirs, const cv::Mat& rgba) {
    cv::Mat in = rgba;
    cv::Mat out;
    const auto time_theirs = [&] {
        cv::setNumThreads(thread_count());
        const Stopwatch watch;
        theirs(in, out);
        const double milliseconds = watch.milliseconds();
        cv::setNumThreads(0);
        return milliseconds;
    };
    try {
        time_theirs();
    } catch (const cv::Exception&) {
        cv::cvtColor(rgba, in, cv::COLOR_RGBA2RGB);
    }
    std::array<std::vector<double>, 2> times;
    for (const Stopwatch watch; times[0].size() < 3 || watch.milliseconds() < 2 * budget_ms;) {
        times[0].push_back(bench::median_time(ours, 0));
        // A quick peer runs a few times in a row too, so that its threads are awake.
        const double first = time_theirs();
        times[1].push_back(first > 200 ? first : bench::median_time(time_theirs, 0));
    }
    std::ranges::for_each(times, std::ranges::sort);
    return {times[0][times[0].size() / 2], times[1][times[1].size() / 2]};
}

void run(std::span<char*> arguments) {
    if (VIPS_INIT(arguments[0]) != 0) {
        throw vips::VError();
    }
    vips_cache_set_max(0);
    vips_concurrency_set(thread_count());
    render::Engine engine({});
    const std::string wanted = arguments.size() > 1 ? arguments[1] : "";
    const io::Picture picture{bench::test_pattern(size)};
    const cv::Mat rgba(size.height, size.width, CV_8UC4, picture.pixels.row(0), picture.pixels.stride());
    const render::Request on_cpu{.allocator = make_pool(heap(), SIZE_MAX), .backend = render::Backend::cpu};
    for (const Row& row : rows()) {
        if (row.step.find(wanted) == std::string::npos) {
            continue;
        }
        const recipe::Recipe recipe{recipe::Step::parse(row.step)};
        const auto [cpu, theirs] = race([&] { return engine.render(picture, recipe, on_cpu).wall_ms; }, row.call, rgba);
        const std::string peer = row.peer.empty() ? fmt::format("libvips {}", VIPS_VERSION)
                                                  : fmt::format("OpenCV {}'s {}", CV_VERSION, row.peer);
        fmt::print("{}\t{:.4g}\t{}\t{:.4g}\n", row.step, cpu, peer, theirs);
        std::fflush(stdout);
    }
}

} // namespace

int main(int argc, char** argv) {
    try {
        const lorikeet::Host::Scope host(std::make_shared<lorikeet::Host>());
        run({argv, std::size_t(argc)});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
