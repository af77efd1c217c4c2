file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)

add_library(opscope_views STATIC ${sources})
set_target_properties(opscope_views PROPERTIES AUTOMOC ON)
qt_add_resources(opscope_views icons BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
target_link_libraries(opscope_views PUBLIC opscope_core Qt6::Widgets PRIVATE Qt6::Svg)
target_precompile_headers(opscope_views PRIVATE ${OPSCOPE_STANDARD_HEADERS} <QtWidgets>)
