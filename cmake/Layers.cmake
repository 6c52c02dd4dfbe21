# jetdyno_layer(TARGET) lets TARGET, and whatever links it, include this folder's headers as "folder/name.h".
# No target has the project's root on its include path, so a layer cannot include one that it does not link.
function(jetdyno_layer target)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    set(root ${PROJECT_BINARY_DIR}/layers/${folder})
    file(MAKE_DIRECTORY ${root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
    target_include_directories(${target} PUBLIC ${root})
endfunction()
