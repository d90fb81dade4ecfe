#include "engine/render/cpu/rows.hpp"

#include "engine/core/image/pixel_rows.hpp"
#include "engine/core/image/words.hpp"
#include "engine/core/system/simd.hpp"
#include "engine/filters/glsl.hpp"

namespace lorikeet::shaders {
#include "lib/shared.glsl"
}

namespace lorikeet::render {
namespace {

template <class Sample>
float read_channel(const std::byte* row, int x, int channel) {
    constexpr int bits = 8 * sizeof(Sample);
    if constexpr (std::is_integral_v<Sample>) {
        const Word word = reinterpret_cast<const Word*>(row)[x * (bits / 8) + channel * bits / 32];
        return unit_in<bits>(word, channel * bits % 32);
    } else {
        return reinterpret_cast<const float*>(row)[4 * x + channel];
    }
}

template <class Sample>
void write_pixel(std::byte* row, int x, float r, float g, float b, float a) {
    constexpr auto level = level_of < sizeof(Sample) == 1 ? 8 : 16 > ;
    auto* const words = reinterpret_cast<Word*>(row);
    if constexpr (sizeof(Sample) == 1) {
        words[x] = level(r) | level(g) << 8U | level(b) << 16U | level(a) << 24U;
    } else if constexpr (sizeof(Sample) == 2) {
        words[2 * x] = level(r) | level(g) << 16U;
        words[2 * x + 1] = level(b) | level(a) << 16U;
    } else {
        float* const pixel = reinterpret_cast<float*>(row) + 4 * x;
        pixel[0] = r, pixel[1] = g, pixel[2] = b, pixel[3] = a;
    }
}

template <class Sample, bool Alpha>
void unpack_as(const std::byte* row, int count, const Channels& to) {
    vectorised([=] {
        LORIKEET_INDEPENDENT
        for (int x = 0; x < count; ++x) {
            to[0][x] = read_channel<Sample>(row, x, 0);
            to[1][x] = read_channel<Sample>(row, x, 1);
            to[2][x] = read_channel<Sample>(row, x, 2);
            if constexpr (Alpha) {
                to[3][x] = read_channel<Sample>(row, x, 3);
            }
        }
    });
}

template <class Sample, bool Alpha>
void pack_as(const Channels& from, int count, std::byte* row) {
    vectorised([=] {
        LORIKEET_INDEPENDENT
        for (int x = 0; x < count; ++x) {
            write_pixel<Sample>(row, x, from[0][x], from[1][x], from[2][x], Alpha ? from[3][x] : 1.0F);
        }
    });
}

// Floats go straight between an array and the planes, since they are too large to be moved twice.

template <int Stored, bool Alpha>
void unpack_unchecked(const float* row, int count, const Channels& to) {
    vectorised([=] {
        LORIKEET_INDEPENDENT
        for (int x = 0; x < count; ++x) {
            for (int c = 0; c < 3; ++c) {
                to[c][x] = finite_sample(row[Stored * x + c % Stored], false);
            }
            if constexpr (Alpha) {
                to[3][x] = Stored == 4 ? finite_sample(row[Stored * x + 3], true) : 1;
            }
        }
    });
}

void pack_rgb_floats(const Channels& from, int count, float* row) {
    vectorised([=] {
        LORIKEET_INDEPENDENT
        for (int x = 0; x < count; ++x) {
            row[3 * x] = from[0][x], row[3 * x + 1] = from[1][x], row[3 * x + 2] = from[2][x];
        }
    });
}

template <auto Function>
void map_in_place(const Channels& row, int count) {
    vectorised([=] {
        LORIKEET_INDEPENDENT
        for (int x = 0; x < count; ++x) {
            const shaders::vec4 c = Function({row[0][x], row[1][x], row[2][x], row[3][x]});
            row[0][x] = c.r, row[1][x] = c.g, row[2][x] = c.b, row[3][x] = c.a;
        }
    });
}

Channels moved(Channels channels, int by) {
    for (float*& channel : channels) {
        channel = channel != nullptr ? channel + by : nullptr;
    }
    return channels;
}

} // namespace

void unpack(const Image& image, int x, int y, int count, const Channels& to) {
    if (image.layout().is_unchecked) {
        constexpr std::array opaque{unpack_unchecked<1, false>, unpack_unchecked<3, false>, unpack_unchecked<4, false>};
        constexpr std::array clear{unpack_unchecked<1, true>, unpack_unchecked<3, true>, unpack_unchecked<4, true>};
        (to[3] != nullptr ? clear : opaque)
            .at(image.channels() / 2)(reinterpret_cast<const float*>(image.pixel(x, y)), count, to);
        return;
    }
    with_sample_type(image.depth(), [&]<class Sample>(Sample) {
        const auto unpack_run = to[3] != nullptr ? unpack_as<Sample, true> : unpack_as<Sample, false>;
        RgbaRun spare;
        for (int done = 0; done < count; done += most_run_pixels) {
            const int length = std::min(most_run_pixels, count - done);
            unpack_run(read_rgba(image, x + done, y, length, spare.bytes.data()), length, moved(to, done));
        }
    });
}

void pack(const Channels& from, int count, const Image& image, int x, int y) {
    if (image.depth() == Depth::f32 && image.channels() == 3) {
        pack_rgb_floats(from, count, reinterpret_cast<float*>(image.pixel(x, y)));
        return;
    }
    with_sample_type(image.depth(), [&]<class Sample>(Sample) {
        fill_rgba(image, x, y, count, [&](std::byte* rgba) {
            (from[3] != nullptr ? pack_as<Sample, true> : pack_as<Sample, false>)(from, count, rgba);
        });
    });
}

void premultiply(const Channels& row, int count) {
    map_in_place<shaders::premultiply>(row, count);
}

void unpremultiply(const Channels& row, int count) {
    map_in_place<shaders::unpremultiply>(row, count);
}

} // namespace lorikeet::render
