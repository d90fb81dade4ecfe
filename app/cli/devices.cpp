#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/diagnostics/system_report.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {

ExitStatus run_devices(const DevicesArguments& arguments, const CommonArguments& common) {
    if (arguments.recheck) {
        for (const gpu::Adapter& adapter : gpu::adapters().usable) {
            gpu::DeviceRecord(adapter).forget();
        }
    }
    const diagnostics::SystemReport report =
        diagnostics::inspect_system(render::choose_device(common.device), !arguments.no_check);
    if (common.json) {
        print_json(diagnostics::to_json(report));
        return all_done;
    }
    std::ranges::for_each(diagnostics::device_lines(report), print_result);
    const std::string usual = common.device == "auto" ? ", unless the CPU would finish sooner" : "";
    print_result(
        fmt::format("* is used with --device {}{}", common.device, report.note.empty() ? usual : ": " + report.note));
    print_result("");
    std::ranges::for_each(diagnostics::detail_lines(report), print_result);
    return all_done;
}

} // namespace lorikeet::cli
