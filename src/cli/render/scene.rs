//! The scene that `render` plays: a file or a demo, of the length asked for, perhaps in the rain.

use crate::base::{Engine, Error, Result, check_pixels};
use crate::cli::args::{DemoName, RenderOptions};
use crate::cli::demos::{Demo, demo_called};
use crate::cli::live::{LiveScene, Rain, Touches};
use crate::cli::{load_scene, restaged};
use crate::render::Renderer;
use crate::scene::Kernel;
use crate::scene_file::{MAX_FRAMES, Registry, SceneFile};
use std::sync::Arc;

const TOO_MUCH: &str = "the rain would not fit into a scene; lower `--seconds` or `--rain-rate`";

/// The largest content scale (pixels per point) at which a demo is drawn to reach `--width`.
const LARGEST_SCALE: f32 = 8.0;

pub(super) struct Prepared {
    pub(super) file: SceneFile,
    pub(super) is_demo: bool,
}

pub(super) fn prepare(options: &RenderOptions, registry: &Registry) -> Result<Prepared> {
    let name = demo_called(&options.scene)?;
    let mut rain = Rain::of(&options.rain)?;
    rain.demo = name;

    let mut file = match name {
        Some(name) => demo_scene(name, options)?,
        None => file_scene(options, registry)?,
    };
    // The rain replaces a demo's own events.
    if name.is_some() && rain.is_on {
        file.events = Arc::default();
    }

    if let Some(seconds) = options.seconds {
        file.frames = frames_in(&file, seconds)?;
        Arc::make_mut(&mut file.events).retain(|event| event.frame < file.frames);
    }
    if rain.is_on {
        file = rained_on(&file, rain, options.kernel)?;
    }
    Ok(Prepared { file, is_demo: name.is_some() })
}

fn demo_scene(name: DemoName, options: &RenderOptions) -> Result<SceneFile> {
    let mut demo = Demo::new(name, options.content_scale, Engine::default())?;
    demo.use_picture(options.image.as_deref())?;
    let Some(width) = options.width else { return demo.scene(1.0) };

    // Enlarging the images takes a while, so a width that is too large is refused first.
    size_at(width, demo.size().to_array().map(f64::from))?;
    // A higher content scale keeps a wide animation sharp, and does not change the water.
    demo.scene((width as f32 / demo.size().x).clamp(1.0, LARGEST_SCALE))
}

/// The size of an animation that has this width, and the shape of a stage of `stage_size`.
pub(super) fn size_at(width: u32, stage_size: [f64; 2]) -> Result<[u32; 2]> {
    let height = f64::from(width) * stage_size[1] / stage_size[0];
    let height = (height.round() as u32).max(1);
    check_pixels("animation", width, height)?;
    Ok([width, height])
}

fn file_scene(options: &RenderOptions, registry: &Registry) -> Result<SceneFile> {
    ensure!(
        options.image.is_none(),
        "`--image` is for a demo, but {} is a file or a folder, which names its own images",
        options.scene.display()
    );
    restaged(&load_scene(&options.scene, registry)?, options.content_scale, None)
}

/// How many frames it takes to fill `seconds`.
pub(super) fn frames_in(file: &SceneFile, seconds: f64) -> Result<u32> {
    let mut end = 0.0;
    for frame in 0..MAX_FRAMES {
        let dt = f64::from(file.dt(frame));
        end += dt;
        // The 0.01 allows for rounding: a `dt` of 1/60 is not exact.
        if end + 0.01 * dt >= seconds {
            return Ok(frame + 1);
        }
    }
    Err(Error::out_of_range("--seconds", seconds, format!("at most {MAX_FRAMES} frames long")))
}

/// The scene with the viewer's rain as events, so that a capture of it holds the rain too.
fn rained_on(file: &SceneFile, rain: Rain, kernel: Kernel) -> Result<SceneFile> {
    let mut live = LiveScene::start(file, kernel)?;

    // Count the drops first, so that too much rain is refused at once. Playing the scene may take hours.
    let mut counter = rain.clone();
    let mut drops = 0;
    // One node gets the fewest drops, so this count is never too high.
    let waters = 1;
    for frame in 0..file.frames() {
        drops += counter.fall(file.dt(frame), waters).len();
        ensure!(drops <= LiveScene::MOST_EVENTS, "{TOO_MUCH}");
    }

    let mut touches = Touches::default();
    touches.rain = rain;
    for frame in 0..file.frames() {
        ensure!(!live.is_full(), "{TOO_MUCH}");
        touches.advance(&mut live, file.dt(frame))?;
        live.player.update()?;
        // The waves take their step in a draw.
        live.player.scene_mut().draw(&mut Renderer::null())?;
    }
    Ok(live.recording().unwrap_or_else(|| file.clone()))
}
