#include "engine/models/listings.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::models {
namespace {

using Json = nlohmann::ordered_json;

Json param_json(const filters::Param& param) {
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
            {"unit", param.unit.empty() ? Json() : Json(param.unit)},
            {"help", param.help}};
}

} // namespace

Json filters_json() {
    Json all = Json::array();
    for (const filters::Filter& filter : filters::registry()) {
        Json params = Json::array();
        std::ranges::transform(recipe::params_of(filter), std::back_inserter(params), param_json);
        all.push_back({{"name", filter.name},
                       {"title", filter.title},
                       {"help", filter.help},
                       {"params", params},
                       {"takes_mask", filter.load != nullptr || recipe::Step(filter).takes_mask()}});
    }
    return all;
}

Json to_json(const std::vector<Guess>& guesses) {
    Json all = Json::array();
    for (const Guess& guess : guesses) {
        all.push_back({{"index", guess.index}, {"label", guess.label}, {"score", guess.score}});
    }
    return all;
}

} // namespace lorikeet::models
