//! The port against what the original drew and computed. This reads the captures on its own, so it
//! does not depend on `compare` being right.
//!
//! Each capture has tests of its own, such as `tuned_frames::iphone-demo`.

mod support;

use cocos_water::scene_file::{Player, Registry, SceneFile};
use cocos_water::{Kernel, Renderer, Vec2};
use libtest_mimic::{Arguments, Trial};
use std::fs;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;
use support::*;

/// The captures with a frame that is not the original's in every pixel on llvmpipe. The README
/// claims all the others. One that has become identical fails until it is taken off the list.
const NOT_IDENTICAL: &[&str] = &[
    "effect-hd",
    "effect-odd-tinted",
    "film-iphone-demo",
    "film-waves",
    "graph-set",
    "graph-transforms",
    "iphone-alpha",
    "iphone-demo",
    "iphone-demo-565",
    "iphone-hd",
    "iphone-reflections-odd",
    "iphone-types-edges",
    "iphone-waves-sprite",
    "pge-render-texture",
    "ripple3d-siblings",
    "sprite-rect-flip",
    "x317-live-scene",
    "x317-ripple3d",
    "x317-template",
];

fn captures() -> Vec<PathBuf> {
    let folders = fs::read_dir(project("captures")).unwrap().map(|entry| entry.unwrap().path());
    let mut captures: Vec<_> =
        folders.filter(|folder| folder.join("scene.toml").exists()).collect();
    captures.sort();
    captures
}

fn name_of(capture: &Path) -> &str {
    capture.file_name().unwrap().to_str().unwrap()
}

fn open(capture: &Path, kernel: Kernel) -> Player {
    Player::new(&SceneFile::load(capture.join("scene.toml"), &Registry::builtin()).unwrap(), kernel)
        .unwrap()
}

fn check_state(capture: &Path, kernel: Kernel) {
    // Elsewhere, another libm moves the last bits. So does the tuned kernel's sine, which is
    // closer to the true one than the `sinf` that cocos2d-iphone calls. cocos2d-x 3.17 calls
    // `sinf` where the port, like the older versions, calls `sin`.
    let is_3_17 = name_of(capture).starts_with("x317-");
    let same_bits = IS_GLIBC_ON_X86_64
        && !is_3_17
        && (kernel == Kernel::Literal || !name_of(capture).contains("iphone-"));
    // The README's figure, or else `compare`'s limit.
    let limit = if IS_GLIBC_ON_X86_64 && is_3_17 { 1e-7 } else { 1e-4 };
    let (mut player, mut checked) = (open(capture, kernel), 0);
    for frame in 0..player.file().frames() {
        player.update().unwrap();
        player.scene_mut().draw(&mut Renderer::null()).unwrap();
        for array in player.state() {
            let path = capture.join(format!("state/{frame:04}.{}.{}.f32", array.node, array.name));
            let Ok(bytes) = fs::read(&path) else { continue };
            let original: Vec<f32> =
                bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
            let gap = largest_gap(&original, array.sheet.values());
            assert!(gap <= limit, "{} is {gap:e} off", path.display());
            let ours: Vec<u8> =
                array.sheet.values().iter().flat_map(|value| value.to_le_bytes()).collect();
            assert!(!same_bits || ours == bytes, "{} is not bit for bit", path.display());
            checked += 1;
        }
    }
    assert_eq!(checked, fs::read_dir(capture.join("state")).unwrap().count());
}

/// Allows for the scene's `ignore`. With `bits`, a channel may be off by one of its own steps.
fn pixels_off(
    file: &SceneFile,
    original: &image::RgbImage,
    ours: &[u8],
    levels: u8,
    bits: Option<[u8; 3]>,
) -> usize {
    let over = match bits {
        Some(bits) => {
            let top = |pixels: &[u8]| {
                Vec::from_iter(
                    pixels.iter().zip(bits.iter().cycle()).map(|(level, bits)| level >> (8 - bits)),
                )
            };
            pixels_over(&top(original), &top(ours), 1)
        }
        None => pixels_over(original, ours, levels),
    };
    let is_ignored = |&index: &usize| {
        let (width, height) = (original.width() as usize, original.height() as f32);
        let pixel = Vec2::new((index % width) as f32, (index / width) as f32) + 0.5;
        let at = file.stage().point_at(pixel / Vec2::new(width as f32, height));
        file.ignore().iter().any(|rect| at == at.clamp(rect.origin, rect.origin + rect.size))
    };
    over.iter().filter(|index| !is_ignored(index)).count()
}

