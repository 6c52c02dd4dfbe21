file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
file(GLOB codec_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} codecs/*.cpp)
set(file_sources ${codec_sources} image/image_file.cpp image/image_loading.cpp own/kernel_files.cpp own/kernel_copy.cpp
    own/binding_file.cpp diagnose/lab.cpp diagnose/diagnosis.cpp cases/case_running.cpp publish/publishing.cpp)
list(REMOVE_ITEM sources ${file_sources})

# All that the runner and the power helper need, which is little enough to cross-build with headers alone.
set(measuring_sources ${sources})
list(FILTER measuring_sources INCLUDE REGEX
    "^diagnose/launch_check|^(board|image|measure|own|power|remote|support|workload)/|^session/(machine|request|samples|telemetry|trial)_json|^tune/value_lists")
list(REMOVE_ITEM sources ${measuring_sources})

add_library(jetdyno_measuring STATIC ${measuring_sources})
jetdyno_layer(jetdyno_measuring)
jetdyno_compile_by_folder(jetdyno_measuring)
jetdyno_embed(jetdyno_measuring embeddedResources ${PROJECT_SOURCE_DIR}/resources device-presets.json install-power-helper
    project/main.cu.in project/CMakeLists.txt.in)
target_compile_definitions(jetdyno_measuring PUBLIC JETDYNO_VERSION="${PROJECT_VERSION}")
target_link_libraries(jetdyno_measuring PUBLIC fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX Threads::Threads)
if(JETDYNO_RUNNER_ONLY)
    return()
endif()

add_library(jetdyno_core STATIC ${sources})
jetdyno_compile_by_folder(jetdyno_core)
jetdyno_embed(jetdyno_core embeddedReportStyle ${PROJECT_SOURCE_DIR}/resources report.css)
jetdyno_embed(jetdyno_core embeddedRecordings ${PROJECT_SOURCE_DIR}/resources/recordings mean.jetdyno clocks.jetdyno
    unified.jetdyno geometry.jetdyno warmup.jetdyno)
target_link_libraries(jetdyno_core PUBLIC jetdyno_measuring PRIVATE Eigen3::Eigen simdjson::simdjson)
# A search step runs between measurements, and threads left spinning by it would disturb the next.
target_compile_definitions(jetdyno_core PRIVATE EIGEN_DONT_PARALLELIZE)

# Apart from the rest, so that only what reads image files needs OpenCV.
add_library(jetdyno_image_files STATIC ${file_sources})
jetdyno_compile_by_folder(jetdyno_image_files)
target_link_libraries(jetdyno_image_files PUBLIC jetdyno_core PRIVATE OpenCVCodecs::OpenCVCodecs JPEG::JPEG TIFF::TIFF ZLIB::ZLIB)
