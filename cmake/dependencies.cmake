find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(onnxruntime REQUIRED)
find_package(Protobuf CONFIG REQUIRED)
find_package(ONNX REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets Svg Test LinguistTools)
find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libzip libpng libturbojpeg)

# ONNX Runtime's target leaves out the folder that its headers are in.
find_path(ONNXRUNTIME_HEADERS onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime/core/session onnxruntime REQUIRED)
target_include_directories(onnxruntime::onnxruntime INTERFACE ${ONNXRUNTIME_HEADERS})
target_link_libraries(ONNX::onnx INTERFACE ONNX::onnx_proto protobuf::libprotobuf)

# dot is linked in, so that Graphviz needs no plugin configuration at run time.
add_library(Graphviz::dot INTERFACE IMPORTED)
find_path(GRAPHVIZ_HEADERS graphviz/gvc.h REQUIRED)
target_include_directories(Graphviz::dot INTERFACE ${GRAPHVIZ_HEADERS} ${GRAPHVIZ_HEADERS}/graphviz)
foreach(library gvc cgraph gvplugin_dot_layout)
    find_library(GRAPHVIZ_${library} ${library} PATH_SUFFIXES graphviz REQUIRED)
    target_link_libraries(Graphviz::dot INTERFACE ${GRAPHVIZ_${library}})
endforeach()
