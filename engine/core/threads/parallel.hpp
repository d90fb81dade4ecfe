#pragma once

#include "engine/core/image/geometry.hpp"

#include <functional>
#include <optional>

/// Loops on the CPU threads of this thread's Host.
namespace lorikeet {

/// How many threads share the work, the caller's included.
int thread_count();

/// While it lives, loops that this thread starts use at most so many threads.
class ThreadLimit {
public:
    explicit ThreadLimit(std::optional<int> most);
    ThreadLimit(const ThreadLimit&) = delete;
    ThreadLimit& operator=(const ThreadLimit&) = delete;
    ~ThreadLimit();

private:
    int before_;
};

/// Calls `task` for 0 to count - 1 and returns when all are done. The first exception stops the rest and is thrown
/// here. A call from inside a task runs on that task's thread.
void parallel_for(int count, const std::function<void(int)>& task);

/// Calls `task` for each row of an image of this size, in bands long enough to be worth a thread.
void parallel_rows(Size size, const std::function<void(int)>& task);

} // namespace lorikeet
