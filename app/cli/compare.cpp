#include "engine/bench/compare.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/core/text/text.hpp"
#include "engine/io/photo.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {

ExitStatus run_compare(const CompareArguments& arguments, const CommonArguments& common) {
    const io::Picture first = io::load_photo(to_path(arguments.images.front())).picture;
    const io::Picture second = io::load_photo(to_path(arguments.images.back())).picture;
    const bench::Comparison result = bench::compare(first.pixels, second.pixels);
    if (common.json) {
        print_json({{"max_diff", result.max_diff}, {"psnr", or_null(result.psnr)}, {"ssim", or_null(result.ssim)}});
        return all_done;
    }
    print_result(fmt::format("Largest difference  {:.4g} of 255", result.max_diff));
    print_result("PSNR                " +
                 (result.psnr ? fmt::format("{:.2f} dB", *result.psnr) : "infinite: the pixels are equal"));
    print_result("SSIM                " +
                 (result.ssim ? fmt::format("{:.4f}", *result.ssim) : "none: the images are too small"));
    return all_done;
}

} // namespace lorikeet::cli
