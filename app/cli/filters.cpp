#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {
namespace {

Json to_json(const filters::Param& param) {
    const auto to_json_value = [&](const filters::Value& value) {
        return param.type == filters::ParamType::integer
                   ? Json(std::int64_t(std::get<double>(value)))
                   : std::visit([](const auto& held) { return Json(held); }, value);
    };
    const bool ranged = param.min < param.max;
    return {{"name", param.name},
            {"type", filters::type_name(param.type)},
            {"default", to_json_value(param.initial)},
            {"min", ranged ? to_json_value(param.min) : Json()},
            {"max", ranged ? to_json_value(param.max) : Json()},
            {"neutral", param.neutral ? to_json_value(*param.neutral) : Json()},
            {"choices", param.choices.empty() ? Json() : Json(param.choices)},
            {"unit", or_null(param.unit)},
            {"help", param.help}};
}

} // namespace

ExitStatus run_filters(const CommonArguments& common) {
    Json all = Json::array();
    for (const filters::Filter& filter : filters::registry()) {
        Json params = Json::array();
        if (!common.json) {
            print_result(fmt::format("{}: {}", filter.name, filter.help));
        }
        for (const filters::Param& param : filters::params_of(filter)) {
            params.push_back(to_json(param));
            if (!common.json) {
                print_result(fmt::format("    {:<20} {:<22} {}", param.name + "=" + filters::to_text(param.initial),
                                         filters::range_text(param), param.help));
            }
        }
        all.push_back({{"name", filter.name}, {"title", filter.title}, {"help", filter.help}, {"params", params}});
    }
    if (common.json) {
        print_json(all);
    }
    return all_done;
}

} // namespace lorikeet::cli
