#include "tests/jpeg/samples.hpp"

#include "engine/io/upload.hpp"

#include <cstdio>

#include <jpeglib.h>
#include <vips/vips8>

namespace lorikeet::test {
namespace {

jpeg_error_mgr* throwing(jpeg_error_mgr& errors) {
    jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr codec) {
        throw Error(fmt::format("libjpeg's error {}", codec->err->msg_code));
    };
    errors.emit_message = [](j_common_ptr codec, int level) {
        if (level < 0) {
            codec->err->error_exit(codec);
        }
    };
    return &errors;
}

/// It has read the header.
struct Decompressor {
    explicit Decompressor(const std::string& bytes) {
        jpeg_create_decompress(&codec);
        jpeg_mem_src(&codec, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        jpeg_read_header(&codec, TRUE);
    }

    jpeg_error_mgr errors{};
    jpeg_decompress_struct codec{.err = throwing(errors)};
    std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner{&codec, jpeg_destroy_decompress};
};

void configure(jpeg_compress_struct& codec, const JpegSample& sample) {
    codec.image_width = JDIMENSION(sample.size.width);
    codec.image_height = JDIMENSION(sample.size.height);
    codec.input_components = 4;
    codec.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&codec);
    const J_COLOR_SPACE color = sample.rgb ? JCS_RGB : JCS_YCbCr;
    jpeg_set_colorspace(&codec, sample.samplings.size() == 1 ? JCS_GRAYSCALE : color);
    jpeg_set_quality(&codec, sample.quality, int(sample.baseline));
    for (std::size_t i = 0; i < sample.samplings.size(); ++i) {
        codec.comp_info[i].h_samp_factor = sample.samplings[i].width;
        codec.comp_info[i].v_samp_factor = sample.samplings[i].height;
    }
    codec.restart_interval = sample.restart_interval;
    codec.optimize_coding = int(sample.optimised);
    codec.arith_code = int(sample.arithmetic);
    if (sample.progressive) {
        jpeg_simple_progression(&codec);
    }
}

} // namespace

Image picture_of(Content content, Size size, unsigned seed) {
    std::mt19937 random(seed);
    const auto any_color = [&] { return random() | 0xFF00'0000U; };
    const std::array colors{any_color(), any_color()};
    Image image = content == Content::photo ? random_image(size, Depth::u8, false, seed) : Image(size, Depth::u8);
    for (int y = 0; content != Content::photo && y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            image.row<std::uint32_t>(y)[x] = std::uint32_t(
                content == Content::noise ? any_color() : colors.at(content == Content::stripes ? x / 4 % 2 : 0));
        }
    }
    image.set_opaque(true);
    return image;
}

JpegSample JpegSample::random(std::mt19937& random, int largest_side) {
    const Size one{1, 1};
    const std::vector<std::vector<Size>> samplings{{one, one, one},
                                                   {{2, 1}, one, one},
                                                   {{2, 2}, one, one},
                                                   {{1, 2}, one, one},
                                                   {one},
                                                   {{2, 2}},
                                                   {{4, 1}, one, one},
                                                   {{4, 2}, one, one},
                                                   {{3, 1}, one, one},
                                                   {one, {2, 2}, {2, 1}},
                                                   {{2, 2}, {1, 2}, {1, 2}},
                                                   {{2, 2}, {2, 1}, {2, 1}},
                                                   {{1, 4}, {1, 2}, one},
                                                   {{2, 2}, one, one}};
    const auto below = [&](std::size_t count) { return int(random() % count); };
    const auto side = [&] { return 1 + below(below(3) == 0 ? 20 : largest_side); };
    return {.size = {side(), side()},
            .content = Content(below(4)),
            .samplings = samplings[below(samplings.size())],
            .quality = 1 + below(100),
            .restart_interval = below(2) == 0 ? 0U : 1U + below(40),
            .optimised = below(2) == 0,
            .rgb = below(10) == 0,
            .baseline = below(4) > 0,
            .seed = unsigned(random())};
}

