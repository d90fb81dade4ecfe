#include "ui/library/photo_tile.hpp"

#include "engine/core/text/text.hpp"
#include "ui/common/icons.hpp"
#include "ui/common/theme.hpp"

#include <QPainter>

#include <numbers>

namespace lorikeet::ui {
namespace {

constexpr int marks_height = 14;

/// Drawn, since not every font has one.
QPolygonF star_at(QPointF middle) {
    QPolygonF star;
    for (int corner = 0; corner < 10; ++corner) {
        const double angle = corner * std::numbers::pi / 5;
        star << middle + QPointF(std::sin(angle), -std::cos(angle)) * (corner % 2 == 0 ? 5.2 : 2.3);
    }
    return star;
}

void paint_marks(QPainter& painter, const PhotoList::Photo& photo, const QRect& line) {
    const QPointF first(line.left() + 5.5, line.center().y() + 1);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0xF2, 0xC1, 0x4E));
    for (int star = 0; star < photo.rating; ++star) {
        painter.drawPolygon(star_at(first + QPointF(10.5 * star, 0)));
    }
    if (!photo.label.empty()) {
        painter.setBrush(label_color(photo.label));
        painter.drawRoundedRect(QRectF(line.right() - 9, first.y() - 5, 10, 10), 3, 3);
    }
    if (photo.rating == io::Marks::rejected) {
        painter.setPen(QPen(colors::error, 2, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(first + QPointF(-3.5, -3.5), first + QPointF(3.5, 3.5));
        painter.drawLine(first + QPointF(-3.5, 3.5), first + QPointF(3.5, -3.5));
    }
    if (photo.is_edited) {
        icon("edited").paint(&painter, {line.right() - 23, line.top() + 1, 12, 12});
    }
}

void paint_picture(QPainter& painter, const QImage& image, const QRect& room) {
    if (image.isNull()) {
        icon("photo").paint(&painter, {room.center() - QPoint(12, 12), QSize(24, 24)}, Qt::AlignCenter,
                            QIcon::Disabled);
        return;
    }
    const double ratio = painter.device()->devicePixelRatio();
    // The painter's own smoothing would leave a much reduced picture jagged.
    QImage fitted = image.scaled(room.size() * ratio, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    fitted.setDevicePixelRatio(ratio);
    QRect place({}, fitted.deviceIndependentSize().toSize());
    place.moveCenter(room.center());
    painter.drawImage(place.topLeft(), fitted);
}

} // namespace

QColor label_color(std::string_view label) {
    constexpr std::array tints{QColor(0xE5, 0x48, 0x4D), QColor(0xF0, 0xD0, 0x30), QColor(0x46, 0xB0, 0x58),
                               QColor(0x3E, 0x8B, 0xF5), QColor(0xA8, 0x64, 0xE0), QColor(0xA0, 0xA0, 0xA0)};
    const auto& names = io::Marks::colors;
    return tints.at(std::ranges::find(names, lower_case(label), lower_case) - names.begin());
}

QSize PhotoTile::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const {
    return view_.gridSize();
}

void PhotoTile::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const PhotoList::Photo& photo = library_.photo_at(index);
    const QRect tile = option.rect.adjusted(2, 2, -2, -2);
    const bool is_selected = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(index == view_.currentIndex() ? QPen(option.palette.highlight(), 2) : Qt::NoPen);
    painter->setBrush(faded_text(is_selected ? 0.26 : 0.05));
    painter->drawRoundedRect(QRectF(tile).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);

    QRect room = tile.adjusted(4, 4, -4, -marks_height - 2);
    paint_marks(*painter, photo, {room.left(), room.bottom() + 1, room.width(), marks_height});
    if (shows_name_) {
        painter->setPen(faded_text(is_selected ? 1 : 0.7));
        painter->drawText(room, Qt::AlignLeft | Qt::AlignBottom,
                          option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, room.width()));
        room.adjust(0, 0, 0, -option.fontMetrics.height() - 1);
    }
    painter->setOpacity(photo.rating == io::Marks::rejected ? 0.3 : 1);
    paint_picture(*painter, index.data(Qt::DecorationRole).value<QImage>(), room);
    painter->restore();
}

} // namespace lorikeet::ui
