//! Times the scenes of `benches/scenes` under both kernels, and prints ratios from this one run.
//!
//! `cargo bench` times the updates; `cargo bench -- frames` times whole frames with drawing, and
//! `cargo bench -- growth` the same scenes at ten times the size. If `ORIGINAL` names a program that
//! times the listings, as `docs/performance.md` describes, its times are measured alongside.

use serde_json::Value;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const SCENES: [&str; 7] = [
    "pge-default",
    "pge-crowd",
    "physics-240",
    "physics-1024",
    "physics-settled",
    "waves-4096",
    "physics-default",
];
/// The contestants take turns, at least this often and for this long, and each keeps its best.
/// That evens out a noisy machine.
const ROUNDS: usize = 3;
const DURATION: Duration = Duration::from_secs(8);

fn main() -> Outcome {
    let asked = |word: &str| std::env::args().any(|argument| argument == word);
    if asked("frames") {
        frames()
    } else if asked("growth") {
        growth()
    } else {
        updates()
    }
}

fn scene(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/scenes/{name}.toml"))
}

fn ours(scene: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cocos-water"));
    command.arg("bench").arg(scene).arg("--json").args(arguments);
    command
}

/// The command's line of JSON.
fn figures(command: &mut Command) -> Outcome<Value> {
    let output = command.output()?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into())
}

/// The best value of `field` from each command.
fn race(commands: &mut [Command], field: &str) -> Outcome<Vec<f64>> {
    let mut best = vec![f64::INFINITY; commands.len()];
    let start = Instant::now();
    for _ in (0..).take_while(|&round| round < ROUNDS || start.elapsed() < DURATION) {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let figure = figures(command)?[field].as_f64();
            *best = best.min(figure.ok_or_else(|| format!("{command:?} gave no {field}"))?);
        }
    }
    Ok(best)
}

fn updates() -> Outcome {
    let original = std::env::var_os("ORIGINAL");
    println!(
        "update_ms_per_frame\n{:16}{:>11}{:>11}{:>11}{:>9}",
        "", "literal", "tuned", "1 thread", "ratio"
    );
    for name in SCENES {
        let path = scene(name);
        let mut commands: Vec<_> = ["literal", "tuned", "tuned"]
            .map(|kernel| ours(&path, &["--update-only", "--kernel", kernel]))
            .into();
        commands[2].env("RAYON_NUM_THREADS", "1");
        for (program, flags) in original
            .iter()
            .flat_map(|program| [(program, &["--time"][..]), (program, &["--time", "--native"])])
        {
            let mut command = Command::new(program);
            command.arg(&path).args(flags);
            commands.push(command);
        }
        let times = race(&mut commands, "update_ms_per_frame")?;
        print!(
            "{name:16}{:>11.6}{:>11.6}{:>11.6}{:>9.1}",
            times[0],
            times[1],
            times[2],
            times[0] / times[1]
        );
        for (label, time) in ["-O2", "native"].iter().zip(&times[3..]) {
            print!(
                "   original {label} {time:.6}: {:.2} x literal, {:.1} x tuned",
                time / times[0],
                time / times[1]
            );
        }
        println!();
    }
    Ok(())
}

fn frames() -> Outcome {
    println!("frame_ms\n{:16}{:>11}{:>11}{:>9}", "", "literal", "tuned", "share");
    for name in
        ["pge-default", "pge-crowd", "physics-240", "waves-4096", "physics-default", "gpu-960"]
    {
        let times = race(
            &mut ["literal", "tuned"].map(|kernel| ours(&scene(name), &["--kernel", kernel])),
            "frame_ms",
        )?;
        println!("{name:16}{:>11.3}{:>11.3}{:>9.2}", times[0], times[1], times[1] / times[0]);
    }
    Ok(())
}

/// One large drop wets the whole grid at once, so that no cell can be skipped.
fn growth() -> Outcome {
    let image = Path::new(env!("CARGO_MANIFEST_DIR")).join("captures/images/pool.png");
    let mesh = |kind: &str, [across, up]: [u32; 2], events: String| {
        format!(
            "event = [{events}]\n[[node]]\nname = 'n'\ntype = '{kind}'\nimage = {image:?}\nquad_count = [{across}, {up}]"
        )
    };
    let flood = |side| {
        mesh(
            "PhysicsRippleSprite",
            [side, side],
            "{ frame = 0, node = 'n', call = 'add_ripple', at = [240, 160], strength = 600 }"
                .into(),
        )
    };
    let crowd = |quads, ripples: u32| {
        let ripple = |i| {
            format!(
                "{{ frame = 0, node = 'n', call = 'add_ripple', at = [{}.3, {}.7] }},",
                i * 37 % 480,
                i * 91 % 320
            )
        };
        mesh("PgeRippleSprite", quads, (0..ripples).map(ripple).collect())
    };
    let waves = |count: u32| {
        let node = "name = 'n'\ntype = 'Waves1DNode'\nbounds = [0, 0, 480, 160]\ndamping = 0.99\ndiffusion = 0.8";
        format!(
            "event = [{{ frame = 0, node = 'n', call = 'make_splash_at', x = 240, width = 480 }}]\n[[node]]\n{node}\ncount = {count}"
        )
    };

    println!(
        "update_ms_per_frame, tuned\n{:28}{:>11}{:>11}{:>9}{:>22}",
        "", "once", "ten times", "ratio", "peak MB of each"
    );
    let folder = tempfile::tempdir()?;
    for (name, frames, sizes) in [
        ("physics cells, from 240", 600, [flood(240), flood(759)]),
        ("physics cells, from 1024", 200, [flood(1024), flood(3238)]),
        ("the same x 4, from 2048", 100, [flood(2048), flood(4096)]),
        ("pge vertices", 48, [crowd([128, 64], 100), crowd([405, 202], 100)]),
        ("pge ripples", 48, [crowd([128, 64], 100), crowd([128, 64], 1000)]),
        ("waves columns", 1200, [waves(4096), waves(40_960)]),
    ] {
        let mut commands = Vec::new();
        for (index, body) in sizes.iter().enumerate() {
            let path = folder.path().join(format!("{index}.toml"));
            std::fs::write(
                &path,
                format!("version = 1\nsize = [480, 320]\nframes = {frames}\ndt = 0.075\n{body}"),
            )?;
            commands.push(ours(&path, &["--update-only"]));
        }
        let times = race(&mut commands, "update_ms_per_frame")?;
        print!("{name:28}{:>11.4}{:>11.4}{:>9.1}", times[0], times[1], times[1] / times[0]);
        for command in &mut commands {
            print!("{:>11}", figures(command)?["update_peak_mb"].to_string());
        }
        println!();
    }
    Ok(())
}
