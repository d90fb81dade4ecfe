#pragma once

#include "engine/core/image/point_map.hpp"
#include "engine/io/optics.hpp"

#include <memory>

struct lfModifier; // NOLINT(readability-identifier-naming): lensfun's

namespace lorikeet::filters {

/// What lensfun's database knows of the lens that took a photo. Places are in pixels of the upright original.
class LensProfile {
public:
    /// Of no lens.
    LensProfile() = default;
    LensProfile(const io::Optics& optics, Size original);

    /// As the database has it.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Why nothing is corrected, for the user; empty if something is.
    [[nodiscard]] const std::string& problem() const { return problem_; }
    [[nodiscard]] bool has_fringes() const { return has_fringes_; }

    /// Where the lens put what belongs at `place`, for red (0), green or blue.
    [[nodiscard]] Point seen_at(Point place, std::size_t color) const;
    /// The factor that makes up for the light that is lost there.
    [[nodiscard]] double gain_at(Point place) const;

private:
    std::shared_ptr<const lfModifier> modifier_;
    bool has_fringes_ = false;
    std::string name_;
    std::string problem_;
};

} // namespace lorikeet::filters
