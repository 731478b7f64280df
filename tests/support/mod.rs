//! What the test programs share.

#![allow(dead_code, reason = "each program uses a part")]

pub mod allocator;

use cocos_water::scene_file::{Player, Registry, SceneFile};
use cocos_water::{Frame, Headless, Kernel, Renderer, Result, Texture};
use image::RgbImage;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const KERNELS: [Kernel; 2] = [Kernel::Literal, Kernel::Tuned];
/// Where the captures were made, and so where `sin` has their very bits.
pub const IS_GLIBC_ON_X86_64: bool =
    cfg!(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"));
pub const DT: f32 = 1.0 / 60.0;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A missing driver fails the test, with the packages to install.
pub fn headless() -> Headless {
    Headless::new().unwrap_or_else(|error| panic!("this test draws, and cannot: {error}"))
}

/// 480 x 320 pixels.
pub fn pool() -> Texture {
    Texture::from_file(project("captures/images/pool.png")).unwrap()
}

/// The pixels of an opaque image file. `image::open` would compile every decoder into each test
/// program again.
pub fn open_picture(path: impl AsRef<Path>) -> RgbImage {
    let texture = Texture::from_file(path).unwrap();
    let [width, height] = texture.size_in_pixels();
    let rgba = texture.pixels().unwrap().as_chunks().0;
    let rgb: Vec<[u8; 3]> = rgba.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    RgbImage::from_raw(width, height, rgb.into_flattened()).unwrap()
}

pub fn plain(width: u32, height: u32, color: [u8; 3]) -> Texture {
    Texture::from_rgb(width, height, &color.repeat((width * height) as usize)).unwrap()
}

/// A scene that stands in `captures/images`, so that it can name the pictures there.
pub fn parse(text: &str) -> Result<SceneFile> {
    SceneFile::parse(text, project("captures/images/test.toml"), &Registry::builtin())
}

/// 480 x 320 points under the 2D projection. Nodes and events are the insides of inline tables.
pub fn scene_text(nodes: &[&str], events: &[&str]) -> String {
    let tables =
        |items: &[&str]| items.iter().map(|item| format!("{{ {item} }},\n")).collect::<String>();
    format!(
        "version = 1\nsize = [480, 320]\nprojection = '2d'\nframes = 100000\nnode = [\n{}]\nevent = [\n{}]\n",
        tables(nodes),
        tables(events)
    )
}

pub fn player(nodes: &[&str], events: &[&str], kernel: Kernel) -> Player {
    Player::new(&parse(&scene_text(nodes, events)).unwrap(), kernel).unwrap()
}

/// Plays some frames with no GL.
pub fn run(player: &mut Player, frames: u32) {
    let mut renderer = Renderer::null();
    for _ in 0..frames {
        player.update().unwrap();
        player.scene_mut().draw(&mut renderer).unwrap();
    }
}

/// Plays some frames, and returns the last one's picture.
pub fn render(player: &mut Player, frames: u32, headless: &mut Headless) -> Frame {
    for _ in 1..frames {
        player.update().unwrap();
        headless.skip(player.scene_mut()).unwrap();
    }
    player.update().unwrap();
    headless.render(player.scene_mut()).unwrap()
}

/// The first state array of this name.
pub fn array(player: &Player, name: &str) -> Vec<f32> {
    player.state().find(|array| array.name == name).unwrap().sheet.values().to_vec()
}

pub fn peak(values: &[f32]) -> f32 {
    assert!(values.iter().all(|value| value.is_finite()));
    values.iter().fold(0.0, |peak, value| value.abs().max(peak))
}

pub fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    peak(&a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>())
}

/// The indices of the RGB pixels that differ by more than `levels` in some channel.
pub fn pixels_over(a: &[u8], b: &[u8], levels: u8) -> Vec<usize> {
    assert_eq!(a.len(), b.len());
    let mut over = Vec::new();
    for (index, (a, b)) in a.as_chunks::<3>().0.iter().zip(b.as_chunks::<3>().0).enumerate() {
        if (0..3).any(|channel| a[channel].abs_diff(b[channel]) > levels) {
            over.push(index);
        }
    }
    over
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no `{part}` in: {text}");
    }
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, parts: &[&str]) {
    assert_mentions(outcome.err().expect("it should have been refused"), parts);
}

/// Only Mesa's line numbers and rounding are known well enough to assert exactly.
pub fn is_mesa(headless: &Headless) -> bool {
    headless.driver().version.contains("Mesa")
}

/// How many pixels differ by more than `on_mesa` levels. Any other driver gets `compare`'s default
/// limits: 4 levels, in all but 0.05% of the pixels.
pub fn pixels_amiss(a: &[u8], b: &[u8], on_mesa: u8) -> usize {
    static IS_MESA: LazyLock<bool> = LazyLock::new(|| is_mesa(&headless()));
    let (levels, spared) = if *IS_MESA { (on_mesa, 0) } else { (4, a.len() / 3 / 2000) };
    pixels_over(a, b, levels).len().saturating_sub(spared)
}
