#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/convert_profile.glsl"
#include "filters/lut_3d.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters::library {
namespace {

struct ProfileFile : Attachment {
    io::Profile profile;
};

std::shared_ptr<const Attachment> load(const std::filesystem::path& path) {
    auto loaded = std::make_shared<ProfileFile>();
    loaded->profile = io::Profile::read(path);
    return loaded;
}

io::Profile target_of(const Settings& settings, const Attachment* attachment) {
    if (attachment != nullptr) {
        return dynamic_cast<const ProfileFile&>(*attachment).profile;
    }
    const std::string& name = settings.text("to");
    if (name == "srgb") {
        return io::Profile::srgb();
    }
    return name == "display-p3" ? io::Profile::display_p3() : io::Profile::adobe_rgb();
}

/// For profiles that are made of tables themselves.
PixelOp through_a_cube(const io::Profile& from, const io::Profile& to) {
    constexpr int side = 52; // Every fifth 8-bit level.
    std::vector<float> cube;
    for (int i = 0; i < side * side * side; ++i) {
        for (const int index : {i % side, i / side % side, i / side / side}) {
            cube.push_back(float(index) / (side - 1));
        }
    }
    io::convert_colors(cube, from, to);
    return per_pixel<shaders::lut_3d>("lut_3d", make_table(std::move(cube)), side, shaders::vec3(0), shaders::vec3(1));
}

Operations build(const Context& step) {
    const io::Profile target = target_of(step, step.attachment.get());
    if (step.profile == target || (target == io::Profile::srgb() && step.profile.is_like_srgb())) {
        return {};
    }
    std::optional<io::MatrixConversion> conversion = io::matrix_conversion(step.profile, target);
    if (!conversion) {
        return {through_a_cube(step.profile, target)};
    }
    const auto row = [&matrix = conversion->matrix](std::size_t i) {
        return shaders::vec3(matrix[3 * i], matrix[3 * i + 1], matrix[3 * i + 2]);
    };
    return {per_pixel<shaders::convert_profile>("convert_profile", make_table(std::move(conversion->decode)), row(0),
                                                row(1), row(2), make_table(std::move(conversion->encode)),
                                                io::MatrixConversion::curve_points)};
}

} // namespace

Filter convert_profile() {
    return {
        .name = "convert-profile",
        .title = "Convert Profile",
        .category = Category::color,
        .help = "Converts to another colour profile, so that later steps treat all photos alike. Colours that it "
                "cannot hold are clipped.",
        .params =
            {
                choice("to", {"srgb", "display-p3", "adobe-rgb"}, "The profile, unless a file is given."),
                file("An RGB ICC profile.", {}, {".icc", ".icm"}),
            },
        .build = build,
        .example = "to=display-p3",
        .output_profile = target_of,
        .load = load,
        .file_is_optional = true,
    };
}

} // namespace lorikeet::filters::library
