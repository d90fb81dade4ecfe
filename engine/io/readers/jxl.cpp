// On libjxl itself: libvips 8.14 reads no boxes, and passes on neither HDR curves nor premultiplied alpha.

#include "engine/core/threads/parallel.hpp"
#include "engine/io/readers/readers.hpp"

#include <jxl/decode_cxx.h>
#include <jxl/thread_parallel_runner_cxx.h>

namespace lorikeet::io {
namespace {

/// Before libjxl 0.9, the functions about colour take a pixel format that they do not use.
template <class Function, class... Arguments>
bool ask_about_color(Function function, const JxlDecoder* decoder, Arguments... arguments) {
    if constexpr (std::is_invocable_v<Function, const JxlDecoder*, JxlColorProfileTarget, Arguments...>) {
        return function(decoder, JXL_COLOR_PROFILE_TARGET_DATA, arguments...) == JXL_DEC_SUCCESS;
    } else {
        return function(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, arguments...) == JXL_DEC_SUCCESS;
    }
}

class JxlReader final : public Decoder {
public:
    explicit JxlReader(const Input& input) : bytes_(input.read_all()) {
        const JxlDecoderPtr decoder = make_decoder(JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING);
        expect(decoder, JXL_DEC_BASIC_INFO);
        read_info(decoder.get());
        expect(decoder, JXL_DEC_COLOR_ENCODING);
        read_color(decoder.get());
        read_boxes();
    }

    void start(const std::stop_token& /*stop*/) override {
        constexpr std::array types{JXL_TYPE_UINT8, JXL_TYPE_UINT16, JXL_TYPE_FLOAT};
        const JxlPixelFormat format{std::uint32_t(channels()), types.at(std::size_t(header.depth)), JXL_NATIVE_ENDIAN,
                                    0};
        const JxlThreadParallelRunnerPtr threads = JxlThreadParallelRunnerMake(nullptr, std::size_t(thread_count()));
        const JxlDecoderPtr decoder = make_decoder(JXL_DEC_FULL_IMAGE, threads.get());
        expect(decoder, JXL_DEC_NEED_IMAGE_OUT_BUFFER);
        samples_ = heap()->allocate(row_bytes() * header.size.height);
        JxlDecoderSetImageOutBuffer(decoder.get(), &format, samples_->bytes().data(), samples_->bytes().size());
        expect(decoder, JXL_DEC_FULL_IMAGE);
    }

    void read(int top, const Image& strip) override {
        for (int y = 0; y < strip.height(); ++y) {
            expand_row(&samples_->bytes()[row_bytes() * (top + y)], channels(), strip, y);
        }
    }

private:
    [[nodiscard]] int channels() const { return (header.grey ? 1 : 3) + (header.alpha ? 1 : 0); }
    [[nodiscard]] std::size_t row_bytes() const {
        return bytes_per_pixel(header.depth) / 4 * channels() * header.size.width;
    }

    [[nodiscard]] JxlDecoderPtr make_decoder(int events, void* threads = nullptr) const {
        JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
        if (threads != nullptr) {
            JxlDecoderSetParallelRunner(decoder.get(), JxlThreadParallelRunner, threads);
        }
        JxlDecoderSubscribeEvents(decoder.get(), events);
        JxlDecoderSetKeepOrientation(decoder.get(), JXL_TRUE);
        JxlDecoderSetDecompressBoxes(decoder.get(), JXL_TRUE);
        JxlDecoderSetInput(decoder.get(), unsigned_data(bytes_), bytes_.size());
        // The input is not closed, or libjxl would print its own message about a truncated file.
        return decoder;
    }

    static void expect(const JxlDecoderPtr& decoder, JxlDecoderStatus event) {
        if (JxlDecoderProcessInput(decoder.get()) != event) {
            throw Damaged("");
        }
    }

