#include "engine/render/graph/development.hpp"

#include "engine/filters/raw/demosaic.hpp"
#include "engine/filters/raw/highlights.hpp"

namespace lorikeet::render {
namespace {

NodePtr by_network(const NodePtr& source, const filters::Demosaic& demosaic, bool mends_hot_pixels,
                   const Purpose& purpose) {
    const NodePtr mosaic = apply(source, demosaic.for_network(mends_hot_pixels), purpose);
    const NodePtr colors =
        pixel_node(network_node(mosaic, demosaic.network(), purpose), mosaic, demosaic.from_network(), purpose);
    return apply(colors, {demosaic.without_margin()}, purpose);
}

} // namespace

std::optional<Stretch> developed(const NodePtr& source, const recipe::Step& step, int index, const Measure& measure) {
    const std::shared_ptr<const io::Sensor>& sensor = source->as<Source>()->sensor;
    const filters::Settings& settings = step.settings();
    const std::string name(step.filter().name);
    // Camera colours depend on no slider, so the cache has them while one moves.
    const filters::Demosaic demosaic(*sensor, source->format.size);
    const bool mends = settings.flag("hot-pixels");
    const Purpose demosaicing{name, index, hash_of(mends)};
    const bool has_mosaic = sensor->period() > 1;
    Stretch stretch(has_mosaic && settings.text("demosaic") == "network"
                        ? by_network(source, demosaic, mends, demosaicing)
                        : worth_caching(apply(source, demosaic.fast(mends), demosaicing)),
                    {.original = source->format.size, .optics = source->as<Source>()->optics});
    if (has_mosaic) {
        stretch.offer_reduced_start(worth_caching(apply(source, {demosaic.binned()}, {name, index})));
    }
    filters::TableData survey = filters::make_table({});
    if (settings.text("highlights") == "rebuild" && sensor->layout != io::Sensor::Layout::monochrome) {
        const auto look = [sensor](const Image& samples) { return filters::survey_highlights(*sensor, samples); };
        const Measurement found = measure(statistics_node(source, {look}, {name, index, source->hash}));
        if (!found) {
            return std::nullopt;
        }
        survey = {found, &found->floats()};
    }
    stretch.add(step, purpose_of(step, index, source->format), survey, sensor.get());
    return stretch;
}

} // namespace lorikeet::render
