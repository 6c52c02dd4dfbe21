include(GNUInstallDirs)

# The programs find each other from where they lie, so these three folders are fixed below the prefix.
install(TARGETS jetdyno-cli jetdyno-runner DESTINATION bin)
install(TARGETS jetdyno-power-helper DESTINATION libexec/jetdyno)
install(TARGETS jetdyno-recorder DESTINATION lib/jetdyno)
set(arm64_programs ${PROJECT_BINARY_DIR}/lib/jetdyno/aarch64)
install(PROGRAMS ${arm64_programs}/jetdyno-runner ${arm64_programs}/jetdyno-power-helper
                 ${arm64_programs}/libjetdyno-recorder.so
        DESTINATION lib/jetdyno/aarch64 OPTIONAL)

install(FILES ../README.md ../LICENSE TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ../docs ../resources/examples TYPE DOC)
install(FILES share/jetdyno.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
foreach(name jetdyno-cli jetdyno-runner)
    install(FILES share/jetdyno.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${name}.1)
endforeach()
foreach(name jetdyno jetdyno-cli)
    install(FILES share/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${name})
endforeach()
# The policy names the helper by its full path, and the prefix is known only when installing.
install(CODE "configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/share/org.jetdyno.power.policy.in]]
                             [[${CMAKE_CURRENT_BINARY_DIR}/org.jetdyno.power.policy]] @ONLY)")
# polkit reads only /usr/share, so an installation for the whole machine puts the policy there, whatever its prefix.
install(CODE "
    set(actions \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DATADIR}/polkit-1/actions\")
    if(CMAKE_INSTALL_PREFIX MATCHES [[^/(usr/local|opt)(/|$)]])
        set(actions /usr/share/polkit-1/actions)
    endif()
    file(INSTALL [[${CMAKE_CURRENT_BINARY_DIR}/org.jetdyno.power.policy]] DESTINATION \"\${actions}\")")

set(CPACK_JETDYNO_PROGRAMS jetdyno-cli jetdyno-runner jetdyno-power-helper)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "nvidia-l4t-cuda | libcuda1, nvidia-cuda | libnvrtc12 | libnvrtc11.2, openssh-client, binutils")
if(JETDYNO_WINDOW)
    install(TARGETS jetdyno DESTINATION bin)
    install(FILES share/jetdyno.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES ../resources/icons/jetdyno.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    install(FILES share/session-type.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages RENAME jetdyno.xml)
    install(FILES share/org.jetdyno.jetdyno.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
    list(APPEND CPACK_JETDYNO_PROGRAMS jetdyno)
    # Qt loads these while it runs, so no binary names them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS qt6-qpa-plugins)
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", pkexec | policykit-1, fonts-dejavu-core")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The jetdyno project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tuner and visualizer for CUDA image kernels on NVIDIA Jetson")
set(CPACK_PACKAGE_DESCRIPTION "jetdyno races the CPU against the GPU on your images, checks every pixel,
explains why a kernel is slow, and finds the best block shape, memory mode
and power profile.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_JETDYNO_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/DerivedDepends.cmake)
include(CPack)
