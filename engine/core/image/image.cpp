#include "engine/core/image/image.hpp"

#include "engine/core/error.hpp"
#include "engine/core/image/pixel_rows.hpp"
#include "engine/core/system/simd.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/core/threads/parallel.hpp"

#include <fmt/format.h>

#include <cstring>
#include <vector>

namespace lorikeet {
namespace {

std::size_t stride_of(int width, Depth depth) {
    return static_cast<std::size_t>(round_up(width, Image::row_alignment)) * bytes_per_pixel(depth);
}

template <class Test>
bool all_pixels(const Image& image, Test test) {
    return with_sample_type(image.depth(), [&]<class Sample>(Sample) {
        for (int y = 0; y < image.height(); ++y) {
            const Sample* pixel = image.row<Sample>(y);
            for (int x = 0; x < image.width(); ++x, pixel += 4) {
                if (!test(pixel)) {
                    return false;
                }
            }
        }
        return true;
    });
}

template <class Sample>
bool is_opaque_row(const Sample* row, int width) {
    bool is_opaque = true;
    vectorised([=, &is_opaque] {
        // Whole pixels vectorise far better than every fourth sample.
        using Pixel = std::conditional_t<sizeof(Sample) == 1, std::uint32_t, std::uint64_t>;
        Pixel lacking = 0;
        for (int x = 0; x < width; ++x) {
            if constexpr (std::is_integral_v<Sample>) {
                Pixel pixel = 0;
                std::memcpy(&pixel, row + 4 * x, sizeof(pixel));
                lacking |= ~pixel >> 24 * sizeof(Sample);
            } else {
                lacking |= row[4 * x + 3] >= 1 ? 0 : 1;
            }
        }
        is_opaque = lacking == 0;
    });
    return is_opaque;
}

template <class A, class B>
double largest_row_difference(const A* a, const B* b, int count) {
    // Multiplying each by the other's full scale keeps whole differences whole.
    double largest = 0;
    for (int i = 0; i < count; ++i) {
        const double difference = std::abs(double(a[i]) * full_scale<B> - double(b[i]) * full_scale<A>);
        largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
    }
    return largest * 255 / (double(full_scale<A>) * full_scale<B>);
}

} // namespace

void check_size(double width, double height) {
    const Host* const host = Host::current();
    const double megapixel_limit = host != nullptr ? host->megapixel_limit() : usual_megapixel_limit;
    if (width * height > 1e6 * megapixel_limit || std::max(width, height) > max_side) {
        throw Error(fmt::format("{:.0f} x {:.0f} pixels is more than the limit of {} megapixels and {} a side", width,
                                height, megapixel_limit, max_side));
    }
}

Image::Image(Size size, Depth depth, Allocator& allocator)
    : Image(within(allocator.allocate(bytes_needed(size, depth)), 0, size, depth)) {}

Image Image::within(std::shared_ptr<Block> block, std::size_t offset, Size size, Depth depth) {
    Image image = laid_out(std::move(block), size, depth, {.stride = stride_of(size.width, depth)});
    image.start_at(offset);
    return image;
}

Image Image::packed(Size size, Depth depth, int channels, Allocator& allocator) {
    const std::size_t stride = std::size_t(size.width) * bytes_per_pixel(depth, channels);
    return laid_out(allocator.allocate(stride * std::size_t(size.height)), size, depth, {channels, stride});
}

Image Image::laid_out(std::shared_ptr<Block> block, Size size, Depth depth, const Layout& layout) {
    Image image;
    image.block_ = std::move(block);
    image.start_at(0);
    image.layout_ = layout;
    image.size_ = size;
    image.depth_ = depth;
    return image;
}

void Image::start_at(std::size_t offset) {
    std::byte* const memory = empty() ? nullptr : block_->bytes().data();
    offset_ = offset;
    first_ = memory != nullptr ? memory + offset : nullptr;
}

std::size_t Image::bytes_needed(Size size, Depth depth) {
    return stride_of(size.width, depth) * static_cast<std::size_t>(size.height);
}

Image Image::part(const Rect& rect) const {
    Image result = *this;
    result.start_at(offset_ + std::size_t(rect.y) * stride() + std::size_t(rect.x) * pixel_bytes());
    result.size_ = rect.size();
    return result;
}

void copy_pixels(const Image& from, const Image& to) {
    parallel_rows(from.size(), [&](int y) { copy_row(from, to, y); });
}

Image clone(const Image& image, Allocator& allocator) {
    Image copy(image.size(), image.depth(), allocator);
    copy.set_opaque(image.opaque());
    copy_pixels(image, copy);
    return copy;
}

Image as_plain(const Image& image, Allocator& allocator) {
    return image.is_plain() ? image : clone(image, allocator);
}

bool is_opaque(const Image& image) {
    if (image.opaque() || image.channels() < 4) {
        return true;
    }
    std::atomic<bool> so_far = true;
    with_sample_type(image.depth(), [&]<class Sample>(Sample) {
        parallel_rows(image.size(), [&](int y) {
            if (so_far && !is_opaque_row(image.row<Sample>(y), image.width())) {
                so_far = false;
            }
        });
    });
    return so_far;
}

bool is_grey(const Image& image) {
    return all_pixels(image, [](const auto* pixel) { return pixel[0] == pixel[1] && pixel[1] == pixel[2]; });
}

double largest_difference(const Image& a, const Image& b) {
    if (a.size() != b.size()) {
        throw Error("the images differ in size");
    }
    std::vector<double> by_row(static_cast<std::size_t>(a.height()));
    with_sample_type(a.depth(), [&]<class A>(A) {
        with_sample_type(b.depth(), [&]<class B>(B) {
            parallel_rows(a.size(), [&](int y) {
                by_row[static_cast<std::size_t>(y)] = largest_row_difference(a.row<A>(y), b.row<B>(y), 4 * a.width());
            });
        });
    });
    return std::ranges::max(by_row);
}

} // namespace lorikeet
