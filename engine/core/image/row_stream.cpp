#include "engine/core/image/row_stream.hpp"

#include <cstring>
#include <stdexcept>

namespace lorikeet {

RowWindow::RowWindow(const Image& whole)
    : stream_{whole.size(), whole.depth(), whole.opaque()}, held_(ImagePart::whole(whole)) {}

RowWindow::RowWindow(RowStream stream, std::shared_ptr<Allocator> allocator)
    : stream_(std::move(stream)), allocator_(std::move(allocator)) {}

const ImagePart& RowWindow::reach(int top, int bottom) {
    if (top < held_.rect.y) {
        throw std::logic_error("rows were asked for after they had been let go");
    }
    // Rows that nobody wants still have to be read.
    const int skipped = round_up(64, stream_.strip_rows);
    while (held_.rect.bottom() + skipped <= top) {
        read_on(held_.rect.bottom(), held_.rect.bottom() + skipped);
    }
    if (bottom > held_.rect.bottom()) {
        read_on(top, bottom);
    }
    return held_;
}

void RowWindow::read_on(int top, int bottom) {
    const auto [width, height] = size();
    const int read = held_.rect.bottom();
    const Rect next =
        Rect::between(0, std::min(top, read), width, std::min(round_up(bottom, stream_.strip_rows), height));
    if (next.height > memory_.height()) {
        // Later strips are mostly a little higher than the first, which has no margin above it.
        memory_ = Image({width, std::min(next.height + next.height / 4, height - next.y)}, depth(), *allocator_);
        memory_.set_opaque(opaque());
    }
    if (read > next.y) {
        std::memmove(memory_.row(0), held_.pixels.row(next.y - held_.rect.y), memory_.stride() * (read - next.y));
    }
    held_ = {memory_.part(Rect::of(next.size())), next};
    stream_.read(read, held_.at(Rect::between(0, read, width, next.bottom())));
}

} // namespace lorikeet
