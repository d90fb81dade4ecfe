#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class BenchOfAPhoto : public testing::Test {
protected:
    Folder folder;
    std::string photo = folder.save("<img src=x>.jpg", random_image({96, 64}, Depth::u8, false, 1));
};

TEST_F(BenchOfAPhoto, TimesExportsInStagesThatAddUpAndLeavesNoFile) {
    const Folder cache;
    const Finished run = cli({"bench", photo, "-f", "blur", "-f", "median", "--device", "gpu", "--json"},
                             {"XDG_CACHE_HOME=" + cache.path().string()});
    const json row = json::parse(run.out)["rows"].at(0);
    ASSERT_EQ(row["waits"].size(), 2);
    EXPECT_EQ(row["cpu_file_to_file_ms"], row["waits"][0]["file"]["ms"]);
    EXPECT_EQ(row["file_to_file_ms"], row["waits"][1]["file"]["ms"]);
    std::vector<std::string> names;
    for (const json& stage : row["waits"][1]["file"]["stages"]) {
        names.push_back(stage["name"]);
    }
    EXPECT_THAT(names, ElementsAre("read", "decode", "copy", "blur", "median", "encode", "write"));
    for (const json& device : row["waits"]) {
        for (const char* const occasion : {"file", "frame", "batch"}) {
            double sum = 0;
            for (const json& stage : device[occasion]["stages"]) {
                EXPECT_GE(stage["ms"], 0);
                sum += stage["ms"].get<double>();
            }
            EXPECT_GT(sum, 0);
            EXPECT_NEAR(sum / device[occasion]["ms"].get<double>(), 1, 1e-3) << occasion;
        }
    }
    EXPECT_THAT(folder.contents(), ElementsAre("<img src=x>.jpg"));
    EXPECT_THAT(cache.contents(), testing::Each(Not(HasSubstr("timing"))));
}

TEST_F(BenchOfAPhoto, WritesAReportThatKeepsNamesAsTextAndReplacesOnlyAReport) {
    const auto report_to = [&](const std::string& file) {
        return cli({"bench", photo, "--device", "cpu", "--report", file});
    };
    for (int round = 0; round < 2; ++round) {
        ASSERT_EQ(report_to(folder / "report.html").status, 0);
    }
    const std::string page = bytes_of(folder / "report.html");
    EXPECT_THAT(page, testing::AllOf(HasSubstr("&#60;img src=x&#62;.jpg"), HasSubstr("<svg"),
                                     HasSubstr("file_to_file_ms"), Not(HasSubstr("<img")), Not(HasSubstr("<script"))));

    const std::string original = bytes_of(photo);
    EXPECT_THAT(report_to(photo).err, HasSubstr("only an earlier report is replaced"));
    EXPECT_EQ(bytes_of(photo), original);
}

} // namespace
} // namespace lorikeet::test
