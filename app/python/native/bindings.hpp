#pragma once

#include "app/python/native/array_engine.hpp"

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

/// lorikeet._lib._native, which _native.pyi describes. Only the package calls it, and that has checked the types of
/// arrays. Text that may hold a file's name crosses as bytes.
namespace lorikeet::python {

namespace py = pybind11;

void bind_pictures(py::module_& module, py::class_<ArrayEngine, std::shared_ptr<ArrayEngine>>& engine);
void bind_models(py::module_& module);

inline py::str to_python(std::string_view text) {
    return py::reinterpret_steal<py::str>(PyUnicode_DecodeFSDefaultAndSize(text.data(), py::ssize_t(text.size())));
}

inline py::list to_python(const std::vector<std::string>& texts) {
    py::list list;
    for (const std::string& text : texts) {
        list.append(to_python(text));
    }
    return list;
}

/// What `work` returns for a Call, made for `engine`.
template <class Work>
auto call_for(const ArrayEngine& engine, Work work) {
    Call call;
    const Host::Scope scope = engine.enter();
    return work(call);
}

} // namespace lorikeet::python
