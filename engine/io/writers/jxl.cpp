#include "engine/core/threads/parallel.hpp"
#include "engine/io/writers/output.hpp"

#include <jxl/encode_cxx.h>
#include <jxl/thread_parallel_runner_cxx.h>

namespace lorikeet::io {
namespace {

void check(JxlEncoderStatus status) {
    if (status != JXL_ENC_SUCCESS) {
        throw Error("libjxl could not encode it");
    }
}

/// The scale on which cjxl takes a JPEG's quality.
float distance_for(int quality) {
    return float(quality >= 30 ? 0.1 + (100 - quality) * 0.09
                               : std::min(6.24 + std::pow(2.5, (30 - quality) / 5.0) / 6.25, 25.0));
}

JxlBasicInfo info_of(const Output& output) {
    JxlBasicInfo info; // libjxl fills it in.
    JxlEncoderInitBasicInfo(&info);
    info.xsize = std::uint32_t(output.size().width);
    info.ysize = std::uint32_t(output.size().height);
    info.bits_per_sample = output.depth == Depth::u8 ? 8 : 16;
    info.num_color_channels = output.grey ? 1 : 3;
    info.num_extra_channels = output.alpha ? 1 : 0;
    info.alpha_bits = output.alpha ? info.bits_per_sample : 0;
    info.uses_original_profile = int(output.is_lossless());
    return info;
}

struct Encoding {
    JxlBasicInfo info;
    std::shared_ptr<Block> samples;
    int quality;
    int threads;
    std::string icc;
    std::string exif;
    std::string xmp;

    std::string operator()() const {
        const JxlThreadParallelRunnerPtr runner = JxlThreadParallelRunnerMake(nullptr, std::size_t(threads));
        const JxlEncoderPtr owner = JxlEncoderMake(nullptr);
        JxlEncoder* const encoder = owner.get();
        check(JxlEncoderSetParallelRunner(encoder, JxlThreadParallelRunner, runner.get()));
        check(JxlEncoderSetBasicInfo(encoder, &info));
        JxlColorEncoding srgb; // libjxl fills it in.
        JxlColorEncodingSetToSRGB(&srgb, int(info.num_color_channels == 1));
        check(icc.empty() ? JxlEncoderSetColorEncoding(encoder, &srgb)
                          : JxlEncoderSetICCProfile(encoder, unsigned_data(icc), icc.size()));
        // EXIF follows four bytes that say how many more to skip.
        for (const auto& [type, box] :
             {std::pair("Exif", exif.empty() ? exif : as_big_endian(0, 4) + exif), std::pair("xml ", xmp)}) {
            if (!box.empty()) {
                JxlEncoderUseBoxes(encoder);
                check(JxlEncoderAddBox(encoder, type, unsigned_data(box), box.size(), JXL_FALSE));
            }
        }
        JxlEncoderFrameSettings* const frame = JxlEncoderFrameSettingsCreate(encoder, nullptr);
        check(quality == 100 ? JxlEncoderSetFrameLossless(frame, JXL_TRUE)
                             : JxlEncoderSetFrameDistance(frame, distance_for(quality)));
        const JxlPixelFormat format{info.num_color_channels + info.num_extra_channels,
                                    info.bits_per_sample == 8 ? JXL_TYPE_UINT8 : JXL_TYPE_UINT16, JXL_NATIVE_ENDIAN, 0};
        check(JxlEncoderAddImageFrame(frame, &format, samples->bytes().data(), samples->bytes().size()));
        JxlEncoderCloseInput(encoder);
        return drain(encoder);
    }

    static std::string drain(JxlEncoder* encoder) {
        std::string bytes;
        JxlEncoderStatus status = JXL_ENC_NEED_MORE_OUTPUT;
        while (status == JXL_ENC_NEED_MORE_OUTPUT) {
            std::size_t room = bytes.size() + 65'536;
            bytes.resize(bytes.size() + room);
            auto* next = reinterpret_cast<std::uint8_t*>(&bytes[bytes.size() - room]);
            status = JxlEncoderProcessOutput(encoder, &next, &room);
            bytes.resize(bytes.size() - room);
        }
        check(status);
        return bytes;
    }
};

} // namespace

void write_jxl(Output& output, const platform::File& file) {
    output.keep_to_exif_and_xmp();
    file.write(output.run_encoder(Encoding{info_of(output), output.pack_all(), output.options.quality, thread_count(),
                                           output.icc, output.metadata.exif.block(), output.metadata.xmp}));
}

} // namespace lorikeet::io
