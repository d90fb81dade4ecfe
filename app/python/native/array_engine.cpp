#include "app/python/native/array_engine.hpp"

#include "engine/batch/convert.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/recipe/development.hpp"
#include "engine/recipe/masks/mask_view.hpp"

#include <fmt/format.h>

namespace lorikeet::python {
namespace {

/// In a plan's rough operations: a few hundredths of a second on one core, which Ctrl-C can wait for.
constexpr double most_brief_work = 1e9;

std::shared_ptr<render::Engine> make_engine(const EngineOptions& options) {
    const auto host = std::make_shared<Host>(options.threads.value_or(INT_MAX));
    host->set_megapixel_limit(options.max_megapixels.value_or(usual_megapixel_limit));
    const Host::Scope scope(host);
    return std::make_shared<render::Engine>(render::choose_device(options.device), options.gpu_memory,
                                            nn::precision_named(options.precision));
}

int channels_of(const Given& given) {
    if (const auto* const array = std::get_if<Array>(&given.pixels)) {
        return array->channels;
    }
    const auto* const resident = std::get_if<Resident>(&given.pixels);
    return resident != nullptr ? resident->channels : 3;
}

void check_fit(const Array& out, Size size, Depth depth, int channels) {
    if (out.size != size) {
        throw UsageError(fmt::format("out is {} high and {} wide, but the result is {} high and {} wide",
                                     out.size.height, out.size.width, size.height, size.width));
    }
    if (out.depth != depth) {
        constexpr std::array names{"uint8", "uint16", "float32"};
        throw UsageError(fmt::format("out is {}, but the result is {}", names.at(std::size_t(out.depth)),
                                     names.at(std::size_t(depth))));
    }
    if (out.channels < channels) {
        throw UsageError(fmt::format("out has {} channel(s), but the result has {} and needs {}", out.channels,
                                     channels == 3 ? "colour" : "alpha", channels));
    }
}

} // namespace

struct ArrayEngine::Job {
    const Steps& steps;
    const Given& given;
    io::Picture source;
    Steps::Outlook outlook;
    /// The fewest that the result may have.
    int channels = 4;
    render::Request request;
};

ArrayEngine::ArrayEngine(const EngineOptions& options)
    : engine_(make_engine(options)), is_automatic_(lower_case(options.device) == "auto") {}

io::Picture ArrayEngine::picture_of(const Given& given) const {
    io::Picture picture = given.about.picture;
    if (const auto* const array = std::get_if<Array>(&given.pixels)) {
        check_size(array->size.width, array->size.height);
        picture.pixels = array->as_source(*engine_->heap_pool());
    } else if (const auto* const resident = std::get_if<Resident>(&given.pixels)) {
        picture.pixels = resident->pixels;
    }
    return picture;
}

Image ArrayEngine::packed(const Image& pixels, int channels) const {
    std::atomic<bool> lost_color = false;
    const Image result = Image::packed(pixels.size(), pixels.depth(),
                                       channels == 4 || !is_opaque(pixels) ? 4 : channels, *engine_->heap_pool());
    copy_pixels(pixels, result.noting_color_in(lost_color));
    return lost_color ? packed(pixels, 3) : result;
}

ArrayEngine::Job ArrayEngine::prepare(const Call& call, const Steps& steps, const Given& given, bool stays) const {
    Job job{steps, given, recipe::source_for(steps.recipe(), picture_of(given))};
    Image& pixels = job.source.pixels;
    job.outlook = steps.outlook(job.source);
    job.channels = recipe::shows_mask(steps.recipe()) ? 1 : channels_of(given);
    // Steps that mix no pixels make the same of them either way, and take little longer than this look would.
    if (pixels.is_on_host() && (stays || job.outlook.weighs_alpha)) {
        pixels.set_opaque(is_opaque(pixels));
    }
    render::Request& request = job.request;
    request.stop = call.stop();
    request.backend = !stays && is_sooner_on_cpu(job) ? render::Backend::cpu : engine_->choice().backend;
    request.may_fall_back = !stays && pixels.is_on_host();
    request.takes_turn =
        request.backend == render::Backend::gpu || job.outlook.runs_network || job.outlook.needs_vulkan;
    return job;
}

bool ArrayEngine::is_sooner_on_cpu(const Job& job) const {
    // For the GPU, the CPU copies each pixel in and out, and all its threads wait for the bus and for a submission.
    // These are what it could do meanwhile, measured with an H100 on 2 and on 16 cores.
    const double work_of_copies = 45 + 7.0 * thread_count();
    constexpr double work_while_waiting = 5e6;
    const double pixels = double(job.source.pixels.size().area() + job.outlook.result.area()) / 2;
    return is_automatic_ && job.source.pixels.is_on_host() && !job.outlook.runs_network && !job.outlook.needs_vulkan &&
           job.outlook.work < work_of_copies * pixels + work_while_waiting;
}

Made ArrayEngine::run(Call& call, Job& job, const std::function<render::Rendered()>& work) const {
    render::Rendered rendered;
    const bool is_on_real_gpu = job.request.backend == render::Backend::gpu && engine_->choice().adapter &&
                                !engine_->choice().adapter->software();
    const bool is_brief = !job.outlook.runs_network && !job.outlook.needs_vulkan &&
                          job.outlook.work < most_brief_work * (is_on_real_gpu ? 20 : 1) &&
                          (call.is_alone() || !job.request.takes_turn);
    if (is_brief) {
        rendered = work();
    } else {
        call.interruptibly([&] {
            job.steps.fetch_networks(call.stop());
            rendered = work();
        });
    }
    const About& before = job.given.about;
    if (before.is_developed && recipe::development_of(job.steps.recipe()) != nullptr) {
        rendered.warnings.emplace_back("develop did nothing: only the photo that read() gives has the RAW data");
    }
    return {{rendered.picture.pixels, job.channels},
            {{.profile = rendered.picture.profile, .optics = before.picture.optics},
             batch::origin_after(job.steps.recipe(), job.source.pixels.size(), before.origin),
             before.file,
             before.is_developed || before.picture.sensor != nullptr},
            std::move(rendered.warnings)};
}

render::Rendered ArrayEngine::through_plain_copies(Job& job) const {
    // A GPU reaches this memory itself, so the copies take the place of those that it needs anyway.
    const std::shared_ptr<Allocator> pool = engine_->result_pool();
    job.source.pixels = as_plain(job.source.pixels, *pool);
    job.request.allocator = job.request.allocator ? job.request.allocator : pool;
    return engine_->render(job.source, job.steps.recipe(), job.request);
}

render::Rendered ArrayEngine::in_place(Job& job, const std::optional<Array>& out) const {
    std::atomic<bool> lost_color = false;
    job.request.place_result = [&](Size size, bool is_opaque) {
        const int channels = is_opaque ? job.channels : 4;
        return (out && out->channels == channels
                    ? out->borrowed()
                    : Image::packed(size, job.source.pixels.depth(), channels, *engine_->heap_pool()))
            .noting_color_in(lost_color);
    };
    render::Rendered rendered = engine_->render(job.source, job.steps.recipe(), job.request);
    if (!lost_color) {
        return rendered;
    }
    job.channels = 3;
    return in_place(job, std::nullopt);
}

Made ArrayEngine::apply(Call& call, const Steps& steps, const Given& given, const std::optional<Array>& out) const {
    Job job = prepare(call, steps, given, false);
    const Depth depth = job.source.pixels.depth();
    std::optional<Array> target;
    if (out) {
        check_fit(*out, job.outlook.result, depth, job.channels);
        job.channels = out->channels;
        const auto* const array = std::get_if<Array>(&given.pixels);
        const bool spoils_source = array != nullptr && array->has_rows() && out->may_overlap(*array);
        target = out->has_rows() && !spoils_source ? out : std::nullopt;
    }
    Made made =
        run(call, job, [&] { return job.outlook.runs_network ? through_plain_copies(job) : in_place(job, target); });
    Image& pixels = made.result.pixels;
    if (job.outlook.runs_network || (pixels.channels() > job.channels && is_opaque(pixels))) {
        pixels = packed(pixels, job.channels);
    }
    if (out) {
        check_fit(*out, pixels.size(), depth, pixels.channels());
        if (pixels.row(0) != out->first) {
            out->fill(pixels);
        }
        pixels = {};
    }
    return made;
}

Made ArrayEngine::keep(Call& call, const Steps& steps, const Given& given) const {
    Job job = prepare(call, steps, given, true);
    job.request.allocator =
        job.request.backend == render::Backend::gpu ? engine_->shared_device()->pool() : engine_->heap_pool();
    return run(call, job, [&] {
        return job.outlook.runs_network ? through_plain_copies(job)
                                        : engine_->render(job.source, steps.recipe(), job.request);
    });
}

} // namespace lorikeet::python
