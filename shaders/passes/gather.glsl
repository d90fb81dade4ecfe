// Runs the shared function GATHER for each pixel.
void main() {
    ivec2 at = first_pixel();
    if (!is_outside(at)) {
        store(at, GATHER(0, at ARGUMENTS));
    }
}
