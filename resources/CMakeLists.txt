# The programs find their examples relative to themselves, in a build folder as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/opscope)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/share/opscope/examples SYMBOLIC)

install(DIRECTORY examples npu DESTINATION share/opscope)
install(FILES python/opscope_dump.py DESTINATION share/opscope)
install(FILES desktop/opscope.desktop DESTINATION share/applications)
install(FILES desktop/opscope.xml DESTINATION share/mime/packages)
install(FILES icons/opscope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE ../NOTICE.md DESTINATION share/doc/opscope)
install(DIRECTORY ../docs DESTINATION share/doc/opscope)
