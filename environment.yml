name: opscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - gxx=15.3
  - cmake
  - ninja
  - ccache
  - mold
  - pkg-config
  # Libraries
  - cli11=2.7.2
  - eigen=5.0.1
  - graphviz=14.1.2
  - libabseil
  - libgl-devel
  - libjpeg-turbo
  - libonnx=1.22.0
  - libpng
  - libprotobuf=7.35.1
  - libzip
  - nlohmann_json=3.12.0
  - onnxruntime-cpp=1.24.2=*cpu
  - qt6-main=6.12.0
  - zlib
  # Tests and lint
  - onnx=1.22.0
  - clang-tools=22.1.0
  - clang-22=22.1.0 # Holds the compiler headers that clang-tidy reads.
  - mypy
  - numpy
  - ruff
