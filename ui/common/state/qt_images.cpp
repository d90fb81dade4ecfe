#include "ui/common/state/qt_images.hpp"

#include "engine/core/system/simd.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/core/threads/parallel.hpp"

#include <QColorSpace>

namespace lorikeet::ui {

QImage to_qimage(const io::Picture& picture, const io::Profile& display) {
    const bool is_ready = picture.profile == display || (picture.profile.is_like_srgb() && display.is_like_srgb());
    const Image pixels = is_ready ? picture.pixels : io::convert_pixels(picture.pixels, picture.profile, display);
    // Fresh memory for each frame would cost more in page faults than a GPU takes to render it.
    const Host* const host = Host::current();
    auto memory = std::make_unique<Image>(pixels.size(), Depth::u8, host != nullptr ? *host->scratch() : *heap());
    auto* const bytes = memory->row<uchar>(0);
    const auto stride = qsizetype(memory->stride());
    QImage image(
        bytes, pixels.width(), pixels.height(), stride,
        picture.pixels.opaque() ? QImage::Format_RGB32 : QImage::Format_ARGB32,
        [](void* held) { delete static_cast<Image*>(held); }, memory.release());
    parallel_rows(pixels.size(), [&](int y) {
        vectorised([from = pixels.row<const std::uint32_t>(y), width = pixels.width(),
                    to = reinterpret_cast<QRgb*>(bytes + y * stride)] {
            for (int x = 0; x < width; ++x) {
                to[x] = (from[x] & 0xFF00FF00U) | (from[x] & 0xFFU) << 16U | (from[x] >> 16U & 0xFFU);
            }
        });
    });
    return image;
}

io::Photo to_photo(const QImage& image) {
    if (image.isNull()) {
        throw Error(QObject::tr("That picture could not be read.").toStdString());
    }
    check_size(image.width(), image.height());
    const bool deep = image.depth() > 32 || image.format() == QImage::Format_Grayscale16;
    const QImage given = image.convertToFormat(deep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
    Image pixels({given.width(), given.height()}, deep ? Depth::u16 : Depth::u8);
    for (int y = 0; y < given.height(); ++y) {
        std::memcpy(pixels.row(y), given.constScanLine(y), given.width() * bytes_per_pixel(pixels.depth()));
    }
    pixels.set_opaque(is_opaque(pixels));
    const auto profile = io::Profile::from_rgb(image.colorSpace().iccProfile().toStdString());
    return {.picture = {pixels, profile.value_or(io::Profile())}, .origin = {.alpha = !pixels.opaque()}};
}

} // namespace lorikeet::ui
