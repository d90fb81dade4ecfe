#include "engine/core/threads/host.hpp"

#include "engine/core/threads/thread_pool.hpp"

#include <utility>

namespace lorikeet {
namespace {

thread_local Host* this_threads_host = nullptr;

} // namespace

Host::Scope::Scope(std::shared_ptr<Host> host)
    : host_(std::move(host)), before_(std::exchange(this_threads_host, host_.get())) {}

Host::Scope::~Scope() {
    this_threads_host = before_;
}

Host::Host(int most_threads) : thread_count_(std::clamp(most_threads, 1, processor_count())) {}
Host::~Host() = default;

Host* Host::current() {
    return this_threads_host;
}

std::shared_ptr<Host> Host::share_current() {
    return this_threads_host != nullptr ? this_threads_host->shared_from_this() : nullptr;
}

void Host::adopt_this_thread() {
    this_threads_host = this;
}

void Host::set_megapixel_limit(double megapixels) {
    megapixel_limit_ = std::min<double>(megapixels, highest_megapixel_limit);
}

ThreadPool& Host::threads() {
    std::call_once(started_, [&] { threads_ = std::make_unique<ThreadPool>(*this); });
    return *threads_;
}

} // namespace lorikeet
