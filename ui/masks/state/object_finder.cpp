#include "ui/masks/state/object_finder.hpp"

#include "engine/models/store.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QUrl>

namespace lorikeet::ui {
using recipe::MaskPart;
namespace {

std::optional<MaskPart> first_without_selection(const recipe::Recipe& steps) {
    for (const recipe::Mask& mask : recipe::masks_of(steps)) {
        if (const auto part = std::ranges::find_if(mask.parts, &MaskPart::lacks_selection); part != mask.parts.end()) {
            return *part;
        }
    }
    return std::nullopt;
}

} // namespace

ObjectFinder::ObjectFinder(Document& document) : document_(document) {
    connect(&document, &Document::opened, this, &ObjectFinder::start_over);
    connect(&document.device(), &Device::changed, this, [this] {
        start_over();
        engine_.reset();
    });
    connect(&document, &Document::changed, this, &ObjectFinder::complete_masks);
    connect(&working_, &Worker::busy_changed, this, &ObjectFinder::complete_masks, Qt::QueuedConnection);
    connect(&working_, &Worker::failed, this, [this](const QString& message) {
        problem_ = message;
        set_state(state_ == State::downloading ? State::needs_model : State::idle);
        Q_EMIT warned(status());
    });
}

QString ObjectFinder::status() const {
    switch (state_) {
    case State::needs_model: {
        const models::ModelEntry model = models::object_selector();
        const QString need =
            tr("Selecting objects needs Meta's Segment Anything 2.1, which is downloaded once from %1 (%2 MB).")
                .arg(QUrl(to_qt(model.weights.url)).host())
                .arg((model.bytes + 500'000) / 1'000'000);
        return problem_.isEmpty() ? need : need + ' ' + tr("That did not work: %1").arg(problem_);
    }
    case State::downloading:
        return tr("Downloading the model… %1 %").arg(int(100 * progress_));
    case State::encoding:
        return tr("Looking at the photo… %1 %").arg(int(100 * progress_));
    case State::idle:
    case State::ready:
        break;
    }
    return problem_;
}

void ObjectFinder::set_state(State state) {
    state_ = state;
    progress_ = 0;
    Q_EMIT changed();
}

void ObjectFinder::start_over() {
    glancing_.cancel();
    if (state_ != State::downloading) {
        working_.cancel();
        problem_.clear();
        set_state(State::idle);
    }
}

OnProgress ObjectFinder::progress_reporter(const std::stop_token& stop) {
    return [this, stop, shown = 0](double share) mutable {
        if (const int percent = int(100 * share); std::exchange(shown, percent) != percent) {
            working_.post(stop, [this, share] {
                progress_ = std::max(progress_, share);
                Q_EMIT changed();
            });
        }
    };
}

void ObjectFinder::prepare() {
    if (document_.photo() == nullptr || (state_ != State::idle && state_ != State::needs_model)) {
        return;
    }
    if (!models::object_selector().is_ready) {
        set_state(State::needs_model);
        return;
    }
    if (!engine_) {
        engine_ = std::make_shared<render::Engine>(document_.device().engine()->choice());
    }
    problem_.clear();
    set_state(State::encoding);
    MaskPart middle{recipe::Step(filters::find_mask_kind("object"))};
    middle.step.set("points", std::vector{0.5, 0.5});
    working_.append([this, middle, engine = engine_, photo = document_.snapshot().photo](const std::stop_token& stop) {
        engine->clear_cache();
        engine->select_object(photo->picture, middle,
                              {.cached = true, .stop = stop, .on_object_progress = progress_reporter(stop)});
        return [this] { set_state(State::ready); };
    });
}

void ObjectFinder::download() {
    problem_.clear();
    set_state(State::downloading);
    working_.append([this](const std::stop_token& stop) {
        models::fetch_model(models::object_selector(), progress_reporter(stop), stop);
        return [this] {
            state_ = State::idle;
            prepare();
        };
    });
}

Worker::Job ObjectFinder::job_for(const MaskPart& part, Answer answer) {
    return [engine = engine_, photo = document_.snapshot().photo, asked = MaskPart{part.step},
            answer = std::move(answer)](const std::stop_token& stop) -> Worker::Delivery {
        return std::bind_front(answer, engine->select_object(photo->picture, asked, {.cached = true, .stop = stop}));
    };
}

void ObjectFinder::find(const MaskPart& part, Answer answer) {
    working_.append(job_for(part, std::move(answer)));
}

void ObjectFinder::glance(const MaskPart& part, Answer answer) {
    glancing_.submit(job_for(part, std::move(answer)));
}

void ObjectFinder::complete_masks() {
    const std::optional<MaskPart> part = first_without_selection(document_.steps().recipe());
    if (!part || working_.is_busy() || !problem_.isEmpty()) {
        return;
    }
    if (state_ != State::ready) {
        const bool has_told = state_ == State::needs_model;
        prepare();
        if (state_ == State::needs_model && !has_told) {
            Q_EMIT warned(tr("An object mask is left out for now. %1 See Steps > Networks.").arg(status()));
        }
        return;
    }
    find(*part, [this](const filters::SelectionPtr& selection) {
        document_.steps().amend(recipe::with_parts_changed(document_.steps().recipe(), [&](MaskPart& each) {
            if (each.lacks_selection() && filters::Prompts::of(each.settings()).text() == selection->prompts) {
                each.selection = selection;
            }
        }));
    });
}

} // namespace lorikeet::ui
