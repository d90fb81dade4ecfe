#include "ui/batch/state/queue_file.hpp"

#include "engine/core/text/text.hpp"
#include "engine/filters/json_reading.hpp"
#include "engine/recipe/preset.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QUuid>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace lorikeet::ui {
namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
namespace {

constexpr int format_version = 1;
constexpr std::array<std::string_view, 4> state_names{"done", "failed", "skipped", "waiting"};

/// A name on Linux is any bytes, and JSON holds only UTF-8.
std::string encoded(const fs::path& path) {
    return QByteArray::fromStdString(to_utf8(path)).toPercentEncoding("/ ").toStdString();
}

fs::path decoded(const std::string& text) {
    return to_path(QByteArray::fromPercentEncoding(text.c_str()).toStdString());
}

Json row_to_json(const QueueModel::Row& row) {
    Json json{{"file", encoded(row.input.file)},
              {"subfolder", encoded(row.input.subfolder)},
              {"found", row.input.was_found},
              {"state", state_names.at(std::size_t(row.is_finished() ? row.state : QueueModel::State::waiting))}};
    if (row.is_finished()) {
        json.update({{"output", encoded(row.result.output)},
                     {"reason", row.result.reason},
                     {"warnings", row.result.warnings},
                     {"label", row.result.label}});
    }
    return json;
}

QueueModel::Row read_row(const filters::Json& json) {
    QueueModel::Row row{
        .input = {decoded(json.at("file")), decoded(json.value("subfolder", "")), json.value("found", false)}};
    const auto* const state = std::ranges::find(state_names, json.value("state", "waiting"));
    if (state == state_names.end()) {
        throw Error("a file has the unknown state " + json.at("state").dump());
    }
    row.state = QueueModel::State(state - state_names.begin());
    row.result.input = row.input.file;
    row.result.output = decoded(json.value("output", ""));
    row.result.reason = json.value("reason", "");
    row.result.warnings = json.value("warnings", Warnings());
    row.result.label = json.value("label", "");
    return row;
}

/// Nothing if it is from a newer Lorikeet.
std::optional<StoredQueue> read_queue(const fs::path& file) {
    const filters::Json json = filters::parse_json(read_text(file, 1024 * mebibyte));
    if (json.at("version").get<double>() > format_version) {
        return std::nullopt;
    }
    StoredQueue queue;
    const filters::Json& steps = json.at("steps");
    queue.order.steps =
        steps.is_string() ? BatchSteps(to_qt(steps.get<std::string>())) : StoredSteps{steps.dump(), file.parent_path()};
    for_each_batch_setting(queue.order.settings, [&]<class T>(const char* key, T& value) {
        if constexpr (std::is_same_v<T, QString>) {
            value = to_qt(json.at("settings").value(key, value.toStdString()));
        } else {
            value = json.at("settings").value(key, value);
        }
    });
    std::ranges::transform(json.at("folders").get<std::vector<std::string>>(), std::back_inserter(queue.folders),
                           decoded);
    std::ranges::transform(json.at("files"), std::back_inserter(queue.rows), read_row);
    return queue;
}

Json steps_to_json(const BatchSteps& steps, const fs::path& file) {
    if (const auto* const preset = std::get_if<QString>(&steps)) {
        return preset->toStdString();
    }
    const auto* const stored = std::get_if<StoredSteps>(&steps);
    return Json::parse(stored != nullptr ? stored->text : recipe::preset_text(std::get<recipe::Recipe>(steps), file));
}

} // namespace

bool QueueFile::lock(const fs::path& file) {
    lock_.emplace(path_text(file) + ".lock");
    // However old a lock is, it holds until its program has ended.
    lock_->setStaleLockTime(0);
    return lock_->tryLock();
}

std::optional<StoredQueue> QueueFile::adopt(Warnings& problems) {
    std::error_code missing;
    for (const fs::path& file : children_of(folder_, missing)) {
        if (file.extension() != ".json" || !lock(file)) {
            continue;
        }
        try {
            if (std::optional<StoredQueue> queue = read_queue(file)) {
                file_ = file;
                return queue;
            }
            problems.emplace_back(FileError(file, "this unfinished batch is from a newer Lorikeet").what());
        } catch (const std::exception& error) {
            problems.push_back(fmt::format("An unfinished batch cannot be read, and has been set aside as {} ({})",
                                           to_utf8(set_aside(file)), describe(error)));
        }
    }
    lock_.reset();
    return std::nullopt;
}

void QueueFile::write(const StoredQueue& queue) {
    if (file_.empty()) {
        fs::create_directories(folder_);
        file_ = folder_ / as_path(QUuid::createUuid().toString(QUuid::Id128) + ".json");
        lock(file_);
    }
    Json json{{"version", format_version}, {"steps", steps_to_json(queue.order.steps, file_)}};
    for_each_batch_setting(queue.order.settings, [&]<class T>(const char* key, const T& value) {
        if constexpr (std::is_same_v<T, QString>) {
            json["settings"][key] = value.toStdString();
        } else {
            json["settings"][key] = value;
        }
    });
    std::ranges::transform(queue.folders, std::back_inserter(json["folders"] = Json::array()), encoded);
    std::ranges::transform(queue.rows, std::back_inserter(json["files"] = Json::array()), row_to_json);
    write_file(file_, json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n', IfExists::replace);
}

void QueueFile::remove() {
    if (!file_.empty()) {
        fs::remove(std::exchange(file_, {}));
        lock_.reset();
    }
}

} // namespace lorikeet::ui
