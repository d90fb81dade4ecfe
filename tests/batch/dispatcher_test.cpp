#include "engine/batch/batch.hpp"
#include "engine/core/threads/parallel.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

/// On one thread, 12 MP take the CPU 200 ms. An open GPU takes 10, and opening it 500.
const batch::Rates rates{.cpu = {8, 8, 10}, .gpu = {0.4, 0.4, 0.5}, .copy_ms = 0.5, .start_ms = 500};
constexpr batch::Load light{12, 12, 0.8e9, true, true};
constexpr batch::Load heavy{12, 12, 500e9, true, true};

class Dispatch : public testing::Test {
protected:
    batch::Engines engines(std::size_t gpu_count = 1) {
        const auto find = [this, gpu_count] {
            ++looks;
            std::vector<std::shared_ptr<render::Engine>> gpus(gpu_count);
            std::ranges::generate(gpus, [] { return std::make_shared<render::Engine>(engine().choice()); });
            return gpus;
        };
        return {std::make_shared<render::Engine>(render::DeviceChoice()), find, true, rates};
    }

    Backend first_choice(const batch::Load& load, std::size_t files, std::size_t gpu_count = 1) {
        return batch::Dispatcher(engines(gpu_count)).assign(load, files).engine().choice().backend;
    }

    ThreadLimit one_thread{1};
    int looks = 0;
};

TEST_F(Dispatch, DoesNotEvenLookForAGpuThatWouldNotPay) {
    EXPECT_EQ(first_choice(light, 1), Backend::cpu);
    EXPECT_EQ(first_choice(light, 2), Backend::cpu);
    EXPECT_EQ(first_choice({12, 12, 0.8e9, false, false}, 30), Backend::cpu) << "the CPU's codecs are all the work";
    EXPECT_EQ(looks, 0);
}

TEST_F(Dispatch, OpensTheGpuForManyFilesHeavyStepsOrShaders) {
    EXPECT_EQ(first_choice(light, 3), Backend::gpu);
    EXPECT_EQ(first_choice(heavy, 1), Backend::gpu);
    EXPECT_EQ(first_choice({.needs_vulkan = true}, 1), Backend::gpu);
    EXPECT_EQ(first_choice(heavy, 100, 0), Backend::cpu) << "there is none";
}

TEST_F(Dispatch, OpensTheGpuOnceFilesThatComeOneByOneHavePaidForIt) {
    batch::Dispatcher dispatcher(engines());
    for (const Backend expected : {Backend::cpu, Backend::cpu, Backend::gpu, Backend::gpu}) {
        EXPECT_EQ(dispatcher.assign(light, 1).engine().choice().backend, expected);
    }
    EXPECT_EQ(looks, 1);
}

TEST_F(Dispatch, GivesAFileToTheGpuWithTheFewestInHand) {
    batch::Dispatcher dispatcher(engines(2));
    const batch::Dispatcher::Assignment slow = dispatcher.assign(heavy, 10);
    for (int i = 0; i < 3; ++i) {
        const batch::Dispatcher::Assignment next = dispatcher.assign(heavy, 10);
        EXPECT_NE(&next.engine(), &slow.engine());
        EXPECT_EQ(next.engine().choice().backend, Backend::gpu);
    }
}

TEST(Cost, HasIdleCoresHelpOnlyWhereThatShortensTheBatch) {
    batch::Rates slow_gpu = rates;
    slow_gpu.gpu.work_ms = 50; // Now 43 ms a file, which 15 threads at 200 ms can add much to.
    EXPECT_EQ(batch::Cost(light, slow_gpu).helpers(1000, 16, 1), 15);
    EXPECT_EQ(batch::Cost(light, slow_gpu).helpers(4, 16, 1), 0) << "the GPU would be done first";
    EXPECT_EQ(batch::Cost(light, slow_gpu).helpers(1000, 1, 1), 0) << "no core is idle";
    EXPECT_EQ(batch::Cost(light, rates).helpers(1000, 8, 1), 0) << "they would add under a tenth";
}

