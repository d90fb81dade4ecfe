#pragma once

#include "engine/core/image/image.hpp"

#include <atomic>
#include <climits>
#include <concepts>
#include <mutex>

namespace lorikeet {

class ThreadPool;

/// An engine's share of the computer: its CPU threads, its scratch memory and its limit on pixels. Engines may share a
/// host or each have their own. Deep code finds it through the thread that it runs on, so a thread that has entered no
/// host runs every loop by itself, under the usual limit.
class Host : public std::enable_shared_from_this<Host> {
public:
    /// While it lives, this thread works for `host`, which may be null.
    class Scope {
    public:
        explicit Scope(std::shared_ptr<Host> host);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        std::shared_ptr<Host> host_;
        Host* before_;
    };

    /// It uses every processor, unless `most_threads` is fewer.
    explicit Host(int most_threads = INT_MAX);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    /// That of this thread, or null.
    static Host* current();
    static std::shared_ptr<Host> share_current();

    [[nodiscard]] double megapixel_limit() const { return megapixel_limit_; }
    void set_megapixel_limit(double megapixels);

    /// The caller's included.
    [[nodiscard]] int thread_count() const { return thread_count_; }
    /// They start at the first call.
    ThreadPool& threads();
    /// For large blocks that do not outlive a render.
    [[nodiscard]] const std::shared_ptr<Allocator>& scratch() const { return scratch_; }

private:
    friend class ThreadPool;
    /// For the host's own threads, which must not keep it alive.
    void adopt_this_thread();

    int thread_count_;
    std::atomic<double> megapixel_limit_ = usual_megapixel_limit;
    std::shared_ptr<Allocator> scratch_ = make_pool(heap(), 192 * mebibyte);
    std::once_flag started_;
    std::unique_ptr<ThreadPool> threads_;
};

/// For handing work to another thread: `work`, made to run for the caller's host.
template <class Work>
auto for_this_host(Work work) {
    return [host = Host::share_current(), work = std::move(work)]<class... Arguments>(Arguments&&... arguments)
        requires std::invocable<const Work&, Arguments...>
    {
        const Host::Scope scope(host);
        return work(std::forward<Arguments>(arguments)...);
    };
}

} // namespace lorikeet
