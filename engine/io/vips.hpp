#pragma once

// Private to engine/io.

#include "engine/io/photo.hpp"

#include <vips/vips8>

#include <string>

namespace lorikeet::io {

/// Safe to call again.
void start_vips();

/// libvips has one log of errors for all threads. This clears it, unless another thread may be about to read it.
class VipsWork {
public:
    VipsWork();
    VipsWork(const VipsWork&) = delete;
    VipsWork& operator=(const VipsWork&) = delete;
    ~VipsWork();
};

/// The first line that libvips logged about a failure, without the name of its operation. Clears the log.
std::string take_vips_error();

/// Empty if there is no such field.
std::string blob(const vips::VImage& image, const char* field);
void set_blob(vips::VImage& image, const char* field, std::string_view bytes);

/// What a file says about its picture: EXIF, XMP, IPTC, comments and resolution, without orientation and thumbnail.
class Metadata {
public:
    explicit Metadata(const vips::VImage& source);

    /// `image` must not be shared yet.
    void apply_to(vips::VImage& image, Strip strip) const;

private:
    vips::VImage fields_;
    double x_resolution_;
    double y_resolution_;
};

} // namespace lorikeet::io
