#pragma once

#include "engine/batch/codec.hpp"

#include <variant>

namespace lorikeet::batch {

/// How one photo gets from its file, through the steps, into another file.
struct Conversion {
    const recipe::Recipe& recipe;
    /// Its stop token stops all of it.
    io::SaveOptions options;
    /// For the steps, which work at full size and at the depth that the format stores.
    render::Request request;
    Codec codec = Codec::automatic;
    /// Whether the CPU's codecs and the steps take turns, strip by strip, as far as all three allow.
    bool in_strips = false;
};

struct Converted : render::Outcome {
    render::Backend decoder = render::Backend::cpu;
    render::Backend encoder = render::Backend::cpu;
    /// Wall times, without any wait for memory or for the engine.
    double read_ms = 0;
    double write_ms = 0;
    /// Of that, for handing finished bytes to the system. The CPU's encoders do so as they go.
    double store_ms = 0;
};

using Source = std::variant<io::UnreadPhoto, io::StreamedPhoto>;

/// Writes to an empty file, which messages call `name`. Where the GPU decodes, renders and encodes, only compressed
/// bytes cross the bus. Throws a FileError if the file cannot hold the result or is read by a step, and what the engine
/// throws.
Converted convert(render::Engine& engine, Source source, const Conversion& conversion, const platform::File& file,
                  const std::filesystem::path& name);

/// Returns the size of the result, or throws what convert() would before it decodes.
Size check_result(const recipe::Recipe& recipe, Size size, io::Format format, const std::filesystem::path& name);

/// How the result of `recipe` on a photo of this size is to be stored.
io::Origin origin_after(const recipe::Recipe& recipe, Size size, io::Origin origin);

} // namespace lorikeet::batch
