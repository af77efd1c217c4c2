# `./dev package` builds the programs, and gives this their version, their folder and their libraries' versions.
package:
  name: opscope
  version: ${{ env.get("OPSCOPE_VERSION") }}

build:
  script:
    content: |
      "$CMAKE" --install "$PROGRAMS" --prefix "$PREFIX" --strip
      cp "$PREFIX"/share/doc/opscope/{LICENSE,NOTICE.md} .
    env:
      CMAKE: ${{ env.get("OPSCOPE_PREFIX") }}/bin/cmake
      PROGRAMS: ${{ env.get("OPSCOPE_PROGRAMS") }}
  dynamic_linking:
    rpaths: [lib/, lib/graphviz/]
    # NVIDIA's libraries are the system's, and only the CUDA plugin needs them.
    rpath_allowlist: [/usr/local/cuda*/**]
    missing_dso_allowlist: [libcu*]

requirements:
  host: [graphviz, libabseil, libgl-devel, libjpeg-turbo, libonnx, libpng, libprotobuf, libzip, onnxruntime-cpp, qt6-main]
  run:
    - __glibc >=2.28
    - _x86_64-microarch-level >=3
    - libgcc >=15
    - libstdcxx >=15
    - fonts-conda-ecosystem
    - onnxruntime-cpp * *cpu

tests:
  - script:
      - cd $PREFIX/share/opscope/examples
      - opscope diff digits.onnx --reference digits_pytorch.npz
      - opscope digits.onnx --reference digits_pytorch.npz --screenshot $OLDPWD/window.png

about:
  summary: A debugger for ONNX models that names, proves and repairs conversion faults
  license: Apache-2.0
  license_file: [LICENSE, NOTICE.md]
