# lorikeet_embed(TARGET NAME FOLDER PATTERN) compiles the files under FOLDER that match PATTERN into TARGET, as the
# function lorikeet::embedded::NAME() of engine/core/embedded.hpp. The build runs this same file as a script.
if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(lorikeet_embed target name folder pattern)
        file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/${pattern})
        set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFOLDER=${folder} -DPATTERN=${pattern}
                    -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endfunction()
    return()
endif()

file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/${PATTERN})
set(entries "")
foreach(file IN LISTS files)
    file(SIZE ${FOLDER}/${file} size)
    file(READ ${FOLDER}/${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "        {\"${file}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"engine/core/embedded.hpp\"

const lorikeet::embedded::Files& lorikeet::embedded::${NAME}() {
    static const Files files{\n${entries}    };
    return files;
}
")
