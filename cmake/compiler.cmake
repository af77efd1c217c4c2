option(OPSCOPE_WERROR "Treat warnings as errors" OFF)
option(OPSCOPE_REQUIRE_CUDA_WITH_NVCC "Fail if nvcc is present but the CUDA plugin cannot be built" OFF)
set(OPSCOPE_ARCH x86-64-v3 CACHE STRING "The processor to build for, as -march takes it")
set(OPSCOPE_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${OPSCOPE_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

set(cxx_options
    -march=${OPSCOPE_ARCH} -fopenmp-simd -fno-math-errno -fno-trapping-math
    -Wall -Wextra -Wno-missing-field-initializers
)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND cxx_options -fvect-cost-model=dynamic -Wshadow=local -Wno-tsan -fpch-preprocess) # ccache needs the last.
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>")
add_link_options(LINKER:--as-needed)

if(OPSCOPE_SANITIZE)
    add_compile_options(-O1 -g1 -fno-omit-frame-pointer -fsanitize=${OPSCOPE_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${OPSCOPE_SANITIZE})
endif()

set(OPSCOPE_STANDARD_HEADERS
    <algorithm> <chrono> <filesystem> <format> <functional> <map> <memory> <optional> <ranges> <span> <string>
    <unordered_map> <variant> <vector>
)
