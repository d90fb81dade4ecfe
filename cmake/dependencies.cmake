# Everything comes from the system; installer/packages.txt names the packages.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(VulkanHeaders REQUIRED)
find_package(glslang CONFIG REQUIRED)
# Older versions of ONNX do not look for it, and newer ones clash with what CMake's own module finds.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
    find_package(Protobuf REQUIRED)
endif()
find_package(ONNX CONFIG REQUIRED)
if(NOT TARGET ONNX::onnx_proto) # Older versions have no namespace.
    add_library(ONNX::onnx_proto ALIAS onnx_proto)
else() # Newer ones may not pass Protobuf on.
    target_link_libraries(ONNX::onnx_proto INTERFACE $<LINK_ONLY:protobuf::libprotobuf>)
endif()
pkg_check_modules(openblas IMPORTED_TARGET openblas)
if(NOT openblas_FOUND) # Fedora ships no description of it.
    find_path(OPENBLAS_INCLUDE openblas_config.h PATH_SUFFIXES openblas REQUIRED)
    find_library(OPENBLAS_LIBRARY NAMES openblasp openblas REQUIRED)
    add_library(PkgConfig::openblas INTERFACE IMPORTED)
    target_include_directories(PkgConfig::openblas INTERFACE ${OPENBLAS_INCLUDE})
    target_link_libraries(PkgConfig::openblas INTERFACE ${OPENBLAS_LIBRARY})
endif()
pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips-cpp>=8.14)
# Without this, libvips may define Rect and other everyday words as macros.
target_compile_definitions(PkgConfig::vips INTERFACE VIPS_DISABLE_COMPAT)
pkg_check_modules(lcms REQUIRED IMPORTED_TARGET lcms2)
pkg_check_modules(lensfun REQUIRED IMPORTED_TARGET lensfun)
pkg_check_modules(raw REQUIRED IMPORTED_TARGET libraw_r)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl>=7.85)
pkg_check_modules(crypto REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET
    libjpeg libpng libtiff-4>=4.5 libdeflate libwebp libwebpmux libheif>=1.13 libjxl libjxl_threads)
pkg_check_modules(xml REQUIRED IMPORTED_TARGET libxml-2.0)

# Debian ships OpenCV's CMake files only with all of its modules, and two are enough.
find_path(OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)
add_library(OpenCV::imgproc INTERFACE IMPORTED)
target_include_directories(OpenCV::imgproc INTERFACE ${OPENCV_INCLUDE})
target_link_libraries(OpenCV::imgproc INTERFACE ${OPENCV_IMGPROC} ${OPENCV_CORE})

if(LORIKEET_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Test)
    if(NOT WIN32)
        pkg_check_modules(xcb IMPORTED_TARGET xcb)
    endif()
endif()
if(LORIKEET_TESTS)
    find_package(GTest REQUIRED)
endif()
if(LORIKEET_SERVER OR LORIKEET_TESTS)
    # Debian builds it as a library. Others ship only the header.
    pkg_check_modules(httplib_library IMPORTED_TARGET cpp-httplib)
    if(httplib_library_FOUND)
        add_library(httplib::httplib ALIAS PkgConfig::httplib_library)
        set(httplib_VERSION ${httplib_library_VERSION})
    else()
        find_package(httplib CONFIG REQUIRED)
        set(httplib_VERSION ${HTTPLIB_VERSION})
    endif()
endif()

set(LORIKEET_COMMON_HEADERS
    <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <optional> <span> <string> <variant>
    <vector> <fmt/format.h>)
