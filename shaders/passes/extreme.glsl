// The host defines PICK as min or max. Arguments: the reach across, and down.
void main() {
    ivec2 at = first_pixel();
    if (is_outside(at)) {
        return;
    }
    vec4 picked = load(at);
    for (int dy = -int_value(1); dy <= int_value(1); ++dy) {
        for (int dx = -int_value(0); dx <= int_value(0); ++dx) {
            picked = PICK(picked, load(at + ivec2(dx, dy)));
        }
    }
    store(at, picked);
}
