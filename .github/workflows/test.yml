# Builds and tests on each system. `.ci/run` has the lints, and the tests that need more than a GL driver.
name: Test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable

      - name: Install Mesa
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0

      # Windows has only OpenGL 1.1, but prefers a driver that lies beside the program.
      - name: Put Mesa beside the programs
        if: runner.os == 'Windows'
        run: |
          curl -fsSL -o mesa.7z https://github.com/pal1000/mesa-dist-win/releases/download/24.3.4/mesa3d-24.3.4-release-msvc.7z
          echo '7ebc711ad1896ac88ab21e142f1017f8ff035f0f342bdb72fbb5e2eb881ba363  mesa.7z' | sha256sum --check
          for folder in target/debug target/debug/deps target/debug/examples; do
            7z e mesa.7z "-o$folder" x64/opengl32.dll x64/libglapi.dll x64/libgallium_wgl.dll
          done
          echo GALLIUM_DRIVER=llvmpipe >> "$GITHUB_ENV"

      - run: cargo build --locked --all-targets
      - run: cargo test --locked --no-fail-fast --tests

      # These are built in temporary folders, where Windows would not find Mesa.
      - if: runner.os != 'Windows'
        run: cargo test --locked --doc
