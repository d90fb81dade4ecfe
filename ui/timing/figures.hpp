#pragma once

#include "engine/bench/reports/report.hpp"

#include <QString>

/// How the timing panel writes its numbers. What was not measured is a dash.
namespace lorikeet::ui {

/// Three digits, or more before the point.
QString figure_text(std::optional<double> value);
QString time_text(std::optional<double> milliseconds);
/// "12.5× faster", or "slower".
QString speedup_text(std::optional<double> speedup);

/// "GPU", unless it is none.
QString gpu_word(const bench::Report& report);
/// What was measured on what.
QString devices_text(const bench::Report& report);

} // namespace lorikeet::ui
