#pragma once

#include "engine/jobs/benchmark.hpp"

#include <QWidget>

namespace lorikeet::ui {

/// The CPU's time over the GPU's upload, compute and download, on one scale.
class TimingBars : public QWidget {
public:
    static constexpr QColor cpu_color{0x8C, 0x96, 0xA5};
    static constexpr QColor upload_color{0x4D, 0x8D, 0xF7};
    static constexpr QColor compute_color{0x3C, 0xC4, 0x6A};
    static constexpr QColor download_color{0xFF, 0x9A, 0x3C};

    explicit TimingBars(QWidget* parent = nullptr);

    void set_timing(const jobs::Timing& timing);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    jobs::Timing timing_;
};

} // namespace lorikeet::ui