// The rates are those of an H200 and a Xeon, and so are the winners, by the wall times of whole commands.
TEST(Cost, PicksTheDeviceThatWasFasterOnARealComputer) {
    const batch::Rates measured{.cpu = {5.9, 4.8, 32.5}, .gpu = {0.42, 0.15, 0.32}, .copy_ms = 0.36};
    const auto saved_ms = [&](const char* step, std::size_t files, int threads) {
        const batch::Cost cost({12, 12, render::demand_of(recipe({step}), {4000, 3000}, Depth::u8).work, true, true},
                               measured);
        return cost.on_cpu(files, threads) - cost.on_gpu(files, threads);
    };
    // A start took about 250 ms there.
    for (const int threads : {4, 16}) {
        for (const char* const step : {"hue", "blur:sigma=20"}) {
            EXPECT_LT(saved_ms(step, 1, threads), 190) << step;
            EXPECT_GT(saved_ms(step, 200, threads), 1000) << step;
        }
        EXPECT_GT(saved_ms("denoise", 1, threads), 1000);
        EXPECT_LT(saved_ms("hue", 4, threads), 190);
    }
    EXPECT_GT(saved_ms("hue", 12, 4), 350);
    EXPECT_LT(saved_ms("hue", 12, 16), 190);
}

TEST(Helpers, TakeWholeFilesBesideTheGpu) {
    if (thread_count() < 2) {
        GTEST_SKIP() << "no core can be idle";
    }
    const Folder inputs;
    const Folder outputs;
    const Image image = random_image({64, 48}, Depth::u8, false, 1);
    for (int i = 0; i < 40; ++i) {
        inputs.save(fmt::format("{}.png", i), image);
    }
    batch::Engines engines = batch::Engines::only(std::make_shared<render::Engine>(engine().choice()));
    engines.cpu = std::make_shared<render::Engine>(render::DeviceChoice());
    engines.rates = batch::Rates{.cpu = {1, 1, 1}, .gpu = {1, 1, 1}, .copy_ms = 10};
    batch::BatchList list({.output = outputs.path()});
    std::set<std::string> devices;
    const auto note = [&](std::size_t /*number*/, const batch::BatchResult& result) {
        devices.insert(result.device);
        EXPECT_TRUE(are_close(load(result.output), run(image, Steps{"invert"}, Backend::cpu), 0));
    };
    batch::Batch batch(engines, {.recipe = recipe({"invert"})}, list, {.on_finish = note});
    batch.set_paused(true);
    for (const batch::BatchItem& item : list.add(batch::find_inputs({inputs.path()}))) {
        batch.add(0, item);
    }
    batch.set_paused(false);
    ASSERT_TRUE(batch.wait_for(std::chrono::minutes(2)));
    EXPECT_THAT(devices, testing::UnorderedElementsAre("CPU", engine().scheduler().adapter().label()));
    EXPECT_EQ(outputs.contents().size(), 40U);
}

TEST(Rates, AreMeasuredOnceAndForgottenIfDamaged) {
    const gpu::Adapter adapter = engine().scheduler().adapter();
    const Folder cache;
    const batch::Rates measured = batch::Rates::of(adapter, cache.path());
    EXPECT_THAT(measured.gpu_name, testing::StartsWith(adapter.name));
    EXPECT_EQ(batch::Rates::of(adapter, cache.path()).start_ms, measured.start_ms);
    cache.write(cache.contents().at(0), R"({"gpu_name": 7})");
    EXPECT_FALSE(batch::Rates::stored(cache.path()));
}

TEST(Gpus, AreAllTheRealOnesWithTheBestFirst) {
    using enum gpu::AdapterKind;
    const gpu::Adapters available{{{0, "soft", software}, {1, "small", integrated}, {2, "large", discrete}}};
    const auto names = [&](const char* wanted) {
        std::vector<std::string> found;
        for (const render::DeviceChoice& choice : render::choose_gpus(wanted, available)) {
            found.push_back(choice.adapter.value_or(gpu::Adapter()).name);
        }
        return found;
    };
    EXPECT_THAT(names("all"), testing::ElementsAre("large", "small"));
    EXPECT_THAT(names("auto"), testing::ElementsAre("large"));
}

} // namespace
} // namespace lorikeet::test
