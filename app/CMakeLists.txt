add_library(opscope_options STATIC request_options.cpp terminal.cpp)
target_link_libraries(opscope_options PUBLIC opscope_backends CLI11::CLI11)
target_compile_definitions(opscope_options PUBLIC OPSCOPE_VERSION="${PROJECT_VERSION}")

add_executable(opscope cli/main.cpp cli/commands.cpp)
target_link_libraries(opscope PRIVATE opscope_options)

add_executable(opscope-gui gui/main.cpp gui/render.cpp)
target_link_libraries(opscope-gui PRIVATE opscope_options opscope_views)
