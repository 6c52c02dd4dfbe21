# Preloaded into other people's programs, so it brings its own C++ runtime and shows them only the names that it hooks.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(jetdyno-recorder MODULE ${sources})
jetdyno_compile_by_folder(jetdyno-recorder)
set_target_properties(jetdyno-recorder PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/jetdyno
    CXX_VISIBILITY_PRESET hidden
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(jetdyno-recorder PRIVATE $<TARGET_PROPERTY:jetdyno_recording,INTERFACE_INCLUDE_DIRECTORIES>)
# Its dlsym() works only as a tail call, in every build type, and a sanitizer's runtime is not in the program.
target_compile_options(jetdyno-recorder PRIVATE -O2 -fno-sanitize=all)
target_link_libraries(jetdyno-recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(jetdyno-recorder PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
    LINKER:--as-needed,--gc-sections,--no-undefined,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
