#pragma once

#include "engine/nn/picture/picture_run.hpp"
#include "engine/render/devices.hpp"
#include "engine/render/request.hpp"

namespace lorikeet::render {

/// Does one request's work on a back end, moves it to another if that fails, and keeps the account: the device, the
/// times and the warnings.
class Executor {
public:
    /// The request's back end and precision must be set.
    Executor(Devices& devices, PriorityLock::Hold& turn, const Request& request)
        : devices_(devices), turn_(turn), request_(request) {}

    /// Has no picture.
    [[nodiscard]] Rendered& account() { return account_; }
    [[nodiscard]] bool prefers_real_gpu() const;

    void run(const Plan& plan, std::span<const ImagePart> leaves, const ImagePart& output,
             const OnProgress& on_progress = {});
    /// Of pixels that `node` made. They may change their depth, and move to or from the device.
    void copy(const NodePtr& node, const ImagePart& from, const ImagePart& to);
    /// Of a whole picture in the device's memory. It is left out of the account.
    Image download(const Image& pixels) { return devices_.scheduler().shared()->to_host(pixels); }
    /// For a light plan, on the CPU whatever the request asks for. It is left out of the account.
    void run_aside(const Plan& plan, std::span<const ImagePart> leaves, const ImagePart& output);
    /// For a network whose tiles blend, which is done on the host.
    void run_blended(const Node& network, const Image& input, const ImagePart& output, nn::KeptTiles* kept,
                     const OnProgress& on_progress);

    nn::Inference look(const nn::PictureJob& job, const Image& view);
    nn::Inference infer(const std::shared_ptr<const nn::Model>& model, std::span<const nn::Tensor> inputs);
    /// The same as a step of this name, but never on a software device, where a large network takes minutes.
    nn::Inference infer_on_fastest(const std::string& name, const std::shared_ptr<const nn::Model>& model,
                                   std::span<const nn::Tensor> inputs);
    void compute(const NetworkWork& work);

private:
    using Work = std::function<void(const nn::Processor&)>;

    /// On the processor that the request asks for, and on others as far as that fails.
    void on_processor(const Work& work, bool has_networks = true);
    void on_gpu(const Work& work, gpu::Scheduler& scheduler, bool has_networks);

    void add_warnings(const Warnings& warnings);
    void add_pass(StepTime pass, bool continues);
    void add_network(const std::string& name, const nn::PictureReport& report);
    void add_transfers(const PlanTimes& times);

    Devices& devices_;
    PriorityLock::Hold& turn_;
    const Request& request_;
    Rendered account_;
};

} // namespace lorikeet::render
