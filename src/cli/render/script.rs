//! The scene that `render` plays: a file or a demo, of the length asked for, perhaps in the rain.

use crate::base::{Error, Result};
use crate::capture::screen::{NoScreen, Screen};
use crate::cli::args::{DemoName, RenderOptions};
use crate::cli::demos::Demo;
use crate::cli::load_scene;
use crate::cli::viewer::{Performance, Rain, Touches};
use crate::scene::Kernel;
use crate::scene_file::file::MAX_FRAMES;
use crate::scene_file::{Registry, SceneFile};
use clap::ValueEnum;
use std::path::Path;

pub(super) struct Script {
    pub(super) file: SceneFile,
    pub(super) is_demo: bool,
}

impl Script {
    pub(super) fn of(options: &RenderOptions, registry: &Registry) -> Result<Self> {
        let (name, mut rain) = (demo_called(&options.scene)?, Rain::of(&options.rain)?);
        rain.demo = name;
        let mut file = match name {
            Some(name) if rain.is_on => {
                SceneFile { events: Default::default(), ..demo(name, options)? }
            }
            Some(name) => demo(name, options)?,
            None if options.image.is_some() => {
                return Err(Error::invalid(format!(
                    "`--image` is for a demo, but {} is a file or a folder, which names its own images",
                    options.scene.display()
                )));
            }
            None => load_scene(&options.scene, registry)?,
        };
        if let Some(seconds) = options.seconds {
            file.frames = frames_in(&file, seconds)?;
            file.events =
                file.events.iter().filter(|event| event.frame < file.frames).cloned().collect();
        }
        if rain.is_on {
            file = rained_on(&file, rain, options.kernel)?;
        }
        Ok(Self { file, is_demo: name.is_some() })
    }
}

fn demo(name: DemoName, options: &RenderOptions) -> Result<SceneFile> {
    let mut demo = Demo::new(name, None, Default::default())?;
    options.image.iter().try_for_each(|path| demo.use_picture(path))?;
    // More pixels to a point keep a wide film sharp, and leave the water as it is.
    let scale = options.width.map_or(1.0, |width| (width as f32 / demo.size().x).clamp(1.0, 8.0));
    demo.scene(scale)
}

/// The demo that a path stands for, where no file or folder has that name.
pub(in crate::cli) fn demo_called(path: &Path) -> Result<Option<DemoName>> {
    if path.symlink_metadata().is_ok() || path.extension().is_some() {
        return Ok(None);
    }
    DemoName::from_str(&path.to_string_lossy(), true).map(Some).map_err(|_| {
        let names = Vec::from_iter(DemoName::value_variants().iter().map(DemoName::to_string));
        Error::invalid(format!(
            "cannot read {}: there is no such file, folder or demo. The demos are {}",
            path.display(),
            names.join(", ")
        ))
    })
}

/// How many frames it takes to fill `seconds`.
pub(super) fn frames_in(file: &SceneFile, seconds: f64) -> Result<u32> {
    let mut end = 0.0;
    let last = (0..MAX_FRAMES).find(|&frame| {
        let dt = f64::from(file.dt(frame));
        end += dt;
        // A `dt` of 1/60 is not exact.
        end + 0.01 * dt >= seconds
    });
    last.map(|last| last + 1).ok_or_else(|| {
        Error::out_of_range("--seconds", seconds, format!("at most {MAX_FRAMES} frames long"))
    })
}

/// The scene with the viewer's rain as events, so that a capture of it holds the rain too.
fn rained_on(file: &SceneFile, rain: Rain, kernel: Kernel) -> Result<SceneFile> {
    let (mut show, mut touches) = (Performance::start(file, kernel, true)?, Touches::default());
    let mut screen = NoScreen::because("the rain is only being planned");
    touches.rain = rain;
    for frame in 0..file.frames() {
        if show.is_full() {
            return Err(Error::invalid(
                "the rain would not fit into a scene; lower `--seconds` or `--rain-rate`",
            ));
        }
        touches.advance(&mut show, file.dt(frame))?;
        show.player.update()?;
        screen.skip(show.player.scene_mut())?;
    }
    Ok(show.recording().unwrap_or_else(|| file.clone()))
}
