file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu *.cuh)

add_library(jetdyno_kernels STATIC ${sources})
jetdyno_layer(jetdyno_kernels)
jetdyno_embed(jetdyno_kernels embeddedKernels ${CMAKE_CURRENT_SOURCE_DIR} ${device_sources})
target_link_libraries(jetdyno_kernels PUBLIC jetdyno_measuring ${CMAKE_DL_LIBS})
# The CPU is a fair opponent in every build type.
target_compile_options(jetdyno_kernels PRIVATE -O3)