std::string JpegSample::bytes() const {
    jpeg_error_mgr errors{};
    jpeg_compress_struct codec{.err = throwing(errors)};
    jpeg_create_compress(&codec);
    const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner(&codec, jpeg_destroy_compress);
    std::string file(8 * size.area() + 65'536, '\0');
    auto* start = reinterpret_cast<unsigned char*>(file.data());
    unsigned long length = file.size();
    jpeg_mem_dest(&codec, &start, &length);
    configure(codec, *this);
    jpeg_start_compress(&codec, TRUE);
    const Image image = picture_of(content, size, seed);
    for (int y = 0; y < size.height; ++y) {
        auto* row = image.row<JSAMPLE>(y);
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    return {reinterpret_cast<const char*>(start), length};
}

std::string JpegSample::describe() const {
    std::string text = fmt::format("{}x{} of content {} at quality {}, restarts {}, seed {}, sampled", size.width,
                                   size.height, int(content), quality, restart_interval, seed);
    for (const Size sampling : samplings) {
        text += fmt::format(" {}x{}", sampling.width, sampling.height);
    }
    return text;
}

std::optional<Image> decode_with_vips(const std::string& bytes) {
    static const int started = VIPS_INIT("tests");
    EXPECT_EQ(started, 0);
    try {
        const vips::VImage given = vips::VImage::new_from_buffer(bytes, "").copy_memory();
        const auto* sample = static_cast<const std::uint8_t*>(given.data());
        const int last_band = given.bands() - 1;
        Image image({given.width(), given.height()}, Depth::u8);
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x, sample += last_band + 1) {
                image.row<std::array<std::uint8_t, 4>>(y)[x] = {sample[0], sample[last_band / 2], sample[last_band],
                                                                255};
            }
        }
        return image;
    } catch (const vips::VError&) {
        return std::nullopt;
    }
}

bool is_baseline(const std::string& bytes) try {
    const Decompressor reader(bytes);
    const jpeg_decompress_struct& codec = reader.codec;
    return codec.progressive_mode == 0 && codec.arith_code == 0 && codec.num_components < 4 &&
           codec.data_precision == 8;
} catch (const Error&) {
    return false;
}

std::vector<int> coefficients_of(const std::string& bytes) {
    Decompressor reader(bytes);
    jpeg_decompress_struct& codec = reader.codec;
    const jvirt_barray_ptr* const planes = jpeg_read_coefficients(&codec);
    std::vector<int> numbers;
    for (int i = 0; i < codec.num_components; ++i) {
        const jpeg_component_info& component = codec.comp_info[i];
        numbers.insert(numbers.end(), {component.h_samp_factor, component.v_samp_factor});
        std::ranges::copy(component.quant_table->quantval, std::back_inserter(numbers));
        for (JDIMENSION y = 0; y < component.height_in_blocks; ++y) {
            const JBLOCKROW row =
                *codec.mem->access_virt_barray(reinterpret_cast<j_common_ptr>(&codec), planes[i], y, 1, FALSE);
            for (JDIMENSION x = 0; x < component.width_in_blocks; ++x) {
                std::ranges::copy(row[x], std::back_inserter(numbers));
            }
        }
    }
    return numbers;
}

platform::File file_with(const std::string& bytes) {
    platform::File file = platform::File::temporary();
    file.write(bytes);
    return file;
}

std::optional<Image> decode_with_gpu(const io::UnreadPhoto& photo) {
    const std::shared_ptr<gpu::SharedDevice> device = engine().shared_device();
    if (!photo.on_gpu || !photo.on_gpu->memory(*device)) {
        return std::nullopt;
    }
    const std::optional<io::Photo> decoded = photo.on_gpu->decode(*device);
    return decoded ? std::optional(device->to_host(decoded->picture.pixels)) : std::nullopt;
}

std::optional<Image> decode_with_gpu(const std::string& bytes) {
    const platform::File file = file_with(bytes);
    return decode_with_gpu(io::open_upload(file, "sample"));
}

testing::AssertionResult are_identical(const std::optional<Image>& actual, const std::optional<Image>& expected) {
    if (!actual || !expected) {
        return testing::AssertionFailure() << (actual ? "the reference refused it" : "the GPU declined it");
    }
    bool is_same = actual->size() == expected->size();
    for (int y = 0; is_same && y < actual->height(); ++y) {
        is_same = std::memcmp(actual->row(y), expected->row(y), 4 * std::size_t(actual->width())) == 0;
    }
    return is_same ? testing::AssertionSuccess() : are_close(*actual, *expected, 0);
}

} // namespace lorikeet::test
