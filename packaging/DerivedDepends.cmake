# Runs within cpack, and derives the package's dependencies from its programs. CPack's own way of doing so would stop
# at the arm64 programs for remote boards, whose libraries are not on this machine.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
if(NOT EXISTS ${CPACK_JETDYNO_BUILD}/lib/jetdyno/aarch64/jetdyno-runner)
    message(WARNING "This package has no arm64 runner for remote boards; with micromamba installed, packaging/make-deb builds one that has.")
endif()

find_program(shlibdeps dpkg-shlibdeps REQUIRED)
set(folder ${CPACK_JETDYNO_BUILD}/packaging/shlibdeps)
file(WRITE ${folder}/debian/control "")
list(TRANSFORM CPACK_JETDYNO_PROGRAMS PREPEND ${CPACK_JETDYNO_BUILD}/bin/ OUTPUT_VARIABLE programs)
# NVIDIA's OpenCV package says nothing about its libraries.
execute_process(COMMAND ${shlibdeps} -O --ignore-missing-info ${programs} WORKING_DIRECTORY ${folder}
                OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_VARIABLE complaints RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR NOT found MATCHES "shlibs:Depends=([^\n]+)")
    message(FATAL_ERROR "dpkg-shlibdeps could not derive the dependencies:\n${complaints}")
endif()
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}" ${CPACK_DEBIAN_PACKAGE_DEPENDS})
