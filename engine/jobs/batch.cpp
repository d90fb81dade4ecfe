#include "engine/jobs/batch.hpp"

namespace lorikeet::jobs {
namespace {

void process(render::Renderer& renderer, const filters::Recipe& recipe, const BatchOptions& options,
             BatchResult& result) {
    std::error_code ignored;
    if (options.existing == Existing::skip && std::filesystem::exists(result.output, ignored)) {
        result.status = Status::skipped;
        result.reason = "its output exists";
        return;
    }
    // First, so that an output that cannot be written costs no work.
    PendingFile file(result.output, options.existing == Existing::overwrite ? IfExists::replace : IfExists::fail);
    const io::Photo photo = io::load_photo(result.input);
    const Exported exported =
        export_photo(renderer, photo, recipe, {result.format, options.quality, options.strip}, file);
    result.device = exported.device;
    result.warnings = photo.warnings;
    result.warnings.insert(result.warnings.end(), exported.warnings.begin(), exported.warnings.end());
}

} // namespace

void run_batch(render::Renderer& renderer, const std::vector<BatchItem>& items, const filters::Recipe& recipe,
               const BatchOptions& options, const std::function<void(const BatchResult&)>& report) {
    for (const BatchItem& item : items) {
        BatchResult result{{item}};
        try {
            if (item.status == Status::ok) {
                process(renderer, recipe, options, result);
            }
        } catch (const FileError& error) {
            result.status = Status::failed;
            result.reason = error.what();
        } catch (const std::exception& error) {
            result.status = Status::failed;
            result.reason = FileError(item.input, describe(error)).what();
        }
        report(result);
    }
}

} // namespace lorikeet::jobs
