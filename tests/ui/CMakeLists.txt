add_executable(jetdyno-window-tests window_test.cpp window_driver.cpp)
set_target_properties(jetdyno-window-tests PROPERTIES AUTOMOC ON)
target_link_libraries(jetdyno-window-tests PRIVATE jetdyno_ui jetdyno_kernels jetdyno_test_support Qt6::Test)
target_compile_options(jetdyno-window-tests PRIVATE -O1)
add_dependencies(jetdyno-window-tests jetdyno)

add_test(NAME Window COMMAND jetdyno-window-tests)
set_tests_properties(Window PROPERTIES ENVIRONMENT "${test_cache};QT_QPA_PLATFORM=offscreen")
