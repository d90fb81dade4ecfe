// These also run under Wine: see .ci/windows.

#include "engine/core/system/drafts.hpp"
#include "engine/core/text/text.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

#include <barrier>
#include <thread>

#include <unistd.h>

namespace lorikeet::test {
namespace {

namespace fs = std::filesystem;
using platform::File;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Platform, KeepsEveryByteAndEveryLetterOfAName) {
    const Folder folder;
    const std::string name = "Ærø 写真 🦜.bin";
    const std::string bytes("a\r\nb\n\x1A\0z", 8);
    write_file(folder.path() / to_path(name), bytes, IfExists::fail);
    EXPECT_THAT(folder.contents(), ElementsAre(name));
    EXPECT_EQ(bytes_of(folder.path() / u8"Ærø 写真 🦜.bin"), bytes);
    EXPECT_EQ(map_input(folder.path() / to_path(name)).bytes(), bytes);
}

TEST(Platform, ReadsAtAnOffsetWithoutMovingThePositionThatALibraryUses) {
    const Folder folder;
    const File file = File::open_for_reading(folder.write("a", "0123456789"));
    EXPECT_EQ(file.read(7, 100), "789");
    EXPECT_EQ(file.read(std::uint64_t{1} << 40U, 1), "");
    std::string first(3, '\0');
    EXPECT_EQ(::read(file.descriptor(), first.data(), 3), 3);
    EXPECT_EQ(first, "012");
}

TEST(Platform, WritesOnFromWhereItIsTold) {
    const File file = File::temporary();
    file.write("0123456789");
    file.seek(4);
    file.write("ab");
    EXPECT_EQ(file.size(), 10);
    EXPECT_EQ(file.read(0, 100), "0123ab6789");
}

TEST(Platform, ReportsFailuresAsTheStandardConditions) {
    const Folder folder;
    const auto failure_of = [](const fs::path& path) {
        try {
            File::create(path);
            return std::error_code();
        } catch (const std::system_error& error) {
            return error.code();
        }
    };
    EXPECT_EQ(failure_of(folder.write("a", "x")), std::errc::file_exists);
    EXPECT_EQ(failure_of(folder / "missing/a"), std::errc::no_such_file_or_directory);
}

TEST(Platform, ReplacesAFileOnlyWhenAsked) {
    const Folder folder;
    const fs::path from = folder.write("from", "new");
    const fs::path to = folder.write("to", "old");
    EXPECT_FALSE(platform::rename_without_replacing(from, to));
    EXPECT_EQ(bytes_of(to), "old");
    platform::rename_replacing(from, to);
    EXPECT_TRUE(platform::rename_without_replacing(to, folder / "free"));
    EXPECT_THAT(folder.contents(), ElementsAre("free"));
    EXPECT_EQ(bytes_of(folder / "free"), "new");
}

TEST(Platform, KnowsOneFileByAnyOfItsNames) {
    const Folder folder;
    const fs::path file = folder.write("in/a", "x");
    fs::create_hard_link(file, folder / "link");
    EXPECT_TRUE(platform::is_same_file(file, folder / "link"));
    EXPECT_TRUE(platform::is_same_file(folder.path(), folder / "in/.."));
    EXPECT_FALSE(platform::is_same_file(file, folder.write("b", "x")));
    EXPECT_FALSE(platform::file_identity(folder / "missing"));
}

TEST(Platform, SeesThatAFileIsBeingWritten) {
    const Folder folder;
    File file = File::create(folder / "a");
    EXPECT_TRUE(platform::is_being_written(folder / "a"));
    file.close();
    EXPECT_FALSE(platform::is_being_written(folder / "a"));
}

TEST(Platform, KnowsTheUsersFoldersAndTheMachine) {
#ifdef _WIN32
    _wputenv_s(L"LORIKEET_TEST_VARIABLE", L"Ærø");
#else
    ::setenv("LORIKEET_TEST_VARIABLE", "Ærø", 1);
#endif
    EXPECT_EQ(platform::environment("LORIKEET_TEST_VARIABLE"), "Ærø");
    EXPECT_TRUE(platform::data_folder().is_absolute() && platform::cache_folder().is_absolute());
    EXPECT_NE(platform::data_folder(), platform::cache_folder());
    EXPECT_THAT(to_utf8(platform::program_path().stem()), testing::EndsWith("_tests"));
    EXPECT_GT(platform::physical_memory(), 256 * mebibyte);
    EXPECT_THAT(platform::system_name(), testing::AnyOf(testing::HasSubstr("Linux"), testing::HasSubstr("Windows")));
}

TEST(PendingFile, LeavesNothingUnlessPublished) {
    const Folder folder;
    PendingFile(folder / "new/deeper/a.txt", IfExists::fail).write("half");
    EXPECT_THAT(folder.contents(), IsEmpty());
    write_file(folder / "new/a.txt", "whole", IfExists::fail);
    EXPECT_THAT(folder.contents(), ElementsAre("new/a.txt"));
}

#ifndef _WIN32
TEST(PendingFile, IsPublishedAlthoughOthersFailInItsNewFolder) {
    const Folder folder;
    constexpr int rounds = 300;
    constexpr int writers = 8;
    std::barrier start(writers);
    std::vector<std::jthread> threads(writers);
    for (int writer = 0; writer < writers; ++writer) {
        threads[writer] = std::jthread([&, writer] {
            for (int round = 0; round < rounds; ++round) {
                start.arrive_and_wait();
                PendingFile file(folder / fmt::format("{}/{}.txt", round, writer), IfExists::fail);
                if (writer % 4 == 3) {
                    EXPECT_NO_THROW(file.publish());
                }
            }
        });
    }
}
#endif

TEST(PendingFile, DoesNotReplaceAFileThatAppearedMeanwhile) {
    const Folder folder;
    PendingFile file(folder / "a.txt", IfExists::fail);
    folder.write("a.txt", "theirs");
    EXPECT_THAT([&] { file.publish(); }, throws<FileError>("a.txt"));
    EXPECT_EQ(bytes_of(folder / "a.txt"), "theirs");
}

TEST(PendingFile, ReplacesAFileWhenItMay) {
    const Folder folder;
    write_file(folder.write("a.txt", "old"), "new", IfExists::replace);
    EXPECT_THAT(folder.contents(), ElementsAre("a.txt"));
    EXPECT_EQ(bytes_of(folder / "a.txt"), "new");
}

TEST(PendingFile, ClearsTheDraftsOfAKilledProgramButNotOfALiveOne) {
    const Folder folder;
    const std::string live = new_draft_name();
    const File writer = File::create(folder / live);
    ASSERT_TRUE(writer.try_lock());
    folder.write(new_draft_name(), "half");
    const std::string foreign = ".lorikeet-00000000-0123456789abcdef.part";
    folder.write(foreign, "half");
    fs::last_write_time(folder.write(".lorikeet-00000000-1123456789abcdef.part", "half"),
                        fs::file_time_type::clock::now() - std::chrono::hours(48));
    write_file(folder / "a.txt", "whole", IfExists::fail);
    EXPECT_THAT(folder.contents(), testing::UnorderedElementsAre("a.txt", live, foreign));
}

#ifndef _WIN32
TEST(PendingFile, KeepsThePermissionsOfTheFileThatItReplaces) {
    const Folder folder;
    constexpr auto private_file = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(folder.write("a.txt", "old"), private_file);
    write_file(folder / "a.txt", "new", IfExists::replace);
    EXPECT_EQ(fs::status(folder / "a.txt").permissions(), private_file);
}
#endif

TEST(ReadText, DropsAByteOrderMarkAndRefusesWhatIsNotText) {
    const Folder folder;
    EXPECT_EQ(read_text(folder.write("a", "\xEF\xBB\xBFtext"), 100), "text");
    EXPECT_THAT([&] { read_text(folder.write("b", std::string("\xFF\xFEt\0", 4)), 100); }, throws<FileError>("UTF-16"));
    EXPECT_THAT([&] { read_text(folder / "a", 2); }, throws<FileError>("limit"));
}

} // namespace
} // namespace lorikeet::test
