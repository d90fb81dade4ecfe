#include "ui/library/state/photo_list.hpp"

#include "engine/core/threads/parallel.hpp"
#include "engine/io/glance.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QCollator>
#include <QDateTime>
#include <QFileInfo>
#include <QGuiApplication>

namespace lorikeet::ui {
namespace fs = std::filesystem;
namespace {

constexpr int facts_at_once = 100;

/// In the order of a file manager, where 9 comes before 10.
std::vector<fs::path> images_in(const fs::path& folder, const fs::path& also) {
    QCollator collator(QLocale().language() == QLocale::C ? QLocale(QLocale::English) : QLocale());
    collator.setNumericMode(true);
    std::vector<std::pair<QCollatorSortKey, fs::path>> found;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
        const QString name = path_text(entry.path().filename());
        if (entry.path() == also ||
            (!name.startsWith('.') && io::has_image_extension(entry.path()) && entry.is_regular_file(unreadable))) {
            found.emplace_back(collator.sortKey(name), entry.path());
        }
    }
    std::ranges::sort(found, [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<fs::path> files(found.size());
    std::ranges::transform(found, files.begin(), [](const auto& entry) { return entry.second; });
    return files;
}

PhotoList::Photo facts_of(const fs::path& file, const Edits& edits) {
    const recipe::Edit edit = edits.glance(file);
    const io::Glance own = io::glance_at(file);
    const io::Marks marks = edit.marks.over(own.marks);
    return {.rating = marks.rating.value_or(0),
            .label = marks.label.value_or(""),
            .is_edited = !edit.stamp.empty(),
            .time_taken = !own.time_taken.empty()
                              ? own.time_taken
                              : QFileInfo(file).lastModified().toString("yyyy:MM:dd HH:mm:ss").toStdString()};
}

QString description_of(const PhotoList::Photo& photo) {
    QStringList parts{photo.rating == io::Marks::rejected ? PhotoList::tr("Rejected")
                                                          : PhotoList::tr("%n star(s)", nullptr, photo.rating),
                      to_qt(photo.label), photo.is_edited ? PhotoList::tr("Edited") : ""};
    parts.removeAll("");
    return parts.join(", ");
}

} // namespace

PhotoList::PhotoList(Document& document)
    : document_(document), drafts_(1, 8 * mebibyte),
      thumbnails_(std::min(thread_count(), 6), std::size_t(32 * mebibyte * std::pow(qGuiApp->devicePixelRatio(), 2))) {
    connect(&drafts_, &Thumbnails::made, this, &PhotoList::announce);
    // The first screen of thumbnails comes before the marks of the photos that are out of sight.
    reading_on_.setSingleShot(true);
    connect(&reading_on_, &QTimer::timeout, this, [this] { read_facts(facts_at_once, rowCount()); });
    connect(&thumbnails_, &Thumbnails::finished, this, [this] {
        if (reading_on_.isActive()) {
            reading_on_.start(0);
        }
    });
    connect(&reading_, &Worker::failed, this, &PhotoList::failed);
    connect(&thumbnails_, &Thumbnails::made, this, &PhotoList::announce);
    connect(&document.edits(), &Edits::marks_changed, this, [this](const fs::path& file, const io::Marks& marks) {
        change(file, [&, all = marks.over(marks_of(file))](Photo& photo) {
            photo.rating = all.rating.value_or(0);
            photo.label = all.label.value_or("");
        });
    });
    connect(&document.edits(), &Edits::steps_changed, this, [this](const fs::path& file, const recipe::Recipe& steps) {
        change(file, [&, all = marks_of(file)](Photo& photo) {
            photo.rating = all.rating.value_or(0);
            photo.label = all.label.value_or("");
            photo.is_edited = !steps.empty();
            edited_.insert(photo.id);
        });
        settling_.start();
    });
    settling_.setSingleShot(true);
    settling_.setInterval(300);
    connect(&settling_, &QTimer::timeout, this, [this] {
        for (const std::size_t id : std::exchange(edited_, {})) {
            drafts_.outdate(id);
            thumbnails_.outdate(id);
            announce(id);
        }
    });
}

int PhotoList::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(photos_.size());
}

QVariant PhotoList::data(const QModelIndex& index, int role) const {
    const Photo& photo = at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return path_text(photo.file.filename());
    case Qt::DecorationRole:
        return thumbnail_of(photo);
    case Qt::ToolTipRole:
        return plain_tip(path_text(photo.file.filename()) + '\n' + description_of(photo));
    case Qt::AccessibleDescriptionRole:
        return description_of(photo);
    default:
        return {};
    }
}

