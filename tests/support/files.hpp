#pragma once

#include "engine/io/photo.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

namespace lorikeet::test {

/// A new folder that is removed with all in it.
class Folder {
public:
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::string operator/(std::string_view name) const;

    /// Each returns the file's path, and makes the folders on the way.
    std::string write(std::string_view name, std::string_view bytes) const; // NOLINT(modernize-use-nodiscard)
    std::string save(std::string_view name, const Image& image) const;      // NOLINT(modernize-use-nodiscard)

    /// The relative paths of all files and empty folders inside, hidden ones too, in order.
    [[nodiscard]] std::vector<std::string> contents() const;

private:
    std::filesystem::path path_;
};

/// The format follows the extension.
Warnings save(const std::filesystem::path& file, const io::Photo& photo, io::Strip strip = io::Strip::nothing);
Image load(const std::filesystem::path& file);
std::string bytes_of(const std::filesystem::path& file);

std::filesystem::path source_folder();
/// Public files that others made; empty unless LORIKEET_TEST_DATA is set.
std::filesystem::path outside_data();

#define LORIKEET_NEEDS_OUTSIDE_DATA()                                                                                  \
    if (::lorikeet::test::outside_data().empty())                                                                      \
    GTEST_SKIP() << "LORIKEET_TEST_DATA is not set"

struct Finished {
    int status = 0;
    std::string out;
    std::string err;
};

Finished execute(const std::vector<std::string>& command);
/// Throws unless it succeeds; returns its standard output.
std::string output_of(const std::vector<std::string>& command);
std::string cli_path();
/// `environment` holds NAME=VALUE.
Finished cli(const std::vector<std::string>& arguments, const std::vector<std::string>& environment = {});

/// As decoded by ImageMagick, in 16 bits, after `operations`.
Image magick(const std::string& file, const std::vector<std::string>& operations = {});

/// Matches a function that throws `Kind` with `text` in its message.
template <class Kind>
auto throws(const std::string& text) {
    return testing::ThrowsMessage<Kind>(testing::HasSubstr(text));
}

} // namespace lorikeet::test
