#pragma once

#include "engine/jobs/batch_list.hpp"
#include "engine/jobs/export.hpp"

#include <functional>

namespace lorikeet::jobs {

enum class Existing : std::uint8_t { fail, overwrite, skip };

struct BatchOptions {
    int quality = io::SaveOptions().quality;
    io::Strip strip = io::Strip::nothing;
    Existing existing = Existing::fail;
};

struct BatchResult : BatchItem {
    std::string device;
    Warnings warnings;
};

/// Reports each item once, in order. A file that fails does not stop the others.
void run_batch(render::Renderer& renderer, const std::vector<BatchItem>& items, const filters::Recipe& recipe,
               const BatchOptions& options, const std::function<void(const BatchResult&)>& report);

} // namespace lorikeet::jobs
