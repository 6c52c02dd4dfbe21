# With lines, so that the tests see its call sites.
add_executable(jetdyno-sample-program sample_program.cpp)
target_compile_options(jetdyno-sample-program PRIVATE -O0 -g1)
target_link_libraries(jetdyno-sample-program PRIVATE jetdyno_stand_in jetdyno_support ${CMAKE_DL_LIBS})
