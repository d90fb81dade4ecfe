# pip installs no system packages. This names all that are missing, where CMake would stop at the first.
option(LORIKEET_CHECK_PACKAGES "Stop if installer/packages.txt finds a package missing" ON)
if(LORIKEET_CHECK_PACKAGES)
    execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../installer/install-packages --name-only engine
        RESULT_VARIABLE lacks_packages ERROR_VARIABLE missing)
    if(lacks_packages)
        string(REPLACE "\n" "\n " missing " ${missing}") # CMake wraps lines that are not indented.
        message(FATAL_ERROR "${missing}\nIf they are in a place of your own, give pip "
            "--config-settings=cmake.define.LORIKEET_CHECK_PACKAGES=OFF")
    endif()
endif()
