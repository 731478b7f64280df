//! `cocos-water bench`.

use super::args::BenchOptions;
use super::{console, load_scene};
use crate::base::Result;
use crate::platform::Headless;
use crate::render::Renderer;
use crate::scene::{Kernel, Scene};
use crate::scene_file::{Player, Registry, SceneFile};
use std::time::{Duration, Instant};

/// The scene is replayed for about this long, within the limits below on the number of runs.
const BUDGET: Duration = Duration::from_secs(2);
const MOST_RUNS: u32 = 25;
const FEWEST_UPDATE_RUNS: u32 = 3;
/// One run is enough if it takes all of `BUDGET`. Compiling the shaders is then a small part of it.
const FEWEST_DRAWN_RUNS: u32 = 1;

struct Timing {
    /// In the fastest run.
    ms_per_frame: f64,
    runs: u32,
}

pub(super) fn run(options: &BenchOptions, registry: &Registry) -> Result<()> {
    let file = load_scene(&options.scene, registry)?;
    // An update is timed with a draw that makes no GL call, since the waves step as they draw.
    let mut null = Renderer::null();
    let Timing { ms_per_frame: update_ms, runs } =
        time(&file, options.kernel, FEWEST_UPDATE_RUNS, |scene| scene.draw(&mut null))?;

    // This is read before a driver adds its own memory.
    let peak_mb = peak_memory_mb();

    let mut drawn = None;
    let mut renderer = None;
    if !options.update_only {
        match Headless::new().and_then(Headless::stay_current) {
            Ok(mut gl) => {
                let draw = |scene: &mut Scene| gl.draw(scene);
                drawn = Some(time(&file, options.kernel, FEWEST_DRAWN_RUNS, draw)?);
                renderer = Some(gl.driver().renderer.clone());
            }
            Err(error) => console::note(format_args!("note: drawing is not timed: {error}")),
        }
    }

    let scene = options.scene.file_stem().unwrap_or_default().to_string_lossy();
    let kernel = file.kernel_in_words(options.kernel);
    let frames = file.frames();
    let frame_ms = drawn.as_ref().map(|drawn| drawn.ms_per_frame);
    if options.json {
        return console::print(serde_json::json!({
            "scene": scene,
            "kernel": kernel,
            "frames": frames,
            "runs": runs,
            "update_ms_per_frame": update_ms,
            "update_peak_mb": peak_mb,
            "frame_ms": frame_ms,
            "renderer": renderer,
        }));
    }

    let mut heading = format!("{scene}: {frames} frames, {kernel} kernel, best of {runs} runs");
    if let Some(drawn) = drawn {
        heading += &format!(" without drawing and {} with it", drawn.runs);
    }
    let mut lines = vec![heading];
    lines.push(format!("update_ms_per_frame  {update_ms}"));
    if let Some(peak_mb) = peak_mb {
        lines.push(format!("update_peak_mb       {peak_mb}"));
    }
    if let (Some(frame_ms), Some(renderer)) = (frame_ms, renderer) {
        lines.push(format!("frame_ms             {frame_ms}  on {renderer}"));
    }
    console::print(lines.join("\n"))
}

/// The process's peak resident memory so far. It comes from /proc, so it is `None` except on Linux.
fn peak_memory_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = peak.trim().strip_suffix(" kB")?.parse().ok()?;
    // To a tenth of a megabyte.
    Some((kibibytes * 1024.0 / 1e5).round() / 10.0)
}

/// Plays the scene repeatedly, and returns the best wall time per frame. Building the scene is not timed.
fn time(
    file: &SceneFile,
    kernel: Kernel,
    fewest_runs: u32,
    mut draw: impl FnMut(&mut Scene) -> Result<()>,
) -> Result<Timing> {
    let mut best = Duration::MAX;
    let mut spent = Duration::ZERO;
    let mut runs = 0;
    while runs < fewest_runs || (runs < MOST_RUNS && spent < BUDGET) {
        let mut player = Player::new(file, kernel)?;
        let start = Instant::now();
        for _ in 0..file.frames() {
            player.update()?;
            draw(player.scene_mut())?;
        }
        let time = start.elapsed();
        best = best.min(time);
        spent += time;
        runs += 1;
    }

    let milliseconds = best.as_secs_f64() * 1e3 / f64::from(file.frames());
    // More than four digits would only be noise.
    let ms_per_frame = format!("{milliseconds:.3e}").parse().unwrap_or(milliseconds);
    Ok(Timing { ms_per_frame, runs })
}
