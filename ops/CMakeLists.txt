file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(opscope_ops STATIC ${sources})
target_link_libraries(opscope_ops PUBLIC opscope_core PRIVATE Eigen3::Eigen)
target_precompile_headers(opscope_ops PRIVATE ${OPSCOPE_STANDARD_HEADERS})
