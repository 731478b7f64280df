//! The `cocos-water` command. A program with node types of its own calls [`run`] from its `main`.

mod animation;
mod args;
mod bench;
mod compare;
mod console;
mod demo;
mod demos;
mod interrupt;
mod lists;
mod live;
mod output;
mod photo;
mod plot;
mod render;
mod scale;
mod trace;
mod viewer;

use crate::base::{Engine, Result};
use crate::capture::names::SCENE;
use crate::scene_file::{Registry, SceneFile};
use args::{Arguments, Command};
use clap::{CommandFactory, Parser};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// The exit status after any error.
const FAILED: u8 = 2;

/// Runs the command in the process's arguments, with the node types of `registry`. From then on,
/// Ctrl-C removes any unfinished output and ends the process.
pub fn run(registry: Registry) -> ExitCode {
    interrupt::watch();
    // Windows shells do not expand a `*` in a path, so `wild` does it here.
    run_with(wild::args_os(), registry)
}

/// Like [`run`], but takes the arguments, of which the first is the program's name. It does not handle Ctrl-C.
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

    let is_bare = words.len() <= 1;
    match dispatch(arguments, is_bare, &registry) {
        Ok(status) => status,
        Err(error) => {
            // Ctrl-C at a terminal also ends ffmpeg, whose error may get here before the interrupt is handled.
            if interrupt::is_requested() {
                interrupt::end_now();
            }
            console::note(format_args!("error: {error}"));
            ExitCode::from(FAILED)
        }
    }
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
        Some(Command::Nodes { name }) => lists::nodes(name.as_deref(), registry),
        Some(Command::Info) => lists::info(),
        Some(Command::Completions { shell }) => print_completions(shell),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "cocos-water", &mut script);
    console::print(String::from_utf8_lossy(&script).trim_end())
}

/// Loads a scene file, or the one in a capture's folder, and prints its warnings.
fn load_scene(path: &Path, registry: &Registry) -> Result<SceneFile> {
    let path = if path.is_dir() { path.join(SCENE) } else { path.to_owned() };
    let file = SceneFile::load(path, registry)?;
    console::print_warnings(&file);
    Ok(file)
}

/// Returns the scene with the given content scale and engine. `None` keeps the scene's own value.
fn restaged(
    file: &SceneFile,
    content_scale: Option<f32>,
    engine: Option<Engine>,
) -> Result<SceneFile> {
    let scale = content_scale.unwrap_or(file.stage.content_scale());
    let engine = engine.unwrap_or(file.stage.engine());
    file.on_stage(file.stage.with_content_scale(scale)?.with_engine(engine))
}
