#include "app/cli/command_line.hpp"
#include "app/cli/completion.hpp"
#include "app/cli/manual.hpp"
#include "app/cli/output.hpp"
#include "engine/core/threads/abandonable.hpp"
#include "engine/core/threads/host.hpp"

namespace lorikeet::cli {
namespace {

ExitStatus run(int argc, char** argv) {
    // These two serve the installed completions and the installation itself, and are no part of the public commands.
    const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
    if (!words.empty() && words.front() == "__complete") {
        std::ranges::for_each(completions(describe_commands(), std::span(words).subspan(1)), print_result);
        return all_done;
    }
    if (!words.empty() && words.front() == "__manual") {
        std::ranges::for_each(manual_page(describe_commands()), print_result);
        return all_done;
    }
    return run_command_line(argc, argv);
}

} // namespace
} // namespace lorikeet::cli

int main(int argc, char** argv) {
    using namespace lorikeet;
    try {
        platform::prepare_console();
        platform::let_writes_fail();
        const Host::Scope host(std::make_shared<Host>());
        const cli::ExitStatus status = cli::run(argc, argv);
        if (status == cli::all_done) {
            cli::flush_results();
        }
        return exit_if_work_is_abandoned(status);
    } catch (const cli::OutputClosed&) {
        return cli::some_failed;
    } catch (const UsageError& error) {
        cli::print_message(error.what());
        return cli::wrong_usage;
    } catch (const std::exception& error) {
        cli::print_message(describe(error));
        return cli::some_failed;
    }
}
