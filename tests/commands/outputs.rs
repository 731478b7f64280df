//! Nothing of the user's is lost.

use crate::Desk;
use crate::support::assert_mentions;
use crate::support::open_picture;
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
fn a_new_run_replaces_only_what_is_unchanged() {
    let desk = Desk::with_capture("waves-splash");
    desk.run("render cap --out out --frames 1,2 --state").exits(0);
    desk.write("out/frames/.DS_Store", "a file manager's");
    desk.run("render cap --out out --frames 2,3").exits(0);
    assert_eq!(desk.list("out"), [".cocos-water-output", "frames", "scene.toml"]);

    // The edit keeps the file's size and its date.
    let (scene, path) = (desk.read("out/scene.toml"), desk.path("out/scene.toml"));
    let date = path.metadata().unwrap().modified().unwrap();
    desk.edit("out/scene.toml", "seed = ", "seed=  ");
    fs::File::options().write(true).open(&path).unwrap().set_modified(date).unwrap();
    desk.run("render cap --out out --frames 4").fails_with(&[
        "scene.toml",
        "changed",
        "new folder",
    ]);
    assert_mentions(desk.read("out/scene.toml"), &["seed=  "]);

    desk.write("out/scene.toml", scene);
    desk.write("out/frames/deep/.notes", "mine");
    desk.run("render cap --out out --frames 4").fails_with(&["frames/deep/.notes", "added"]);
    assert_eq!(desk.list("out/frames"), ["0002.png", "0003.png", "deep"]);
}

#[test]
fn litter_and_gits_line_endings_stop_neither_a_comparison_nor_a_new_run() {
    let desk = Desk::with_capture("waves-splash");
    desk.run("render cap --out out --frames 30").exits(0);
    let mut litter = vec![
        "frames/._0030.png",
        "desktop.ini",
        ".directory",
        "frames/Thumbs.db",
        "frames/@eaDir/0030.png/small.jpg",
    ];
    litter.extend(cfg!(unix).then_some("frames/0030.png:Zone.Identifier"));
    for name in litter {
        desk.write(&format!("out/{name}"), "not ours");
    }
    for name in ["out/scene.toml", "out/.cocos-water-output"] {
        desk.edit(name, "\n", "\r\n");
    }
    assert!(!desk.run("compare out").exits(0).stdout.contains("@eaDir/0030"));
    desk.run("render cap --out out --frames 31").exits(0);
}

#[test]
fn neither_an_empty_capture_nor_a_new_run_costs_what_is_there() {
    let desk = Desk::new();
    desk.run("render water --out out --frames 0").exits(0);
    desk.run("render water --out out --frames 0 --state-only")
        .fails_with(&["no node has any state"]);
    assert_eq!(desk.list("out/frames"), ["0000.png"]);

    fs::create_dir(desk.path("out/to sort")).unwrap();
    desk.run("render water --out out --frames 1").fails_with(&["to sort", "added"]);
    fs::remove_dir(desk.path("out/to sort")).unwrap();

    let protected = desk.path(if cfg!(unix) { "out/frames" } else { "out/frames/0000.png" });
    let usual = protected.metadata().unwrap().permissions();
    let mut read_only = usual.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&protected, read_only).unwrap();
    desk.run("render water --out out --frames 1").fails_with(&["frames", "is read-only"]);
    fs::set_permissions(&protected, usual).unwrap();
    assert_eq!(
        (desk.list(""), desk.list("out/frames")),
        (vec!["out".to_owned()], vec!["0000.png".to_owned()])
    );
}

#[test]
fn an_input_is_known_under_another_name() {
    let desk = Desk::new();
    image::RgbImage::new(8, 8).save(desk.path("Holiday.gif")).unwrap();
    // A disk that ignores case has both names already. On any other, a link stands in for that.
    let _ = fs::hard_link(desk.path("Holiday.gif"), desk.path("holiday.gif"));
    desk.run("render pge --image Holiday.gif --out holiday.gif").fails_with(&["being read"]);
}

#[test]
fn an_images_name_in_a_capture_is_the_same_with_any_rust() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out out --frames 0").exits(0);
    // FNV-1a of its width, its bytes and channels a pixel, and its pixels.
    let pixels = open_picture(desk.path("images/pool.png")).into_raw();
    let bytes = [480_u32, 3, 3].into_iter().flat_map(u32::to_le_bytes).chain(pixels);
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    assert_eq!(desk.list("out/images"), [format!("pool-{hash:016x}.png")]);
}

#[test]
fn a_run_that_compared_nothing_keeps_the_old_report() {
    let desk = Desk::with_capture("waves-splash");
    desk.run("compare cap --report good").exits(0);
    let page = desk.read("good/index.html");
    desk.run("compare typo --report good").exits(2);
    assert!(desk.read("good/index.html") == page);
}

