//! Any bytes as a scene file. One that loads must play without a panic or a NaN.

#![no_main]

use cocos_water::scene_file::{Player, Registry, SceneFile};
use cocos_water::{Kernel, Renderer};
use std::fs;
use std::sync::LazyLock;

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);
/// It has a tiny image called `p`, and a shader called `s`.
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p"), b"P5 3 2 255 abcdef").unwrap();
    let shader =
        "uniform vec2 u; uniform int i; uniform mat3 m[2]; uniform sampler2D t; void main() {}";
    fs::write(folder.path().join("s"), shader).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = FOLDER.path().join("scene.toml");
    fs::write(&path, bytes).unwrap();
    let Ok(file) = SceneFile::load(&path, &REGISTRY) else { return };
    let kernel = if bytes.len().is_multiple_of(2) { Kernel::Literal } else { Kernel::Tuned };
    let Ok(mut player) = Player::new(&file, kernel) else { return };
    for _ in 0..6 {
        if player.update().and_then(|()| player.scene_mut().draw(&mut Renderer::null())).is_err() {
            return;
        }
    }
    assert!(player.state().all(|array| array.sheet.values().iter().all(|value| value.is_finite())));
});
