#include "engine/io/writers/output.hpp"

#include "engine/core/image/srgb.hpp"
#include "engine/core/system/simd.hpp"
#include "engine/core/threads/abandonable.hpp"

namespace lorikeet::io {
namespace {

template <class From, class To>
void pack(const Output& output, const From* from, To* to, int width) {
    const bool over_white = !output.alpha && !output.rows->opaque();
    if constexpr (std::is_same_v<From, To>) {
        if (output.channels() == 3 && !over_white && !output.linear) {
            vectorised([=] {
                LORIKEET_INDEPENDENT
                for (int x = 0; x < width; ++x) {
                    to[3 * x] = from[4 * x];
                    to[3 * x + 1] = from[4 * x + 1];
                    to[3 * x + 2] = from[4 * x + 2];
                }
            });
            return;
        }
    }
    for (int x = 0; x < width; ++x, from += 4) {
        const float alpha = to_unit(from[3]);
        for (int channel = 0; channel < (output.grey ? 1 : 3); ++channel) {
            const float value = over_white ? std::lerp(1.0F, to_unit(from[channel]), alpha) : to_unit(from[channel]);
            *to++ = from_unit<To>(output.linear ? float(srgb_to_linear(value)) : value);
        }
        if (output.alpha) {
            *to++ = from_unit<To>(alpha);
        }
    }
}

} // namespace

void Output::reach_rows(int top, int count) const {
    throw_if_stopped(options.stop);
    report_progress(options.on_progress, top, size().height);
    try {
        rows->reach(top, std::min(top + count, size().height));
    } catch (...) {
        throw StreamFailure(std::current_exception());
    }
}

void Output::pack_row(int y, void* samples) const {
    with_sample_type(rows->depth(), [&]<class From>(From) {
        with_sample_type(depth, [&]<class To>(To) {
            pack(*this, reinterpret_cast<const From*>(row(y)), static_cast<To*>(samples), size().width);
        });
    });
}

std::shared_ptr<Block> Output::pack_all() const {
    std::shared_ptr<Block> samples = heap()->allocate(row_bytes() * size().height);
    for (int y = 0; y < size().height; ++y) {
        reach_rows(y);
        pack_row(y, &samples->bytes()[row_bytes() * y]);
    }
    return samples;
}

std::string Output::run_encoder(std::function<std::string()> encode) const {
    return options.may_abandon ? run_abandonable(std::move(encode), options.stop) : encode();
}

void Output::keep_to_exif_and_xmp() {
    metadata.move_iptc_to_xmp();
    metadata.move_texts_to_xmp(info(options.format).name, false, warnings);
    if (resolution) {
        set_resolution(metadata.exif.image, resolution);
    }
}

} // namespace lorikeet::io
