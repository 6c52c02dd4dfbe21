add_library(jetdyno_options STATIC run_options.cpp run_outputs.cpp)
jetdyno_layer(jetdyno_options)
target_link_libraries(jetdyno_options PUBLIC jetdyno_core jetdyno_image_files CLI11::CLI11)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(jetdyno-cli ${cli_sources})
target_link_libraries(jetdyno-cli PRIVATE jetdyno_options jetdyno_kernels)

add_executable(jetdyno-power-helper helper/main.cpp)
target_link_libraries(jetdyno-power-helper PRIVATE jetdyno_core)
add_dependencies(jetdyno-cli jetdyno-power-helper)

if(JETDYNO_WINDOW)
    add_executable(jetdyno window/main.cpp window/script.cpp window/window_options.cpp)
    target_link_libraries(jetdyno PRIVATE jetdyno_options jetdyno_kernels jetdyno_ui)
    add_dependencies(jetdyno jetdyno-power-helper)
endif()
