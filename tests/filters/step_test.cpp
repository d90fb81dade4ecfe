#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

using recipe::Step;

TEST(Step, ParsesWhatPeopleType) {
    for (const char* text :
         {"hue:degrees=90,mix=0.5", " hue : mix = .5 , degrees = +90 ,", R"(hue:degrees="9e1",mix=0.5)"}) {
        EXPECT_EQ(Step::parse(text).text(), "hue:degrees=90,mix=0.5") << text;
    }
    EXPECT_EQ(Step::parse("hue:").settings().number("degrees"), 36);
}

TEST(Step, RefusesMistakesAndNamesTheNearestChoice) {
    const std::map<std::string, std::string> messages{
        {"heu", "nearest is 'hue'"},
        {"hue:degree=1", "nearest is 'degrees'"},
        {"hue:degrees=400", "nearest is 360"},
        {"hue:degrees=nan", "from -360 to 360"},
        {"hue:degrees=1,5", "with a point"},
        {"hue:36", "not key=value"},
        {"hue:mix=1,mix=0", "given twice"},
        {"hue:degrees=\"1", "not closed"},
        {"hue:file=a", "no setting 'file'"},
        {"crop:mask=a", "keeps the size"},
        {"", "there is no filter"},
    };
    for (const auto& entry : messages) {
        EXPECT_THAT([&] { Step::parse(entry.first); }, throws<UsageError>(entry.second)) << entry.first;
    }
}

TEST(Step, GetsAnIdOfItsOwn) {
    const recipe::Recipe steps = recipe({"hue", "blur", "hue"});
    EXPECT_EQ(steps[0].id, "hue-1");
    EXPECT_EQ(steps[2].id, "hue-2");
}

} // namespace
} // namespace lorikeet::test
