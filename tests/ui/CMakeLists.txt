set(CMAKE_AUTOMOC ON)
add_compile_options(-O1)

add_library(jetdyno_window_fixture STATIC window_driver.cpp window_fixture.cpp)
target_link_libraries(jetdyno_window_fixture PUBLIC jetdyno_ui jetdyno_kernels jetdyno_test_support jetdyno_generated_board
    Qt6::Test)

foreach(topic running results sessions power tuning kernel findings stranger random)
    add_executable(jetdyno-window-${topic}-tests ${topic}_test.cpp)
    target_link_libraries(jetdyno-window-${topic}-tests PRIVATE jetdyno_window_fixture)
    add_dependencies(jetdyno-window-${topic}-tests jetdyno-runner)
    add_test(NAME Window.${topic} COMMAND jetdyno-window-${topic}-tests)
    set_tests_properties(Window.${topic} PROPERTIES ENVIRONMENT "${test_cache};QT_QPA_PLATFORM=offscreen;QTEST_DISABLE_STACK_DUMP=1")
endforeach()
add_dependencies(jetdyno-window-running-tests jetdyno)
