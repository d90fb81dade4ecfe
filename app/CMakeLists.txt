if(WIN32)
    enable_language(RC)
    set(resources ${PROJECT_SOURCE_DIR}/installer/windows/lorikeet.rc)
    include_directories(${PROJECT_SOURCE_DIR}/installer/windows)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX [[/serve\.cpp$]])
add_executable(lorikeet-cli ${cli_sources} ${resources})
target_link_libraries(lorikeet-cli PRIVATE lorikeet_diagnostics CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(lorikeet-cli PRIVATE ${LORIKEET_COMMON_HEADERS} <nlohmann/json.hpp>)
# Nothing here is hot, and the parsing libraries take long to optimise.
target_compile_options(lorikeet-cli PRIVATE $<$<CONFIG:Release>:-O1>)

if(LORIKEET_SERVER)
    file(GLOB server_sources CONFIGURE_DEPENDS server/*.cpp)
    target_sources(lorikeet-cli PRIVATE cli/serve.cpp ${server_sources})
    target_link_libraries(lorikeet-cli PRIVATE httplib::httplib PkgConfig::crypto)
    target_compile_definitions(lorikeet-cli PRIVATE LORIKEET_SERVER
        # What its Stream asks for has changed twice.
        LORIKEET_HTTPLIB_TIMES=$<VERSION_GREATER_EQUAL:${httplib_VERSION},0.19>
        LORIKEET_HTTPLIB_WAITS=$<VERSION_GREATER_EQUAL:${httplib_VERSION},0.20>)
endif()
lorikeet_unite_folders(lorikeet-cli)

if(LORIKEET_WINDOW)
    add_executable(lorikeet WIN32 main.cpp ${resources})
    target_link_libraries(lorikeet PRIVATE lorikeet_ui)
endif()
