#include "ui/timing/figures.hpp"

#include "engine/core/system/platform.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QLocale>

namespace lorikeet::ui {

QString figure_text(std::optional<double> value) {
    if (!value) {
        return "–";
    }
    const int decimals = *value > 0 ? std::clamp(2 - int(std::floor(std::log10(*value))), 0, 4) : 0;
    return QLocale().toString(*value, 'f', decimals);
}

QString time_text(std::optional<double> milliseconds) {
    if (milliseconds > 10'000) {
        return QObject::tr("%1 s").arg(figure_text(milliseconds.value_or(0) / 1000));
    }
    return milliseconds ? QObject::tr("%1 ms").arg(figure_text(milliseconds)) : figure_text({});
}

QString speedup_text(std::optional<double> speedup) {
    if (!speedup) {
        return figure_text({});
    }
    return *speedup >= 1 ? QObject::tr("%1× faster").arg(figure_text(speedup))
                         : QObject::tr("%1× slower").arg(figure_text(1 / *speedup));
}

QString gpu_word(const bench::Report& report) {
    return report.adapter && report.adapter->software() ? QObject::tr("Software Vulkan") : QObject::tr("GPU");
}

QString devices_text(const bench::Report& report) {
    QStringList parts{QObject::tr("%1, threads: %2").arg(to_qt(platform::processor_name())).arg(report.threads)};
    if (report.adapter) {
        parts << (report.adapter->software() ? QObject::tr("No real GPU: %1 is software") : QObject::tr("GPU: %1"))
                     .arg(to_qt(report.adapter->name));
    }
    return parts.join('\n');
}

} // namespace lorikeet::ui
