#pragma once

#include "engine/core/system/fork_guard.hpp"

#include <functional>
#include <memory>
#include <stop_token>

/// How the engine's work lives with Python's lock, its signals, its forks and its exit.
namespace lorikeet::python {

/// One call from Python. It is made with the GIL held, and releases that until it ends. Throws an Error in the child of
/// a fork that came during another call, since that may have held any lock.
class Call {
public:
    Call();
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    [[nodiscard]] std::stop_token stop() const { return stop_.get_token(); }
    /// Whether no other call was running when it started.
    [[nodiscard]] bool is_alone() const { return is_alone_; }

    /// Runs Python's signal handlers and then `action`, with the GIL. Throws what they raise.
    static void with_python(const std::function<void()>& action = {});
    /// Runs `work`, and stops it if a signal's handler raises. That takes a thread, which brief work is not worth.
    void interruptibly(const std::function<void()>& work);

    // Python calls these. The first also in the child of a fork.

    static void set_main_thread(unsigned long identity);
    static void note_fork();
    /// Stops the calls of other threads and waits for them, before what they use is destroyed.
    static void end_all();

private:
    std::stop_source stop_;
    bool is_alone_;
    bool gets_signals_;
    /// Python's.
    void* thread_state_;
};

/// The child of a fork never destroys it: it may own threads and a device that only the parent has.
template <class Value, class... Arguments>
std::shared_ptr<Value> make_for_this_process(Arguments&&... arguments) {
    return {new Value(std::forward<Arguments>(arguments)...), [guard = ForkGuard()](const Value* value) {
                if (!guard.is_in_child()) {
                    delete value;
                }
            }};
}

} // namespace lorikeet::python
