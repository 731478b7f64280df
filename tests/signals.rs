//! A program that runs a command gets its signals back. They belong to the whole process, so this
//! test has one to itself.

#![cfg(unix)]
#![expect(unsafe_code, reason = "signals are set through C")]

use cocos_water::scene_file::{NodeType, Registry};
use cocos_water::{NodeBase, Scene, Stage, cli};
use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM, c_int, sighandler_t};
use std::process::ExitCode;

extern "C" fn hosts_own(_: c_int) {}

/// Returns the handler before.
fn set(signal: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: no handler here does anything.
    unsafe { libc::signal(signal, handler) }
}

fn raise(signal: c_int) {
    // SAFETY: it takes no pointer.
    assert_eq!(unsafe { libc::raise(signal) }, 0);
}

/// Runs a command that gets `signal` as it starts.
fn run_into(signal: c_int) -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.toml");
    let text = "version = 1\nsize = [8, 8]\nframes = 9\nnode = [{ name = 'n', type = 'Signal' }]";
    std::fs::write(&scene, text).unwrap();
    let mut registry = Registry::builtin();
    let signaller = NodeType::new("Signal", "Raises a signal.", move |_, _| {
        raise(signal);
        Ok(NodeBase::default())
    });
    registry.register(signaller).unwrap();
    cli::run_with(["program", "trace", scene.to_str().unwrap()], registry)
}

#[test]
fn only_a_running_command_is_interrupted() {
    let own = hosts_own as extern "C" fn(c_int) as sighandler_t;
    for (signal, handler) in [(SIGINT, SIG_DFL), (SIGTERM, own), (SIGHUP, SIG_IGN)] {
        set(signal, handler);
    }
    assert_eq!(run_into(SIGINT), ExitCode::from(130));
    assert_eq!(run_into(SIGTERM), ExitCode::from(130));
    assert_eq!(run_into(SIGHUP), ExitCode::SUCCESS);

    raise(SIGINT);
    let mut scene = Scene::new(Stage::new([8.0, 8.0], 1.0).unwrap());
    scene.add(NodeBase::default()).unwrap();
    scene.update(0.1).unwrap();
    let handlers = [SIGINT, SIGTERM, SIGHUP].map(|signal| set(signal, SIG_DFL));
    assert_eq!(handlers, [SIG_DFL, own, SIG_IGN]);
}
