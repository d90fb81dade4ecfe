set(CPACK_DEBIAN_PACKAGE_NAME lorikeet)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER ${LORIKEET_MAINTAINER})
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Lorikeet stacks filters on a photo, shows the result as you drag a slider,
and does the same to a folder. It denoises, upscales and runs ONNX networks
on its own engine, with no Python, CUDA or vendor SDK.

This package has the window and the command line.")

# dpkg-shlibdeps sees what is linked. Vulkan's loader and the plug-ins of Qt and libheif are opened at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, ca-certificates, libheif-plugin-aomenc | libheif1 (<< 1.16)")
if(LORIKEET_WINDOW)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-qpa-plugins, hicolor-icon-theme")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, qt6-wayland")

# These are compiled into the programs, so their licences go along.
foreach(package glslang-dev spirv-tools libvulkan-dev libcli11-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${documents}/licences RENAME ${package} OPTIONAL)
endforeach()

# Debian's policy wants a changelog in every package. SOURCE_DATE_EPOCH fixes its date.
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${made}/changelog "lorikeet (${PROJECT_VERSION}) unstable; urgency=medium

  * Lorikeet ${PROJECT_VERSION}, as README.md describes it.

 -- ${LORIKEET_MAINTAINER}  ${date}
")
execute_process(COMMAND gzip -9nf ${made}/changelog)
install(FILES ${made}/changelog.gz DESTINATION ${documents})
