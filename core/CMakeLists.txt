file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(file_sources ${CMAKE_CURRENT_SOURCE_DIR}/image/image_file.cpp ${CMAKE_CURRENT_SOURCE_DIR}/image/image_loading.cpp)
list(REMOVE_ITEM sources ${file_sources})

add_library(jetdyno_core STATIC ${sources})
jetdyno_layer(jetdyno_core)
jetdyno_embed(jetdyno_core embeddedResources ${PROJECT_SOURCE_DIR}/resources device-presets.json)
target_compile_definitions(jetdyno_core PUBLIC JETDYNO_VERSION="${PROJECT_VERSION}")
target_link_libraries(jetdyno_core PUBLIC fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX Threads::Threads
    PRIVATE Eigen3::Eigen simdjson::simdjson)
# A search step runs between measurements, and threads left spinning by it would disturb the next.
target_compile_definitions(jetdyno_core PRIVATE EIGEN_DONT_PARALLELIZE)

# Apart from the rest, so that measuring needs no OpenCV.
add_library(jetdyno_image_files STATIC ${file_sources})
target_link_libraries(jetdyno_image_files PUBLIC jetdyno_core PRIVATE OpenCVCodecs::OpenCVCodecs)
