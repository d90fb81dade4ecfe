// Times Lorikeet beside a bare GPU copy and beside OpenCV and libvips, on the same pixels in the same run.
// Usage: lorikeet-peers [DEVICE [TEXT]] runs the rows whose steps contain TEXT.

#include "engine/core/parallel.hpp"
#include "engine/core/platform.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/jobs/benchmark.hpp"
#include "engine/jobs/workloads.hpp"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace {

using namespace lorikeet;

constexpr Size size{6000, 4000};
constexpr double budget_ms = 600;

/// The floor for any filter: each pixel read once and written once, 16 bytes a thread.
double copy_kernel_ms(gpu::Device& device, const Image& pooled) {
    const std::size_t bytes = Image::bytes_needed(size, Depth::u8);
    const auto from = device.allocate_on_device(bytes);
    const auto to = device.allocate_on_device(bytes);
    gpu::Dispatch copy{.kernel = device.kernel(R"(
        layout(local_size_x = 256) in;
        layout(binding = 1) readonly buffer From { uvec4 from[]; };
        layout(binding = 2) writeonly buffer To { uvec4 to[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            if (i < from.length()) { to[i] = from[i]; }
        })"),
                       .groups = {std::uint32_t(divide_up<std::size_t>(bytes, 4096)), 1}};
    copy.bindings[1] = {from.get(), 0, bytes};
    copy.bindings[2] = {to.get(), 0, bytes};
    gpu::Stream stream(device);
    return jobs::median_time(
        [&] {
            stream.submit({.uploads = {{{device.buffer_of(pooled.block())}, {from.get()}, bytes}}, .dispatches = {copy}});
            return stream.wait().dispatch_ms.front();
        },
        budget_ms);
}

using Call = std::function<void(const cv::Mat& in, cv::Mat& out)>;

struct Row {
    std::vector<std::string> steps;
    std::string peer;
    Call call;
};

void opencv_hue(const cv::Mat& in, cv::Mat& out) {
    static cv::Mat hls;
    cv::cvtColor(in, hls, cv::COLOR_RGB2HLS_FULL);
    cv::cvtColor(hls, out, cv::COLOR_HLS2RGB_FULL, in.channels());
}

Row blur(double sigma) {
    return {{fmt::format("blur:sigma={}", sigma)}, "GaussianBlur", [=](auto& in, auto& out) { cv::GaussianBlur(in, out, {}, sigma); }};
}

std::vector<Row> rows() {
    return {{{"hue"}, "HLS round trip", opencv_hue}, blur(1), blur(4), blur(50)};
}

/// The peer's better time, on three channels or on four.
double peer_ms(const Call& call, const cv::Mat& rgba) {
    cv::setNumThreads(thread_count());
    cv::Mat rgb;
    cv::cvtColor(rgba, rgb, cv::COLOR_RGBA2RGB);
    double best = HUGE_VAL;
    for (const cv::Mat& in : {rgb, rgba}) {
        cv::Mat out;
        const auto once = [&] {
            const Stopwatch watch;
            call(in, out);
            return watch.milliseconds();
        };
        try {
            best = std::min(best, jobs::median_time(once, budget_ms));
        } catch (const cv::Exception&) {
            continue; // It does not take this many channels.
        }
    }
    cv::setNumThreads(0);
    return best;
}

std::string cell(std::optional<double> value) {
    return value ? fmt::format("{:.3g}", *value) : "-";
}

void run(std::span<char*> arguments) {
    render::Renderer renderer(render::choose_device(arguments.size() > 1 ? arguments[1] : "auto"));
    const std::string wanted = arguments.size() > 2 ? arguments[2] : "";
    const io::Picture picture{jobs::test_pattern(size)};
    const cv::Mat rgba(size.height, size.width, CV_8UC4, picture.pixels.row(0), picture.pixels.stride());
    fmt::print("{}, {} threads; OpenCV {}\n", platform::processor_name(), thread_count(), CV_VERSION);
    if (const auto& adapter = renderer.choice().adapter) {
        fmt::print("{}, {}; copy kernel {:.4f} ms\n", adapter->label(), adapter->driver,
                   copy_kernel_ms(renderer.scheduler().device(), clone(picture.pixels, *renderer.host_pool())));
    }
    fmt::print("| Steps | CPU | Peer | CPU / peer | GPU compute | Upload | Download | End to end | Unpooled | Difference |\n");
    for (const Row& row : rows()) {
        if (row.steps.front().find(wanted) == std::string::npos) {
            continue;
        }
        filters::Recipe recipe;
        for (const std::string& step : row.steps) {
            filters::append(recipe, filters::Step::parse(step));
        }
        const jobs::Timing ours = jobs::measure(renderer, picture, recipe, {.budget_ms = budget_ms});
        const double theirs = peer_ms(row.call, rgba);
        fmt::print("| {} | {} | {} {:.1f} | {:.2f} | {} | {} | {} | {} | {} | {} |\n", ours.name, cell(ours.cpu_ms), row.peer,
                   theirs, ours.cpu_ms.value_or(0) / theirs, cell(ours.gpu_ms), cell(ours.upload_ms), cell(ours.download_ms),
                   cell(ours.end_to_end_ms), cell(ours.end_to_end_unpooled_ms), cell(ours.max_diff));
        std::fflush(stdout);
    }
}

} // namespace

int main(int argc, char** argv) {
    try {
        run({argv, std::size_t(argc)});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
