add_library(opscope_options STATIC request_options.cpp)
target_link_libraries(opscope_options PUBLIC opscope_backends CLI11::CLI11)
target_compile_definitions(opscope_options PUBLIC OPSCOPE_VERSION="${PROJECT_VERSION}")

add_executable(opscope cli/main.cpp cli/commands.cpp cli/terminal.cpp)
target_link_libraries(opscope PRIVATE opscope_options)
