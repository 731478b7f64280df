//! The window of `demo`, `play` and `compare --window`.
//!
//! Whatever the user does to the scene goes through the player as an event. So a recording replays
//! exactly, and a node type from outside the crate gets clicks and a settings panel too.
//!
//! The stage is the part of the window that shows the scene. The twin is a second copy of the scene, for
//! comparing settings: the window labels it A, and the scene B. The wipe is the line that the user drags
//! between two pictures. A tick is one update of the window, normally every sixtieth of a second.
//! A take is what `--record` saves of one run of a scene.

mod app;
mod beside;
mod history;
mod inspect;
mod keys;
mod layout;
mod lens;
mod pace;
mod pair;
mod panel;
mod recorder;
mod repaint;
mod screen;
mod session;
mod source;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_beside;

use super::args::WindowOptions;
use super::demos::Demo;
use super::live::Rain;
use super::{interrupt, load_scene};
use crate::base::{Result, Vec2};
use crate::capture::Comparer;
use crate::platform::{self, Audience, Start};
use crate::scene::Kernel;
use crate::scene_file::{Player, Registry};
use app::Viewer;
use beside::Original;
use egui::{ColorImage, TextureFilter, TextureHandle, TextureOptions};
use image::RgbImage;
use layout::{BAR_HEIGHT, PANEL_HEIGHT, PANEL_WIDTH, TALL_BAR_HEIGHT};
use recorder::Recorder;
use session::Session;
use source::{Shape, Source, Watched};
use std::path::{Path, PathBuf};

pub(super) fn show_demo(demo: Demo, rain: Rain, options: &WindowOptions) -> Result<()> {
    // A demo uses the literal kernel by default, so that an edit to the translation shows in it.
    show(Source::Demo(demo), options.kernel.unwrap_or(Kernel::Literal), rain, options)
}

pub(super) fn play(path: &Path, options: &WindowOptions, registry: &Registry) -> Result<()> {
    let file = load_scene(path, registry)?;
    // Build a player now, so that a bad value is reported before the window opens, or with no display.
    let kernel = options.kernel.unwrap_or_default();
    Player::new(&file, kernel)?;
    let source = Source::File(Box::new(Watched::new(file, registry.clone())));
    show(source, kernel, Rain::default(), options)
}

/// Shows the captures under these paths beside the port, until the window is closed.
pub(super) fn show_beside(
    given: &[PathBuf],
    registry: &Registry,
    comparer: Comparer,
) -> Result<()> {
    let kernel = comparer.kernel;
    let source = Source::Capture(Box::new(Original::open(given, registry, comparer)?));
    let options = WindowOptions { record: None, no_panel: false, kernel: None };
    show(source, kernel, Rain::default(), &options)
}

fn show(source: Source, kernel: Kernel, rain: Rain, options: &WindowOptions) -> Result<()> {
    let recorder = match &options.record {
        Some(path) => Some(Recorder::new(path, source.files())?),
        None => None,
    };
    let title = source.title();
    let shape = source.shape();
    let has_panel = !options.no_panel;
    if !shape.is_pair {
        interrupt::be_patient();
    }

    let start: Start<'_> = Box::new(|window| {
        let display_scale = window.window().scale_factor() as f32;
        let mut session = Session::new(source, display_scale, kernel, recorder)?;
        session.touches.rain = rain;
        // A shader that does not compile is reported now, even if its node comes later.
        window.draw(&mut session.live.player.file().shader_trial()?, Audience::Unseen)?;
        Ok(Box::new(Viewer::new(window, session, has_panel)?))
    });
    platform::run(&title, &|scale, screen| window_size(shape, has_panel, scale, screen), start)
}

/// The window's initial size. Both it and `screen` are in the display's points.
fn window_size(shape: Shape, has_panel: bool, display_scale: f32, screen: Vec2) -> Vec2 {
    let stage = shape.on_display(display_scale);
    if !has_panel {
        return stage;
    }
    let scale =
        layout::steady_scale(display_scale, screen.x * display_scale, stage.x * display_scale);
    let point = scale / display_scale;
    let bar = if shape.is_pair { TALL_BAR_HEIGHT } else { BAR_HEIGHT };
    let margin = Vec2::new(PANEL_WIDTH, bar) * point;
    // On a small screen the stage shrinks, and the panel does not.
    let stage = stage * ((screen - margin) / stage).min_element().min(1.0);
    let as_tall_as_panel = stage.max(Vec2::new(0.0, PANEL_HEIGHT * point));
    (as_tall_as_panel + margin).min(screen)
}

/// Makes an egui texture of `picture`, shrunk if it is too large for one. `filter` is for magnification.
fn upload(context: &egui::Context, picture: &RgbImage, filter: TextureFilter) -> TextureHandle {
    let largest = context.input(|input| input.max_texture_side) as u32;
    let size = [picture.width(), picture.height()];
    if size.iter().any(|&side| side > largest) {
        let [width, height] = size.map(|side| side.min(largest));
        return upload(context, &image::imageops::thumbnail(picture, width, height), filter);
    }
    let image = ColorImage::from_rgb(size.map(|side| side as usize), picture);
    context.load_texture(
        "picture",
        image,
        TextureOptions { magnification: filter, ..TextureOptions::LINEAR },
    )
}
