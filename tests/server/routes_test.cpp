#include "tests/server/server.hpp"
#include "tests/support/models.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Routes : public Server {
protected:
    /// What the command line makes of the same photo.
    Image applied(std::vector<std::string> options) {
        options.insert(options.begin(), {"apply", folder / "photo.png", "-o", folder / "cli.png", "--overwrite"});
        EXPECT_EQ(cli(options).status, 0);
        return load(folder / "cli.png");
    }

    /// The GPU's encoder shows in its Huffman tables, which are made for the picture.
    std::string codec_in_use() {
        const std::string jpeg = folder.save("photo.jpg", image);
        const std::string served = ask(request("/v1/apply", bytes_of(jpeg))).body;
        std::string matches;
        for (const std::string codec : {"cpu", "gpu"}) {
            cli({"apply", jpeg, "-o", folder / (codec + ".jpg"), "--codec", codec});
            matches += served == bytes_of(folder / (codec + ".jpg")) ? codec : "";
        }
        return matches;
    }

    void offer_files() {
        folder.write("offers/swap.cube", "LUT_1D_SIZE 2\n1 0 0\n0 1 1\n");
        folder.write("offers/colours.onnx", to_onnx(mean_color_classifier()));
        folder.write("offers/colours.json", R"({"version": 1, "labels": ["red", "green", "blue"]})");
        folder.write("offers/twice.onnx", to_onnx(models::compact_upscaler(2, 0, 4)));
        applied({"-f", "sepia", "--save-preset", folder / "offers/old.json"});
        start({"--offer", folder / "offers"});
    }
};

TEST_F(Routes, TakeMasksButNoPathInThem) {
    GraphWriter g({1, 3, 16, 16});
    const std::string network = folder.write(
        "offers/mean.onnx", to_onnx(g.finish(g.node("ReduceMean", {GraphWriter::input}, {{"axes", Integers{1}}}))));
    offer_files();
    const std::string masks = "/v1/apply?mask=m=radial:x=0.3&mask=m=model:file=mean,combine=intersect";
    const std::vector<std::string> typed{"--mask", "m=radial:x=0.3", "--mask",
                                         "m=model:combine=intersect,file=" + network};
    const auto with = [&](std::vector<std::string> more) {
        more.insert(more.end(), typed.begin(), typed.end());
        return applied(more);
    };
    EXPECT_TRUE(are_close(pixels_of(post(masks + "&step=lut:file=swap,mask=m")),
                          with({"-f", "lut:mask=m,file=" + folder / "offers/swap.cube"}), 0));
    EXPECT_TRUE(are_close(pixels_of(post(masks + "&show-mask=m")), with({"--show-mask", "m"}), 0));
    EXPECT_TRUE(refuses(post("/v1/apply?mask=m=image:file=" + folder / "photo.png"), 422, "a preset that is offered"));
    EXPECT_TRUE(refuses(post("/v1/apply?mask=m=model:file=" + network), 422, "paths are never read"));
    EXPECT_TRUE(refuses(post("/v1/apply?step=invert:mask=m"), 422, "there is no mask 'm'"));
    EXPECT_TRUE(refuses(post("/v1/apply?mask=m=mask:name=m"), 422, "cycle"));
}

TEST_F(Routes, GiveTheManualsCurlExampleThePixelsOfApply) {
    start();
    const std::string manual = bytes_of(source_folder() / "docs/server.md");
    const std::size_t first = manual.find("curl ");
    std::string example = manual.substr(first, manual.find("\n```", first) - first);
    example.replace(example.find("8470"), 4, std::to_string(port));
    folder.save("photo.jpg", image);
    output_of({"env", "-C", folder / "", std::string("LORIKEET_TOKEN=") + token, "no_proxy=*", "bash", "-c", example});
    cli({"apply", folder / "photo.jpg", "-o", folder / "cli.png", "-f", "hue:degrees=36", "-f", "sharpen"});
    EXPECT_TRUE(are_close(load(folder / "out.png"), load(folder / "cli.png"), 0));
}

