// What must hold for any filter. A new one is covered as soon as it is registered.

#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

#include <random>

namespace lorikeet::test {
namespace {

using filters::Filter;
using filters::Param;
using recipe::Step;

struct Case {
    Size size;
    Depth depth;
    bool alpha;
};

constexpr std::array cases{
    Case{{67, 45}, Depth::u8, false}, Case{{131, 37}, Depth::u8, true},  Case{{33, 90}, Depth::u16, false},
    Case{{50, 51}, Depth::u16, true}, Case{{77, 29}, Depth::f32, false}, Case{{41, 63}, Depth::f32, true},
    Case{{1, 1}, Depth::u8, true},    Case{{1, 259}, Depth::u8, false},  Case{{261, 3}, Depth::u8, false},
};

class EveryFilter : public testing::TestWithParam<std::string> {
protected:
    /// Runs `check` on each kind of image, with other random settings each time.
    void for_each_case(const std::function<void(const Image&, const Step&)>& check) {
        for (const Case& kind : cases) {
            const Step step = random_step(kind.size);
            SCOPED_TRACE(fmt::format("{} on {}x{}, {} bytes a pixel, alpha {}", step.text(), kind.size.width,
                                     kind.size.height, bytes_per_pixel(kind.depth), kind.alpha));
            check(random_image(kind.size, kind.depth, kind.alpha, unsigned(random_())), step);
        }
    }

    [[nodiscard]] testing::AssertionResult agree(const Image& a, const Image& b) const {
        return are_close(a, b, 1, filter_.has_threshold ? 0.002 : 0);
    }

    [[nodiscard]] Step example() const { return example_with_file(filter_); }

private:
    filters::Value random_value(const Param& param, const filters::Value& otherwise) {
        const auto between = [&](double low, double high) {
            return std::uniform_real_distribution(low, high)(random_);
        };
        if (param.type == filters::ParamType::boolean) {
            return random_() % 2 == 0;
        }
        if (param.type == filters::ParamType::choice) {
            return param.choices[random_() % param.choices.size()];
        }
        if (param.type != filters::ParamType::number && param.type != filters::ParamType::integer) {
            return otherwise;
        }
        // Lengths near the size of the test images tell more than lengths far beyond it.
        const double value = param.unit == "px"
                                 ? param.min + std::pow(between(0, 1), 2) * std::min(param.max - param.min, 60.0)
                                 : between(param.min, param.max);
        return param.type == filters::ParamType::integer ? std::round(value) : value;
    }

    Step random_step(Size size) {
        for (int attempt = 0; attempt < 1000; ++attempt) {
            Step step = example();
            std::vector<std::pair<std::string, filters::Value>> changes;
            for (const Param& param : step.params()) {
                if (param.type != filters::ParamType::file) {
                    const bool keep = random_() % 3 == 0;
                    changes.emplace_back(param.name,
                                         keep ? param.initial : random_value(param, step.settings().at(param.name)));
                }
            }
            try {
                step.set(changes);
                if (render::output_size({step}, size).area() < 100'000) {
                    return step;
                }
            } catch (const Error&) {
                continue; // These settings do not go together, or not with this size.
            }
        }
        throw std::logic_error("found no valid settings");
    }

