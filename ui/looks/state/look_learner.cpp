#include "ui/looks/state/look_learner.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"
#include "engine/training/look.hpp"
#include "ui/common/state/qt_images.hpp"
#include "ui/common/state/qt_text.hpp"

#include <fmt/format.h>

namespace lorikeet::ui {
namespace fs = std::filesystem;
namespace {

/// Named after the folder of edits. Presets may refer to an earlier look, so none is replaced.
fs::path keep(const std::string& onnx, const fs::path& edits) {
    const std::string name = to_utf8((fs::absolute(edits) / "").lexically_normal().parent_path().filename());
    for (int number = 1;; ++number) {
        const fs::path file = platform::data_folder() / "looks" / to_path(fmt::format("{}-{}.onnx", name, number));
        if (!fs::exists(fs::symlink_status(file))) {
            write_file(file, onnx, IfExists::fail);
            return file;
        }
    }
}

} // namespace

LookLearner::LookLearner() {
    connect(&worker_, &Worker::busy_changed, this, &LookLearner::state_changed);
    connect(&worker_, &Worker::failed, this, &LookLearner::failed);
}

void LookLearner::start(std::shared_ptr<render::Engine> engine, Order order) {
    has_begun_ = false;
    enough_ = {};
    worker_.append([this, engine = std::move(engine), order = std::move(order), enough = enough_.get_token()](
                       const std::stop_token& cancelled) { return learn(*engine, order, enough, cancelled); });
}

void LookLearner::stop() {
    if (has_begun_) {
        enough_.request_stop();
    } else {
        worker_.cancel();
    }
}

Worker::Delivery LookLearner::learn(render::Engine& engine, const Order& order, const std::stop_token& enough,
                                    const std::stop_token& cancelled) {
    const auto post = std::bind_front(&Worker::post, &worker_, cancelled);
    const auto warn = [&](const Warnings& warnings) {
        for (const std::string& warning : warnings) {
            post([this, warning] { Q_EMIT warned(to_qt(warning)); });
        }
    };
    const training::PhotoPairs found =
        training::find_pairs(order.before, order.after, training::LookExamples::side, cancelled);
    warn(found.warnings);
    const auto on_progress = [&, count = int(found.pairs.size())](double share) {
        post([=, this] { Q_EMIT reading(round_to_int(share * count), count); });
    };
    on_progress(0);
    const training::LookExamples examples(found.pairs, 1, on_progress, cancelled);
    post([this, before = to_qimage(examples.small_before), after = to_qimage(examples.small_after)] {
        Q_EMIT read(before, after);
    });

    training::LookTraining training(engine, examples, {.seconds = order.seconds});
    training::TrainingProgress progress;
    // Previews get at most about a tenth of the time.
    for (double next_preview = 0; progress.share < 1 && !enough.stop_requested();) {
        throw_if_stopped(cancelled);
        progress = training.advance();
        warn(progress.warnings);
        QImage preview;
        if (progress.seconds >= next_preview || progress.share >= 1) {
            const Stopwatch watch;
            preview = to_qimage(training.preview());
            next_preview = progress.seconds + std::min(watch.milliseconds() / 100, 2.0);
        }
        post([this, preview, share = progress.share, error = training.error_in_levels(progress.loss)] {
            has_begun_ = true;
            Q_EMIT advanced(share, error, preview);
        });
    }
    if (const std::optional<std::string> doubt = training.doubt(progress.loss)) {
        warn({*doubt});
    }
    return [this, file = keep(training.onnx(), order.after)] { Q_EMIT learned(file); };
}

} // namespace lorikeet::ui
