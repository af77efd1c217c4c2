cmake_minimum_required(VERSION 3.29)
project(opscope VERSION 0.1.0 LANGUAGES CXX)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)

add_subdirectory(core)
add_subdirectory(ops)
add_subdirectory(backends)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(resources)

enable_testing()
add_subdirectory(tests)