QImage PhotoList::thumbnail_of(const Photo& photo) const {
    const QSize bounds = QSize(thumbnail_side, thumbnail_side) * qGuiApp->devicePixelRatio();
    // The open photo need not be decoded again.
    const std::weak_ptr open = photo.file == document_.file() ? document_.snapshot().photo : nullptr;
    QImage made =
        thumbnails_.get(photo.id, [=, file = photo.file, &edits = document_.edits()](const std::stop_token& stop) {
            const recipe::Recipe steps = edits.read(file).steps;
            const std::shared_ptr<const io::Photo> decoded = open.lock();
            return decoded ? make_thumbnail(decoded->picture, decoded->picture.pixels.size(), steps, bounds, stop)
                           : read_thumbnail(file, bounds, stop, steps);
        });
    if (!made.isNull()) {
        return made;
    }
    return drafts_.get(photo.id, [=, file = photo.file, &edits = document_.edits()](const std::stop_token& stop) {
        const std::optional<io::EmbeddedThumbnail> small = io::embedded_thumbnail(file);
        return small ? make_thumbnail(small->picture, small->full_size, edits.read(file).steps, bounds, stop)
                     : QImage();
    });
}

QModelIndex PhotoList::index_of(const fs::path& file) const {
    const auto found = rows_.find(file.native());
    return found != rows_.end() ? index(found->second) : QModelIndex();
}

io::Marks PhotoList::marks_of(const fs::path& file) const {
    if (const QModelIndex found = index_of(file); found.isValid() && at(found.row()).is_known) {
        return {at(found.row()).rating, at(found.row()).label};
    }
    const Photo read = facts_of(file, document_.edits());
    return {read.rating, read.label};
}

void PhotoList::list(const fs::path& folder, const fs::path& also) {
    reading_.cancel();
    for (Photo& photo : photos_) {
        photo.has_changed = false;
    }
    reading_on_.stop();
    reading_.append([this, folder, also](const std::stop_token&) {
        return [this, folder, files = images_in(folder, also)] { take_files(folder, files); };
    });
}

void PhotoList::read_facts(int first, int end) {
    for (; first < end; first += facts_at_once) {
        std::vector<fs::path> files;
        for (int row = first; row < std::min(first + facts_at_once, end); ++row) {
            files.push_back(at(row).file);
        }
        reading_.append([this, first, files](const std::stop_token& stop) {
            std::vector<Photo> facts;
            for (const fs::path& file : files) {
                throw_if_stopped(stop);
                facts.push_back(facts_of(file, document_.edits()));
            }
            return [this, first, facts] { take_facts(first, facts); };
        });
    }
}

void PhotoList::take_files(const fs::path& folder, const std::vector<fs::path>& files) {
    folder_ = folder;
    thumbnails_.outdate_all();
    if (!std::ranges::equal(files, photos_, {}, {}, &Photo::file)) {
        std::vector<Photo> photos;
        for (const fs::path& file : files) {
            const QModelIndex old = index_of(file);
            photos.push_back(old.isValid() ? at(old.row()) : Photo{file, next_id_++});
        }
        beginResetModel();
        photos_ = std::move(photos);
        rows_.clear();
        for (const fs::path& file : files) {
            rows_.emplace(file.native(), int(rows_.size()));
        }
        endResetModel();
    }
    read_facts(0, std::min(facts_at_once, rowCount()));
    if (rowCount() > facts_at_once) {
        reading_on_.start(1500);
    }
    Q_EMIT listed();
}

void PhotoList::take_facts(int first, const std::vector<Photo>& facts) {
    for (int row = first; const Photo& read : facts) {
        Photo& photo = photos_.at(row++);
        photo.time_taken = read.time_taken;
        photo.is_known = true;
        photo.is_edited = photo.has_changed ? photo.is_edited || read.is_edited : read.is_edited;
        if (!photo.has_changed) {
            photo.rating = read.rating;
            photo.label = read.label;
        }
    }
    Q_EMIT dataChanged(index(first), index(first + int(facts.size()) - 1));
}

void PhotoList::change(const fs::path& file, const std::function<void(Photo&)>& how) {
    if (const QModelIndex found = index_of(file); found.isValid()) {
        Photo& photo = photos_.at(found.row());
        how(photo);
        photo.is_known = photo.has_changed = true;
        Q_EMIT dataChanged(found, found);
    }
}

void PhotoList::announce(std::size_t id) {
    if (const auto found = std::ranges::find(photos_, id, &Photo::id); found != photos_.end()) {
        const QModelIndex place = index(int(found - photos_.begin()));
        Q_EMIT dataChanged(place, place, {Qt::DecorationRole});
    }
}

} // namespace lorikeet::ui
