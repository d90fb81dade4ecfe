#include "engine/filters/warps/lens_profile.hpp"

#include "engine/core/system/platform.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>
#include <lensfun.h>

#include <map>
#include <mutex>

namespace lorikeet::filters {
namespace {

struct Match {
    const lfCamera* camera = nullptr;
    const lfLens* lens = nullptr;
};

/// lensfun's lists end in null, and have the best first.
template <class Entry>
std::vector<const Entry*> entries_of(const Entry** list) {
    const std::unique_ptr<const Entry*, decltype(&lf_free)> owned(list, lf_free);
    std::vector<const Entry*> entries;
    for (; list != nullptr && *list != nullptr; ++list) {
        entries.push_back(*list);
    }
    return entries;
}

/// It is read once, as that takes a tenth of a second. A search takes milliseconds, so its results are kept too.
class Database {
public:
    Database() {
        // A portable copy of the program carries its own.
        data_.LoadDirectory(
            to_utf8(platform::program_path().parent_path().parent_path() / "share/lorikeet/lensfun").c_str());
        data_.Load();
    }

    Match find(const io::Optics& optics) {
        const std::scoped_lock lock(mutex_);
        constexpr std::size_t most_kept = 256;
        if (matches_.size() > most_kept) {
            matches_.clear();
        }
        const auto [entry, is_new] = matches_.try_emplace({optics.camera_maker, optics.camera, optics.lens});
        return is_new ? entry->second = search(optics) : entry->second;
    }

private:
    [[nodiscard]] Match search(const io::Optics& optics) const {
        std::vector<const lfCamera*> cameras =
            entries_of(data_.FindCameras(optics.camera_maker.c_str(), optics.camera.c_str()));
        if (cameras.empty()) {
            return {};
        }
        // The name of a mount starts in lower case if its lens is built in.
        const bool is_built_in = cameras.front()->Mount != nullptr && *cameras.front()->Mount >= 'a';
        if (!is_built_in && optics.lens.empty()) {
            return {cameras.front()};
        }
        const std::vector<const lfLens*> lenses =
            entries_of(data_.FindLenses(cameras.front(), nullptr, is_built_in ? nullptr : optics.lens.c_str()));
        return {cameras.front(), lenses.empty() ? nullptr : lenses.front()};
    }

    lfDatabase data_;
    std::mutex mutex_;
    std::map<std::array<std::string, 3>, Match> matches_;
};

} // namespace

LensProfile::LensProfile(const io::Optics& optics, Size original) {
    if (optics.camera.empty() || optics.camera_maker.empty()) {
        problem_ = "the photo does not say what camera took it";
        return;
    }
    static Database database;
    const auto [camera, lens] = database.find(optics);
    if (camera == nullptr) {
        problem_ = fmt::format("the camera '{}' is unknown to lensfun", optics.camera);
    } else if (lens == nullptr) {
        problem_ = optics.lens.empty() ? "the photo does not name its lens"
                                       : fmt::format("the lens '{}' is unknown to lensfun", optics.lens);
    } else if (optics.focal_length == 0 && lens->MinFocal != lens->MaxFocal) {
        problem_ = "the photo does not say at what focal length it was taken";
    } else if (std::min(original.width, original.height) > 2) {
        constexpr float far_away = 1000;
        auto modifier = std::make_shared<lfModifier>(lens, camera->CropFactor, original.width, original.height);
        const int made = modifier->Initialize(
            lens, LF_PF_F32, optics.focal_length > 0 ? float(optics.focal_length) : lens->MinFocal,
            float(optics.f_number), far_away, 1, lens->Type,
            LF_MODIFY_DISTORTION | LF_MODIFY_TCA | (optics.f_number > 0 ? LF_MODIFY_VIGNETTING : 0), false);
        name_ = lens->Model;
        has_fringes_ = (made & LF_MODIFY_TCA) != 0;
        modifier_ = std::move(modifier);
    }
}

// lensfun counts from the middle of the first pixel.

Point LensProfile::seen_at(Point place, std::size_t color) const {
    std::array<float, 6> seen{};
    const bool moves = modifier_ && modifier_->ApplySubpixelGeometryDistortion(float(place.x - 0.5),
                                                                               float(place.y - 0.5), 1, 1, seen.data());
    return moves ? Point{seen.at(2 * color) + 0.5, seen.at(2 * color + 1) + 0.5} : place;
}

double LensProfile::gain_at(Point place) const {
    alignas(16) std::array<float, 4> pixel{1, 1, 1, 1};
    if (modifier_) {
        modifier_->ApplyColorModification(pixel.data(), float(place.x - 0.5), float(place.y - 0.5), 1, 1,
                                          LF_CR_4(RED, GREEN, BLUE, UNKNOWN), sizeof(pixel));
    }
    return std::clamp(pixel[1], 0.05F, 20.0F);
}

} // namespace lorikeet::filters
