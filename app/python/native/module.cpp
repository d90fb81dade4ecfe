#include "app/python/native/bindings.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/threads/abandonable.hpp"
#include "engine/core/version.hpp"
#include "engine/gpu/error.hpp"
#include "engine/models/listings.hpp"

#include <nlohmann/json.hpp>

#include <thread>

namespace lorikeet::python {
namespace {

void raise(const char* kind, const std::exception& error) {
    PyErr_SetObject(py::module_::import("lorikeet._errors").attr(kind).ptr(), to_python(describe(error)).ptr());
}

void translate(std::exception_ptr failure) {
    try {
        std::rethrow_exception(std::move(failure));
    } catch (const Cancelled&) {
        PyErr_SetNone(PyExc_SystemExit); // Only the end of the program stops another thread's call.
    } catch (const UsageError& error) {
        raise("UsageError", error);
    } catch (const FileError& error) {
        raise("FileError", error);
    } catch (const gpu::DeviceError& error) {
        raise("DeviceError", error);
    } catch (const Error& error) {
        raise("Error", error);
    } catch (const std::system_error& error) {
        raise("Error", error);
    }
}

void wait_for_abandoned_work() {
    while (abandoned_work_runs()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

void bind_steps(py::module_& module) {
    using Shared = std::shared_ptr<Steps>;
    using Guard = py::call_guard<Call>;
    py::class_<Steps, Shared>(module, "Steps")
        .def_static("join", &Steps::join, Guard())
        .def_static("from_stored", &Steps::from_stored, Guard())
        .def_static(
            "of_photo", [](const std::string& photo) { return Steps::of_photo(to_path(photo)); }, Guard())
        .def_static(
            "of_preset", [](const std::string& name) { return std::make_shared<Steps>(recipe::find_preset(name)); },
            Guard())
        .def("stored", &Steps::stored)
        .def("showing_mask", &Steps::showing_mask)
        .def("warning", [](const Steps& steps) { return steps.preset().warning(); })
        .def("texts", [](const Steps& steps) {
            py::list texts;
            for (const recipe::Step& step : steps.recipe()) {
                if (step.enabled) {
                    texts.append(to_python(step.text()));
                }
            }
            return texts;
        });
}

std::vector<std::string> device_labels() {
    std::vector<std::string> labels;
    std::ranges::transform(gpu::adapters().usable, std::back_inserter(labels), &gpu::Adapter::label);
    return labels;
}

std::shared_ptr<ArrayEngine> open_engine(const std::string& device, const std::string& precision,
                                         std::optional<std::size_t> gpu_memory, std::optional<int> threads,
                                         std::optional<double> max_megapixels) {
    const Call call;
    return make_for_this_process<ArrayEngine>(EngineOptions{device, precision, gpu_memory, threads, max_megapixels});
}

std::string label_of(const ArrayEngine& engine) {
    const render::DeviceChoice& choice = engine.engine()->choice();
    return choice.backend == render::Backend::gpu && choice.adapter ? choice.adapter->label()
                                                                    : std::string(render::cpu_label);
}

void bind(py::module_& module) {
    py::register_local_exception_translator(translate);
    // An encoder that Ctrl-C left behind must end before its library does.
    heap();
    std::atexit(wait_for_abandoned_work);

    module.def("version", version);
    module.def("filters_json", [] { return models::filters_json().dump(); });
    module.def("device_labels", device_labels, py::call_guard<Call>());
    module.def("set_main_thread", Call::set_main_thread);
    module.def("note_fork", Call::note_fork);
    module.def("end_calls", Call::end_all);
    bind_steps(module);

    py::class_<ArrayEngine, std::shared_ptr<ArrayEngine>> engine(module, "Engine");
    engine.def(py::init(&open_engine)).def("label", label_of).def("fork_warning", [](const ArrayEngine& self) {
        const std::string& note = self.engine()->choice().note;
        return !note.empty() && gpu::is_lost_in_fork() ? "the CPU is used, since " + note : "";
    });
    bind_pictures(module, engine);
    bind_models(module);
}

} // namespace
} // namespace lorikeet::python

PYBIND11_MODULE(_native, module) { // NOLINT: the macro is not ours
    lorikeet::python::bind(module);
}
