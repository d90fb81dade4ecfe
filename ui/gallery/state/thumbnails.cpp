#include "ui/gallery/state/thumbnails.hpp"

#include "engine/recipe/development.hpp"
#include "ui/canvas/state/frames.hpp"
#include "ui/common/state/qt_images.hpp"

namespace lorikeet::ui {
namespace {

double scale_to_fit(Size size, QSize bounds) {
    return std::min({1.0, double(bounds.width()) / size.width, double(bounds.height()) / size.height});
}

} // namespace

QImage make_thumbnail(const io::Picture& picture, Size full_size, const recipe::Recipe& steps, QSize bounds,
                      const std::stop_token& stop) {
    try {
        // A photo without an edit is shown as it would open.
        const recipe::Recipe light =
            Scene{.recipe = steps.empty() ? recipe::with_development({}) : steps}.without_networks().recipe;
        // An engine of its own waits for no other work.
        render::Engine engine({});
        return to_qimage(engine
                             .render(picture, light,
                                     {.scale = scale_to_fit(render::output_size(light, full_size), bounds),
                                      .depth = Depth::u8,
                                      .full_size = full_size,
                                      .threads = 1,
                                      .stop = stop})
                             .picture);
    } catch (const Error&) {
        return {};
    }
}

QImage read_thumbnail(const std::filesystem::path& file, QSize bounds, const std::stop_token& stop,
                      const recipe::Recipe& steps) {
    try {
        int least_side = std::max(bounds.width(), bounds.height());
        std::optional<Size> full_size;
        if (!steps.empty()) {
            // A close crop needs more of the pixels.
            const Size size = full_size.emplace(io::open_photo(file).size);
            const double scale = scale_to_fit(render::output_size(steps, size), bounds);
            least_side = std::max(least_side, int(scale * std::min(size.width, size.height)));
        }
        const io::UnreadPhoto unread =
            io::open_photo(file, least_side, steps.empty() ? io::RawReading::sensor : recipe::raw_reading_for(steps));
        if (Image::bytes_needed(unread.size, unread.depth) > 512 * mebibyte) {
            return {};
        }
        const io::Picture picture = unread.decode(*heap(), stop).picture;
        return make_thumbnail(picture, full_size.value_or(picture.pixels.size()), steps, bounds, stop);
    } catch (const std::exception&) {
        return {};
    }
}

Thumbnails::Thumbnails(int threads, std::size_t most_bytes) : ready_(qsizetype(most_bytes)), workers_(threads) {
    for (const Worker& worker : workers_) {
        connect(&worker, &Worker::busy_changed, this, &Thumbnails::make_next, Qt::QueuedConnection);
    }
}

QImage Thumbnails::get(std::size_t id, Maker make) {
    const QImage* const image = ready_.object(id);
    if (!in_hand_.contains(id) && (image == nullptr || !current_.contains(id))) {
        std::erase_if(wanted_, [&](const auto& wish) { return wish.first == id; });
        wanted_.emplace_back(id, std::move(make));
        if (constexpr std::size_t screenful = 160; wanted_.size() > screenful) {
            wanted_.pop_front();
        }
        make_next();
    }
    return image != nullptr ? *image : QImage();
}

void Thumbnails::make_next() {
    for (Worker& worker : workers_) {
        if (wanted_.empty() || worker.is_busy()) {
            continue;
        }
        const auto wish = std::move(wanted_.back());
        wanted_.pop_back();
        in_hand_.insert(wish.first);
        current_.insert(wish.first);
        worker.append([this, wish](const std::stop_token& stop) {
            return [this, id = wish.first, image = wish.second(stop)] {
                in_hand_.erase(id);
                ready_.insert(id, new QImage(image), image.sizeInBytes() + 100);
                Q_EMIT made(id);
                if (!is_busy()) {
                    Q_EMIT finished();
                }
            };
        });
    }
}

} // namespace lorikeet::ui
