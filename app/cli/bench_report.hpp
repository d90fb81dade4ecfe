#pragma once

#include "app/cli/output.hpp"
#include "engine/jobs/benchmark.hpp"

/// What the suites of `bench` print alike.
namespace lorikeet::cli {

/// Milliseconds, or a dash.
std::string time_text(std::optional<double> milliseconds);

/// The keys that every row has.
Json to_json(const jobs::Timing& timing);

void print_devices(const std::optional<gpu::Adapter>& adapter);
/// With the keys `cpu` and `gpu`.
Json devices_json(const std::optional<gpu::Adapter>& adapter);

} // namespace lorikeet::cli
