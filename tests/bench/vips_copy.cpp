// What libvips needs only to decode and encode JPEG files, as many at once as there are threads.
// It prints the milliseconds, without its own start.

#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/core/threads/parallel.hpp"

#include <vips/vips8>

#include <filesystem>
#include <iostream>

int main(int argc, char** argv) try {
    const lorikeet::Host::Scope host(std::make_shared<lorikeet::Host>());
    if (argc < 3 || VIPS_INIT(argv[0]) != 0) {
        std::cerr << "Usage: lorikeet-vips-copy FOLDER FILE...\n";
        return 2;
    }
    vips_cache_set_max(0);
    vips_concurrency_set(1);
    const lorikeet::Stopwatch watch;
    lorikeet::parallel_for(argc - 2, [&](int i) {
        const std::filesystem::path file = argv[i + 2];
        vips::VImage::jpegload(file.c_str(), vips::VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL))
            .jpegsave((argv[1] / file.filename()).c_str(), vips::VImage::option()->set("Q", 90));
    });
    std::cout << watch.milliseconds() << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
