#include "app/python/native/bindings.hpp"
#include "app/python/native/files.hpp"
#include "engine/bench/benchmark.hpp"
#include "engine/core/text/text.hpp"
#include "engine/io/metadata/metadata.hpp"

namespace lorikeet::python {
namespace {

/// Keeps Python's memory in place while the GIL is released.
class HeldArray {
public:
    /// It is height x width x channels, and has pixels.
    HeldArray(const py::buffer& buffer, bool is_writable) : view_(buffer.request(is_writable)) {}

    [[nodiscard]] Array array() const {
        const auto length = [&](std::size_t axis) { return int(std::min<py::ssize_t>(view_.shape.at(axis), INT_MAX)); };
        Array array{static_cast<std::byte*>(view_.ptr), {length(1), length(0)}, length(2), Depth(view_.itemsize / 2)};
        // The step along a length of one may be anything.
        std::ptrdiff_t packed = view_.itemsize;
        for (const std::size_t axis : {2, 1, 0}) {
            array.steps.at(axis) = length(axis) > 1 ? view_.strides.at(axis) : packed;
            packed *= length(axis);
        }
        return array;
    }

private:
    py::buffer_info view_;
};

/// An array, resident pixels or None, with what is known about them.
class HeldGiven {
public:
    HeldGiven(const py::object& pixels, const About* about) : given_{.about = about != nullptr ? *about : About()} {
        if (py::isinstance<Resident>(pixels)) {
            given_.pixels = pixels.cast<Resident>();
        } else if (!pixels.is_none()) {
            given_.pixels = array_.emplace(pixels, false).array();
        }
    }

