#include "app/cli/apply_devices.hpp"

#include "engine/core/text/text.hpp"

namespace lorikeet::cli {

ApplyDevices::ApplyDevices(const CommonArguments& common, batch::Codec codec) {
    const auto make = engine_maker(common);
    const std::string device = lower_case(common.device);
    const bool is_shared = device == "all" || (device == "auto" && codec != batch::Codec::gpu);
    if (!is_shared || (codec == batch::Codec::gpu && render::choose_gpus(device, gpu::adapters()).empty())) {
        const render::DeviceChoice choice = choose_device(common, codec);
        engines_ = batch::Engines::only(make(choice));
        std::promise<render::DeviceChoice> known;
        known.set_value(choice);
        looking_ = known.get_future();
        return;
    }
    engines_.cpu = codec == batch::Codec::gpu ? nullptr : make({});
    engines_.weighs_opening = device == "auto";
    engines_.find_gpus = [make, device, has_asked = has_asked_] {
        std::vector<std::shared_ptr<render::Engine>> gpus;
        std::ranges::transform(render::choose_gpus(device, gpu::adapters()), std::back_inserter(gpus), make);
        *has_asked = true;
        return gpus;
    };
    if (!batch::Rates::stored()) {
        looking_ = std::async(std::launch::async, [] { return render::choose_device("auto"); });
    }
}

std::string ApplyDevices::note() const {
    if (looking_.valid()) {
        return looking_.get().note;
    }
    return *has_asked_ ? render::choose_device("auto").note : "";
}

void ApplyDevices::measure_if_new() const {
    if (!engines_.weighs_opening || !looking_.valid()) {
        return;
    }
    if (const render::DeviceChoice& choice = looking_.get(); choice.backend == render::Backend::gpu && choice.adapter) {
        batch::Rates::of(*choice.adapter);
    }
}

} // namespace lorikeet::cli
