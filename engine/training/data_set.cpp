#include "engine/training/data_set.hpp"

#include "engine/core/image/image.hpp"
#include "engine/core/system/simd.hpp"
#include "engine/io/photo.hpp"
#include "engine/training/architectures.hpp"
#include "engine/training/class_folders.hpp"
#include "engine/training/idx_files.hpp"

#include <fmt/format.h>

#include <numeric>
#include <random>
#include <utility>

namespace lorikeet::training {
namespace {

/// Every fifth of each class, in a random order: neighbours by name are often near copies, all of one kind.
void hold_out(DataSet& data, unsigned seed) {
    const LabelledImages all = std::exchange(data.training, {});
    const auto size = std::ptrdiff_t(data.channels * data.size.area());
    std::vector<int> order(all.classes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::mt19937(seed));
    std::vector<int> seen(data.labels.size());
    for (const int i : order) {
        LabelledImages& to = ++seen[all.classes[i]] % 5 == 0 ? data.test : data.training;
        to.samples.insert(to.samples.end(), all.samples.begin() + i * size, all.samples.begin() + (i + 1) * size);
        to.classes.push_back(all.classes[i]);
    }
}

} // namespace

void LabelledImages::gather(std::span<const int> order, std::int64_t first, std::span<float> images,
                            std::span<float> labels) const {
    const std::size_t size = samples.size() / classes.size();
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const int which = order[(first + i) % order.size()];
        labels[i] = float(classes[which]);
        vectorised([from = &samples[which * size], to = &images[i * size], size] {
            std::transform(from, from + size, to, [](std::uint8_t sample) { return to_unit(sample); });
        });
    }
}

DataSet read_data_set(const std::filesystem::path& folder, int side, unsigned seed) {
    if (!is_folder(folder)) {
        throw FileError(folder, "is not a folder");
    }
    std::optional<DataSet> found = read_idx_files(folder);
    DataSet data = found ? std::move(*found) : read_class_folders(folder, side);
    if (data.labels.size() < 2) {
        throw FileError(folder, "needs at least two classes: a folder of photos for each, or IDX files such as "
                                "train-images-idx3-ubyte.gz");
    }
    if (std::min(data.size.width, data.size.height) < smallest_classifier_side) {
        throw FileError(folder, fmt::format("its images need {} pixels a side", smallest_classifier_side));
    }
    if (data.test.count() == 0) {
        hold_out(data, seed);
    }
    return data;
}

} // namespace lorikeet::training
