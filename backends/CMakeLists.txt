file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(opscope_backends STATIC ${sources})
target_link_libraries(opscope_backends PUBLIC opscope_core PRIVATE opscope_ops onnxruntime::onnxruntime)
