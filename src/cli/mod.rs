//! The `cocos-water` command. A program with node types of its own calls [`run`] from its `main`.

mod animation;
mod args;
mod bench;
mod capture_writer;
mod compare;
mod console;
mod demo;
mod demos;
mod info;
mod nodes;
mod output;
mod photo;
mod plot;
mod render;
mod shaders;
mod trace;
mod viewer;

use crate::base::Result;
use crate::capture::names::SCENE;
use crate::interrupt;
use crate::platform::Signals;
use crate::scene_file::{Registry, SceneFile};
use args::{Arguments, Command};
use clap::{CommandFactory, Parser};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const FAILED: u8 = 2;
/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;
/// How long a command has to stop by itself after Ctrl-C.
const PATIENCE: Duration = Duration::from_secs(1);

/// Runs the command in the process's arguments, with the node types of `registry`.
pub fn run(registry: Registry) -> ExitCode {
    run_with(std::env::args_os(), registry)
}

/// The same with other arguments, of which the first is the program's name. The program has
/// its signal handlers back afterwards; if it has none for Ctrl-C, it takes two to end it.
pub fn run_with(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    registry: Registry,
) -> ExitCode {
    let words: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(usage) => {
            // The pipe may be closed.
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { FAILED } else { 0 });
        }
    };
    let _signals = Signals::borrow();
    let outcome = with_little_patience(|| dispatch(arguments, words.len() <= 1, &registry));
    outcome.unwrap_or_else(|error| {
        console::note(format_args!("error: {error}"));
        ExitCode::from(if interrupt::requested() { INTERRUPTED } else { FAILED })
    })
}

fn dispatch(arguments: Arguments, is_bare: bool, registry: &Registry) -> Result<ExitCode> {
    match arguments.command {
        Some(Command::Compare(options)) => return compare::run(&options, registry),
        None if is_bare => demo::run_or_render(&arguments.demo),
        None => demo::run(None, &arguments.demo),
        Some(Command::Demo { name, options }) => demo::run(name, &options),
        Some(Command::New { name, folder }) => demo::new(name, folder),
        Some(Command::Play { scene, options }) => viewer::play(&scene, &options, registry),
        Some(Command::Render(options)) => render::run(&options, registry),
        Some(Command::Trace(options)) => trace::run(&options, registry),
        Some(Command::Bench(options)) => bench::run(&options, registry),
        Some(Command::Nodes { name }) => nodes::run(name.as_deref(), registry),
        Some(Command::Info) => info::run(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "cocos-water", &mut script);
            console::print(String::from_utf8_lossy(&script).trim_end())
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Ctrl-C becomes an ordinary error, so that temporary files are removed on the way out. Work that
/// takes too long to notice it, such as one huge frame, is cut short.
fn with_little_patience<T>(command: impl FnOnce() -> T) -> T {
    let (_running, ended) = mpsc::channel::<()>();
    // Without this thread the command still stops, only later.
    let _ = std::thread::Builder::new().spawn(move || {
        let runs_for = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        while runs_for(PATIENCE / 10) {
            if interrupt::requested() && runs_for(PATIENCE) {
                console::note("error: interrupted");
                output::abandon_and_exit(INTERRUPTED);
            }
        }
    });
    command()
}

/// Loads a scene file, or the one in a capture's folder, and prints its warnings.
fn load_scene(path: &Path, registry: &Registry) -> Result<SceneFile> {
    let file =
        SceneFile::load(if path.is_dir() { path.join(SCENE) } else { path.to_owned() }, registry)?;
    console::warn_of(&file);
    Ok(file)
}
