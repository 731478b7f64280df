//! Nothing of the user's is lost.

use crate::Desk;
use std::fs;

#[test]
fn a_folder_is_used_only_if_it_is_new_empty_or_ours() {
    let desk = Desk::with_capture("waves-splash");
    desk.write("mine/notes.txt", "mine");
    desk.run("render cap --out mine").fails_with(&["mine", "not empty"]);
    desk.run("compare cap --report mine").fails_with(&["not empty"]);
    desk.run("render cap --out mine/notes.txt").fails_with(&["notes.txt"]);
    assert_eq!((desk.list("mine").len(), desk.read("mine/notes.txt").as_str()), (1, "mine"));

    fs::create_dir(desk.path("out")).unwrap();
    desk.run("render cap --out out --frames 1,2 --state").exits(0);
    desk.run("compare cap --report out").fails_with(&["not a report"]);
}

#[test]
fn a_new_run_replaces_the_old_one_and_spares_the_users_files() {
    let desk = Desk::with_capture("waves-splash");
    desk.run("render cap --out out --frames 1,2 --state").exits(0);
    desk.write("out/notes.txt", "mine");
    desk.run("render cap --out out --frames 2,3").exits(0);
    assert_eq!(desk.list("out"), [".cocos-water-output", "frames", "notes.txt", "scene.toml"]);
    assert_eq!(desk.list("out/frames"), ["0002.png", "0003.png"]);

    desk.write("out/frames/0005.png", "mine");
    desk.run("render cap --out out --frames 4,5").fails_with(&["0005.png", "in the way"]);
    assert_eq!(desk.list("out/frames"), ["0002.png", "0003.png", "0005.png"]);
    assert_eq!(desk.read("out/frames/0005.png"), "mine");
}

#[test]
fn an_edited_marker_cannot_reach_outside() {
    let desk = Desk::with_capture("waves-still");
    desk.run("render cap --out out --frames 0").exits(0);
    desk.write("victim", "mine");
    desk.edit(
        "out/.cocos-water-output",
        "scene.toml\n",
        &format!("scene.toml\n../victim\n{}\n", desk.path("victim").display()),
    );
    desk.run("render cap --out out --frames 1").exits(0);
    assert_eq!(desk.read("victim"), "mine");
}

#[test]
fn what_is_being_read_is_never_written() {
    let desk = Desk::with_capture("waves-still");
    desk.run("render cap --out out --frames 0").exits(0);
    for arguments in [
        "render out --out out",
        "render out/scene.toml --out ./out/",
        "compare out --report out",
        "compare out --report out/frames/r",
        "play out --record out/scene.toml",
    ] {
        desk.run(arguments).fails_with(&["being read"]);
    }
    assert_eq!(desk.list("out/frames"), ["0000.png"]);
}

#[test]
fn a_nodes_name_stays_inside_the_capture() {
    let desk = Desk::with_capture("waves-still");
    desk.edit("cap/scene.toml", "\"sea\"", r#""/../../x\n%.水""#);
    desk.run("render cap --out deep/out --frames 0 --state-only").exits(0);
    assert_eq!(desk.list("deep/out/state"), ["0000.%2F..%2F..%2Fx%0A%25.水.heights.f32"]);
    desk.run("compare deep/out").exits(0);
}

#[cfg(target_os = "linux")]
mod when_the_system_interferes {
    use crate::{BINARY, Desk, Ran, wait_for};
    use std::process::Stdio;

    /// An old capture and an old animation, and a check that they are as they were.
    fn with_old_results() -> (Desk, impl Fn(&Desk)) {
        let desk = Desk::with_capture("pge-gel");
        desk.run("render cap --out out --frames 0").exits(0);
        desk.write("old.gif", "old");
        (desk, |desk: &Desk| {
            assert_eq!(desk.list(""), ["cap", "images", "old.gif", "out"]);
            assert_eq!(desk.list("out"), [".cocos-water-output", "frames", "images", "scene.toml"]);
            assert_eq!((desk.read("old.gif").as_str(), desk.list("out/frames").len()), ("old", 1));
        })
    }

    #[test]
    fn ctrl_c_leaves_the_old_result() {
        let (desk, assert_untouched) = with_old_results();
        desk.edit("cap/scene.toml", "frames = 91", "frames = 9000000");
        for (out, folder) in [("out", "out"), ("old.gif", "")] {
            let mut child = desk
                .command(&format!("render cap --out {out}"))
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            wait_for("the run to start", || {
                desk.list(folder).into_iter().find(|name| name.contains("unfinished"))
            });
            Ran::of(desk.program("sh", "-c").arg(format!("kill -INT {}", child.id()))).exits(0);
            assert_eq!(child.wait().unwrap().code(), Some(130));
            assert_untouched(&desk);
        }
    }

    /// So short a film is only written out as ffmpeg ends.
    #[test]
    #[ignore = "needs ffmpeg"]
    fn an_mp4_whose_end_cannot_be_written_leaves_the_old_one() {
        let desk = Desk::with_capture("film-pge");
        desk.write("x.mp4", "old");
        let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" render cap --out x.mp4 --frames 0-9";
        Ran::of(
            desk.program("sh", "-c")
                .args([script, BINARY])
                .env("MESA_SHADER_CACHE_DISABLE", "true"),
        )
        .fails_with(&["x.mp4", "File too large"]);
        assert_eq!(desk.read("x.mp4"), "old");
    }

    /// A limit on file size fails a write part-way, as a full disk does.
    #[test]
    fn a_failed_write_leaves_the_old_result() {
        let (desk, assert_untouched) = with_old_results();
        for out in ["out", "old.gif", "new", "new.apng"] {
            let script = format!("trap '' XFSZ; ulimit -f 40; exec \"$0\" render cap --out {out}");
            Ran::of(desk.program("sh", "-c").args([&script, BINARY])).fails_with(&[
                "cannot write",
                out,
                "too large",
            ]);
            assert_untouched(&desk);
        }
        desk.run("render cap --out /proc/read-only").fails_with(&["/proc/read-only"]);
    }

    #[test]
    fn a_closed_pipe_is_no_error_and_a_full_one_is() {
        let desk = Desk::with_capture("waves-still");
        for arguments in ["nodes", "compare cap", "completions bash"] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            assert_eq!(Ran::of(desk.command(arguments).stdout(writer)).exits(0).stderr, "");
        }
        Ran::of(desk.command("nodes").stdout(std::fs::File::create("/dev/full").unwrap()))
            .fails_with(&["standard output"]);
    }
}
