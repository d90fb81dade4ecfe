#pragma once

#include "ui/timing/state/bench.hpp"

#include <QWidget>

class QComboBox;

namespace lorikeet::ui {

/// Chooses the two devices that are compared.
class DevicePicker : public QWidget {
    Q_OBJECT

public:
    explicit DevicePicker(Bench& bench);

    /// It loads Vulkan, so it waits until the panel is looked at. Later calls do nothing.
    void list_devices();

private:
    void choose();

    Bench& bench_;
    std::array<QComboBox*, 2> boxes_;
    /// The entries of both boxes. The second has one more, for no device.
    std::vector<render::DeviceChoice> choices_;
};

} // namespace lorikeet::ui
