#include "engine/batch/dispatcher.hpp"

#include "engine/core/threads/parallel.hpp"

namespace lorikeet::batch {

Engines Engines::only(std::shared_ptr<render::Engine> engine) {
    return {.find_gpus = [engine = std::move(engine)] { return std::vector{engine}; }};
}

Dispatcher::Assignment::Assignment(Dispatcher& dispatcher, Lane& lane) : dispatcher_(dispatcher), lane_(lane) {
    ++lane_.in_hand;
}

Dispatcher::Assignment::~Assignment() {
    const std::scoped_lock lock(dispatcher_.mutex_);
    --lane_.in_hand;
}

render::Engine& Dispatcher::Assignment::engine() const {
    return *lane_.engine;
}

bool Dispatcher::Assignment::is_starting() const {
    return lane_.opened.valid() && lane_.opened.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready;
}

Dispatcher::Dispatcher(Engines engines) : engines_(std::move(engines)), cpu_{engines_.cpu} {
    if (engines_.weighs_opening) {
        rates_ = engines_.rates ? *engines_.rates : Rates::stored().value_or(Rates());
    } else {
        find_gpus();
        open_gpus();
    }
}

bool Dispatcher::opening_pays(const Load& load, std::size_t files) const {
    const Cost cost(load, rates_);
    const int threads = thread_count();
    return load.needs_vulkan ||
           missed_ms_ + cost.on_cpu(files, threads) - cost.on_gpu(files, threads) > rates_.start_ms;
}

void Dispatcher::find_gpus() {
    has_looked_ = true;
    for (std::shared_ptr<render::Engine>& engine : engines_.find_gpus()) {
        gpus_.push_back({std::move(engine)});
    }
    if (const auto& adapter = gpus_.empty() ? std::nullopt : gpus_.front().engine->choice().adapter;
        adapter && cpu_.engine) {
        rates_ = engines_.rates ? *engines_.rates : Rates::of(*adapter);
    }
}

void Dispatcher::open_gpus() {
    for (Lane& lane : gpus_) {
        // Any failure is left for the first render to report.
        lane.opened = std::async(std::launch::async, for_this_host([engine = lane.engine] { engine->result_pool(); }));
    }
    gpu_count_ = gpus_.size();
}

Dispatcher::Assignment Dispatcher::assign(const Load& load, std::size_t files) {
    const std::scoped_lock lock(mutex_);
    if (!has_looked_ && opening_pays(load, files)) {
        find_gpus();
    }
    // Finding them may have changed the rates.
    if (has_looked_ && gpu_count_ == 0 && opening_pays(load, files)) {
        open_gpus();
    }
    const Cost cost(load, rates_);
    const int threads = thread_count();
    if (gpu_count_ == 0) {
        missed_ms_ +=
            files == 1 && cpu_.in_hand == 0 ? std::max(cost.on_cpu(1, threads) - cost.on_gpu(1, threads), 0.0) : 0;
        return {*this, cpu_};
    }
    if (cpu_.engine && !load.needs_vulkan && cpu_.in_hand < cost.helpers(files, threads, gpu_count_)) {
        return {*this, cpu_};
    }
    return {*this, *std::ranges::min_element(gpus_, {}, &Lane::in_hand)};
}

} // namespace lorikeet::batch
