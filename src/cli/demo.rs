//! `cocos-water demo` and `cocos-water new`.

use super::animation::Format;
use super::args::{DemoName, DemoOptions};
use super::demos::{self, Demo};
use super::live::Rain;
use super::output::{PendingFile, PendingFolder};
use super::render::Clip;
use super::{console, viewer};
use crate::base::{Engine, Error, Result};
use crate::scene::Kernel;
use std::path::{Path, PathBuf};

const DEFAULT: DemoName = DemoName::Four;

/// Opens a demo in a window. With no `name`, it opens the default demo with the rain on.
pub(super) fn run(name: Option<DemoName>, options: &DemoOptions) -> Result<()> {
    let mut rain = Rain::of(&options.rain)?;
    if name.is_none() {
        rain.is_on = true;
    }
    let engine = options.engine.unwrap_or_default();
    let mut demo = Demo::new(name.unwrap_or(DEFAULT), options.content_scale, engine)?;
    demo.use_picture(options.image.as_deref())?;
    viewer::show_demo(demo, rain, &options.window)
}

/// Runs when there are no arguments: opens the default demo, or with no display writes it as a GIF.
pub(super) fn run_or_render(options: &DemoOptions) -> Result<()> {
    let outcome = run(None, options);
    let Err(Error::NoDisplay(reason)) = outcome else { return outcome };
    console::note(format_args!("{reason}\nRendering the demo to a GIF instead."));

    let file = Demo::new(DEFAULT, None, Engine::default())?.scene(1.0)?;
    Clip::whole(file, Kernel::Literal)?
        .write(Format::Gif, || PendingFile::create_new(Path::new("cocos-water.gif")))
}

pub(super) fn new(name: DemoName, folder: Option<PathBuf>) -> Result<()> {
    let folder = folder.unwrap_or_else(|| name.to_string().into());
    // The files are the user's from now on. `None` leaves out the marker file that lets a later run
    // replace the folder.
    let output = PendingFolder::create(&folder, None)?;
    for (file, bytes) in demos::files(name) {
        output.write(file, &bytes)?;
    }
    output.finish()?;
    let folder = folder.display();
    console::print(format!(
        "wrote {folder}; edit its scene.toml while `cocos-water play {folder}` runs"
    ))
}
