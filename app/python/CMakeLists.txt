# The package comes together in python/lorikeet under the build folder, and can be imported from there.
set(package ${PROJECT_BINARY_DIR}/python/lorikeet)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python_add_library(lorikeet_native MODULE WITH_SOABI ${sources})
lorikeet_unite_folders(lorikeet_native)
target_link_libraries(lorikeet_native PRIVATE lorikeet_bench pybind11::headers)
# Nothing of ours may take the place of another module's symbols.
target_link_options(lorikeet_native PRIVATE -Wl,--exclude-libs,ALL -Wl,--as-needed)
set_target_properties(lorikeet_native PROPERTIES
    OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}/_lib INSTALL_RPATH_USE_LINK_PATH ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_precompile_headers(lorikeet_native PRIVATE <pybind11/pybind11.h> <pybind11/stl.h> ${LORIKEET_COMMON_HEADERS})

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS lorikeet/*.py lorikeet/*.pyi)
add_custom_command(
    OUTPUT ${package}/filters.pyi
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/lorikeet ${package}
    COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py ${package}
    DEPENDS lorikeet_native write_stubs.py ${scripts}
    VERBATIM)
add_custom_target(lorikeet-python ALL DEPENDS ${package}/filters.pyi)

# For wheels, which take the rest from the source.
install(TARGETS lorikeet_native DESTINATION lorikeet/_lib COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${package}/filters.pyi DESTINATION lorikeet COMPONENT python EXCLUDE_FROM_ALL)
