# Menu entry, icons, manual pages and completions.
set(here ${CMAKE_CURRENT_LIST_DIR})
set(share ${CMAKE_INSTALL_DATAROOTDIR})
set(made ${CMAKE_CURRENT_BINARY_DIR})

install(FILES ${here}/completion.bash DESTINATION ${share}/bash-completion/completions RENAME lorikeet-cli)
install(FILES ${here}/completion.zsh DESTINATION ${share}/zsh/vendor-completions RENAME _lorikeet-cli)
install(FILES ${here}/completion.fish DESTINATION ${share}/fish/vendor_completions.d RENAME lorikeet-cli.fish)

install(CODE "execute_process(COMMAND [[$<TARGET_FILE:lorikeet-cli>]] __manual COMMAND gzip -9n
    OUTPUT_FILE [[${made}/lorikeet-cli.1.gz]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${made}/lorikeet-cli.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(LORIKEET_WINDOW)
    execute_process(COMMAND gzip -9n INPUT_FILE ${here}/lorikeet.1 OUTPUT_FILE ${made}/lorikeet.1.gz)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${here}/lorikeet.1)
    install(FILES ${made}/lorikeet.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

    set(id org.lorikeet.Lorikeet)
    install(FILES ${here}/${id}.desktop DESTINATION ${share}/applications)
    configure_file(${here}/metainfo.xml.in ${id}.metainfo.xml @ONLY)
    install(FILES ${made}/${id}.metainfo.xml DESTINATION ${share}/metainfo)
    install(FILES ../assets/icons/lorikeet.svg DESTINATION ${share}/icons/hicolor/scalable/apps RENAME ${id}.svg)
    install(FILES ../assets/icons/lorikeet.png DESTINATION ${share}/icons/hicolor/256x256/apps RENAME ${id}.png)
endif()
