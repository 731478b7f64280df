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

      - run: cargo build --locked --all-targets

      # Windows has only OpenGL 1.1, but prefers a driver that lies beside the program.
      - name: Put Mesa beside the programs
        if: runner.os == 'Windows'
        run: |
          curl -fsSL -o mesa.7z https://github.com/pal1000/mesa-dist-win/releases/download/24.3.4/mesa3d-24.3.4-release-msvc.7z
          echo '7ebc711ad1896ac88ab21e142f1017f8ff035f0f342bdb72fbb5e2eb881ba363  mesa.7z' | sha256sum --check
          cargo build --locked --all-targets --message-format json > built.json
          jq -r '.executable // empty' built.json | tr -d '\r' | cygpath -m -f - | sed 's|/[^/]*$||' | sort -u > folders
          while read -r folder; do
            7z e -y mesa.7z "-o$folder" x64/opengl32.dll x64/libglapi.dll x64/libgallium_wgl.dll
          done < folders
          echo GALLIUM_DRIVER=llvmpipe >> "$GITHUB_ENV"

      - name: Check the state, which needs no driver
        if: runner.os == 'macOS'
        run: |
          cargo test --locked --test captures _state::
          cargo test --locked --test library _agree

      # The macOS runner's software renderer garbles pictures, so a failure there says nothing about a Mac.
      - run: cargo test --locked --no-fail-fast --tests
        continue-on-error: ${{ runner.os == 'macOS' }}
        timeout-minutes: 30

      # These are built in temporary folders, where Windows would not find Mesa.
      - if: runner.os != 'Windows'
        run: cargo test --locked --doc
        continue-on-error: ${{ runner.os == 'macOS' }}