    void read_info(const JxlDecoder* decoder) {
        JxlBasicInfo info; // libjxl fills it in.
        JxlDecoderGetBasicInfo(decoder, &info);
        check_size(info.xsize, info.ysize);
        header.size = {int(info.xsize), int(info.ysize)};
        const Depth integer_depth = info.bits_per_sample > 8 ? Depth::u16 : Depth::u8;
        header.depth = info.exponent_bits_per_sample > 0 || info.alpha_exponent_bits > 0 ? Depth::f32 : integer_depth;
        header.grey = info.num_color_channels == 1;
        header.alpha = info.alpha_bits > 0;
        header.premultiplied = info.alpha_premultiplied != 0;
        header.orientation = int(info.orientation);
        header.warn_of_spare_channels(info.num_extra_channels - (header.alpha ? 1 : 0));
        if (info.have_animation != 0) {
            header.warn_of_further_frames();
        }
    }

    void read_color(const JxlDecoder* decoder) {
        JxlColorEncoding encoding; // libjxl fills it in.
        if (ask_about_color(JxlDecoderGetColorAsEncodedProfile, decoder, &encoding) &&
            (encoding.transfer_function == JXL_TRANSFER_FUNCTION_PQ ||
             encoding.transfer_function == JXL_TRANSFER_FUNCTION_HLG)) {
            ColorTag& color = header.color.emplace();
            color.curve =
                encoding.transfer_function == JXL_TRANSFER_FUNCTION_PQ ? ColorTag::Curve::pq : ColorTag::Curve::hlg;
            if (!header.grey) {
                color.chromaticities = {encoding.primaries_red_xy[0],   encoding.primaries_red_xy[1],
                                        encoding.primaries_green_xy[0], encoding.primaries_green_xy[1],
                                        encoding.primaries_blue_xy[0],  encoding.primaries_blue_xy[1],
                                        encoding.white_point_xy[0],     encoding.white_point_xy[1]};
            }
        } else if (std::size_t size = 0; ask_about_color(JxlDecoderGetICCProfileSize, decoder, &size)) {
            header.icc.resize(size);
            ask_about_color(JxlDecoderGetColorAsICCProfile, decoder, reinterpret_cast<std::uint8_t*>(header.icc.data()),
                            size);
        }
    }

    void read_boxes() {
        constexpr std::size_t largest_box = 64 * mebibyte;
        const JxlDecoderPtr decoder = make_decoder(JXL_DEC_BOX);
        std::map<std::string, std::string> boxes;
        JxlDecoderStatus status = JxlDecoderProcessInput(decoder.get());
        while (status == JXL_DEC_BOX) {
            std::string type(4, '\0');
            JxlDecoderGetBoxType(decoder.get(), type.data(), JXL_TRUE);
            if (type == "jhgm") {
                warn_once(header.warnings, gain_map_warning);
            }
            if ((type != "Exif" && type != "xml ") || boxes.contains(type)) {
                status = JxlDecoderProcessInput(decoder.get());
                continue;
            }
            std::string& box = boxes[type];
            do {
                const std::size_t filled = box.size();
                box.resize(2 * filled + 65'536);
                JxlDecoderSetBoxBuffer(decoder.get(), reinterpret_cast<std::uint8_t*>(&box[filled]),
                                       box.size() - filled);
                status = JxlDecoderProcessInput(decoder.get());
                box.resize(box.size() - JxlDecoderReleaseBoxBuffer(decoder.get()));
            } while (status == JXL_DEC_BOX_NEED_MORE_OUTPUT && box.size() < largest_box);
        }
        // The picture's own orientation overrules EXIF's.
        const int orientation = header.orientation;
        header.set_exif(Exif::after_offset(boxes["Exif"]));
        header.orientation = orientation;
        header.metadata.xmp = xmp::read(boxes["xml "], header.warnings);
    }

    std::string bytes_;
    std::shared_ptr<Block> samples_;
};

} // namespace

std::unique_ptr<Decoder> open_jxl(const Input& input) {
    return std::make_unique<JxlReader>(input);
}

} // namespace lorikeet::io
