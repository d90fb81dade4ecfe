#pragma once

#include "engine/filters/filter.hpp"
#include "engine/io/photo.hpp"

namespace lorikeet::filters {

/// In fractions of the original. A handle may lie off the photo.
constexpr double least_place = -2;
constexpr double most_place = 3;

/// What the weights of a part of a mask are made from.
enum class MaskInput : std::uint8_t { position, picture, strokes, image, network, object, other_mask };

/// A kind of part is declared as a filter is, and so is typed, checked, stored and shown by the same code. It has a
/// `build` if its input is the position or the picture.
struct MaskKind : Filter {
    MaskInput input = MaskInput::position;
};

struct MaskImage : Attachment {
    io::Picture picture;
};

std::span<const MaskKind> mask_kinds();
/// Throws a UsageError that names the nearest kind.
const MaskKind& find_mask_kind(std::string_view name);

/// `combine`, `invert`, `refine` and `mix` are settings of every kind.
bool is_common_to_masks(const Param& param);

/// Paints everything in one colour, which shows a mask. It is in no registry, and no user can name it.
const Filter& solid_color_filter();
/// The same, for weights that are to be written as they are, whatever the photo's profile was.
const Filter& plain_grey_filter();

} // namespace lorikeet::filters
