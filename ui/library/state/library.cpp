#include "ui/library/state/library.hpp"

#include "engine/core/text/text.hpp"
#include "ui/common/state/qt_text.hpp"

namespace lorikeet::ui {
namespace fs = std::filesystem;

Library::Library(Document& document) : document_(document), photos_(document) {
    setSourceModel(&photos_);
    sort(0);
    connect(&document, &Document::opened, this, &Library::on_opened);
    connect(&photos_, &PhotoList::listed, this, &Library::on_listed);
    connect(&photos_, &PhotoList::failed, this, &Library::failed);
    // Later, because the current row also moves while rows are being taken away.
    connect(&selection_, &QItemSelectionModel::currentChanged, this, &Library::open_current, Qt::QueuedConnection);
    connect(&selection_, &QItemSelectionModel::selectionChanged, this, &Library::changed);
    connect(this, &Library::rowsInserted, this, &Library::changed);
    connect(this, &Library::rowsRemoved, this, &Library::changed);
    // The photo that has just opened gets the processor first.
    ahead_.setSingleShot(true);
    ahead_.setInterval(80);
    connect(&ahead_, &QTimer::timeout, this, &Library::load_ahead);
}

const PhotoList::Photo& Library::photo_at(const QModelIndex& index) const {
    return photos_.at(mapToSource(index).row());
}

std::vector<fs::path> Library::selected() const {
    QModelIndexList rows = selection_.selectedIndexes();
    std::ranges::sort(rows, {}, &QModelIndex::row);
    std::vector<fs::path> files;
    for (const QModelIndex& row : rows) {
        files.push_back(photo_at(row).file);
    }
    return files.empty() && document_.file().is_absolute() ? std::vector{document_.file()} : files;
}

std::vector<fs::path> Library::keepers() const {
    std::vector<fs::path> files;
    for (int row = 0; row < rowCount(); ++row) {
        if (const PhotoList::Photo& photo = photo_at(index(row, 0)); photo.rating != io::Marks::rejected) {
            files.push_back(photo.file);
        }
    }
    return files;
}

void Library::select_all() {
    selection_.select({index(0, 0), index(rowCount() - 1, 0)}, QItemSelectionModel::ClearAndSelect);
}

bool Library::filterAcceptsRow(int row, const QModelIndex& /*parent*/) const {
    const PhotoList::Photo& photo = photos_.at(row);
    const std::array is_of_kind{true, photo.rating >= sieve_.least_stars, photo.rating == 0,
                                photo.rating == io::Marks::rejected, photo.is_edited};
    return is_of_kind.at(std::size_t(sieve_.kind)) &&
           (sieve_.label.empty() || lower_case(photo.label) == lower_case(sieve_.label));
}

bool Library::lessThan(const QModelIndex& left, const QModelIndex& right) const {
    const PhotoList::Photo& a = photos_.at(left.row());
    const PhotoList::Photo& b = photos_.at(right.row());
    if (sieve_.order == Sieve::Order::time_taken && a.time_taken != b.time_taken) {
        return a.time_taken < b.time_taken;
    }
    return sieve_.order == Sieve::Order::rating && a.rating != b.rating ? a.rating > b.rating
                                                                        : left.row() < right.row();
}

void Library::set_sieve(const Sieve& sieve) {
    if (std::exchange(sieve_, sieve) == sieve) {
        return;
    }
    invalidate();
    const QModelIndex current = mapFromSource(photos_.index_of(current_));
    go_to(current.isValid() ? current : index(0, 0));
    open_current(); // The current row may have changed its photo with no signal.
    ahead_.start();
    Q_EMIT changed();
}

void Library::open_folder(const fs::path& folder) {
    std::error_code missing;
    opens_first_ = true;
    photos_.list(fs::weakly_canonical(fs::absolute(folder), missing));
}

void Library::refresh() {
    if (!photos_.folder().empty() && !photos_.is_reading()) {
        photos_.list(photos_.folder(), document_.file());
    }
}

void Library::on_opened() {
    current_ = document_.file();
    if (!current_.is_absolute()) {
        selection_.clear();
    } else if (photos_.index_of(current_).isValid()) {
        go_to(mapFromSource(photos_.index_of(current_)));
    } else {
        opens_first_ = false;
        selection_.clear();
        sieve_ = {.order = sieve_.order};
        invalidate();
        photos_.list(current_.parent_path(), current_);
    }
    ahead_.start();
    Q_EMIT changed();
}

void Library::on_listed() {
    if (!std::exchange(opens_first_, false)) {
        go_to(mapFromSource(photos_.index_of(current_)));
    } else if (photos_.rowCount() == 0) {
        Q_EMIT failed(tr("There are no photos in %1 itself.").arg(path_text(photos_.folder())));
    } else {
        set_sieve({.order = sieve_.order});
        go_to(index(0, 0));
        Q_EMIT folder_opened();
    }
    ahead_.start();
    Q_EMIT changed();
}

void Library::go_to(const QModelIndex& index) {
    if (index != selection_.currentIndex() || !selection_.hasSelection()) {
        selection_.setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    }
}

void Library::open_current() {
    const QModelIndex current = selection_.currentIndex();
    if (current.isValid() && photo_at(current).file != current_) {
        current_ = photo_at(current).file;
        ahead_.stop();
        go_to(current);
        document_.open(current_);
        Q_EMIT changed();
    }
}

QModelIndex Library::neighbour(int direction) const {
    const QModelIndex current = selection_.currentIndex();
    return index(current.isValid() ? current.row() + direction : direction - 1, 0);
}

void Library::open_neighbour(int direction) {
    if (has_neighbour(direction)) {
        go_to(neighbour(direction));
        open_current();
    }
}

void Library::load_ahead() {
    if (photos_.thumbnails().is_busy()) {
        ahead_.start(); // What can be seen comes first.
        return;
    }
    std::vector<fs::path> files;
    for (const int direction : {0, 1, -1}) {
        if (selection_.currentIndex().isValid() && has_neighbour(direction)) {
            files.push_back(photo_at(neighbour(direction)).file);
        }
    }
    document_.cache().load_ahead(files);
}

} // namespace lorikeet::ui
