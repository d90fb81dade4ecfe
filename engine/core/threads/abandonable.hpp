#pragma once

#include <functional>
#include <stop_token>
#include <string>

/// For a library's work that cannot be stopped.
namespace lorikeet {

/// Runs `work` on a thread of its own. If `stop` comes first, this throws Cancelled and the work goes on unseen, so it
/// must own all that it uses.
std::string run_abandonable(std::function<std::string()> work, const std::stop_token& stop);

/// For the end of main(). If abandoned work still runs, this ends the program at once, since the libraries' own
/// clean-up would pull the ground from under it. Otherwise it returns `status`.
int exit_if_work_is_abandoned(int status);
/// For where the end of the program is someone else's.
bool abandoned_work_runs();

} // namespace lorikeet
