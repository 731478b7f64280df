//! The command line.

use crate::base::Engine;
use crate::scene::Kernel;
use crate::scene_file::{Choice, look_up};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  cocos-water                                    the four classes; click and drag
  cocos-water demo pge --image photo.jpg         ripples on your own picture
  cocos-water new fish                           a scene of your own to edit
  cocos-water play scene.toml                    a scene file, reloaded as you edit it
  cocos-water render scene.toml --out water.gif  an animation, with no display
  cocos-water compare captures --report report   check the port against the original

Exit status: 0 on success, 1 when `compare` finds a difference, 2 on any error or when no water moved.";

/// The classic cocos2d water effects, translated to Rust.
#[derive(Parser)]
#[command(name = "cocos-water", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) demo: DemoOptions,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Open a built-in demo in a window (the default)
    #[command(
        after_help = "Example:\n  cocos-water demo gpu --image photo.jpg --record session.toml"
    )]
    Demo {
        /// Which demo [default: `four`, with rain]
        #[arg(ignore_case = true)]
        name: Option<DemoName>,
        #[command(flatten)]
        options: DemoOptions,
    },
    /// Write a demo's scene and images into a new folder, to edit and play
    #[command(after_help = "Example:\n  cocos-water new fish && cocos-water play fish")]
    New {
        /// Which demo
        #[arg(ignore_case = true)]
        name: DemoName,
        /// The folder [default: the demo's name]
        folder: Option<PathBuf>,
    },
    /// Play a scene file in a window, and reload it when it changes
    #[command(after_help = "Example:\n  cocos-water play assets/scenes/fish.toml")]
    Play {
        /// A scene file, or a capture's folder
        scene: PathBuf,
        #[command(flatten)]
        options: WindowOptions,
    },
    /// Render a scene file or a demo to a capture or an animation, with no display
    #[command(
        after_help = "Examples:\n  cocos-water render scene.toml --out capture --frames 0,30,59 --state\n  \
        cocos-water render gpu --image photo.jpg --rain --seconds 3 --loop --width 480 --fps 25 --out rain.gif"
    )]
    Render(RenderOptions),
    /// Check the port against captures of the original
    #[command(after_help = "Examples:\n  cocos-water compare captures --report report\n  \
        cocos-water compare captures/film-pge --window\n\n\
        Exit status: 0 when all match, 1 when any differs, 2 when it could not compare, or no water moved.")]
    Compare(CompareOptions),
    /// Print the GL calls that each node makes in one frame, with no GL driver
    #[command(after_help = "Example:\n  cocos-water trace pge --frame 30")]
    Trace(TraceOptions),
    /// Time a scene
    #[command(
        after_help = "Example:\n  cocos-water bench benches/scenes/pge-crowd.toml --kernel literal"
    )]
    Bench(BenchOptions),
    /// List the node types, with their settings, defaults and calls
    Nodes {
        /// Only this type
        #[arg(value_name = "TYPE")]
        name: Option<String>,
    },
    /// Show the GL driver, its profile and its limits
    Info,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(cocos-water completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum DemoName {
    /// Waves1DNode: water from the side
    Waves,
    /// RippleEffectSprite: one ring from a shader
    Effect,
    /// PgeRippleSprite: sine ripples on a mesh
    Pge,
    /// PhysicsRippleSprite: a grid of heights
    Physics,
    /// NodeGrid with Ripple3D, Waves3D, Waves or Liquid
    Ripple3d,
    /// WaterEffectSprite: water that never stops
    Water,
    /// GpuRippleSprite: simulated and lit on the GPU
    Gpu,
    /// RenderTexture: fish under the ripples
    Fish,
    /// WaterSurface: side-view water that mirrors the scene
    Surface,
    /// The four translated classes at once
    Four,
}

impl std::fmt::Display for DemoName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

impl Choice for Kernel {
    const NAMES: &[(&str, Self)] = &[("literal", Self::Literal), ("tuned", Self::Tuned)];
}

/// A parser for a flag that takes the same names as the scene files do.
fn one_of<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::NAMES.iter().map(|(name, _)| name))
        .try_map(|name| look_up("value", &name, T::NAMES.iter().copied()))
}

#[derive(Args)]
pub(super) struct DemoOptions {
    /// Your own image
    #[arg(long, value_name = "FILE")]
    pub(super) image: Option<PathBuf>,
    #[command(flatten)]
    pub(super) rain: RainOptions,
    /// Pixels per point [default: the display's scale]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) content_scale: Option<f32>,
    /// Which cocos2d to behave like [default: cocos2d-x]
    #[arg(long, ignore_case = true, value_parser = one_of::<Engine>())]
    pub(super) engine: Option<Engine>,
    #[command(flatten)]
    pub(super) window: WindowOptions,
}

#[derive(Args)]
pub(super) struct RainOptions {
    /// Let it rain
    #[arg(long)]
    pub(super) rain: bool,
    /// Raindrops per second [default: about 3, and more with three or more water nodes]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) rain_rate: Option<f32>,
    /// The size of a raindrop, as a multiple of the usual size [default: 1, and 3 on the demo `four`]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub(super) drop_size: Option<f32>,
}

#[derive(Args)]
pub(super) struct WindowOptions {
    /// Save what is done in the window as a scene file
    #[arg(long, value_name = "FILE.toml")]
    pub(super) record: Option<PathBuf>,
    /// Start with the panel hidden
    #[arg(long)]
    pub(super) no_panel: bool,
    /// Which code runs the simulations [default: literal in a demo, tuned in `play`]
    #[arg(long, ignore_case = true, value_parser = one_of::<Kernel>())]
    pub(super) kernel: Option<Kernel>,
}