TEST_F(Routes, LeaveTheGpusCodecAlone) {
    start({"--device", "gpu"});
    EXPECT_EQ(codec_in_use(), "cpu");
}

TEST_F(Routes, UseTheGpusCodecIfTheOperatorAsks) {
    start({"--codec", "gpu"});
    EXPECT_EQ(codec_in_use(), "gpu");
}

TEST_F(Routes, KeepEveryStepInOrderHoweverItIsEncoded) {
    start();
    const Answer answer =
        post("/v1/apply?step=hue:degrees=50&step=curves%3Amaster%3D0+0+0.5%200.7+1+1&step=hue:degrees=50&preset=vivid");
    EXPECT_TRUE(are_close(pixels_of(answer),
                          applied({"--preset", "vivid", "-f", "hue:degrees=50", "-f", "curves:master=0 0 0.5 0.7 1 1",
                                   "-f", "hue:degrees=50"}),
                          0));
    EXPECT_THAT(answer.head, testing::ContainsRegex("Server-Timing: queue;dur=[0-9.]+, decode;.*render;.*encode;"));
    EXPECT_THAT(answer.head, HasSubstr("Content-Type: image/png"));
}

TEST_F(Routes, ConvertAndTellWhatWasLost) {
    start();
    png = bytes_of(folder.save("clear.png", random_image({60, 40}, Depth::u8, true, 1)));
    const Answer small = post("/v1/apply?format=JPG&quality=10");
    EXPECT_THAT(small.head,
                testing::AllOf(HasSubstr("image/jpeg"), testing::ContainsRegex("Lorikeet-Warnings: .*transparency")));
    EXPECT_LT(small.body.size(), post("/v1/apply?format=jpg").body.size());
}

TEST_F(Routes, UseWhatTheOperatorOffersByName) {
    offer_files();
    EXPECT_TRUE(are_close(pixels_of(post("/v1/apply?preset=old&step=lut:file=swap,mix=0.8&step=model:file=twice")),
                          applied({"-f", "sepia", "-f", "lut:mix=0.8,file=" + folder / "offers/swap.cube", "-f",
                                   "model:file=" + folder / "offers/twice.onnx"}),
                          0));
    png = bytes_of(folder.save("green.png", solid(rgb(9, 250, 9), {32, 32})));
    const json top = json::parse(post("/v1/classify?model=colours&top=1").body)["top"];
    EXPECT_EQ(json({top.size(), top[0]["label"]}), json({1, "green"}));
    const std::string listed = ask(request("/v1/models")).body;
    EXPECT_THAT(listed, HasSubstr(R"({"name":"swap","kind":"lut"})"));
    EXPECT_THAT(listed, testing::Not(HasSubstr(folder / "")));
}

TEST_F(Routes, NeverReadAPath) {
    offer_files();
    for (const std::string& target :
         {"classify?model=" + folder / "offers/colours.onnx", std::string("classify?model=../offers/colours"),
          "apply?step=model:file=" + folder / "offers/twice.onnx", "apply?step=lut:file=" + folder / "offers/swap.cube",
          "apply?preset=" + folder / "offers/old.json",
          "bench?step=model:file=%22" + folder / "offers/twice.onnx%22"}) {
        EXPECT_TRUE(refuses(post("/v1/" + target), 422, "paths are never read")) << target;
    }
    for (const filters::Filter& filter : filters::registry()) {
        const Answer answer = post(fmt::format("/v1/apply?step={}:+file+={}", filter.name, folder / "photo.png"));
        const bool takes_names = filter.name == "lut" || filter.name == "model";
        const char* const cause = filter.load == nullptr ? "no setting 'file'" : "only be part of a preset";
        EXPECT_TRUE(refuses(answer, 422, takes_names ? "paths are never read" : cause)) << filter.name;
    }
}

