#include "ui/timing/device_picker.hpp"

#include "ui/common/widgets.hpp"

#include <QAbstractItemView>
#include <QComboBox>

namespace lorikeet::ui {

DevicePicker::DevicePicker(Bench& bench)
    : bench_(bench), boxes_{described(new QComboBox, "first-device", tr("First device")),
                            described(new QComboBox, "second-device", tr("Second device"))} {
    setLayout(row({{boxes_[0], 2}, make_label(tr("against")), {boxes_[1], 4}}));
    for (QComboBox* const box : boxes_) {
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(box, &QComboBox::currentIndexChanged, this, &DevicePicker::choose);
    }
}

void DevicePicker::list_devices() {
    if (!choices_.empty()) {
        return;
    }
    choices_.emplace_back();
    QStringList names{tr("CPU")};
    for (const gpu::Adapter& adapter : gpu::adapters().usable) {
        choices_.push_back({render::Backend::gpu, adapter});
        names << (adapter.software() ? tr("Software Vulkan: %1").arg(to_qt(adapter.name)) : to_qt(adapter.name));
    }
    const auto index_of = [](const render::DeviceChoice& choice) {
        return choice.adapter ? choice.adapter->index : -1;
    };
    for (std::size_t side = 0; side < boxes_.size(); ++side) {
        QComboBox& box = *boxes_.at(side);
        const QSignalBlocker quiet(box);
        box.addItems(side == 0 ? names : names + QStringList{tr("nothing")});
        const int wanted = side < bench_.devices().size() ? index_of(bench_.devices()[side]) : -2;
        box.setCurrentIndex(int(std::ranges::find(choices_, wanted, index_of) - choices_.begin()));
        box.view()->setMinimumWidth(box.view()->sizeHintForColumn(0) + 30);
    }
}

void DevicePicker::choose() {
    const int first = boxes_[0]->currentIndex();
    const int second = boxes_[1]->currentIndex();
    std::vector devices{choices_.at(first)};
    if (second != first && second < std::ssize(choices_)) {
        devices.push_back(choices_.at(second));
    }
    bench_.set_devices(std::move(devices));
}

} // namespace lorikeet::ui
