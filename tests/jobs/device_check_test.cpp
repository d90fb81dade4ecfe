#include "engine/jobs/device_check.hpp"
#include "engine/jobs/system_report.hpp"
#include "tests/support/files.hpp"

namespace lorikeet::test {
namespace {

TEST(DeviceCheck, NamesADeviceThatFails) {
    render::Renderer renderer(render::choose_device("gpu"));
    renderer.scheduler().device().inject(gpu::Fault::out_of_memory, 100);
    const std::vector<std::string> faults = jobs::check_pixels(renderer, render::Backend::gpu);
    EXPECT_THAT(faults, testing::ElementsAre(testing::HasSubstr("ran out of memory")));
    EXPECT_THAT(jobs::detail_lines({.gpus = {{.faults = faults}}}), testing::Contains(testing::HasSubstr("FAULTY")));
}

} // namespace
} // namespace lorikeet::test
