# Windows has no shared place for libraries, so MSYS2's are installed beside the programs.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH msys_bin)
cmake_path(GET msys_bin PARENT_PATH msys)

# Nothing links these, so the search below has to be told of them.
set(plugins)
function(carry destination)
    file(GLOB files ${ARGN})
    install(FILES ${files} DESTINATION ${destination})
    list(FILTER files INCLUDE REGEX [[\.dll$]])
    set(plugins ${plugins} ${files} PARENT_SCOPE)
endfunction()

carry(share/lorikeet/lensfun ${msys}/share/lensfun/version_1/*.xml)
set(programs $<TARGET_FILE:lorikeet-cli>)
if(LORIKEET_WINDOW)
    list(APPEND programs $<TARGET_FILE:lorikeet>)
    carry(bin/platforms ${msys}/share/qt6/plugins/platforms/qwindows.dll)
    foreach(kind imageformats iconengines styles)
        carry(bin/${kind} ${msys}/share/qt6/plugins/${kind}/*.dll)
    endforeach()
endif()

install(CODE "file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${plugins} DIRECTORIES [[${msys_bin}]]
    PRE_EXCLUDE_REGEXES ^api-ms- ^ext-ms- POST_EXCLUDE_REGEXES [Ss]ystem32 RESOLVED_DEPENDENCIES_VAR libraries)")
install(CODE [[file(INSTALL ${libraries} DESTINATION ${CMAKE_INSTALL_PREFIX}/bin)]])
install(DIRECTORY ${msys}/share/licenses/ DESTINATION ${documents}/licences)
