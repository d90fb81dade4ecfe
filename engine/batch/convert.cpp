#include "engine/batch/convert.hpp"

#include "engine/batch/codec_check.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/gpu/error.hpp"
#include "engine/recipe/masks/mask_view.hpp"

#include <fmt/format.h>

#include <utility>

namespace lorikeet::batch {
namespace {

using render::Backend;

class Converter {
public:
    Converter(render::Engine& engine, Source source, const Conversion& conversion, const platform::File& file,
              const std::filesystem::path& name)
        : engine_(engine), source_(std::move(source)), how_(conversion), request_(conversion.request), file_(file),
          name_(name) {
        const io::UnreadPhoto* const photo = unread();
        size_ = photo != nullptr ? photo->size : on_cpu().picture.rows->size();
        depth_ = photo != nullptr ? photo->depth : on_cpu().picture.rows->depth();
        is_raw_ = photo != nullptr ? photo->is_raw : on_cpu().picture.sensor != nullptr;
        result_size_ = check_result(how_.recipe, size_, how_.options.format, name);
        request_.depth = io::stored_depth(how_.options.format, depth_);
        request_.stop = how_.options.stop;
    }

    Converted run() {
        std::optional<io::EncodedPhoto> encoded;
        try {
            encoded = through_device();
        } catch (const gpu::DeviceError& error) {
            failures_.push_back(codec_warning(error));
            done_ = {};
        }
        const Warnings lost = encoded ? write(*encoded) : through_host();
        add_new(done_.warnings, failures_);
        if (request_.depth != depth_ && !is_raw_) {
            add_new(done_.warnings,
                    {fmt::format("its depth was reduced to what {} holds", io::info(how_.options.format).name)});
        }
        add_new(done_.warnings, lost);
        return done_;
    }

private:
    [[nodiscard]] const io::UnreadPhoto* unread() const { return std::get_if<io::UnreadPhoto>(&source_); }

    io::StreamedPhoto& on_cpu() {
        if (const io::UnreadPhoto* const photo = unread()) {
            source_ = photo->stream(request_.allocator ? request_.allocator : heap(), request_.stop);
        }
        return std::get<io::StreamedPhoto>(source_);
    }

    io::Photo decode_on_cpu() {
        const io::StreamedPhoto& streamed = on_cpu();
        io::Photo photo{streamed.picture.whole(), streamed.origin, streamed.warnings()};
        done_.read_ms += *streamed.decoding_ms;
        return photo;
    }

    /// The CPU decides about whatever the GPU declines.
    io::Photo decode_on(gpu::SharedDevice& device, const io::GpuDecoding& decoding) {
        const Stopwatch watch;
        std::optional<io::Photo> photo = decoding.decode(device);
        if (photo && engine_.choice().backend == Backend::cpu) {
            photo->picture.pixels = device.to_host(photo->picture.pixels);
        }
        done_.read_ms = watch.milliseconds();
        done_.decoder = photo ? Backend::gpu : Backend::cpu;
        return photo ? std::move(*photo) : decode_on_cpu();
    }

    void note(const render::Outcome& outcome, Warnings of_source) {
        static_cast<render::Outcome&>(done_) = outcome;
        add_new(of_source, outcome.warnings);
        done_.warnings = std::move(of_source);
    }

    /// Nothing if the GPU's codec has no part in it. It writes nothing yet, so the CPU can start over if it fails.
    std::optional<io::EncodedPhoto> through_device() {
        const io::UnreadPhoto* const photo = unread();
        const std::optional<io::GpuDecoding> decoding =
            photo != nullptr && prefers_gpu(how_.codec, engine_.choice(), size_) ? photo->on_gpu : std::nullopt;
        const bool encodes =
            how_.options.format == io::Format::jpeg && prefers_gpu(how_.codec, engine_.choice(), result_size_);
        if (!decoding && !encodes) {
            return std::nullopt;
        }
        const std::shared_ptr<gpu::SharedDevice> device = engine_.shared_device();
        const std::size_t to_encode = encodes && encodes_right(*device)
                                          ? io::gpu_encoding_memory(result_size_, how_.options, *device).value_or(0)
                                          : 0;
        const std::size_t to_decode = decoding && decodes_right(*device) ? decoding->memory(*device).value_or(0) : 0;
        const bool decodes = decoding && to_decode > 0 && to_decode + to_encode <= device->largest_claim();
        failures_ = device->device().record().take_warnings();
        if (!decodes && to_encode == 0) {
            return std::nullopt;
        }
        io::Photo source = decodes ? io::Photo() : decode_on_cpu(); // Before the claim, which others wait for.
        const auto claim = device->claim((decodes ? to_decode : 0) + to_encode, request_.stop);
        if (decodes) {
            source = decode_on(*device, *decoding);
        }
        const io::Origin origin = origin_after(how_.recipe, size_, source.origin);
        gpu::SharedDevice* const encoder = to_encode > 0 ? device.get() : nullptr;
        source.origin = origin;
        io::Picture result = render_whole(std::move(source), encoder);
        return encode(std::move(result), origin, encoder);
    }

