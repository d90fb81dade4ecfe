file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(lorikeet-cli ${cli_sources})
target_link_libraries(lorikeet-cli PRIVATE lorikeet_jobs CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(lorikeet-cli PRIVATE LORIKEET_VERSION="${PROJECT_VERSION}")
target_precompile_headers(lorikeet-cli PRIVATE ${LORIKEET_COMMON_HEADERS} <nlohmann/json.hpp>)
# Nothing here is hot, and the parsing libraries take long to optimise.
target_compile_options(lorikeet-cli PRIVATE $<$<CONFIG:Release>:-O1>)

if(LORIKEET_WINDOW)
    add_executable(lorikeet main.cpp)
    target_link_libraries(lorikeet PRIVATE lorikeet_ui)
    target_compile_definitions(lorikeet PRIVATE LORIKEET_VERSION="${PROJECT_VERSION}")
endif()
