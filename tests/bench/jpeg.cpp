// Times the GPU's JPEG codec for write_performance.py: from a file to pixels on the device, and from those to a file.

#include "engine/batch/codec.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <future>

namespace lorikeet {
namespace {

/// The wall time for each call, while as many threads make calls as in a batch: the median of five rounds.
double ms_each(const std::function<void(const platform::File& scratch)>& call) {
    constexpr int threads = gpu::SharedDevice::most_claims;
    constexpr int calls = 16;
    const auto repeat = [&] {
        const platform::File scratch = platform::File::temporary();
        for (int i = 0; i < calls; ++i) {
            call(scratch);
        }
    };
    std::array<double, 5> rounds{};
    for (double& round : rounds) {
        const Stopwatch watch;
        std::vector<std::future<void>> running(threads);
        std::ranges::generate(running, [&] { return std::async(std::launch::async, repeat); });
        std::ranges::for_each(running, &std::future<void>::get);
        round = watch.milliseconds() / (calls * threads);
    }
    std::ranges::sort(rounds);
    return rounds[rounds.size() / 2];
}

void run(const std::filesystem::path& file) {
    render::Engine engine(render::choose_device("gpu"));
    const std::shared_ptr<gpu::SharedDevice> device = engine.shared_device();
    const auto decode = [&] {
        const io::UnreadPhoto unread = io::open_photo(file);
        std::optional<io::Photo> photo = unread.on_gpu ? unread.on_gpu->decode(*device) : std::nullopt;
        return photo ? std::move(*photo) : throw FileError(file, "is not for the GPU's decoder");
    };
    const io::Photo photo = decode();
    fmt::print("Decoding a JPEG: {:.3f} ms\n", ms_each([&](const platform::File& /*scratch*/) { decode(); }));
    fmt::print("Encoding a JPEG: {:.3f} ms\n", ms_each([&](const platform::File& scratch) {
                   scratch.seek(0);
                   io::encode_on_gpu(photo.picture, photo.origin, {io::Format::jpeg, 90}, *device)(scratch, {});
               }));
}

} // namespace
} // namespace lorikeet

int main(int argc, char** argv) try {
    if (argc != 2) {
        fmt::print(stderr, "Usage: lorikeet-jpeg-bench FILE\n");
        return 2;
    }
    lorikeet::run(lorikeet::to_path(argv[1]));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