#[test]
fn an_edited_marker_cannot_reach_outside() {
    let desk = Desk::with_capture("waves-still");
    desk.run("render cap --out out --frames 0").exits(0);
    desk.write("victim", "mine");
    let marker = desk.read("out/.cocos-water-output") + "0000000000000000 ../victim\n";
    desk.write("out/.cocos-water-output", marker);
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
        "play out --record out/scene.toml",
    ] {
        desk.run(arguments).fails_with(&["being read"]);
    }
    for arguments in [
        "compare out --report out/state",
        "compare out --report out/frames/r",
        "render cap --out out/state/x.gif",
    ] {
        desk.run(arguments).fails_with(&["out, which is a capture"]);
    }
    assert_eq!(desk.list("out/frames"), ["0000.png"]);
}

#[test]
fn the_current_folder_is_refused_at_the_start() {
    let desk = Desk::with_capture("waves-splash");
    fs::create_dir(desk.path("out")).unwrap();
    let mut render = desk.command("render ../cap --out .");
    crate::Ran::of(render.current_dir(desk.path("out"))).fails_with(&["name a folder inside it"]);
}

#[test]
fn the_next_run_clears_what_a_killed_one_left_and_takes_back_half_a_swap() {
    let desk = Desk::with_capture("waves-splash");
    desk.run("render cap --out out --frames 1").exits(0);
    desk.write(".cocos-water-unfinished-a.gif/new", "half a film");
    desk.write(".cocos-water-unfinished-out/new/scene.toml", "newer");
    fs::rename(desk.path("out"), desk.path(".cocos-water-unfinished-out/old")).unwrap();
    desk.run("compare cap --report out").fails_with(&["not a report"]);
    desk.run("render cap --out a.gif --frames 1").exits(0);
    assert_eq!(desk.list(""), ["a.gif", "cap", "images", "out"]);
    assert_eq!(desk.list("out/frames"), ["0001.png"]);
}

#[test]
fn a_name_that_no_file_can_have_is_an_error_that_leaves_nothing() {
    let desk = Desk::with_capture("waves-still");
    desk.edit("cap/scene.toml", "\"sea\"", &format!("'{}'", "/".repeat(90)));
    desk.run("render cap --out out --state-only").fails_with(&["cannot write", "%2F%2F"]);
    assert_eq!(desk.list(""), ["cap", "images"]);
    desk.run("render cap --out out --frames 0").exits(0);
}

