if(WIN32)
    set(other_system linux)
else()
    set(other_system windows)
endif()

# These use the names of their shaders, which recur from file to file.
set(compiled_alone "filters/library|io/jpeg")
if(CMAKE_BUILD_TYPE STREQUAL Release)
    # What is inlined decides the speed of a pixel loop and its last bit, so these are tested as users compile them.
    string(APPEND compiled_alone "|core|filters|[a-z]+/cpu")
endif()

# One library a folder. Each links only the folders that it may include, so a wrong include does not link.
function(lorikeet_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "_${other_system}\\.cpp$")
    add_library(lorikeet_${name} STATIC ${sources})
    target_link_libraries(lorikeet_${name} ${ARGN})
    # The Python module links them too.
    set_target_properties(lorikeet_${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_precompile_headers(lorikeet_${name} PRIVATE ${LORIKEET_COMMON_HEADERS})
    lorikeet_unite_folders(lorikeet_${name} APART "^engine/(${compiled_alone})/")
endfunction()

lorikeet_layer(core PUBLIC fmt::fmt Threads::Threads PRIVATE OpenCV::imgproc ${CMAKE_DL_LIBS})
set_source_files_properties(core/version.cpp PROPERTIES
    COMPILE_DEFINITIONS LORIKEET_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

lorikeet_layer(gpu PUBLIC lorikeet_core PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS}
    glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
target_precompile_headers(lorikeet_gpu PRIVATE <vulkan/vulkan_raii.hpp>)
# glslang is built without the type information that this check needs.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=.*undefined")
    set_source_files_properties(gpu/compiler.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
lorikeet_embed(lorikeet_gpu shaders ${PROJECT_SOURCE_DIR}/shaders *)

lorikeet_layer(io PUBLIC lorikeet_gpu
    PRIVATE PkgConfig::vips PkgConfig::lcms PkgConfig::codecs PkgConfig::xml PkgConfig::raw ZLIB::ZLIB OpenCV::imgproc)

lorikeet_layer(nn PUBLIC lorikeet_gpu PRIVATE OpenCV::imgproc PkgConfig::openblas ONNX::onnx_proto)

lorikeet_layer(filters PUBLIC lorikeet_io lorikeet_nn
    PRIVATE OpenCV::imgproc PkgConfig::lensfun nlohmann_json::nlohmann_json)
target_include_directories(lorikeet_filters PUBLIC ${PROJECT_SOURCE_DIR}/shaders)
lorikeet_embed(lorikeet_filters models ${PROJECT_SOURCE_DIR}/assets/models *.onnx)

lorikeet_layer(recipe PUBLIC lorikeet_filters PRIVATE nlohmann_json::nlohmann_json)
lorikeet_embed(lorikeet_recipe presets ${PROJECT_SOURCE_DIR}/assets/presets *.json)

lorikeet_layer(render PUBLIC lorikeet_recipe)

# Loading makes every pixel finite. Knowing that, GCC turns min and max into single instructions; with jump threading
# it would first tangle them with the comparisons around them, and vectorise the tangle.
set(pixel_loops -ffinite-math-only -fno-signed-zeros $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>:-fno-thread-jumps>)
target_compile_options(lorikeet_filters PRIVATE ${pixel_loops})
target_compile_options(lorikeet_render PRIVATE ${pixel_loops})
# Its loops look up tables, which is up to three times slower in vectors.
set_source_files_properties(render/cpu/bytes.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize SKIP_PRECOMPILE_HEADERS ON)

lorikeet_layer(models PUBLIC lorikeet_render nlohmann_json::nlohmann_json PRIVATE PkgConfig::curl PkgConfig::crypto)
lorikeet_embed(lorikeet_models model_descriptions ${PROJECT_SOURCE_DIR}/assets/models *.json)

lorikeet_layer(batch PUBLIC lorikeet_models)
lorikeet_layer(training PUBLIC lorikeet_batch PRIVATE OpenCV::imgproc ZLIB::ZLIB)
lorikeet_layer(bench PUBLIC lorikeet_training PRIVATE OpenCV::imgproc PkgConfig::openblas)
lorikeet_layer(diagnostics PUBLIC lorikeet_bench PRIVATE OpenCV::imgproc PkgConfig::openblas)
