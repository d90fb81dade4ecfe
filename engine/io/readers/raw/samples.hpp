#pragma once

#include "engine/io/readers/raw/container.hpp"

class LibRaw;

namespace lorikeet::io {

/// The samples of a file that LibRaw has unpacked, as Sensor describes them but not yet upright.
class SensorSamples {
public:
    /// Nothing for a sensor that `develop` does not know: one that is diagonal, has four colours or oblong pixels.
    /// `crop` is within the visible area, and `white` is where it saturates. `raw` must outlive it.
    static std::optional<SensorSamples> of(LibRaw& raw, const Rect& crop, int orientation, const DngFields& dng,
                                           unsigned white);

    /// Without its plain development.
    [[nodiscard]] const Sensor& sensor() const { return sensor_; }
    void read(int top, const Image& strip) const;

private:
    SensorSamples(LibRaw& raw, const Rect& crop, int orientation, unsigned white);

    /// The place in the visible area of an upright pixel.
    [[nodiscard]] std::pair<int, int> stored_place(int x, int y) const;
    /// With the second green as 3.
    [[nodiscard]] int stored_color(int x, int y) const;
    [[nodiscard]] float black_at(int x, int y, int color) const;
    [[nodiscard]] bool find_pattern();
    void find_colors();
    void find_shading(const DngFields& dng);

    LibRaw* raw_;
    Rect crop_;
    int orientation_;
    float white_;
    Sensor sensor_;
};

} // namespace lorikeet::io
