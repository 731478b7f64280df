//! The commands, run as a user runs them. Tests that need more than a GL driver are ignored by
//! default, and say what they need.

mod animations;
mod compare;
mod constants;
#[cfg(target_os = "linux")]
mod environment;
mod extension;
mod hints;
mod outputs;
mod pair;
mod photos;
mod privacy;
#[cfg(target_os = "linux")]
mod recorder;
mod render;
#[cfg(target_os = "linux")]
mod report;
mod shaders;
mod sharing;
#[path = "../stored/mod.rs"]
mod stored;
mod study;
#[path = "../support/mod.rs"]
mod support;
#[cfg(target_os = "linux")]
mod tools;
mod verdicts;
#[cfg(target_os = "linux")]
mod window;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::{assert_mentions, project};

const BINARY: &str = env!("CARGO_BIN_EXE_cocos-water");

/// What a program printed, and how it ended.
struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output =
            command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn fails_with(self, parts: &[&str]) {
        assert_mentions(self.exits(2).stderr, parts);
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// An empty current folder, with no display.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of one of the project's captures in `cap`.
    fn with_capture(name: &str) -> Self {
        let desk = Self::new();
        copy_folder(&project("captures/images"), &desk.path("images"));
        copy_folder(&project("captures").join(name), &desk.path("cap"));
        desk
    }

    /// With the scene of a film in `cap`, and its first few frames.
    fn with_opening_of(film: &str, frames: u32) -> Self {
        let desk = Self::new();
        let film = project("captures").join(film);
        copy_folder(&project("captures/images"), &desk.path("images"));
        desk.write("cap/scene.toml", fs::read(film.join("scene.toml")).unwrap());
        for part in ["frames", "state"] {
            for entry in fs::read_dir(film.join(part)).into_iter().flatten().map(Result::unwrap) {
                let name = entry.file_name().into_string().unwrap();
                if name[..4].parse::<u32>().unwrap() < frames {
                    desk.write(&format!("cap/{part}/{name}"), fs::read(entry.path()).unwrap());
                }
            }
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn program(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace())
            // Mesa 26 warns of LIBGL_ALWAYS_SOFTWARE, and tests take all of stderr to be ours.
            .env("EGL_LOG_LEVEL", "fatal")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    fn command(&self, arguments: &str) -> Command {
        self.program(BINARY, arguments)
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        assert_mentions(self.read(name), &[from]);
        self.write(name, self.read(name).replace(from, to));
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::write(to.join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

/// Builds an example, if that has not been done, and returns what Cargo says of each part.
fn built(name: &str) -> Vec<serde_json::Value> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(project("")).args([
        "build",
        "--offline",
        "--message-format=json",
        "--example",
        name,
    ]);
    let built = Ran::of(cargo.args(cfg!(not(debug_assertions)).then_some("--release"))).exits(0);
    built.stdout.lines().flat_map(serde_json::from_str).collect()
}

fn example(name: &str) -> PathBuf {
    built(name).iter().rev().find_map(|part| part["executable"].as_str()).unwrap().into()
}

/// Polls for up to a minute.
#[cfg(target_os = "linux")]
#[track_caller]
fn wait_for<T>(what: &str, mut ready: impl FnMut() -> Option<T>) -> T {
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
    while std::time::Instant::now() < deadline {
        if let Some(value) = ready() {
            return value;
        }
        std::thread::sleep(std::time::Duration::from_millis(30));
    }
    panic!("gave up waiting for {what}");
}
