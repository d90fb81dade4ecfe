#include "ui/editor/state/step_files.hpp"

#include "engine/core/text/text.hpp"
#include "engine/recipe/lightroom.hpp"
#include "engine/recipe/sidecar.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QResource>
#include <fmt/format.h>

namespace lorikeet::ui {
using recipe::Step;
namespace fs = std::filesystem;
namespace {

std::string extension_of(const fs::path& file) {
    return lower_case(to_utf8(file.extension()));
}

/// Null if its extension means none.
const filters::Filter* filter_for(const fs::path& file) {
    for (const filters::Filter& filter : filters::registry()) {
        for (const filters::Param& param : filter.params) {
            if (std::ranges::count(param.own_extensions, extension_of(file)) > 0) {
                return &filter;
            }
        }
    }
    return nullptr;
}

const filters::Filter& kernel_filter() {
    return *std::ranges::find_if(filters::registry(), [](const filters::Filter& filter) {
        return filter.param_with(filters::Role::source_code) != nullptr;
    });
}

/// Empty unless the step is a kernel.
std::string kernel_file_of(const Step& step) {
    return &step.filter() == &kernel_filter() ? step.settings().text("file") : "";
}

fs::file_time_type written_at(const std::string& file) {
    std::error_code missing;
    return fs::last_write_time(to_path(file), missing);
}

bool classifies(const Step& step) {
    const std::optional<nn::PictureJob> job = step.network();
    return job && job->meaning == nn::Meaning::scores;
}

} // namespace

StepFiles::StepFiles(StepStack& steps) : steps_(steps) {
    // An editor saves in several strokes, often by replacing the file, which only its folder then notices.
    settled_.setSingleShot(true);
    settled_.setInterval(80);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &settled_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &settled_, qOverload<>(&QTimer::start));
    connect(&settled_, &QTimer::timeout, this, &StepFiles::reload_changed);
    connect(&steps, &StepStack::changed, this, &StepFiles::watch_kernels);
    connect(&reading_, &Worker::failed, this, &StepFiles::failed);
}

bool StepFiles::takes(const fs::path& file, bool is_alone) {
    // Those that come along with photos are theirs.
    if (recipe::is_sidecar(file) || extension_of(file) == ".xmp") {
        return is_alone && (recipe::is_sidecar(file) || recipe::looks_like_lightroom_preset(file));
    }
    // Photos often come with another program's JSON. One that is dropped alone is meant, and is told what is wrong.
    return extension_of(file) == ".json" ? is_alone || recipe::looks_like_preset(file) : filter_for(file) != nullptr;
}

void StepFiles::warn_of(const recipe::Preset& preset, const fs::path& file) {
    if (!preset.left_out.empty()) {
        Q_EMIT warned(tr("%1: %2").arg(path_text(file.filename()), to_qt(preset.warning())));
    }
}

void StepFiles::add(const fs::path& file) {
    if (const filters::Filter* const filter = filter_for(file)) {
        add(*filter, file);
        return;
    }
    reading_.append([this, file](const std::stop_token&) {
        return [this, file, preset = recipe::read_preset(file)] {
            warn_of(preset, file);
            steps_.add(preset.recipe, path_text(file.stem()));
        };
    });
}

void StepFiles::add(const filters::Filter& filter, const fs::path& file) {
    reading_.append([this, &filter, file](const std::stop_token&) {
        return [this, step = Step(filter, file)] {
            classifies(step) ? Q_EMIT classifier_read(step) : steps_.add({step}, title_of(step));
        };
    });
}

void StepFiles::load_preset(const fs::path& file) {
    reading_.append([this, file](const std::stop_token&) {
        return [this, file, preset = recipe::read_preset(file)] {
            warn_of(preset, file);
            steps_.replace(recipe::with_look(steps_.recipe(), preset.recipe), tr("Load Preset"));
        };
    });
}

void StepFiles::change_file(const std::string& id, const fs::path& file) {
    const std::optional<std::size_t> index = steps_.index_of(id);
    if (!index) {
        return;
    }
    reading_.append([this, id, &filter = steps_.recipe()[*index].filter(), file](const std::stop_token&) {
        return [this, id, fresh = Step(filter, file)] {
            const std::optional<std::size_t> now = steps_.index_of(id);
            if (classifies(fresh)) {
                Q_EMIT classifier_read(fresh);
            } else if (now && &steps_.recipe()[*now].filter() == &fresh.filter()) {
                steps_.update(steps_.recipe()[*now].carried_over_to(fresh), tr("Change File"));
            }
        };
    });
}

void StepFiles::new_kernel() {
    const fs::path folder = platform::data_folder() / "kernels";
    reading_.append([this, folder](const std::stop_token&) {
        fs::path file;
        for (int count = 1; file.empty() || fs::exists(file); ++count) {
            file = folder / fmt::format("kernel-{}.glsl", count);
        }
        write_file(file, QResource(":/kernels/hue.glsl").uncompressedData().toStdString(), IfExists::fail);
        return [this, file, step = Step(kernel_filter(), file)] {
            steps_.add({step}, title_of(step));
            Q_EMIT kernel_made(file);
        };
    });
}

QString StepFiles::problem_of(const Step& step) const {
    const auto found = watched_.find(kernel_file_of(step));
    return found != watched_.end() ? found->second.problem : QString();
}

void StepFiles::watch_kernels() {
    for (const Step& step : steps_.recipe()) {
        if (const std::string file = kernel_file_of(step); !file.empty() && !watched_.contains(file)) {
            watched_[file].written = written_at(file);
            watcher_.addPaths({to_qt(file), path_text(to_path(file).parent_path())});
        }
    }
}

void StepFiles::reload_changed() {
    for (auto& [file, watched] : watched_) {
        if (const fs::file_time_type now = written_at(file); std::exchange(watched.written, now) != now) {
            watcher_.addPath(to_qt(file));
            reload(file);
        }
    }
}

void StepFiles::reload(const std::string& file) {
    const auto report = [this, file](const QString& problem) {
        watched_[file].problem = problem;
        Q_EMIT problems_changed();
    };
    reading_.append([this, file, report](const std::stop_token&) -> Worker::Delivery {
        try {
            return [this, file, report, fresh = Step(kernel_filter(), to_path(file))] {
                recipe::Recipe recipe = steps_.recipe();
                for (Step& step : recipe) {
                    step = kernel_file_of(step) == file ? step.carried_over_to(fresh) : step;
                }
                steps_.replace(std::move(recipe), tr("Reload %1").arg(title_of(fresh)));
                report({});
            };
        } catch (const Error& error) {
            const QString name = path_text(to_path(file).filename());
            return [report, problem = to_qt(error.what()).replace(to_qt(file), name)] { report(problem); };
        }
    });
}

} // namespace lorikeet::ui
