file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)

add_library(opscope_views STATIC ${sources})
set_target_properties(opscope_views PROPERTIES AUTOMOC ON)
qt_add_resources(opscope_views icons BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
qt_add_lrelease(TS_FILES ${PROJECT_SOURCE_DIR}/resources/translations/opscope_zh_CN.ts
                QM_FILES_OUTPUT_VARIABLE translations OPTIONS -silent)
qt_add_resources(opscope_views translations PREFIX /i18n BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${translations})
target_link_libraries(opscope_views PUBLIC opscope_core Qt6::Widgets PRIVATE Qt6::Svg)
target_precompile_headers(opscope_views PRIVATE ${OPSCOPE_STANDARD_HEADERS} <QtWidgets>)
