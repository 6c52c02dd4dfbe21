add_executable(jetdyno-bench kernel_bench.cpp)
target_link_libraries(jetdyno-bench PRIVATE jetdyno_kernels jetdyno_test_support)

# NPP is the peer. Point NPP_ROOT at it if the toolkit lacks it; without it the benchmark leaves that column empty.
set(npp_hints ${NPP_ROOT}/targets/x86_64-linux ${NPP_ROOT} $ENV{CUDA_PATH} /usr/local/cuda)
find_path(NPP_HEADERS nppi_filtering_functions.h HINTS ${npp_hints} PATH_SUFFIXES include)
find_library(NPP_FILTERING nppif HINTS ${npp_hints} PATH_SUFFIXES lib lib64)
find_library(NPP_COLOUR nppicc HINTS ${npp_hints} PATH_SUFFIXES lib lib64)
find_library(NPP_CORE nppc HINTS ${npp_hints} PATH_SUFFIXES lib lib64)
target_sources(jetdyno-bench PRIVATE npp_peer.cpp)
if(NPP_HEADERS AND NPP_FILTERING AND NPP_COLOUR AND NPP_CORE AND CUDA_HEADERS)
    target_compile_definitions(jetdyno-bench PRIVATE JETDYNO_HAS_NPP)
    target_include_directories(jetdyno-bench SYSTEM PRIVATE ${NPP_HEADERS} ${CUDA_HEADERS})
    target_link_libraries(jetdyno-bench PRIVATE ${NPP_FILTERING} ${NPP_COLOUR} ${NPP_CORE})
endif()

add_executable(jetdyno-sensor-bench sensor_bench.cpp)
target_link_libraries(jetdyno-sensor-bench PRIVATE jetdyno_kernels jetdyno_image_files)

if(JETDYNO_WINDOW)
    add_executable(jetdyno-window-bench window_bench.cpp)
    target_link_libraries(jetdyno-window-bench PRIVATE jetdyno_ui jetdyno_kernels jetdyno_test_support Qt6::Test)
endif()
