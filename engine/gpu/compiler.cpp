#include "engine/gpu/compiler.hpp"

#include "engine/core/system/files.hpp"
#include "engine/core/system/memory.hpp"
#include "engine/core/text/text.hpp"
#include "engine/gpu/error.hpp"
#include "engine/gpu/khr_matrices.hpp"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include <list>
#include <mutex>

namespace lorikeet::gpu {
namespace {

// `inline` lets a function be C++ as well; see shaders/lib/shared.glsl.
constexpr std::string_view preamble = "#version 450\n"
                                      "#extension GL_GOOGLE_include_directive : require\n"
                                      "#extension GL_EXT_control_flow_attributes : require\n"
                                      "#define inline\n";

class Includer final : public glslang::TShader::Includer {
public:
    IncludeResult* includeLocal(const char* name, const char* /*includer*/, std::size_t /*depth*/) override {
        const auto file = shader_files().find(name);
        if (file == shader_files().end()) {
            return nullptr;
        }
        return &results_.emplace_back(name, file->second.data(), file->second.size(), nullptr);
    }
    void releaseInclude(IncludeResult* /*result*/) override {}

private:
    std::list<IncludeResult> results_;
};

/// Later errors mostly follow from the first.
std::string first_error(std::string_view log) {
    constexpr std::string_view prefix = "ERROR: ";
    for (const std::string_view line : lines(log)) {
        if (line.starts_with(prefix)) {
            std::string message(trimmed(line.substr(prefix.size())));
            constexpr std::string_view no_token = "'' :  ";
            if (const std::size_t at = message.find(no_token); at != std::string::npos) {
                message.erase(at, no_token.size());
            }
            return message;
        }
    }
    return std::string(trimmed(log));
}

} // namespace

const embedded::Files& shader_files() {
    static std::list<std::string> contents;
    static const embedded::Files files = [] {
        embedded::Files result = embedded::shaders();
        if (const auto folder = platform::environment("LORIKEET_SHADERS")) {
            for (auto& [name, text] : result) {
                text = contents.emplace_back(read_text(to_path(*folder) / to_path(name), mebibyte));
            }
        }
        return result;
    }();
    return files;
}

Spirv compile(const std::string& source) {
    static std::once_flag started;
    std::call_once(started, glslang::InitializeProcess);

    const std::string text = std::string(preamble) + source;
    const char* const text_pointer = text.c_str();
    glslang::TShader shader(EShLangCompute);
    shader.setStrings(&text_pointer, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    constexpr auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    Includer includer;
    if (!shader.parse(GetDefaultResources(), 450, false, rules, includer)) {
        throw CompileError(first_error(shader.getInfoLog()));
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) {
        throw CompileError(first_error(program.getInfoLog()));
    }
    Spirv spirv;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), spirv);
    return with_khr_matrices(spirv);
}

std::string compiler_version() {
    return fmt::format("glslang {}.{}.{}", GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
}

std::string compiler_fingerprint() {
    static const std::size_t includes = [] {
        std::string all(preamble);
        for (const auto& [name, text] : shader_files()) {
            all.append(name).append(text);
        }
        return std::hash<std::string>{}(all);
    }();
    return fmt::format("glslang {}.{}.{} {:x}\n", GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH,
                       includes);
}

} // namespace lorikeet::gpu
