#include "engine/core/text/text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

namespace lorikeet::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Batch : public testing::Test {
protected:
    /// In the folder of the test. `apply` is the command, on the CPU; `until_found PATTERN` waits for a file.
    Finished shell(const std::string& script) {
        const std::string prelude = R"(cd "$1" || exit; cli=$2
            apply() { "$cli" apply --device cpu "$@"; }
            until_found() { for _ in {1..6000}; do compgen -G "$1" >/dev/null && return; sleep 0.01; done; exit 99; }
        )";
        return execute({"bash", "-c", prelude + script, "bash", folder.path().string(), cli_path()});
    }

    /// Returns their names, in order.
    std::vector<std::string> make_photos(int count, Size size) {
        image = random_image(size, Depth::u8, false, 1);
        const std::string bytes = bytes_of(folder.save("model.png", image));
        std::vector<std::string> names;
        for (int i = 0; i < count; ++i) {
            folder.write("in/" + names.emplace_back(fmt::format("{:02}.png", i)), bytes);
        }
        return names;
    }

    /// All of which must hold `image`.
    std::vector<std::string> whole_outputs(bool with_hidden = true) {
        std::vector<std::string> names;
        for (const std::string& name : folder.contents()) {
            if (name.starts_with("out/") && (with_hidden || !name.starts_with("out/."))) {
                EXPECT_TRUE(are_close(load(folder / name), image, 0)) << name;
                names.push_back(name.substr(4));
            }
        }
        return names;
    }

    Folder folder;
    Image image = random_image({80, 60}, Depth::u8, false, 1);
};

TEST_F(Batch, GoesOnPastBadFilesAndNamesThem) {
    make_photos(3, {80, 60});
    folder.write("in/cut.jpg", bytes_of(folder.save("whole.jpg", image)).substr(0, 2000));
    folder.write("in/empty.png", "");
    folder.write("in/desktop.ini", "[.ShellClassInfo]");
    const Finished result = shell("apply in -o out");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(whole_outputs(), ElementsAre("00.png", "01.png", "02.png"));
    EXPECT_THAT(lines(result.err),
                ElementsAre(AllOf(HasSubstr("cut.jpg"), HasSubstr("truncated")), HasSubstr("desktop.ini: skipped"),
                            HasSubstr("empty.png: the file is empty"), HasSubstr("3 done, 2 failed, 1 skipped")));
}

TEST_F(Batch, TakesAnyNameFoundTypedOrListedInAnyLocale) {
    const std::vector<std::string> names{"#day 2/写真.PNG", "-n.png",        "100%.png",
                                         "a[1].png",        "latin\xE9.png", "é ü.png"};
    for (const std::string& name : names) {
        folder.save("in/" + name, image);
    }
    ASSERT_EQ(shell("LANG=C LC_ALL=C apply in -o out").status, 0);
    EXPECT_EQ(whole_outputs(), names);
    for (const char* script :
         {"cd in; LANG=C LC_ALL=C apply -o ../out -- *.png */*", "find in -type f | apply --files-from - -o out",
          "apply --files-from <(find in -type f -print0) -o out"}) {
        fs::remove_all(folder / "out");
        EXPECT_EQ(shell(script).status, 0) << script;
        EXPECT_EQ(whole_outputs().size(), names.size()) << script;
    }
}

TEST_F(Batch, ReadsAListAsWindowsSavesIt) {
    make_photos(3, {80, 60});
    folder.write("list.txt", "\xEF\xBB\xBFin/00.png\r\n\r\n\"in/02.png\" \r\n");
    EXPECT_EQ(shell("apply --files-from list.txt -o out").status, 0);
    EXPECT_THAT(whole_outputs(), ElementsAre("00.png", "02.png"));
    EXPECT_THAT(shell("iconv -t UTF-16 list.txt | apply --files-from - -o out").err, HasSubstr("UTF-16"));
}

TEST_F(Batch, NamesOutputsByAPattern) {
    make_photos(2, {80, 60});
    ASSERT_EQ(shell("exiftool -overwrite_original '-DateTimeOriginal=2019:12:31 23:59:00' in/00.png && "
                    "touch -d '2001-02-03 12:00' in/01.png && apply in -o out --name '{date}/{seq}-{name}'")
                  .status,
              0);
    EXPECT_THAT(whole_outputs(), ElementsAre("2001-02-03/0002-01.png", "2019-12-31/0001-00.png"));
    for (const char* pattern : {"{nmae}", "{name", "../{name}", "/{name}"}) {
        EXPECT_EQ(shell(fmt::format("apply in -o out --name '{}'", pattern)).status, 2) << pattern;
    }
}

