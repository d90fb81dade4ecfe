#include "tests/ui/window.hpp"

namespace lorikeet::test {
namespace {

using Batch = Window;

TEST_F(Batch, TakesSeveralPhotosOrAFolder) {
    trigger("add-flip");
    drop({input, folder.save("second.png", image)});
    EXPECT_EQ(workspace->document.photo(), nullptr);
    EXPECT_EQ(find<QAbstractItemView>("queue").model()->rowCount(), 2);
    const Folder output;
    click("start-batch");
    answer_file_dialog(output.path().string());
    ASSERT_TRUE(eventually([&] { return output.contents() == std::vector<std::string>{"in.png", "second.png"}; }));
    EXPECT_TRUE(are_close(load(output / "second.png"), magick(input, {"-flop"}), 0.001));
}

} // namespace
} // namespace lorikeet::test
