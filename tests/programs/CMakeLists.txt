# With lines, so that the tests see its call sites.
add_executable(jetdyno-sample-program sample_program.cpp)
target_compile_options(jetdyno-sample-program PRIVATE -O0 -g1)
target_link_libraries(jetdyno-sample-program PRIVATE jetdyno_stand_in jetdyno_support ${CMAKE_DL_LIBS})

add_library(jetdyno-plug-in MODULE plug_in.cpp)
set_target_properties(jetdyno-plug-in PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_options(jetdyno-plug-in PRIVATE -O0 -fvisibility=default)
target_link_libraries(jetdyno-plug-in PRIVATE ${CMAKE_DL_LIBS})
add_executable(jetdyno-plug-in-host plug_in_host.cpp)
target_link_libraries(jetdyno-plug-in-host PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(jetdyno-sample-program jetdyno-plug-in jetdyno-plug-in-host)