TEST_F(Batch, LeavesNoHalfFileWhenKilledAndFinishesTheRestLater) {
    const std::vector<std::string> names = make_photos(30, {700, 500});
    EXPECT_EQ(shell(R"("$cli" apply --device cpu --jobs 2 in -o out & until_found out/02.png; kill -KILL $!; wait $!)")
                  .status,
              128 + 9);
    EXPECT_LT(whole_outputs(false).size(), names.size());
    EXPECT_EQ(shell("apply in -o out --skip-existing").status, 0);
    EXPECT_EQ(whole_outputs(false), names);
}

TEST_F(Batch, StopsCleanlyAtCtrlC) {
    const std::vector<std::string> names = make_photos(30, {700, 500});
    // Without job control, a shell has what it starts in the background ignore the signal.
    const Finished result = shell(
        R"(set -m; "$cli" apply --device cpu --jobs 2 in -o out & until_found out/02.png; kill -INT $!; wait $!)");
    EXPECT_EQ(result.status, 128 + 2);
    EXPECT_THAT(result.err, HasSubstr("left undone"));
    EXPECT_EQ(whole_outputs().size(), lines(trimmed(result.out)).size());
}

TEST_F(Batch, SharesAnOutputFolderUnderGnuParallel) {
    const std::vector<std::string> names = make_photos(24, {80, 60});
    for (const char* script :
         {R"(parallel -j 3 "$cli" apply --device cpu in -o out --shard {}/3 ::: 1 2 3)",
          R"(find in -type f | parallel -j 3 --pipe -N 5 "$cli" apply --device cpu --files-from - -o out)",
          R"(parallel -j 4 -N 0 "$cli" apply --device cpu in -o out --skip-existing ::: 1 2 3 4)"}) {
        fs::remove_all(folder / "out");
        const Finished result = shell(std::string("export PARALLEL_HOME=$PWD; ") + script);
        EXPECT_EQ(result.status, 0) << result.err;
        EXPECT_EQ(whole_outputs(), names) << script;
        EXPECT_EQ(lines(trimmed(result.out)).size(), names.size()) << "each is claimed by one process: " << script;
    }
}

TEST_F(Batch, WatchesAFolderAndWaitsForASlowCopy) {
    make_photos(1, {80, 60});
    const Finished result = shell(R"("$cli" apply --device cpu in -o in/out --watch &
        { head -c 2000 model.png; until_found in/out/00.png; sleep 1; tail -c +2001 model.png; } >in/slow.png
        until_found in/out/slow.png; sleep 0.1; kill $!; wait $!; mv in/out out)");
    EXPECT_THAT(result.err, HasSubstr("2 done, 0 failed"));
    EXPECT_THAT(whole_outputs(), ElementsAre("00.png", "slow.png"));
}

TEST_F(Batch, ShowsABarOnlyOnATerminal) {
    make_photos(3, {80, 60});
    const std::string slow = R"("$cli" apply --device cpu in -o out --overwrite -f median:radius=7 -f resize:scale=40)";
    EXPECT_THAT(shell("export cli; TERM=xterm SHELL=/bin/sh script -qec '" + slow + "' /dev/null").out,
                testing::ContainsRegex("] [0-2]/3"));
    EXPECT_THAT(shell(slow).err, Not(HasSubstr("\r")));
}

TEST_F(Batch, RefusesWhatIsPastThePixelLimitInLittleMemory) {
    const auto expect_refusal = [&](const std::string& arguments) {
        const Finished result =
            shell(R"(command time -f %M -o peak "$cli" apply --device cpu -o out.png )" + arguments);
        EXPECT_EQ(result.status, 1) << arguments;
        EXPECT_THAT(result.err, HasSubstr("more than the limit")) << arguments;
        EXPECT_LT(parse_number(words(bytes_of(folder / "peak")).back()), 200'000) << arguments;
    };
    const auto patched = [&](const std::string& extension, std::string_view mark, std::size_t offset,
                             std::string_view size) {
        output_of({"convert", "-size", "64x64", "xc:red", folder / ("small." + extension)});
        std::string bytes = bytes_of(folder / ("small." + extension));
        return folder.write("huge." + extension, bytes.replace(bytes.find(mark) + offset, size.size(), size));
    };
    using namespace std::string_view_literals;
    expect_refusal(patched("jpg", "\xFF\xC0", 5, "\xEA\x60\xEA\x60"));
    expect_refusal(patched("bmp", "BM", 18, "\x60\xEA\0\0\x60\xEA\0\0"sv));
    expect_refusal(patched("gif", "\x2C\0\0\0\0\x40"sv, 5, "\x60\xEA\x60\xEA"));
    expect_refusal("small.jpg -f resize:width=60000");
    for (const std::string extension : {"png", "tif", "webp", "avif", "jxl"}) {
        expect_refusal(folder.save("a." + extension, image) + " --max-megapixels 0.004");
    }
    EXPECT_EQ(shell("apply a.png -o out.png --max-megapixels 0.005").status, 0);
}

} // namespace
} // namespace lorikeet::test
