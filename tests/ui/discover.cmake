# Read by ctest. Each function of a QtTest program becomes a test of its own, so that one that skips shows as skipped.
function(add_window_tests topic program cache)
    set(environment ${cache} QT_QPA_PLATFORM=offscreen QTEST_DISABLE_STACK_DUMP=1)
    execute_process(COMMAND env ${environment} ${program} -functions OUTPUT_VARIABLE listed ERROR_QUIET)
    string(REGEX MATCHALL "[A-Za-z0-9_]+" functions "${listed}")
    if(NOT functions)
        add_test(Window.${topic}.isNotBuiltOrDoesNotStart false)
    endif()
    foreach(function IN LISTS functions)
        add_test(Window.${topic}.${function} ${program} ${function})
        set_tests_properties(Window.${topic}.${function} PROPERTIES ENVIRONMENT "${environment}"
            SKIP_REGULAR_EXPRESSION "SKIP +:")
    endforeach()
endfunction()
