#pragma once

#include "app/python/native/array_engine.hpp"
#include "engine/batch/file_processor.hpp"

/// Photos from and to files. Failures are FileError, or UsageError for an option.
namespace lorikeet::python {

/// RAW data stays in the result's `about`, and it then has no other pixels.
Made read(Call& call, const ArrayEngine& engine, const std::filesystem::path& file);

Warnings write(Call& call, const ArrayEngine& engine, const Given& given, const std::filesystem::path& file,
               io::SaveOptions options, bool overwrite);

struct BatchOrder {
    std::vector<std::filesystem::path> inputs;
    std::filesystem::path output;
    std::optional<std::string> extension;
    std::optional<std::string> name;
    batch::BatchOptions options;
};

/// `tell` is called on this thread and with the GIL, as each file ends, with its number among the inputs.
void run_batch(Call& call, const ArrayEngine& engine, const Steps& steps, BatchOrder order,
               const std::function<void(std::size_t, const batch::BatchResult&)>& tell);

} // namespace lorikeet::python
