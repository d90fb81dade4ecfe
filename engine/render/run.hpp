#pragma once

#include "engine/nn/picture/picture_job.hpp"
#include "engine/render/cache.hpp"
#include "engine/render/devices.hpp"
#include "engine/render/request.hpp"

namespace lorikeet::render {

/// One request, while it has the turn. Networks cut a recipe into stretches of plain filters, with a picture on the
/// host between them. run.cpp has the filters, run_network.cpp the networks, and run_cached.cpp what previews keep.
class Run {
public:
    /// The request's back end and precision must be set. `scratch` is for what does not outlive the run.
    Run(Devices& devices, Turnstile::Turn& turn, const Request& request, Allocator& scratch)
        : devices_(devices), turn_(turn), request_(request), scratch_(scratch) {}

    Rendered render(const io::Picture& source, const filters::Recipe& recipe);
    Inferred infer(const std::shared_ptr<const nn::Model>& model, std::span<const nn::Tensor> inputs);
    Inferred look(const nn::PictureJob& job, const io::Picture& picture);
    Outcome compute(const NetworkWork& work);

private:
    using Steps = std::span<const filters::Step>;

    /// What is wanted of some steps, as in Request.
    struct Wanted {
        double scale = 1;
        std::optional<Rect> region;
        Depth depth = Depth::f32;
        Allocator* allocator = nullptr;

        /// The region, or the whole.
        [[nodiscard]] Rect within(Size size) const;
    };

    /// A picture of which only what has been asked for exists.
    struct Source {
        io::Picture picture;
        std::function<void(const Rect&)> make = [](const Rect&) {};
    };

    io::Picture run_steps(const io::Picture& source, Steps steps, const Wanted& wanted);
    io::Picture run_filters(const Source& source, Steps steps, const Wanted& wanted);
    Plan plan_of(const Source& source, Steps steps, const PlanOptions& options);
    io::Picture make_picture(const Plan& plan, const Source& given, const Wanted& wanted);
    void run_plan(const Plan& plan, const Source& given, const Rect& region, const Image& output);
    GpuTimes run_task(const Task& task, bool on_gpu, Outcome& outcome);
    void add_gpu_times(const GpuTimes& times);

    /// Fills `output` with the part `region` of the result.
    void run_network(const nn::PictureJob& job, const io::Picture& input, const Rect& region, const Image& output,
                     nn::KeptTiles* kept = nullptr);
    nn::Inference run_look(const nn::PictureJob& job, const io::Picture& picture);
    /// On the processor that the request asks for, and on others as far as that fails.
    void on_processor(const std::function<void(const nn::Processor&)>& work);
    void on_gpu(const std::function<void(const nn::Processor&)>& work, gpu::Scheduler& scheduler);

    // These need the request's cache, and take only stretches of `recipe_`.
    [[nodiscard]] Cache::Key key_of(Steps steps, double scale) const;
    io::Picture kept_input(const io::Picture& source, Steps before);
    /// The last of `through` is the network.
    Source kept_output(const io::Picture& source, Steps through, const nn::PictureJob& job);
    /// What `head` makes of `source` at `scale`. `given` is the source, at full size or at that scale.
    Source kept_head(const Source& source, Steps head, double scale, const Source& given);
    bool is_worth_keeping(const Source& source, Steps head, const PlanOptions& options);
    io::Picture run_filters_cached(const Source& source, Steps steps, const Wanted& wanted);

    Devices& devices_;
    Turnstile::Turn& turn_;
    const Request& request_;
    Allocator& scratch_;
    Image photo_;
    Steps recipe_;
    /// Progress counts the networks if there are any, since all else is quick beside them.
    int network_count_ = 0;
    int networks_done_ = 0;
    Rendered result_;
};

} // namespace lorikeet::render
