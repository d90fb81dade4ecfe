name: Build
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The oldest base, so that the packages run on the most systems.
    container: debian:12
    timeout-minutes: 150
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - run: ./run package
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          if-no-files-found: error
          path: |
            build/packages/*.deb
            build/packages/*.tar.xz
            build/packages/*.AppImage
            build/packages/*.whl

  windows:
    runs-on: windows-2022
    timeout-minutes: 90
    defaults:
      run:
        shell: msys2 {0}
    steps:
      # The shaders and the samples of stored formats must keep their line ends.
      - run: git config --global core.autocrlf false
        shell: pwsh
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          update: true
      - run: pacman -S --needed --noconfirm - <installer/windows/packages.txt
      - run: cmake --preset windows && cmake --build build
      - name: Test
        run: tests/installer/windows_test build/bin
      - run: cpack --config build/CPackConfig.cmake
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          if-no-files-found: error
          path: build/packages/*.exe
