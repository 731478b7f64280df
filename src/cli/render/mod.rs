//! `cocos-water render`.

mod capture;
mod clip;
mod scene;
mod selection;

pub(super) use clip::Clip;

use super::animation::Format;
use super::args::RenderOptions;
use super::console;
use super::output::{PendingFile, protect_inputs};
use crate::base::{Limit, MAX_SIDE, Result};
use crate::capture::Screen;
use crate::platform::Headless;
use crate::scene_file::{Registry, SceneFile};
use scene::Prepared;

pub(super) fn run(options: &RenderOptions, registry: &Registry) -> Result<()> {
    check_ranges(options)?;
    let Prepared { file, is_demo } = scene::prepare(options, registry)?;
    protect_inputs(&options.out, file.files().chain(options.image.as_deref()))?;
    console::name_files_from_outside(&file, file.folder());

    let Some(format) = Format::of(&options.out)? else { return capture::write(&file, options) };
    if options.state || options.state_only {
        return Err(invalid!("an animation cannot hold state arrays; give `--out` a folder"));
    }
    if file.clear_color[3] < 1.0 {
        console::note("warning: animations are opaque, so the alpha of `clear_color` is left out");
    }
    let clip = Clip::of(file, is_demo, options)?;
    clip.write(format, || PendingFile::create(&options.out))
}

fn check_ranges(options: &RenderOptions) -> Result<()> {
    if let Some(width) = options.width {
        Limit::new("--width", 1.0, MAX_SIDE as f32).check(width as f32)?;
    }
    if let Some(fps) = options.fps {
        Limit::new("--fps", 0.1, 240.0).check(fps as f32)?;
    }
    if let Some(seconds) = options.seconds {
        Limit::new("--seconds", 0.001, 1e6).check(seconds as f32)?;
    }
    Ok(())
}

/// Opens a GL context with no display, and checks that all of the scene's shaders compile in it.
fn open_for(file: &SceneFile) -> Result<Screen> {
    let mut headless = Headless::new()?;
    headless.skip(&mut file.shader_trial()?)?;
    Ok(Screen::Gl(headless.into()))
}
