//! The scene that `render` plays: a file or a demo, of the length asked for, perhaps in the rain.

use crate::base::{Error, Result};
use crate::cli::args::RenderOptions;
use crate::cli::demos::{Demo, demo_called};
use crate::cli::live::{LiveScene, Rain, Touches};
use crate::cli::{load_scene, restaged};
use crate::render::Renderer;
use crate::scene::Kernel;
use crate::scene_file::{MAX_FRAMES, Registry, SceneFile};
use std::sync::Arc;

const TOO_MUCH: &str = "the rain would not fit into a scene; lower `--seconds` or `--rain-rate`";

/// The scene, and whether it is a demo.
pub(super) fn prepare(options: &RenderOptions, registry: &Registry) -> Result<(SceneFile, bool)> {
    let (name, mut rain) = (demo_called(&options.scene)?, Rain::of(&options.rain)?);
    rain.demo = name;
    let mut file = if let Some(name) = name {
        let mut demo = Demo::new(name, options.content_scale, Default::default())?;
        demo.use_picture(options.image.as_deref())?;
        // More pixels to a point keep a wide film sharp, and leave the water as it is.
        let scale = options.width.map_or(1.0, |it| (it as f32 / demo.size().x).clamp(1.0, 8.0));
        let file = demo.scene(scale)?;
        if rain.is_on { SceneFile { events: Default::default(), ..file } } else { file }
    } else {
        ensure!(
            options.image.is_none(),
            "`--image` is for a demo, but {} is a file or a folder, which names its own images",
            options.scene.display()
        );
        restaged(&load_scene(&options.scene, registry)?, options.content_scale, None)?
    };
    if let Some(seconds) = options.seconds {
        file.frames = frames_in(&file, seconds)?;
        Arc::make_mut(&mut file.events).retain(|event| event.frame < file.frames);
    }
    if rain.is_on {
        file = rained_on(&file, rain, options.kernel)?;
    }
    Ok((file, name.is_some()))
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
    let (mut live, mut touches) = (LiveScene::start(file, kernel)?, Touches::default());
    // Counting the drops takes a moment, and playing them may take hours.
    let (mut counter, mut drops) = (rain.clone(), 0);
    for frame in 0..file.frames() {
        drops += counter.fall(file.dt(frame), 1).len();
        ensure!(drops <= LiveScene::MOST_EVENTS, "{TOO_MUCH}");
    }
    touches.rain = rain;
    for frame in 0..file.frames() {
        ensure!(!live.is_full(), "{TOO_MUCH}");
        touches.advance(&mut live, file.dt(frame))?;
        live.player.update()?;
        live.player.scene_mut().draw(&mut Renderer::null())?;
    }
    Ok(live.recording().unwrap_or_else(|| file.clone()))
}