    /// Into memory that `encoder` reaches, if there is one.
    io::Picture render_whole(io::Photo source, const gpu::SharedDevice* encoder) {
        render::Request request = request_;
        // Whether a grey photo is still grey is seen on the host.
        const bool stays_on_device =
            encoder != nullptr && engine_.choice().backend == Backend::gpu && !source.origin.grey;
        if (encoder != nullptr) {
            request.allocator = stays_on_device ? encoder->pool() : encoder->device().host_pool();
        }
        request.may_fall_back = request.may_fall_back && !stays_on_device && source.picture.pixels.is_on_host();
        render::Rendered rendered = engine_.render(source.picture, how_.recipe, request);
        throw_if_stopped(request.stop);
        note(rendered, std::move(source.warnings));
        return std::move(rendered.picture);
    }

    io::EncodedPhoto encode(io::Picture picture, const io::Origin& origin, gpu::SharedDevice* encoder) {
        const Stopwatch watch;
        if (encoder != nullptr && picture.pixels.opaque()) {
            io::EncodedPhoto encoded = io::encode_on_gpu(picture, origin, how_.options, *encoder);
            done_.encoder = Backend::gpu;
            done_.write_ms = watch.milliseconds();
            return encoded;
        }
        if (encoder != nullptr && !picture.pixels.is_on_host()) {
            picture.pixels = encoder->to_host(picture.pixels);
        }
        return [this, picture, origin](const platform::File& file, const std::filesystem::path& name) {
            return io::write_photo(io::StreamedPicture::of(picture), origin, how_.options, file, name);
        };
    }

    Warnings write(const io::EncodedPhoto& encoded) {
        const Stopwatch watch;
        Warnings lost = encoded(file_, name_);
        done_.write_ms += watch.milliseconds();
        done_.store_ms = done_.encoder == Backend::gpu ? watch.milliseconds() : 0;
        return lost;
    }

    Warnings through_host() {
        io::StreamedPhoto& photo = on_cpu();
        const Stopwatch watch;
        const double decoded_before = *photo.decoding_ms;
        const io::Origin origin = origin_after(how_.recipe, size_, photo.origin);
        // A source that has been rendered whole is let go before the encoder starts.
        const render::RenderedStream rendered = render_on_host(std::exchange(photo.picture, {}));
        Warnings lost = io::write_photo(rendered.picture, origin, how_.options, file_, name_);
        note(*rendered.outcome, photo.warnings());
        done_.read_ms = *photo.decoding_ms;
        done_.write_ms =
            std::max(watch.milliseconds() - done_.wall_ms - done_.waited_ms - (done_.read_ms - decoded_before), 0.0);
        return lost;
    }

    render::RenderedStream render_on_host(const io::StreamedPicture& source) {
        if (how_.in_strips) {
            return engine_.stream(source, how_.recipe, request_);
        }
        const render::Rendered whole = engine_.render(source.whole(), how_.recipe, request_);
        throw_if_stopped(request_.stop);
        return render::RenderedStream::of(whole);
    }

    render::Engine& engine_;
    Source source_;
    const Conversion& how_;
    render::Request request_;
    const platform::File& file_;
    const std::filesystem::path& name_;
    Size size_;
    Depth depth_ = Depth::u8;
    /// Nobody expects a finished photo to keep the depth of RAW data.
    bool is_raw_ = false;
    Size result_size_;
    Converted done_;
    /// Of the GPU's codec.
    Warnings failures_;
};

} // namespace

Converted convert(render::Engine& engine, Source source, const Conversion& conversion, const platform::File& file,
                  const std::filesystem::path& name) {
    return Converter(engine, std::move(source), conversion, file, name).run();
}

Size check_result(const recipe::Recipe& recipe, Size size, io::Format format, const std::filesystem::path& name) {
    if (recipe::reads_file(recipe, name)) {
        throw FileError(name, "is read by one of the steps, and inputs are never replaced");
    }
    const Size result = render::output_size(recipe, size);
    io::check_fits(format, result, name);
    return result;
}

io::Origin origin_after(const recipe::Recipe& recipe, Size size, io::Origin origin) {
    origin.grey = origin.grey || recipe::shows_mask(recipe);
    for (const recipe::Step& step : recipe) {
        if (origin.resolution && render::point_map(step, size).swaps_axes()) {
            origin.resolution = origin.resolution->turned();
        }
        size = render::output_size(step, size);
    }
    return origin;
}

} // namespace lorikeet::batch