fn check_frames(capture: &Path, kernel: Kernel) {
    let mut headless = headless();
    let renderer = headless.driver().renderer.clone();
    let (levels, share) = if renderer.contains("llvmpipe") { (2, 0.0001) } else { (4, 0.0005) };
    // The captures' own driver. Another version, or another vector width, rounds differently.
    // So does this one as OpenGL 2.1, since it cannot then flip the canvas.
    let is_the_same_driver = IS_GLIBC_ON_X86_64
        && renderer == "llvmpipe (LLVM 15.0.6, 256 bits)"
        && headless.driver().version == "4.5 (Compatibility Profile) Mesa 22.3.6";
    let is_listed = NOT_IDENTICAL.contains(&name_of(capture));
    let mut is_identical = true;
    let mut player = open(capture, kernel);
    let mut paths: Vec<_> =
        fs::read_dir(capture.join("frames")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    for path in paths {
        let number: u32 = path.file_stem().unwrap().to_str().unwrap().parse().unwrap();
        let frames = number + 1 - player.next_frame();
        let ours = render(&mut player, frames, &mut headless);
        let original = open_picture(&path);
        assert_eq!(ours.size(), <[u32; 2]>::from(original.dimensions()));
        let file = player.file();
        let differing = pixels_off(file, &original, ours.pixels(), 0, None);
        is_identical &= differing == 0;
        let (over, share) = if is_the_same_driver && !is_listed {
            (differing, 0.0)
        } else {
            (pixels_off(file, &original, ours.pixels(), levels, file.color_bits()), share)
        };
        assert!(
            over as f64 <= share * original.pixels().len() as f64,
            "{}: {over} pixels are off; see them with `cocos-water compare {} --window`",
            path.display(),
            capture.display()
        );
    }
    assert!(!(is_the_same_driver && is_listed && is_identical), "take it off `NOT_IDENTICAL`");
}

fn check_a_new_context_in_mid_scene(capture: &Path) {
    let [mut steady, mut interrupted] = [(); 2].map(|()| open(capture, Kernel::Tuned));
    let expected = render(&mut steady, 31, &mut headless());
    render(&mut interrupted, 30, &mut headless());
    assert!(render(&mut interrupted, 1, &mut headless()) == expected);
}

fn check_the_list(folder: &Path) {
    assert_eq!(captures().len(), 58);
    for name in NOT_IDENTICAL {
        assert!(folder.join(name).is_dir(), "`NOT_IDENTICAL` has {name}, which is no capture");
    }
}

fn trial(group: &str, path: &Path, check: impl FnOnce(&Path) + Send + 'static) -> Trial {
    let path = path.to_owned();
    Trial::test(format!("{group}::{}", name_of(&path)), move || {
        // The harness exits without waiting for its own threads to end. EGL frees a thread's state both
        // when the thread ends and at exit, and it crashes if the two overlap. A join waits for the end.
        let ended = thread::spawn(move || check(&path)).join();
        ended.unwrap_or_else(|panic| resume_unwind(panic));
        Ok(())
    })
}

fn main() -> ExitCode {
    let mut trials = vec![trial("list", &project("captures"), check_the_list)];
    for capture in captures() {
        for (name, kernel) in [("literal", Kernel::Literal), ("tuned", Kernel::Tuned)] {
            let frames = move |capture: &Path| check_frames(capture, kernel);
            trials.push(trial(&format!("{name}_frames"), &capture, frames));
            if capture.join("state").exists() {
                let state = move |capture: &Path| check_state(capture, kernel);
                trials.push(trial(&format!("{name}_state"), &capture, state));
            }
        }
    }
    for name in ["graph-transforms", "pge-alpha-first", "ripple3d-siblings", "waves-overlap"] {
        let capture = project("captures").join(name);
        trials.push(trial("new_context", &capture, check_a_new_context_in_mid_scene));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
