//! The window of `demo`, `play` and `compare --window`.
//!
//! Whatever the user does to the scene goes through the player as an event. That is what makes a
//! recording exact, and what gives a node type from outside the crate its clicks and its panel.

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
    // A demo runs the translation itself, so that an edit to it shows at once.
    show(Source::Demo(demo), options.kernel.unwrap_or(Kernel::Literal), rain, options)
}

pub(super) fn play(path: &Path, options: &WindowOptions, registry: &Registry) -> Result<()> {
    let file = load_scene(path, registry)?;
    // A bad value is reported before any window opens, and where none can.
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

/// In the display's points, as is `screen`.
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

/// An image for egui to draw. `filter` is for enlarging it.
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
