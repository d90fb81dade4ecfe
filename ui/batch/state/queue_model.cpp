#include "ui/batch/state/queue_model.hpp"

#include "engine/core/text/text.hpp"
#include "ui/common/state/qt_text.hpp"
#include "ui/common/theme.hpp"

#include <QLocale>
#include <QPainter>

namespace lorikeet::ui {
namespace {

using State = QueueModel::State;

QString state_text(const QueueModel::Row& row) {
    const QString waiting = QueueModel::tr("Waiting");
    const std::array texts{row.result.warnings.empty() ? QueueModel::tr("Done") : QueueModel::tr("Done, but…"),
                           QueueModel::tr("Failed"),
                           QueueModel::tr("Skipped"),
                           waiting,
                           waiting,
                           QueueModel::tr("Working")};
    return texts.at(std::size_t(row.state));
}

QString outcome_text(const QueueModel::Row& row) {
    const batch::BatchResult& result = row.result;
    if (row.state != State::done) {
        // The row names the file already.
        const QString reason = to_qt(result.reason);
        const QString name = path_text(row.input.file) + ": ";
        return reason.startsWith(name) ? reason.mid(name.size()) : reason;
    }
    const QString output = path_text(to_path(result.label) / result.output.filename());
    return result.warnings.empty() ? output : output + ": " + to_qt(join(result.warnings, "; "));
}

/// Empty for a row that was stored, or did not get that far.
QString devices_text(const batch::BatchResult& result) {
    const auto name = [](render::Backend backend) { return backend == render::Backend::gpu ? "GPU" : "CPU"; };
    return result.device.empty() ? QString()
                                 : QueueModel::tr("Read on the %1, rendered on %2, written on the %3")
                                       .arg(name(result.decoder), to_qt(result.device), name(result.encoder));
}

QString cell_text(const QueueModel::Row& row, int column) {
    switch (column) {
    case QueueModel::file_column:
        return path_text(row.input.subfolder / row.input.file.filename());
    case QueueModel::state_column:
        return state_text(row);
    case QueueModel::time_column:
        return row.result.total_ms() > 0
                   ? QueueModel::tr("%1 s").arg(QLocale().toString(row.result.total_ms() / 1000, 'f', 2))
                   : "";
    default:
        return outcome_text(row);
    }
}

QVariant state_color(const QueueModel::Row& row) {
    if (row.state == State::done) {
        return row.result.warnings.empty() ? colors::gpu : colors::cpu;
    }
    return row.state == State::failed ? colors::error : QVariant();
}

} // namespace

QueueModel::QueueModel() {
    connect(&thumbnails_, &Thumbnails::made, this, &QueueModel::announce);
}

int QueueModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(rows_.size());
}

int QueueModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : column_count;
}

QVariant QueueModel::data(const QModelIndex& index, int role) const {
    const Row& row = rows_.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return cell_text(row, index.column());
    case Qt::DecorationRole:
        return index.column() == file_column ? thumbnail_of(row) : QVariant();
    case Qt::ForegroundRole:
        return index.column() == state_column ? state_color(row) : QVariant();
    case Qt::ToolTipRole:
        return plain_tip(index.column() == file_column
                             ? path_text(row.input.file)
                             : (outcome_text(row) + '\n' + devices_text(row.result)).trimmed());
    default:
        return {};
    }
}

QImage QueueModel::thumbnail_of(const Row& row) const {
    constexpr int density = 2; // Enough for the usual dense screen.
    const QImage picture = thumbnails_.get(row.id, [file = row.input.file](const std::stop_token& stop) {
        return read_thumbnail(file, thumbnail_size * density, stop);
    });
    // All have one size, so that the names line up.
    QImage tile(thumbnail_size * density, QImage::Format_ARGB32_Premultiplied);
    tile.fill(Qt::transparent);
    QPainter(&tile).drawImage(tile.rect().center() - picture.rect().center(), picture);
    tile.setDevicePixelRatio(density);
    return tile;
}

QVariant QueueModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("File"), tr("State"), tr("Time"), tr("Result")}.value(section);
}

const QueueModel::Row* QueueModel::find(std::size_t id) const {
    const auto found = std::ranges::lower_bound(rows_, id, {}, &Row::id);
    return found != rows_.end() && found->id == id ? &*found : nullptr;
}

std::size_t QueueModel::unfinished() const {
    return count(State::waiting) + count(State::queued) + count(State::working);
}

void QueueModel::add(std::vector<Row> rows) {
    const std::size_t first_id = next_id_;
    std::vector<Row> fresh;
    fresh.reserve(rows.size());
    for (Row& row : rows) {
        const auto [known, is_new] = ids_.try_emplace(row.input.file.native());
        if (const Row* const old = is_new ? nullptr : find(known->second)) {
            if (old->is_finished()) {
                thumbnails_.outdate(old->id);
                set_state(old->id, State::waiting);
            }
        } else if (is_new || known->second < first_id) {
            row.id = known->second = next_id_++;
            fresh.push_back(std::move(row));
        }
    }
    if (fresh.empty()) {
        return;
    }
    beginInsertRows({}, int(rows_.size()), int(rows_.size() + fresh.size() - 1));
    for (Row& row : fresh) {
        ++counts_.at(std::size_t(row.state));
        rows_.push_back(std::move(row));
    }
    endInsertRows();
}

void QueueModel::remove(const std::set<std::size_t>& ids) {
    // One reset, because thousands of scattered rows would each move all the rest.
    beginResetModel();
    std::erase_if(rows_, [&](const Row& row) { return ids.contains(row.id); });
    counts_ = {};
    for (const Row& row : rows_) {
        ++counts_.at(std::size_t(row.state));
    }
    if (rows_.empty()) {
        ids_.clear();
    }
    endResetModel();
}

void QueueModel::change(Row& row, State state, batch::BatchResult result) {
    --counts_.at(std::size_t(row.state));
    ++counts_.at(std::size_t(state));
    row.state = state;
    row.result = std::move(result);
}

void QueueModel::set_state(std::size_t id, State state, batch::BatchResult result) {
    if (const Row* const row = find(id)) {
        change(rows_.at(row - rows_.data()), state, std::move(result));
        announce(id);
    }
}

void QueueModel::set_state_where(const std::function<bool(const Row&)>& is_meant, State state) {
    for (Row& row : rows_) {
        if (is_meant(row)) {
            change(row, state, {});
        }
    }
    if (!rows_.empty()) {
        Q_EMIT dataChanged(index(0, 0), index(int(rows_.size()) - 1, column_count - 1));
    }
}

void QueueModel::announce(std::size_t id) {
    if (const Row* const row = find(id)) {
        const int place = int(row - rows_.data());
        Q_EMIT dataChanged(index(place, 0), index(place, column_count - 1));
    }
}

} // namespace lorikeet::ui
