add_library(opscope_test_support STATIC support/examples.cpp)
set_target_properties(opscope_test_support PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_link_libraries(opscope_test_support PUBLIC opscope_backends opscope_views Qt6::Test)
# The tests spend their time in the product, so optimising them would only slow the build.
target_compile_options(opscope_test_support PUBLIC -O0 -fPIC)
target_precompile_headers(opscope_test_support PRIVATE ${OPSCOPE_STANDARD_HEADERS} <QtTest> <QtWidgets>)

find_package(Python REQUIRED)
set(ONNX_TEST_DATA ${Python_SITELIB}/onnx/backend/test/data)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${test_sources})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON POSITION_INDEPENDENT_CODE OFF RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE opscope_test_support)
    target_precompile_headers(${name} REUSE_FROM opscope_test_support)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "QT_QPA_PLATFORM=offscreen;OPSCOPE_PROGRAM=$<TARGET_FILE:opscope>;ONNX_TEST_DATA=${ONNX_TEST_DATA}"
    )
endforeach()

add_executable(window_bench bench/window_bench.cpp)
target_link_libraries(window_bench PRIVATE opscope_options opscope_views)
