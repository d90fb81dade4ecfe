#include "engine/batch/codec_check.hpp"

#include "engine/io/upload.hpp"

#include <random>

namespace lorikeet::batch {
namespace {

/// 4:2:0, and 4:4:4.
constexpr std::array qualities{80, 95};

/// Gradients with noise, so that its scan takes many threads. Its sides are not in whole blocks.
io::Picture trial_picture() {
    Image image({203, 141}, Depth::u8);
    std::minstd_rand random(std::uint32_t(image.width()));
    for (int y = 0; y < image.height(); ++y) {
        for (int i = 0; i < 4 * image.width(); ++i) {
            image.row<std::uint8_t>(y)[i] = std::uint8_t(i % 4 == 3 ? 255 : i / 4 * (i % 4) + y + random() % 40);
        }
    }
    image.set_opaque(true);
    return {image};
}

/// A JPEG in a file without a name.
class TrialFile {
public:
    explicit TrialFile(const io::EncodedPhoto& write) { write(file_, {}); }
    /// By the CPU.
    explicit TrialFile(int quality) {
        io::write_photo(io::StreamedPicture::of(trial_picture()), {}, {io::Format::jpeg, quality}, file_, {});
    }

    [[nodiscard]] io::Upload open() const { return io::open_upload(file_, {}); }
    [[nodiscard]] Image pixels() const { return open().decode(*heap(), {}).picture.pixels; }

private:
    platform::File file_ = platform::File::temporary();
};

} // namespace

bool decodes_right(gpu::SharedDevice& device) {
    const auto is_right = [&](int quality) {
        const TrialFile trial(quality);
        const io::Upload photo = trial.open();
        const std::optional<io::Photo> decoded = photo.on_gpu ? photo.on_gpu->decode(device) : std::nullopt;
        return decoded && largest_difference(device.to_host(decoded->picture.pixels), trial.pixels()) == 0;
    };
    return device.device().record().allows("JPEG decoder", [&] { return std::ranges::all_of(qualities, is_right); });
}

bool encodes_right(gpu::SharedDevice& device) {
    const auto is_right = [&](int quality) {
        const io::Picture picture{device.to_device(clone(trial_picture().pixels, *device.device().host_pool()))};
        const io::EncodedPhoto encoded = io::encode_on_gpu(picture, {}, {io::Format::jpeg, quality}, device);
        const Image expected = TrialFile(quality).pixels();
        const TrialFile trial(encoded);
        try {
            return largest_difference(trial.pixels(), expected) == 0;
        } catch (const FileError&) {
            return false;
        }
    };
    return device.device().record().allows("JPEG encoder", [&] { return std::ranges::all_of(qualities, is_right); });
}

} // namespace lorikeet::batch
