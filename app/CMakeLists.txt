add_library(opscope_options STATIC process.cpp request_options.cpp terminal.cpp)
target_link_libraries(opscope_options PUBLIC opscope_backends CLI11::CLI11)
target_compile_definitions(opscope_options PUBLIC OPSCOPE_VERSION="${PROJECT_VERSION}")

add_executable(opscope cli/main.cpp cli/commands.cpp)
target_link_libraries(opscope PRIVATE opscope_options)

if(OPSCOPE_HAS_CUDA)
    add_dependencies(opscope opscope_cuda)
endif()

add_executable(opscope-gui gui/main.cpp gui/render.cpp)
target_link_libraries(opscope-gui PRIVATE opscope_options opscope_views)

set_target_properties(opscope opscope-gui PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS opscope opscope-gui)
