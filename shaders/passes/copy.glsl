// A pass with no neighbourhood work: all that it does is in finish().
void main() {
    ivec2 at = first_pixel();
    if (is_outside(at)) {
        return;
    }
    if (THREAD_PIXELS.x == 4) {
        store_four(at, load_four(at));
    } else {
        store(at, load(at));
    }
}
