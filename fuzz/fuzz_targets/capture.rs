//! Any file in a capture, through `compare`. The first line is its name, and the rest its content.

#![no_main]

use cocos_water::scene_file::Registry;
use std::ffi::OsStr;
use std::fs;

const SCENE: &str = "version = 1\nsize = [8, 8]\nframes = 4
ignore = [[0, 0, 2, 3]]\ncolor_bits = [5, 6, 5]\nframebuffer = [9, 8]\nviewport = [1, 0, 8, 8]\nnode = [
    { name = 'a.b', type = 'Waves1DNode', bounds = [0, 0, 8, 4], count = 3, damping = 0.9, diffusion = 0.8 },
    { name = 'c/d', type = 'NodeGrid', added = 1, removed = 3 },
]
z_eye = 7
[[frame]]
number = 1
dt = 0.02
ignore = [[4, 4, 3, 3]]
left_out = 'a label'";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(line_end) = bytes.iter().position(|&byte| byte == b'\n') else { return };
    let name = String::from_utf8_lossy(&bytes[..line_end]).replace(['/', '\\'], "");
    let capture = tempfile::tempdir().unwrap();
    let folder = capture.path().join(if name.ends_with("32") { "state" } else { "frames" });
    fs::create_dir(&folder)
        .and_then(|()| fs::write(capture.path().join("scene.toml"), SCENE))
        .unwrap();
    if fs::write(folder.join(name), &bytes[line_end + 1..]).is_ok() {
        let arguments =
            [OsStr::new("cocos-water"), OsStr::new("compare"), capture.path().as_os_str()];
        cocos_water::cli::run_with(arguments, Registry::builtin());
    }
});
