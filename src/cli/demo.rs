//! `cocos-water demo`: the scenes of `assets/scenes`, built in.

use super::animation::Format;
use super::args::{DemoName, DemoOptions};
use super::demos::Demo;
use super::output::PendingFile;
use super::render::{Selection, write_animation};
use super::{console, viewer};
use crate::error::{Error, Result};
use crate::platform::Headless;
use crate::scene::Kernel;
use crate::scene_file::Player;
use std::path::Path;

const DEFAULT: DemoName = DemoName::Physics;

/// With no `name`, it rains on the default demo.
pub(super) fn run(name: Option<DemoName>, options: &DemoOptions) -> Result<()> {
    let mut demo = Demo::new(
        name.unwrap_or(DEFAULT),
        options.content_scale,
        options.engine.unwrap_or_default(),
    )?;
    if let Some(path) = &options.image {
        demo.use_picture(path)?;
    }
    viewer::show_demo(demo, name.is_none(), &options.window)
}

/// The run with no arguments, which has something to show even without a display.
pub(super) fn run_or_render(options: &DemoOptions) -> Result<()> {
    let outcome = run(None, options);
    let Err(Error::NoDisplay(reason)) = outcome else { return outcome };
    console::note(format_args!("{reason}\nRendering the demo to a GIF instead."));

    let file = Demo::new(DEFAULT, None, Default::default())?.scene(1.0)?;
    let (mut player, mut headless) = (Player::new(&file, Kernel::Literal)?, Headless::new()?);
    let (frames, output) = (
        Selection::parse("all", file.frames())?,
        PendingFile::create_new(Path::new("cocos-water.gif"))?,
    );
    let path = write_animation(&mut player, &mut headless, &frames, Format::Gif, output)?;
    console::print(format_args!("wrote {}", path.display()))
}