#[test]
fn a_nodes_name_stays_inside_the_capture() {
    let desk = Desk::with_capture("waves-still");
    desk.edit("cap/scene.toml", "\"sea\"", r#""/../../x\n%.水""#);
    desk.run("render cap --out deep/out --frames 0 --state-only").exits(0);
    assert_eq!(desk.list("deep/out/state"), ["0000.%2F..%2F..%2Fx%0A%25.水.heights.f32"]);
    desk.run("compare deep/out --allow-still").exits(0);
}

#[cfg(target_os = "linux")]
mod when_the_system_interferes {
    use crate::{BINARY, Desk, Ran, wait_for};
    use std::os::unix::process::ExitStatusExt;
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
        for out in ["out", "old.gif"] {
            // Tests that a script starts in the background inherit an ignored Ctrl-C.
            let mut child = desk
                .program("env", "--default-signal=INT")
                .args([BINARY, "render", "cap", "--out", out])
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            wait_for("the run to start", || {
                desk.list("").into_iter().find(|name| name.contains("unfinished"))
            });
            Ran::of(desk.program("sh", "-c").arg(format!("kill -INT {}", child.id()))).exits(0);
            assert_eq!(wait_for("the run to end", || child.try_wait().unwrap()).signal(), Some(2));
            assert_untouched(&desk);
        }
    }

    #[test]
    fn a_signal_that_is_ignored_stays_ignored() {
        let (desk, _) = with_old_results();
        let mut nohup = desk.program("nohup", "");
        let arguments = "render cap --out new --seconds 20 --state-only".split(' ');
        let mut child = nohup.arg(BINARY).args(arguments).stdout(Stdio::null()).spawn().unwrap();
        wait_for("the run to start", || {
            desk.list("").into_iter().find(|name| name.contains("new"))
        });
        Ran::of(desk.program("sh", "-c").arg(format!("kill -HUP {}", child.id()))).exits(0);
        assert_eq!((child.wait().unwrap().code(), desk.list("new/state").len()), (Some(0), 1200));
    }

    /// The literal kernel takes minutes over this frame, and looks for no signal in it.
    #[test]
    fn a_signal_is_heeded_in_the_middle_of_a_frame() {
        let (desk, assert_untouched) = with_old_results();
        let ripple = "{ frame = 0, node = 'n', call = 'add_ripple', at = [9, 9] },".repeat(20_000);
        let node = "{ name = 'n', type = 'PgeRippleSprite', image = '../images/small.png', quad_count = [1000, 1000] }";
        desk.write("cap/scene.toml", format!("version = 1\nsize = [8, 8]\nframes = 1\ndt = 1\nnode = [{node}]\nevent = [{ripple}]"));
        let mut child = desk
            .command("render cap --out out --state-only --kernel literal")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_for("the run to start", || {
            desk.path(".cocos-water-unfinished-out/new/scene.toml").exists().then_some(())
        });
        Ran::of(desk.program("sh", "-c").arg(format!("sleep 0.3; kill {}", child.id()))).exits(0);
        assert_eq!(wait_for("the run to end", || child.try_wait().unwrap()).signal(), Some(15));
        assert_untouched(&desk);
    }

    #[test]
    fn a_killed_run_leaves_a_whole_result_and_a_second_run_is_told_why_it_cannot_start() {
        let desk = Desk::with_capture("waves-splash");
        desk.run("render cap --out out --state-only --seconds 5").exits(0);
        let mut long =
            desk.command("render cap --out out --state-only --seconds 99999").spawn().unwrap();
        wait_for("the run to start", || {
            desk.path(".cocos-water-unfinished-out/new/state").exists().then_some(())
        });
        let second = desk.run("render cap --out out --state-only");
        long.kill().and_then(|()| long.wait()).unwrap();
        second.fails_with(&["another run"]);

        // Each run is killed as soon as the folder is seen to change.
        for (seconds, arrays) in [(10, 600), (5, 300)] {
            let before = desk.read("out/scene.toml");
            let mut run = desk
                .command(&format!("render cap --out out --state-only --seconds {seconds}"))
                .spawn()
                .unwrap();
            let is_as_before = || {
                std::fs::read_to_string(desk.path("out/scene.toml")).is_ok_and(|now| now == before)
            };
            while is_as_before() && run.try_wait().unwrap().is_none() {}
            run.kill().and_then(|()| run.wait()).unwrap();
            assert_eq!(desk.list("out/state").len(), arrays);
            desk.run("compare out").exits(0);
        }
    }

    #[test]
    fn links_and_permissions_are_kept() {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
        let (desk, _) = with_old_results();
        let kept = [("out", 0o700), ("old.gif", 0o640)];
        for (name, mode) in kept {
            std::fs::set_permissions(desk.path(name), PermissionsExt::from_mode(mode)).unwrap();
        }
        for (link, target) in [
            ("to-out", "out"),
            ("link.gif", "later.gif"),
            ("to-new", "new"),
            ("inside", "out/frames"),
        ] {
            symlink(target, desk.path(link)).unwrap();
        }
        for out in ["to-out", "old.gif", "link.gif", "to-new"] {
            desk.run(&format!("render cap --out {out} --frames 1")).exits(0);
        }
        for (name, mode) in kept {
            assert_eq!(desk.path(name).metadata().unwrap().mode() & 0o777, mode, "{name}");
        }
        assert!(
            desk.path("later.gif").is_file()
                && desk.path("new/scene.toml").is_file()
                && desk.path("to-out").is_symlink()
        );
        desk.run("compare out --report inside/report").fails_with(&["a capture"]);
    }

    #[test]
    fn a_scene_within_the_budget_but_past_the_machine_is_an_error() {
        let desk = Desk::with_capture("waves-still");
        let node = "{ name = 'n', type = 'PhysicsRippleSprite', image = 'images/small.png', quad_count = [4096, 4096] }";
        desk.write("s.toml", format!("version = 1\nsize = [8, 8]\nframes = 1\nnode = [{node}]"));
        let script = "ulimit -v 500000; exec \"$0\" render s.toml --out out --state-only";
        Ran::of(desk.program("sh", "-c").args([script, BINARY]))
            .fails_with(&["not enough memory", "s.toml:4"]);
    }

    /// So short a film is only written out as ffmpeg ends.
    #[test]
    #[ignore = "needs ffmpeg"]
    fn an_mp4_whose_end_cannot_be_written_leaves_the_old_one() {
        let desk = Desk::with_opening_of("film-pge", 2);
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
        let desk = Desk::with_capture("waves-splash");
        for arguments in ["nodes", "compare cap", "completions bash"] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            assert_eq!(Ran::of(desk.command(arguments).stdout(writer)).exits(0).stderr, "");
        }
        Ran::of(desk.command("nodes").stdout(std::fs::File::create("/dev/full").unwrap()))
            .fails_with(&["standard output"]);
    }
}
