# jetdyno_compile_by_folder(TARGET [PATTERN]) compiles each folder's files as one, or only those whose path matches.
# They include much the same headers, so a full build takes a third of the time. The price is that a name in an unnamed
# namespace must be unique within its folder.
function(jetdyno_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${JETDYNO_UNITY} UNITY_BUILD_MODE GROUP)
    # GCC takes each of the files for a header, in which an unnamed namespace would be a mistake.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "${ARGN}.*\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
        cmake_path(GET path PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()
