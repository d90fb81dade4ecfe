if(WIN32)
    enable_language(RC)
    set(resources ${PROJECT_SOURCE_DIR}/installer/windows/lorikeet.rc)
    include_directories(${PROJECT_SOURCE_DIR}/installer/windows)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(lorikeet-cli ${cli_sources} ${resources})
target_link_libraries(lorikeet-cli PRIVATE lorikeet_jobs CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(lorikeet-cli PRIVATE ${LORIKEET_COMMON_HEADERS} <nlohmann/json.hpp>)
# Nothing here is hot, and the parsing libraries take long to optimise.
target_compile_options(lorikeet-cli PRIVATE $<$<CONFIG:Release>:-O1>)

if(LORIKEET_WINDOW)
    add_executable(lorikeet WIN32 main.cpp ${resources})
    target_link_libraries(lorikeet PRIVATE lorikeet_ui)
endif()
