#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/jobs/system_report.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {

ExitStatus run_devices(const DevicesArguments& arguments, const CommonArguments& common) {
    const jobs::SystemReport report = jobs::inspect_system(render::choose_device(common.device), !arguments.no_check);
    if (common.json) {
        print_json(jobs::to_json(report));
        return all_done;
    }
    std::ranges::for_each(jobs::device_lines(report), print_result);
    print_result(
        fmt::format("* is used with --device {}{}{}", common.device, report.note.empty() ? "" : ": ", report.note));
    print_result("");
    std::ranges::for_each(jobs::detail_lines(report), print_result);
    return all_done;
}

} // namespace lorikeet::cli
