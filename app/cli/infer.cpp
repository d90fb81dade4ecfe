#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"
#include "engine/nn/model/onnx_file.hpp"
#include "engine/nn/npy.hpp"

#include <fmt/format.h>

#include <list>

namespace lorikeet::cli {
namespace fs = std::filesystem;

ExitStatus run_infer(const InferArguments& arguments, const CommonArguments& common) {
    const fs::path model_file = network_file(arguments.model);
    const std::shared_ptr<const nn::Model> model = nn::Model::load(model_file);
    std::vector<fs::path> read = model->graph().data_files;
    read.push_back(model_file);
    std::vector<nn::Tensor> inputs;
    for (const std::string& name : arguments.inputs) {
        const fs::path& file = read.emplace_back(to_path(name));
        inputs.push_back(file.extension() == ".pb" ? nn::read_onnx_tensor(file) : nn::read_npy(file));
    }
    // First, so that an output that cannot be written costs no work.
    std::list<PendingFile> files;
    for (std::size_t i = 0; i < model->graph().outputs.size(); ++i) {
        const fs::path file = to_path(arguments.output) / fmt::format("output_{}.npy", i);
        if (std::ranges::any_of(read, [&](const fs::path& input) { return platform::is_same_file(file, input); })) {
            throw FileError(file, "is an input, and inputs are never replaced");
        }
        // The last goes first, so that a folder made for the first is empty by the time that one goes.
        files.emplace_front(file, arguments.overwrite ? IfExists::replace : IfExists::fail);
    }

    render::Engine engine = make_engine(common);
    render::Inferred inferred;
    try {
        inferred = engine.infer(model, inputs);
    } catch (const Error& error) {
        throw FileError(model_file, error.what());
    }
    Json outputs = Json::array();
    for (auto file = files.rbegin(); const nn::Tensor& tensor : inferred.outputs) {
        file->write(nn::to_npy(tensor));
        file->publish();
        const std::string& name = model->graph().outputs[outputs.size()];
        outputs.push_back({{"name", name}, {"file", to_utf8(file->destination())}, {"shape", tensor.shape}});
        if (!common.json) {
            print_result(fmt::format("{} ({}) -> {} [{}]", name, nn::to_text(tensor.shape),
                                     to_utf8(file->destination()), inferred.device));
        }
        ++file;
    }
    if (common.json) {
        print_json({{"outputs", outputs},
                    {"device", inferred.device},
                    {"precision", precision_name(inferred.used_fp16)},
                    {"warnings", inferred.warnings}});
    } else {
        std::ranges::for_each(inferred.warnings,
                              [](const std::string& warning) { print_message("warning: " + warning); });
    }
    return all_done;
}

} // namespace lorikeet::cli
