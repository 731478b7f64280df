//! The port against what the original drew and computed. This reads the captures on its own, so it
//! does not depend on `compare` being right.

use crate::support::*;
use cocos_water::scene_file::{Player, Registry, SceneFile};
use cocos_water::{Kernel, Renderer};
use std::fs;
use std::path::{Path, PathBuf};

fn captures() -> Vec<PathBuf> {
    let folders = fs::read_dir(project("captures")).unwrap().map(|entry| entry.unwrap().path());
    let captures: Vec<_> = folders.filter(|folder| folder.join("scene.toml").exists()).collect();
    assert_eq!(captures.len(), 36);
    captures
}

fn open(capture: &Path, kernel: Kernel) -> Player {
    Player::new(&SceneFile::load(capture.join("scene.toml"), &Registry::builtin()).unwrap(), kernel)
        .unwrap()
}

fn check_state(kernel: Kernel) {
    // Elsewhere, another libm moves the last bits.
    let same_bits = kernel == Kernel::Literal
        && cfg!(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"));
    for capture in captures() {
        let (mut player, mut checked) = (open(&capture, kernel), 0);
        for frame in 0..player.file().frames() {
            player.update().unwrap();
            player.scene_mut().draw(&mut Renderer::null()).unwrap();
            for array in player.state() {
                let path =
                    capture.join(format!("state/{frame:04}.{}.{}.f32", array.node, array.name));
                let Ok(bytes) = fs::read(&path) else { continue };
                let original: Vec<f32> =
                    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
                assert!(largest_gap(&original, array.sheet.values()) <= 1e-4, "{}", path.display());
                let ours: Vec<u8> =
                    array.sheet.values().iter().flat_map(|value| value.to_le_bytes()).collect();
                assert!(!same_bits || ours == bytes, "{} is not bit for bit", path.display());
                checked += 1;
            }
        }
        assert_eq!(
            checked,
            fs::read_dir(capture.join("state")).unwrap().count(),
            "{}",
            capture.display()
        );
    }
}

fn check_frames(kernel: Kernel) {
    let mut headless = headless();
    let (levels, share) =
        if headless.driver().renderer.contains("llvmpipe") { (2, 0.0001) } else { (4, 0.0005) };
    for capture in captures() {
        let mut player = open(&capture, kernel);
        let mut paths: Vec<_> = fs::read_dir(capture.join("frames"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        paths.sort();
        assert!(!paths.is_empty());
        for path in paths {
            let number: u32 = path.file_stem().unwrap().to_str().unwrap().parse().unwrap();
            let frames = number + 1 - player.next_frame();
            let ours = render(&mut player, frames, &mut headless);
            let original = image::open(&path).unwrap().into_rgb8();
            assert_eq!(ours.size(), <[u32; 2]>::from(original.dimensions()));
            let over = pixels_over(&original, ours.pixels(), levels).len();
            assert!(
                over as f64 <= share * original.pixels().len() as f64,
                "{}: {over} pixels are off; see them with `cocos-water compare {} --window`",
                path.display(),
                capture.display()
            );
        }
    }
}

#[test]
fn literal_state_is_the_originals() {
    check_state(Kernel::Literal);
}

#[test]
fn tuned_state_is_the_originals() {
    check_state(Kernel::Tuned);
}

#[test]
fn literal_frames_are_the_originals() {
    check_frames(Kernel::Literal);
}

#[test]
fn tuned_frames_are_the_originals() {
    check_frames(Kernel::Tuned);
}

#[test]
fn a_new_context_in_mid_scene_gives_the_same_frames() {
    for name in ["graph-transforms", "pge-alpha-first", "ripple3d-siblings", "waves-overlap"] {
        let [mut steady, mut interrupted] =
            [(); 2].map(|()| open(&project("captures").join(name), Kernel::Tuned));
        let expected = render(&mut steady, 31, &mut headless());
        render(&mut interrupted, 30, &mut headless());
        assert!(render(&mut interrupted, 1, &mut headless()) == expected, "{name}");
    }
}
