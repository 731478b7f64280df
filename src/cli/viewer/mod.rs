//! The window of `demo` and `play`.
//!
//! Whatever the user does to the scene goes through the player as an event. That is what makes a
//! recording exact, and what gives a node type from outside the crate its clicks and its panel.

mod app;
mod controls;
mod history;
mod inspect;
mod keys;
mod lens;
mod panel;
mod recorder;
mod session;
mod source;
#[cfg(test)]
mod tests;

pub(super) use keys::shortcut;

use super::args::WindowOptions;
use super::demos::Demo;
use super::live::Rain;
use super::{interrupt, load_scene};
use crate::base::{Result, Vec2};
use crate::platform::{self, Start};
use crate::scene::Kernel;
use crate::scene_file::{Player, Registry};
use app::Viewer;
use egui::{ColorImage, TextureFilter, TextureHandle, TextureOptions};
use image::RgbImage;
use recorder::Recorder;
use session::Session;
use source::{Source, Watched};
use std::path::Path;

/// In the display's points.
const PANEL_WIDTH: f32 = 270.0;
const PANEL_HEIGHT: f32 = 320.0;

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

fn show(source: Source, kernel: Kernel, rain: Rain, options: &WindowOptions) -> Result<()> {
    let recorder =
        options.record.as_deref().map(|path| Recorder::new(path, source.files())).transpose()?;
    let (title, size_at) = (source.title(), source.size_on_display());
    let with_panel = |scene: Vec2| Vec2::new(scene.x + PANEL_WIDTH, scene.y.max(PANEL_HEIGHT));
    let size = |scale| if options.no_panel { size_at(scale) } else { with_panel(size_at(scale)) };
    interrupt::be_patient();
    let start: Start<'_> = Box::new(|window| {
        let display_scale = window.window().scale_factor() as f32;
        let mut session = Session::new(source, display_scale, kernel, recorder)?;
        session.touches.rain = rain;
        window.draw(&mut session.live.player.file().shader_trial()?, true)?;
        Ok(Box::new(Viewer::new(window, session, !options.no_panel)?))
    });
    platform::run(&title, &size, start)
}

/// An image for egui to draw, with square pixels when it is enlarged.
pub(super) fn upload(context: &egui::Context, picture: &RgbImage) -> TextureHandle {
    let largest = context.input(|input| input.max_texture_side) as u32;
    let size = [picture.width(), picture.height()];
    if size.iter().any(|&side| side > largest) {
        let [width, height] = size.map(|side| side.min(largest));
        return upload(context, &image::imageops::thumbnail(picture, width, height));
    }
    let image = ColorImage::from_rgb(size.map(|side| side as usize), picture);
    let square = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
    context.load_texture("picture", image, square)
}
