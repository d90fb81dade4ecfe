#include "app/python/native/calls.hpp"

#include "engine/core/error.hpp"
#include "engine/core/threads/abandonable.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/gpu/adapters.hpp"

#include <pybind11/pybind11.h>

#include <future>
#include <thread>

namespace lorikeet::python {
namespace {

/// The GIL guards all of it.
struct Process {
    std::vector<Call*> calls;
    unsigned long main_thread = 0;
    bool is_ending = false;
    bool was_forked_in_a_call = false;
};

Process& process() {
    static Process only;
    return only;
}

} // namespace

Call::Call() : is_alone_(process().calls.empty()), gets_signals_(PyThread_get_thread_ident() == process().main_thread) {
    if (process().was_forked_in_a_call) {
        throw Error("this process was forked while another thread was inside Lorikeet, which cannot be used here; "
                    "start workers with 'spawn' or 'forkserver'");
    }
    if (process().is_ending && !gets_signals_) {
        throw Cancelled();
    }
    process().calls.push_back(this);
    thread_state_ = PyEval_SaveThread(); // NOLINT(cppcoreguidelines-prefer-member-initializer): it must come last
}

Call::~Call() {
    PyEval_RestoreThread(static_cast<PyThreadState*>(thread_state_));
    std::erase(process().calls, this);
}

void Call::with_python(const std::function<void()>& action) {
    const pybind11::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) {
        throw pybind11::error_already_set();
    }
    if (action) {
        action();
    }
}

void Call::interruptibly(const std::function<void()>& work) {
    if (!gets_signals_) {
        work();
        return;
    }
    std::future<void> done = std::async(std::launch::async, for_this_host(std::cref(work)));
    while (done.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        try {
            with_python();
        } catch (...) {
            stop_.request_stop(); // The future then waits for the work to notice.
            throw;
        }
    }
    done.get();
}

void Call::set_main_thread(unsigned long identity) {
    process().main_thread = identity;
}

void Call::note_fork() {
    process().was_forked_in_a_call |= !process().calls.empty() || abandoned_work_runs();
    process().calls.clear();
    set_main_thread(PyThread_get_thread_ident());
    if (gpu::is_lost_in_fork()) {
        // NVIDIA's driver would close the device at this process's exit, and it is still the parent's.
        ::on_exit(
            [](int status, void* /*nothing*/) {
                std::fflush(nullptr);
                std::_Exit(status);
            },
            nullptr);
    }
}

void Call::end_all() {
    process().is_ending = true;
    for (Call* const call : process().calls) {
        call->stop_.request_stop();
    }
    while (!process().calls.empty()) {
        const pybind11::gil_scoped_release released;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

} // namespace lorikeet::python
