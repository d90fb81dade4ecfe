#include "engine/batch/codec.hpp"

#include "engine/batch/codec_check.hpp"
#include "engine/gpu/error.hpp"

#include <fmt/format.h>

namespace lorikeet::batch {
namespace {

std::optional<io::Photo> decode_on(gpu::SharedDevice& device, const io::GpuDecoding& decoding,
                                   const std::stop_token& stop) {
    const std::optional<std::size_t> memory = decoding.memory(device);
    if (!memory || !decodes_right(device)) {
        return std::nullopt;
    }
    const auto claim = device.claim(*memory, stop);
    std::optional<io::Photo> photo = decoding.decode(device);
    if (photo) {
        // The host pool's memory would keep the device open for as long as the photo.
        Image& pixels = photo->picture.pixels;
        const Image downloaded = device.to_host(pixels);
        pixels = Image(downloaded.size(), downloaded.depth());
        pixels.set_opaque(downloaded.opaque());
        copy_pixels(downloaded, pixels);
    }
    return photo;
}

} // namespace

Codec codec_named(std::string_view name) {
    if (name == "cpu" || name == "gpu") {
        return name == "cpu" ? Codec::cpu : Codec::gpu;
    }
    return Codec::automatic;
}

bool prefers_gpu(Codec codec, const render::DeviceChoice& choice, Size size) {
    // The CPU is done with a smaller picture before the GPU has been told what to do.
    constexpr std::int64_t fewest_pixels = 250'000;
    if (codec == Codec::cpu || !choice.adapter) {
        return false;
    }
    return codec == Codec::gpu ||
           (choice.backend == render::Backend::gpu && !choice.adapter->software() && size.area() >= fewest_pixels);
}

DecodedPhoto decode(render::Engine& engine, const io::UnreadPhoto& photo, Codec codec, const std::stop_token& stop) {
    Warnings failures;
    if (photo.on_gpu && prefers_gpu(codec, engine.choice(), photo.size)) {
        try {
            if (std::optional<io::Photo> decoded = decode_on(*engine.shared_device(), *photo.on_gpu, stop)) {
                return {std::move(*decoded), render::Backend::gpu};
            }
            failures = engine.shared_device()->device().record().take_warnings();
        } catch (const gpu::DeviceError& error) {
            failures.push_back(codec_warning(error));
        }
    }
    DecodedPhoto decoded{photo.decode(*heap(), stop)};
    add_new(decoded.photo.warnings, failures);
    return decoded;
}

std::string codec_warning(const std::exception& failure) {
    return fmt::format("{}, so the CPU's JPEG codec was used", failure.what());
}

} // namespace lorikeet::batch
