//! `cocos-water bench`.

use super::args::BenchOptions;
use super::{console, load_scene};
use crate::base::Result;
use crate::platform::Headless;
use crate::render::Renderer;
use crate::scene::{Kernel, Scene};
use crate::scene_file::{Player, Registry, SceneFile};
use std::time::{Duration, Instant};

/// Runs go on for about this long, within the two counts.
const BUDGET: Duration = Duration::from_secs(2);
const MOST_RUNS: u32 = 25;

pub(super) fn run(options: &BenchOptions, registry: &Registry) -> Result<()> {
    let (file, kernel) = (load_scene(&options.scene, registry)?, options.kernel);
    let mut null = Renderer::null();
    let (update_ms, runs) = best_ms_per_frame(&file, kernel, 3, |scene| scene.draw(&mut null))?;

    let peak_mb = peak_memory_mb();

    let (mut frame_ms, mut renderer) = (None, None);
    match (!options.update_only).then(|| Headless::new()?.stay_current()) {
        Some(Ok(mut gl)) => {
            // The first run compiles shaders, but is long enough to drown that when it is the only one.
            frame_ms = Some(best_ms_per_frame(&file, kernel, 1, |scene| gl.draw(scene))?.0);
            renderer = Some(gl.driver().renderer.clone());
        }
        Some(Err(error)) => console::note(format_args!("note: drawing is not timed: {error}")),
        None => {}
    }

    let scene = options.scene.file_stem().unwrap_or_default().to_string_lossy();
    let (kernel, frames) = (file.kernel_in_words(kernel), file.frames());
    if options.json {
        return console::print(serde_json::json!({
            "scene": scene, "kernel": kernel, "frames": frames, "runs": runs,
            "update_ms_per_frame": update_ms, "update_peak_mb": peak_mb,
            "frame_ms": frame_ms, "renderer": renderer,
        }));
    }
    let mut lines = vec![format!("{scene}: {frames} frames, {kernel} kernel, best of {runs} runs")];
    lines.push(format!("update_ms_per_frame  {update_ms}"));
    lines.extend(peak_mb.map(|peak_mb| format!("update_peak_mb       {peak_mb}")));
    lines.extend(
        frame_ms.zip(renderer).map(|(ms, on)| format!("frame_ms             {ms}  on {on}")),
    );
    console::print(lines.join("\n"))
}

/// The most that the process has had resident so far, which only Linux tells this way.
fn peak_memory_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = peak.trim().strip_suffix(" kB")?.parse().ok()?;
    Some((kibibytes * 1024.0 / 1e5).round() / 10.0)
}

/// The fastest run's wall time, without building the scene, and the number of runs.
fn best_ms_per_frame(
    file: &SceneFile,
    kernel: Kernel,
    fewest_runs: u32,
    mut draw: impl FnMut(&mut Scene) -> Result<()>,
) -> Result<(f64, u32)> {
    let (mut best, mut spent, mut runs) = (Duration::MAX, Duration::ZERO, 0);
    while runs < fewest_runs || runs < MOST_RUNS && spent < BUDGET {
        let mut player = Player::new(file, kernel)?;
        let start = Instant::now();
        for _ in 0..file.frames() {
            player.update()?;
            draw(player.scene_mut())?;
        }
        let time = start.elapsed();
        (best, spent, runs) = (best.min(time), spent + time, runs + 1);
    }
    let milliseconds = best.as_secs_f64() * 1e3 / f64::from(file.frames());
    Ok((format!("{milliseconds:.3e}").parse().unwrap_or(milliseconds), runs))
}
