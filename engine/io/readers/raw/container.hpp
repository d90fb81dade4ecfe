#pragma once

// What a camera's RAW file says in its own structure, and LibRaw does not pass on.

#include "engine/io/readers/decoder.hpp"

namespace lorikeet::io {

/// Many are TIFF files whose first picture is a thumbnail, so this must be asked before a file is taken for a TIFF.
bool is_raw(const Input& input);

/// Empty for the few kinds that are neither TIFF inside, CR3 nor RAF.
Exif read_raw_exif(const Input& input);

struct DngFields {
    /// In stops.
    double baseline_exposure = 0;
    /// In pixels of the whole sensor.
    std::optional<Rect> default_crop;
    bool is_jpeg_xl = false;
    /// OpcodeList2, which has the gain maps.
    std::string opcodes;
};

/// Of any other file, the defaults.
DngFields read_dng_fields(const Input& input);

} // namespace lorikeet::io