    const Filter& filter_ = filters::find_filter(GetParam());
    std::seed_seq seed_{GetParam().begin(), GetParam().end()};
    std::mt19937 random_{seed_};
};

TEST_P(EveryFilter, GivesTheSameOnCpuAndGpu) {
    for_each_case([&](const Image& image, const Step& step) {
        const Image on_cpu = run(image, {step}, Backend::cpu);
        EXPECT_TRUE(agree(run(image, {step}, Backend::gpu), on_cpu));
        EXPECT_TRUE(!on_cpu.opaque() || are_close(on_cpu,
                                                  paint(on_cpu.size(), Depth::f32,
                                                        [&](int x, int y) {
                                                            Color color = pixel(on_cpu, x, y);
                                                            return color[3] = 1, color;
                                                        }),
                                                  0.001))
            << "it promised to be opaque";
    });
}

TEST_P(EveryFilter, GivesTheSameInTilesAndInARegion) {
    for_each_case([&](const Image& image, const Step& step) {
        for (const Backend backend : {Backend::cpu, Backend::gpu}) {
            const Image whole = run(image, {step}, backend);
            const std::int64_t tile = std::max<std::int64_t>(whole.size().area() / 7, 1);
            EXPECT_TRUE(agree(run(image, {step}, backend, {.gpu = {.always_copy = true}, .tile_pixels = tile}), whole));
            const Rect region = Rect{whole.width() / 3, whole.height() / 2, 21, 11}.clamped(Rect::of(whole.size()));
            EXPECT_TRUE(agree(run(image, {step}, backend, {.region = region}), whole.part(region)));
        }
    });
}

TEST_P(EveryFilter, GivesTheSameFusedAndUnfused) {
    for_each_case([&](const Image& image, const Step& step) {
        const recipe::Recipe chain{Step::parse("saturation:amount=0.8"), step, Step::parse("hue:degrees=10,mix=0.5")};
        const Image unfused = run(image, chain, Backend::cpu, {.optimise = false});
        EXPECT_TRUE(agree(run(image, chain, Backend::cpu), unfused));
        EXPECT_TRUE(agree(run(image, chain, Backend::gpu), unfused));
    });
}

TEST_P(EveryFilter, ChangesNothingAtNeutralSettings) {
    Step step = example();
    std::vector<std::pair<std::string, filters::Value>> neutral;
    for (const Param& param : step.params()) {
        if (param.neutral) {
            neutral.emplace_back(param.name, *param.neutral);
        }
    }
    if (neutral.empty()) {
        neutral.emplace_back("mix", 0.0);
    }
    step.set(neutral);
    for (const Case& kind : cases) {
        const Image image = random_image(kind.size, kind.depth, kind.alpha, 1);
        for (const Backend backend : {Backend::cpu, Backend::gpu}) {
            EXPECT_TRUE(are_close(run(image, {step}, backend), image, 0));
            // The planner skips a neutral step; the filter's own code must agree that this is right.
            if (!kind.alpha) {
                EXPECT_TRUE(are_close(run(image, {step}, backend, {.optimise = false}), image, 0.05));
            }
        }
    }
}

TEST_P(EveryFilter, HasAnExampleThatShowsAlsoInAPreview) {
    const Image image = run(random_image({120, 90}, Depth::u8, false, 1), Steps{"contrast:amount=0.8"}, Backend::cpu);
    const Image result = run(image, {example()}, Backend::cpu);
    EXPECT_FALSE(are_close(result, image, 2));
    for (const double scale : {0.37, 0.004}) {
        const Image preview = run(image, {example()}, Backend::cpu, {.scale = scale});
        EXPECT_EQ(preview.size(), result.size().scaled(scale));
        EXPECT_TRUE(agree(run(image, {example()}, Backend::gpu, {.scale = scale}), preview));
    }
}

std::vector<std::string> filter_names() {
    std::vector<std::string> names;
    for (const Filter& filter : filters::registry()) {
        // `model` stands for the bundled networks, which take far longer and have tests of their own.
        // So has `develop`, which leaves these pictures alone.
        if ((filter.network == nullptr || filter.load != nullptr) && !filter.develops) {
            names.emplace_back(filter.name);
        }
    }
    return names;
}

std::string as_identifier(const testing::TestParamInfo<std::string>& test) {
    std::string name = test.param;
    std::ranges::replace(name, '-', '_');
    return name;
}

INSTANTIATE_TEST_SUITE_P(, EveryFilter, testing::ValuesIn(filter_names()), as_identifier);

} // namespace
} // namespace lorikeet::test
