#include "tests/io/fixtures.hpp"

#include "engine/core/image/srgb.hpp"
#include "engine/io/heif.hpp"

#include <jxl/encode_cxx.h>
#include <zlib.h>

namespace lorikeet::test {
namespace {

Color patch_at(int x) {
    const std::array colors{rgb(200, 60, 50),   rgb(60, 170, 80),   rgb(50, 80, 200),
                            rgb(224, 172, 140), rgb(118, 118, 118), rgb(240, 240, 240)};
    return colors.at(std::size_t(x / 16));
}

void check(bool succeeded) {
    if (!succeeded) {
        throw std::runtime_error("a fixture could not be encoded");
    }
}

void check(const heif_error& error) {
    if (error.code != heif_error_Ok) {
        throw std::runtime_error(error.message);
    }
}

std::vector<std::uint16_t> samples_of(const Image& image, int channels, double white) {
    std::vector<std::uint16_t> samples;
    for (int i = 0; i < image.size().area() * channels; ++i) {
        const Color color = pixel(image, i / channels % image.width(), i / channels / image.width());
        samples.push_back(std::uint16_t(std::lround(white * color.at(std::size_t(i % channels)))));
    }
    return samples;
}

} // namespace

std::string big_endian(std::size_t value, int width) {
    std::string bytes;
    for (int i = width - 1; i >= 0; --i) {
        bytes.push_back(char(value >> unsigned(8 * i)));
    }
    return bytes;
}

std::string box(const std::string& type, const std::string& data) {
    return big_endian(8 + data.size()) + type + data;
}

std::string with_chunk(std::string png, const std::string& type, const std::string& data) {
    const std::string summed = type + data;
    const uLong sum = crc32(0, reinterpret_cast<const Bytef*>(summed.data()), uInt(summed.size()));
    return png.insert(33, big_endian(data.size()) + summed + big_endian(sum));
}

std::string with_segment(std::string jpeg, int marker, const std::string& data) {
    return jpeg.insert(2, big_endian(0xFF00 + std::size_t(marker), 2) + big_endian(data.size() + 2, 2) + data);
}

std::string xmp_segment(const std::string& packet) {
    return std::string("http://ns.adobe.com/xap/1.0/") + '\0' + packet;
}

std::string xmp_with(const std::string& rest) {
    return R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
           R"(<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" )"
           R"(xmlns:dc="http://purl.org/dc/elements/1.1/" )" +
           rest + "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

Image patches() {
    return paint({96, 16}, Depth::u8, [](int x, int) { return patch_at(x); });
}

Image patches_in(const Matrix& primaries, const std::function<double(const std::array<double, 3>&, int)>& encode) {
    return paint({96, 16}, Depth::u16, [&](int x, int) {
        std::array<double, 3> light{};
        for (std::size_t i = 0; i < 9; ++i) {
            light.at(i / 3) += primaries.at(i / 3).at(i % 3) * srgb_to_linear(patch_at(x).at(i % 3));
        }
        return Color{encode(light, 0), encode(light, 1), encode(light, 2), 1};
    });
}

Image patches_in(const Matrix& primaries, double gamma) {
    return patches_in(primaries, [=](const auto& light, int c) { return std::pow(light.at(c), 1 / gamma); });
}

testing::AssertionResult shows_patches(const io::Picture& picture, double levels) {
    const auto middles = [](const Image& image) {
        return paint({6, 1}, Depth::f32, [&](int x, int) { return pixel(image, 16 * x + 8, 8); });
    };
    return are_close(middles(io::convert_pixels(picture.pixels, picture.profile, {})), middles(patches()), levels);
}

std::string make_avif(const Image& image, const Tagging& tagging) {
    const io::HeifContext context = io::make_heif_context();
    const int channels = is_opaque(image) ? 3 : 4;
    heif_image* made = nullptr;
    check(heif_image_create(image.width(), image.height(), heif_colorspace_RGB,
                            channels == 3 ? heif_chroma_interleaved_RRGGBB_BE : heif_chroma_interleaved_RRGGBBAA_BE,
                            &made));
    const io::HeifImage owner(made, heif_image_release);
    check(heif_image_add_plane(made, heif_channel_interleaved, image.width(), image.height(), 12));
    int stride = 0;
    std::uint8_t* const first = heif_image_get_plane(made, heif_channel_interleaved, &stride);
    for (int i = 0; const std::uint16_t sample : samples_of(image, channels, 4095)) {
        std::ranges::copy(big_endian(sample, 2),
                          first + i / (channels * image.width()) * stride + i % (channels * image.width()) * 2);
        ++i;
    }
    heif_image_set_premultiplied_alpha(made, int(tagging.premultiplied));
    const heif_color_profile_nclx nclx{1, heif_color_primaries(tagging.primaries),
                                       heif_transfer_characteristics(tagging.transfer),
                                       heif_matrix_coefficients_ITU_R_BT_601_6, 1};
    check(heif_image_set_nclx_color_profile(made, &nclx));
    heif_encoder* encoder = nullptr;
    check(heif_context_get_encoder_for_format(context.get(), heif_compression_AV1, &encoder));
    heif_encoder_set_lossy_quality(encoder, 100);
    heif_encoder_set_parameter_string(encoder, "chroma", "444");
    const std::unique_ptr<heif_encoding_options, decltype(&heif_encoding_options_free)> options(
        heif_encoding_options_alloc(), heif_encoding_options_free);
    heif_color_profile_nclx wanted = nclx;
    options->output_nclx_profile = &wanted;
    options->macOS_compatibility_workaround_no_nclx_profile = 0;
    heif_image_handle* handle = nullptr;
    check(heif_context_encode_image(context.get(), made, encoder, options.get(), &handle));
    heif_encoder_release(encoder);
    const io::HeifHandle handle_owner(handle, heif_image_handle_release);
    if (!tagging.exif.empty()) {
        check(heif_context_add_exif_metadata(context.get(), handle, tagging.exif.data(), int(tagging.exif.size())));
    }
    if (!tagging.xmp.empty()) {
        check(heif_context_add_XMP_metadata(context.get(), handle, tagging.xmp.data(), int(tagging.xmp.size())));
    }
    const Folder folder;
    check(heif_context_write_to_file(context.get(), (folder / "a").c_str()));
    return bytes_of(folder / "a");
}

std::string make_jxl(const Image& image, const Tagging& tagging, int spare_channels) {
    const JxlEncoderPtr owner = JxlEncoderMake(nullptr);
    JxlEncoder* const encoder = owner.get();
    const auto ok = [](JxlEncoderStatus status) { check(status == JXL_ENC_SUCCESS); };
    const std::uint32_t alphas = is_opaque(image) ? 0 : 1;
    JxlBasicInfo info; // libjxl fills it in.
    JxlEncoderInitBasicInfo(&info);
    info.xsize = image.width();
    info.ysize = image.height();
    info.bits_per_sample = 16;
    info.alpha_bits = 16 * alphas;
    info.num_extra_channels = alphas + spare_channels;
    info.uses_original_profile = JXL_TRUE;
    ok(JxlEncoderSetBasicInfo(encoder, &info));
    JxlColorEncoding color; // libjxl fills it in.
    JxlColorEncodingSetToSRGB(&color, JXL_FALSE);
    color.primaries = JxlPrimaries(tagging.primaries);
    color.transfer_function = JxlTransferFunction(tagging.transfer);
    ok(JxlEncoderSetColorEncoding(encoder, &color));
    for (std::uint32_t i = 0; i < info.num_extra_channels; ++i) {
        JxlExtraChannelInfo extra{};
        JxlEncoderInitExtraChannelInfo(i < alphas ? JXL_CHANNEL_ALPHA : JXL_CHANNEL_DEPTH, &extra);
        extra.bits_per_sample = 16;
        ok(JxlEncoderSetExtraChannelInfo(encoder, i, &extra));
    }
    ok(JxlEncoderUseBoxes(encoder));
    for (const auto& [type, data] : {std::pair("Exif", big_endian(0) + tagging.exif), std::pair("xml ", tagging.xmp)}) {
        if (data.size() > 4) {
            ok(JxlEncoderAddBox(encoder, type, reinterpret_cast<const std::uint8_t*>(data.data()), data.size(),
                                JXL_TRUE));
        }
    }
    JxlEncoderFrameSettings* const frame = JxlEncoderFrameSettingsCreate(encoder, nullptr);
    ok(JxlEncoderSetFrameLossless(frame, JXL_TRUE));
    const std::vector<std::uint16_t> samples = samples_of(image, int(3 + alphas), 65535);
    JxlPixelFormat format{3 + alphas, JXL_TYPE_UINT16, JXL_NATIVE_ENDIAN, 0};
    ok(JxlEncoderAddImageFrame(frame, &format, samples.data(), 2 * samples.size()));
    format.num_channels = 1;
    for (std::uint32_t i = alphas; i < info.num_extra_channels; ++i) {
        ok(JxlEncoderSetExtraChannelBuffer(frame, &format, samples.data(), 2 * image.size().area(), i));
    }
    JxlEncoderCloseInput(encoder);
    std::string bytes(mebibyte, '\0');
    auto* next = reinterpret_cast<std::uint8_t*>(bytes.data());
    std::size_t room = bytes.size();
    ok(JxlEncoderProcessOutput(encoder, &next, &room));
    return bytes.substr(0, bytes.size() - room);
}

std::string tags_of(const std::string& file, const std::vector<std::string>& tags) {
    std::vector<std::string> command{"exiftool", "-n", "-s3", file};
    std::ranges::transform(tags, std::back_inserter(command), [](const std::string& tag) { return "-" + tag; });
    return output_of(command);
}

void set_tags(const std::string& file, const std::vector<std::string>& assignments) {
    std::vector<std::string> command{"exiftool", "-overwrite_original", file};
    std::ranges::transform(assignments, std::back_inserter(command), [](const std::string& tag) { return "-" + tag; });
    output_of(command);
}

} // namespace lorikeet::test
