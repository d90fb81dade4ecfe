#pragma once

#include "app/python/native/arrays.hpp"
#include "app/python/native/calls.hpp"
#include "app/python/native/steps.hpp"
#include "engine/render/engine.hpp"

namespace lorikeet::python {

/// What a photo has beside its pixels.
struct About {
    /// It has pixels only if they are RAW data.
    io::Picture picture;
    io::Origin origin;
    /// Where it was read from, if anywhere.
    std::filesystem::path file;
    /// Whether the pixels were made from RAW data that is no longer there.
    bool is_developed = false;
};

/// Plain pixels that stay with their engine: in the GPU's memory, if that is where it works.
struct Resident {
    Image pixels;
    /// Of the array that they came from.
    int channels = 4;
};

struct Given {
    /// Nothing stands for the RAW data of `about`.
    std::variant<std::monostate, Array, Resident> pixels;
    About about;
};

struct Made {
    /// Packed, or resident; or empty if they went to the caller's array.
    Resident result;
    About about;
    Warnings warnings;
};

struct EngineOptions {
    std::string device;
    std::string precision;
    std::optional<std::size_t> gpu_memory;
    std::optional<int> threads;
    std::optional<double> max_megapixels;
};

/// An Engine that starts from Python's arrays and ends in them. Any thread may use it.
class ArrayEngine {
public:
    explicit ArrayEngine(const EngineOptions& options);

    [[nodiscard]] const std::shared_ptr<render::Engine>& engine() const { return engine_; }
    /// For as long as a call works for it.
    [[nodiscard]] Host::Scope enter() const { return Host::Scope(engine_->host()); }

    /// The result has the channels of `out`, or else as few as hold it and no fewer than were given. Throws a
    /// UsageError if it does not fit `out`.
    Made apply(Call& call, const Steps& steps, const Given& given, const std::optional<Array>& out) const;
    /// The same for a result that stays.
    Made keep(Call& call, const Steps& steps, const Given& given) const;

    /// Borrowed if it can be. Whether RGBA is opaque has not been looked at.
    [[nodiscard]] io::Picture picture_of(const Given& given) const;
    /// In a block of its own, with at least `channels`.
    [[nodiscard]] Image packed(const Image& pixels, int channels) const;

private:
    struct Job;
    [[nodiscard]] Job prepare(const Call& call, const Steps& steps, const Given& given, bool stays) const;
    [[nodiscard]] bool is_sooner_on_cpu(const Job& job) const;
    Made run(Call& call, Job& job, const std::function<render::Rendered()>& work) const;
    render::Rendered through_plain_copies(Job& job) const;
    render::Rendered in_place(Job& job, const std::optional<Array>& out) const;

    std::shared_ptr<render::Engine> engine_;
    bool is_automatic_;
};

} // namespace lorikeet::python
