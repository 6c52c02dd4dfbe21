file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)

add_library(jetdyno_ui STATIC ${sources})
jetdyno_layer(jetdyno_ui)
jetdyno_compile_by_folder(jetdyno_ui)
jetdyno_embed(jetdyno_ui embeddedIcons ${PROJECT_SOURCE_DIR}/resources/icons jetdyno.svg)
target_compile_options(jetdyno_ui PRIVATE $<$<CONFIG:Release>:-O2>)
set_target_properties(jetdyno_ui PROPERTIES AUTOMOC ON)
target_link_libraries(jetdyno_ui PUBLIC jetdyno_core jetdyno_image_files Qt6::Widgets Qt6::Charts Qt6::DBus PRIVATE Qt6::Svg)
