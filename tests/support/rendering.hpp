#pragma once

#include "engine/recipe/masks/mask.hpp"
#include "engine/render/engine.hpp"
#include "tests/support/images.hpp"

namespace lorikeet::render {
/// For GoogleTest.
void PrintTo(Backend backend, std::ostream* stream); // NOLINT(readability-identifier-naming)
} // namespace lorikeet::render

namespace lorikeet::test {

using render::Backend;
using Steps = std::vector<std::string>;

/// On the best Vulkan device. If there is none it throws, which fails the test.
render::Engine& engine();

/// `masks` are as after --mask.
recipe::Recipe recipe(const Steps& steps, const Steps& masks = {});
recipe::Masks typed_masks(const Steps& parts);

/// A filter's example, with a generated or shipped file if it needs one.
recipe::Step example_with_file(const filters::Filter& filter);

/// Never falls back from the GPU to the CPU.
Image run(const Image& image, const recipe::Recipe& steps, Backend backend, render::Request request = {});
Image run(const Image& image, const Steps& steps, Backend backend, const render::Request& request = {});

/// A test that runs once on each back end. Instantiate it with LORIKEET_ON_BOTH_BACKENDS.
class OnBackend : public testing::TestWithParam<Backend> {
protected:
    [[nodiscard]] static Image apply(const Image& image, const std::string& step) {
        return run(image, Steps{step}, GetParam());
    }
    /// Whether `step` turns one colour into the other, to within `levels`.
    [[nodiscard]] static testing::AssertionResult maps(const std::string& step, Color from, Color to,
                                                       double levels = 0) {
        return are_close(apply(solid(from), step), solid(to), levels);
    }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name
#define LORIKEET_ON_BOTH_BACKENDS(Suite)                                                                               \
    using Suite = ::lorikeet::test::OnBackend;                                                                         \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Backend::cpu, Backend::gpu), testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

} // namespace lorikeet::test