    [[nodiscard]] const Given& given() const { return given_; }

private:
    std::optional<HeldArray> array_;
    Given given_;
};

py::buffer_info buffer_of(const Resident& result) {
    const Image& pixels = result.pixels;
    constexpr std::array formats{"B", "H", "f"};
    const auto sample = py::ssize_t(bytes_per_pixel(pixels.depth(), 1));
    return {pixels.row(0),
            sample,
            formats.at(std::size_t(pixels.depth())),
            3,
            {pixels.height(), pixels.width(), pixels.channels()},
            {py::ssize_t(pixels.stride()), py::ssize_t(pixels.pixel_bytes()), sample}};
}

py::tuple to_tuple(Made made, bool needs_about = true) {
    return py::make_tuple(
        made.result.pixels.empty() ? nullptr : make_for_this_process<Resident>(std::move(made.result)),
        needs_about ? std::make_shared<About>(std::move(made.about)) : nullptr, to_python(made.warnings));
}

py::tuple apply(const ArrayEngine& engine, const Steps& steps, const py::object& pixels, const About* about,
                const std::optional<py::buffer>& out) {
    const HeldGiven held(pixels, about);
    const std::optional<HeldArray> held_out = out ? std::make_optional<HeldArray>(*out, true) : std::nullopt;
    const std::optional<Array> target = held_out ? std::optional(held_out->array()) : std::nullopt;
    return to_tuple(call_for(engine, [&](Call& call) { return engine.apply(call, steps, held.given(), target); }),
                    about != nullptr);
}

py::tuple keep(const ArrayEngine& engine, const Steps& steps, const py::object& pixels, const About* about) {
    const HeldGiven held(pixels, about);
    return to_tuple(call_for(engine, [&](Call& call) { return engine.keep(call, steps, held.given()); }));
}

py::tuple read_file(const ArrayEngine& engine, const std::string& file) {
    return to_tuple(call_for(engine, [&](Call& call) { return read(call, engine, to_path(file)); }));
}

py::list write_file(const ArrayEngine& engine, const py::object& pixels, const About* about, const std::string& file,
                    int quality, int strip, bool overwrite) {
    const HeldGiven held(pixels, about);
    return to_python(call_for(engine, [&](Call& call) {
        return write(call, engine, held.given(), to_path(file), {.quality = quality, .strip = io::Strip(strip)},
                     overwrite);
    }));
}

py::dict to_dict(const batch::BatchResult& result) {
    using namespace py::literals;
    const auto codec = [](render::Backend backend) { return backend == render::Backend::gpu ? "gpu" : "cpu"; };
    return py::dict("input"_a = to_python(to_utf8(result.input)), "output"_a = to_python(to_utf8(result.output)),
                    "status"_a = batch::status_name(result.status), "reason"_a = to_python(result.reason),
                    "warnings"_a = to_python(result.warnings), "device"_a = result.device,
                    "decoder"_a = codec(result.decoder), "encoder"_a = codec(result.encoder));
}

void process_files(const ArrayEngine& engine, const Steps& steps, const py::dict& given, const py::function& tell) {
    BatchOrder order{
        .output = to_path(given["output"].cast<std::string>()),
        .extension = given["format"].cast<std::optional<std::string>>(),
        .name = given["name"].cast<std::optional<std::string>>(),
        .options = {.quality = given["quality"].cast<int>(),
                    .strip = io::Strip(given["strip"].cast<int>()),
                    .codec = batch::codec_named(given["codec"].cast<std::string>()),
                    .existing = batch::Existing(given["existing"].cast<int>()),
                    .jobs = given["jobs"].cast<std::optional<int>>(),
                    .edits = given["edits"].cast<bool>() ? std::optional(recipe::Sidecars()) : std::nullopt,
                    .is_dry_run = given["dry_run"].cast<bool>()},
    };
    std::ranges::transform(given["inputs"].cast<std::vector<std::string>>(), std::back_inserter(order.inputs), to_path);
    call_for(engine, [&](Call& call) {
        run_batch(call, engine, steps, std::move(order),
                  [&](std::size_t number, const batch::BatchResult& result) { tell(number, to_dict(result)); });
    });
}

py::tuple measure(const ArrayEngine& engine, const Steps& steps, const py::object& pixels, const About* about) {
    using namespace py::literals;
    const HeldGiven held(pixels, about);
    bench::Timing timing;
    call_for(engine, [&](Call& call) {
        call.interruptibly([&] {
            steps.fetch_networks(call.stop());
            io::Picture picture = engine.picture_of(held.given());
            picture.pixels = clone(picture.pixels);
            picture.pixels.set_opaque(is_opaque(picture.pixels));
            timing = bench::measure(*engine.engine(), picture, steps.recipe(), {.stop = call.stop()});
        });
    });
    const std::optional<gpu::Adapter>& adapter = engine.engine()->choice().adapter;
    return py::make_tuple(
        py::dict("gpu"_a = adapter ? std::optional(adapter->label()) : std::nullopt, "cpu_ms"_a = timing.cpu_ms,
                 "upload_ms"_a = timing.upload_ms, "gpu_ms"_a = timing.gpu_ms, "download_ms"_a = timing.download_ms,
                 "end_to_end_ms"_a = timing.end_to_end_ms, "end_to_end_unpooled_ms"_a = timing.end_to_end_unpooled_ms,
                 "max_diff"_a = timing.max_diff),
        to_python(timing.warnings));
}

About about_profile(const std::string& icc) {
    About about;
    if (const std::optional<io::Profile> rgb = io::Profile::from_rgb(icc)) {
        about.picture.profile = *rgb;
    } else if (const std::optional<io::Profile> grey = io::Profile::from_grey(icc)) {
        about.picture.profile = *grey;
        about.origin.grey_icc = icc;
    } else if (!icc.empty()) {
        throw UsageError("the colour profile is damaged, or is neither for RGB nor for grey");
    }
    return about;
}

py::bytes exif_of(const About& about, int width, int height) {
    io::Exif exif = about.origin.metadata ? about.origin.metadata->exif : io::Exif();
    if (!exif.empty()) {
        exif.describe({width, height}, about.picture.profile, about.origin.resolution);
    }
    return exif.block();
}

} // namespace

void bind_pictures(py::module_& module, py::class_<ArrayEngine, std::shared_ptr<ArrayEngine>>& engine) {
    py::class_<Resident, std::shared_ptr<Resident>>(module, "Pixels", py::buffer_protocol())
        .def_buffer(buffer_of)
        .def("describe", [](const Resident& self) {
            return std::tuple(self.pixels.height(), self.pixels.width(), int(self.pixels.depth()));
        });
    py::class_<About, std::shared_ptr<About>>(module, "About")
        .def(py::init(&about_profile))
        .def("exif", exif_of)
        .def("xmp", [](const About& self) { return py::bytes(self.origin.metadata ? self.origin.metadata->xmp : ""); })
        .def("profile", [](const About& self) { return py::bytes(std::string(self.picture.profile.icc())); });
    engine.def("apply", apply)
        .def("keep", keep)
        .def("read", read_file)
        .def("write", write_file)
        .def("batch", process_files)
        .def("bench", measure);
}

} // namespace lorikeet::python