#[derive(Args)]
pub(super) struct RenderOptions {
    /// A scene file, a capture's folder, or else a demo's name
    pub(super) scene: PathBuf,
    /// A folder for a capture, or a .gif, .apng or .mp4 file
    #[arg(long, value_name = "DIR|FILE")]
    pub(super) out: PathBuf,
    /// Which frames, counted from 0
    #[arg(long, value_name = "0,30,50-59|all", default_value = "all", allow_hyphen_values = true)]
    pub(super) frames: String,
    /// Your own image, for a demo
    #[arg(long, value_name = "FILE")]
    pub(super) image: Option<PathBuf>,
    #[command(flatten)]
    pub(super) rain: RainOptions,
    /// How many seconds to play [default: the scene's own length]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub(super) seconds: Option<f64>,
    /// Make an animation that ends where it begins
    #[arg(long = "loop", conflicts_with = "frames")]
    pub(super) looping: bool,
    /// The animation's width in pixels [default: the scene's]
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true)]
    pub(super) width: Option<u32>,
    /// The animation's frames per second [default: the scene's]
    #[arg(long, value_name = "N", conflicts_with = "frames", allow_negative_numbers = true)]
    pub(super) fps: Option<f64>,
    /// Pixels per point [default: the scene's]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) content_scale: Option<f32>,
    /// Also write the state arrays
    #[arg(long)]
    pub(super) state: bool,
    /// Write only the state arrays, which needs no GL driver
    #[arg(long, conflicts_with = "state")]
    pub(super) state_only: bool,
    /// Which code runs the simulations: the translation, or the same rearranged for speed
    #[arg(long, default_value = "tuned", ignore_case = true, value_parser = one_of::<Kernel>())]
    pub(super) kernel: Kernel,
}

#[derive(Args)]
pub(super) struct CompareOptions {
    /// Captures, or folders of them
    #[arg(required = true, value_name = "CAPTURE")]
    pub(super) captures: Vec<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    pub(super) json: bool,
    /// Write index.html and its images into this folder
    #[arg(long, value_name = "DIR")]
    pub(super) report: Option<PathBuf>,
    /// Before the check, play the original beside the port in a window. It also shows frames that are
    /// still being recorded
    #[arg(long)]
    pub(super) window: bool,
    /// Write an animation of the original beside the port, for one capture
    #[arg(long, value_name = "FILE.gif|apng|mp4")]
    pub(super) out: Option<PathBuf>,
    /// The whole animation's width in pixels, at least 260 [default: neither side is scaled]
    #[arg(long, value_name = "PIXELS", requires = "out", allow_negative_numbers = true)]
    pub(super) width: Option<u32>,
    /// The largest difference allowed in a state array [default: 1e-4, or 1e-5 of the array's peak if
    /// that is more]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub(super) state_limit: Option<f64>,
    /// A pixel is wrong when a channel is off by more than this many levels out of 255
    #[arg(long, value_name = "N", default_value_t = 4)]
    pub(super) levels: u8,
    /// The percentage of a frame's pixels that may be wrong. The limit for pixels of moving water is 40
    /// times P. If P is above 0.05, solid blocks of wrong pixels are allowed too
    #[arg(long, value_name = "P", default_value_t = 0.05, allow_negative_numbers = true)]
    pub(super) percent: f64,
    /// Allow no difference at all
    #[arg(long, conflicts_with_all = ["state_limit", "levels", "percent"])]
    pub(super) exact: bool,
    /// Accept a scene in which no water is meant to move
    #[arg(long)]
    pub(super) allow_still: bool,
    /// Do not search for the cause of a difference
    #[arg(long)]
    pub(super) no_hints: bool,
    /// Which code runs the simulations: the translation, or the same rearranged for speed
    #[arg(long, default_value = "literal", ignore_case = true, value_parser = one_of::<Kernel>())]
    pub(super) kernel: Kernel,
}

#[derive(Args)]
pub(super) struct BenchOptions {
    /// A scene file, or a capture's folder
    pub(super) scene: PathBuf,
    /// Print one line of JSON
    #[arg(long)]
    pub(super) json: bool,
    /// Time the update alone, even where there is a driver
    #[arg(long)]
    pub(super) update_only: bool,
    /// Which code runs the simulations: the translation, or the same rearranged for speed
    #[arg(long, default_value = "tuned", ignore_case = true, value_parser = one_of::<Kernel>())]
    pub(super) kernel: Kernel,
}

#[derive(Args)]
pub(super) struct TraceOptions {
    /// A scene file, a capture's folder, or else a demo's name
    pub(super) scene: PathBuf,
    /// Which frame, counted from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) frame: u32,
    /// Print every call, and every number of each array
    #[arg(long)]
    pub(super) whole: bool,
    /// Pixels per point [default: the scene's]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) content_scale: Option<f32>,
    /// Which cocos2d to behave like [default: the scene's]
    #[arg(long, ignore_case = true, value_parser = one_of::<Engine>())]
    pub(super) engine: Option<Engine>,
    /// Which code runs the simulations: the translation, or the same rearranged for speed
    #[arg(long, default_value = "literal", ignore_case = true, value_parser = one_of::<Kernel>())]
    pub(super) kernel: Kernel,
}
