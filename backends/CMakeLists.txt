file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_library(opscope_backends STATIC ${sources})
target_link_libraries(opscope_backends PUBLIC opscope_core PRIVATE opscope_ops nlohmann_json::nlohmann_json onnxruntime::onnxruntime ${CMAKE_DL_LIBS})
target_compile_definitions(opscope_backends PRIVATE ORT_API_MANUAL_INIT OPSCOPE_CUDA_PLUGIN="${OPSCOPE_PLUGINS}/libopscope_cuda.so")

target_precompile_headers(opscope_backends PRIVATE ${OPSCOPE_STANDARD_HEADERS})
set_source_files_properties(npu/target.cpp PROPERTIES COMPILE_OPTIONS -Wno-c++26-extensions) # For #embed.

if(OPSCOPE_HAS_CUDA)
    add_subdirectory(cuda/plugin)
endif()
