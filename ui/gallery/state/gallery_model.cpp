#include "ui/gallery/state/gallery_model.hpp"

#include "engine/recipe/development.hpp"
#include "engine/recipe/preset.hpp"
#include "ui/common/state/qt_images.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QImageReader>

namespace lorikeet::ui {
namespace {

io::Picture small_sample() {
    QImageReader reader(":/sample/dandelions.jpg");
    reader.setScaledSize(reader.size() / 8);
    return to_photo(reader.read()).picture;
}

} // namespace

GalleryModel::GalleryModel(Document& document, const Thumbnails& photos) : document_(document) {
    for (const recipe::Preset& preset : recipe::built_in_presets()) {
        entries_.push_back(
            {tr("Look: %1").arg(translated(preset.name)), translated(preset.description), tr("preset"), preset.recipe});
    }
    for (const filters::Filter& filter : filters::registry()) {
        const bool needs_file = filter.load != nullptr && !filter.file_is_optional;
        entries_.push_back({translated(filter.title), translated(filter.help),
                            to_qt(filter.name) + ' ' + translated(filters::category_name(filter.category)),
                            needs_file ? recipe::Recipe() : recipe::Recipe{recipe::Step(filter)}, &filter});
    }
    // Not for each photo that is passed on the way to another.
    settling_.setSingleShot(true);
    settling_.setInterval(400);
    connect(&settling_, &QTimer::timeout, this,
            [this, &photos] { photos.is_busy() ? settling_.start() : make_thumbnails(); });
    connect(&document, &Document::opened, this, [this] {
        painting_.cancel();
        settling_.start();
    });
    make_thumbnails();
}

int GalleryModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(entries_.size());
}

QVariant GalleryModel::data(const QModelIndex& index, int role) const {
    const Entry& shown = entry(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return shown.title;
    case Qt::DecorationRole:
        return shown.thumbnail.isNull() ? QVariant() : shown.thumbnail;
    case Qt::ToolTipRole:
        return plain_tip(shown.help);
    case Qt::AccessibleDescriptionRole:
        return shown.help;
    case search_role:
        return QStringList{shown.title, shown.keywords, shown.help}.join(' ');
    default:
        return {};
    }
}

void GalleryModel::make_thumbnails() {
    painting_.cancel();
    painting_.append([this, now = document_.snapshot(), entries = entries_](const std::stop_token& stop) {
        // On the CPU, because a GPU would first compile a shader for each.
        const render::Request request{.depth = Depth::u8, .backend = render::Backend::cpu, .stop = stop};
        const io::Picture picture = now.photo ? now.photo->picture : small_sample();
        const Size size = picture.pixels.size();
        render::Request reduced = request;
        reduced.scale = std::min(
            1.0, std::max(double(thumbnail_size.width()) / size.width, double(thumbnail_size.height()) / size.height));
        const Size scaled = size.scaled(reduced.scale);
        reduced.region =
            Rect{(scaled.width - thumbnail_size.width()) / 2, (scaled.height - thumbnail_size.height()) / 2,
                 thumbnail_size.width(), thumbnail_size.height()}
                .clamped(Rect::of(scaled));
        // The steps take this for the photo itself, or a blur of two pixels could not be seen.
        const io::Picture small = now.engine->render(picture, recipe::with_development({}), reduced).picture;
        for (int row = 0; row < std::ssize(entries); ++row) {
            const Entry& shown = entries[row];
            if (shown.steps.empty()) {
                continue;
            }
            const recipe::Recipe steps =
                shown.filter != nullptr ? recipe::Recipe{recipe::example_step(*shown.filter)} : shown.steps;
            painting_.post(stop, [this, row, image = to_qimage(now.engine->render(small, steps, request).picture)] {
                entries_[row].thumbnail = image;
                Q_EMIT dataChanged(index(row), index(row), {Qt::DecorationRole});
            });
        }
        return nullptr;
    });
}

} // namespace lorikeet::ui