TEST_F(Routes, DecodeOnlyFormatsThatAreFitForStrangers) {
    start();
    const auto answer_for = [&](const std::string& extension) {
        output_of({"convert", folder / "photo.png", folder / ("other." + extension)});
        return ask(request("/v1/apply?format=png", bytes_of(folder / ("other." + extension))));
    };
    for (const char* extension : {"jpg", "tif", "webp", "gif"}) {
        EXPECT_EQ(pixels_of(answer_for(extension)).size(), image.size()) << extension;
    }
    EXPECT_TRUE(refuses(answer_for("bmp"), 415, "BMP"));
    EXPECT_TRUE(refuses(answer_for("hdr"), 415, "Radiance"));
    EXPECT_TRUE(refuses(ask(request("/v1/apply", bytes_of(folder.save("a.jxl", image)))), 415, "JPEG XL"));
    EXPECT_TRUE(refuses(ask(request("/v1/apply", "\x76\x2F\x31\x01 and so on")), 415, "EXR"));
    EXPECT_TRUE(refuses(ask(request("/v1/apply", "FUJIFILMCCD-RAW and so on")), 415, "RAW"));
    EXPECT_TRUE(refuses(ask(request("/v1/apply", "<svg/>")), 415, "not an image"));
    EXPECT_TRUE(refuses(ask(request("/v1/apply", png.substr(0, 500))), 422, "truncated"));
}

TEST_F(Routes, ListAndTimeAsTheCommandLineDoes) {
    start();
    EXPECT_EQ(ask(request("/v1/filters")).body, cli({"filters", "--json"}).out);
    EXPECT_EQ(ask(request("/v1/devices")).body, cli({"devices", "--no-check", "--json"}).out);
    const json row = json::parse(ask(request("/v1/bench?step=blur&size=64x48", "")).body)["rows"].at(0);
    EXPECT_EQ(row["name"], "blur");
    EXPECT_LE(row.at("max_diff").get<double>(), 1);
}

TEST_F(Routes, NameEachMistake) {
    start();
    EXPECT_TRUE(refuses(post("/v1/apply?step=heu"), 422, "'hue'"));
    EXPECT_TRUE(refuses(post("/v1/apply?steps=hue"), 400, "no parameter 'steps'"));
    EXPECT_TRUE(refuses(post("/v1/apply?quality=1&quality=2"), 400, "twice"));
    EXPECT_TRUE(refuses(post("/v1/apply?quality=0"), 422, "1 to 100"));
    EXPECT_TRUE(refuses(post("/v1/apply?format=%FF%0D%0A"), 422, "format must be one of"));
    EXPECT_TRUE(refuses(post("/v1/classify"), 422, "resnet18"));
    EXPECT_TRUE(refuses(post("/v2/apply"), 404, "/docs"));
    EXPECT_TRUE(refuses(ask(request("/v1/apply")), 405, "takes POST"));
    EXPECT_TRUE(refuses(ask(request("/v1/apply", "")), 400, "empty"));
    EXPECT_TRUE(
        refuses(ask(request("/v1/apply", png, authorization() + "Content-Type: multipart/form-data; boundary=x\r\n")),
                415, "--data-binary"));
    EXPECT_TRUE(refuses(ask("nonsense\r\n\r\n"), 400, "malformed"));
}

TEST_F(Routes, PinSwaggerUiUnlessAFolderHasIt) {
    start();
    EXPECT_THAT(ask(request("/docs", {}, "")).body,
                testing::ContainsRegex(R"(@[0-9.]+/swagger-ui-bundle.js" integrity="sha384-)"));
    const json api = json::parse(ask(request("/openapi.json", {}, "")).body);
    EXPECT_EQ(api["components"]["schemas"]["step.hue"]["properties"]["degrees"]["maximum"], 360);
    EXPECT_THAT(cli({"serve", "--port", "0", "--swagger-ui", folder / ""}).err,
                HasSubstr("swagger-ui.css: no such file"));
}

} // namespace
} // namespace lorikeet::test
