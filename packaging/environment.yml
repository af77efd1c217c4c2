name: opscope-packaging
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build
  - patchelf
