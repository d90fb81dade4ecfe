#pragma once

#include <optional>

class LibRaw;

namespace lorikeet::io {

/// The level at which an unpacked file's sensor has saturated, if that is below the white level that the file declares
/// and would turn highlights pink.
std::optional<unsigned> find_early_saturation(LibRaw& raw);

/// Of green, with all that LibRaw subtracts.
unsigned black_level(const LibRaw& raw);

} // namespace lorikeet::io
