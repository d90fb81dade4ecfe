#include "app/python/native/bindings.hpp"
#include "engine/core/text/text.hpp"
#include "engine/models/store.hpp"

#include <cstring>

namespace lorikeet::python {
namespace {

struct LoadedModel {
    std::filesystem::path file;
    std::shared_ptr<const nn::Model> model;
};

constexpr std::array encoding_names{"float16", "bfloat16", "float32", "float64", "int8",   "int16", "int32",
                                    "int64",   "uint8",    "uint16",  "uint32",  "uint64", "bool"};

LoadedModel load(const std::string& file_or_name) {
    Call call;
    LoadedModel loaded;
    call.interruptibly([&] {
        const models::ModelEntry entry = models::find_network(file_or_name);
        models::fetch_model(entry, {}, call.stop());
        loaded = {entry.file, nn::Model::load(entry.file)};
    });
    return loaded;
}

py::list inputs_of(const LoadedModel& loaded) {
    py::list inputs;
    for (const nn::Input& input : loaded.model->graph().inputs) {
        inputs.append(
            py::make_tuple(to_python(input.name), input.shape, encoding_names.at(std::size_t(input.encoding))));
    }
    return inputs;
}

template <class Stored>
py::tuple to_tuple(const nn::Tensor& tensor, const char* type) {
    const nn::Numbers& numbers = *tensor.numbers;
    const py::bytearray bytes(nullptr, std::size_t(numbers.size()) * sizeof(Stored));
    char* to = PyByteArray_AsString(bytes.ptr());
    if constexpr (std::is_same_v<Stored, float>) {
        std::ranges::copy(std::as_bytes(std::span(numbers.floats())), reinterpret_cast<std::byte*>(to));
    } else {
        for (std::int64_t i = 0; i < numbers.size(); ++i, to += sizeof(Stored)) {
            const auto stored = static_cast<Stored>(numbers.at(i));
            std::memcpy(to, &stored, sizeof(stored));
        }
    }
    return py::make_tuple(bytes, type, tensor.shape);
}

/// Each input is contiguous, and comes with the name of its type.
py::tuple run(const LoadedModel& loaded, const ArrayEngine& engine,
              const std::vector<std::pair<py::buffer, std::string>>& given) {
    std::vector<std::pair<py::buffer_info, nn::Encoding>> views;
    views.reserve(given.size());
    for (const auto& [buffer, type] : given) {
        views.emplace_back(buffer.request(),
                           nn::Encoding(std::ranges::find(encoding_names, type) - encoding_names.begin()));
    }
    render::Inferred inferred;
    call_for(engine, [&](Call& call) {
        call.interruptibly([&] {
            std::vector<nn::Tensor> inputs;
            inputs.reserve(views.size());
            for (const auto& [view, encoding] : views) {
                inputs.push_back(
                    nn::decode({view.shape.begin(), view.shape.end()}, encoding,
                               {static_cast<const char*>(view.ptr), std::size_t(view.size * view.itemsize)}));
            }
            inferred = engine.engine()->infer(loaded.model, inputs, {.stop = call.stop()});
        });
    });
    py::list outputs;
    for (const nn::Tensor& tensor : inferred.outputs) {
        if (tensor.kind == nn::Kind::real) {
            outputs.append(to_tuple<float>(tensor, "float32"));
        } else {
            outputs.append(tensor.kind == nn::Kind::integer ? to_tuple<std::int64_t>(tensor, "int64")
                                                            : to_tuple<bool>(tensor, "bool"));
        }
    }
    return py::make_tuple(outputs, to_python(inferred.warnings));
}

} // namespace

void bind_models(py::module_& module) {
    py::class_<LoadedModel>(module, "Model")
        .def(py::init(&load))
        .def("file", [](const LoadedModel& self) { return to_python(to_utf8(std::filesystem::absolute(self.file))); })
        .def("inputs", inputs_of)
        .def("outputs", [](const LoadedModel& self) { return to_python(self.model->graph().outputs); })
        .def("run", run);
}

} // namespace lorikeet::python
