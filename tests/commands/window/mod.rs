//! The real windows, clicked and looked at.

pub mod display;

use crate::support::*;
use crate::{Desk, Ran, example, wait_for};
use display::{OpenWindow, Running};
use image::RgbImage;
use image::imageops::crop_imm;

/// Where two shots differ, within the scene's part of the window.
fn changes(a: &RgbImage, b: &RgbImage, [width, height]: [u32; 2]) -> Vec<[f32; 2]> {
    let [a, b] = [a, b].map(|shot| crop_imm(shot, 0, 0, width, height).to_image());
    pixels_over(&a, &b, 8)
        .into_iter()
        .map(|index| [index as u32 % width, index as u32 / width].map(|at| at as f32))
        .collect()
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_click_moves_the_water_under_the_pointer() {
    for (demo, scale) in
        [("physics", 1), ("physics", 2), ("pge", 1), ("pge", 2), ("gpu", 1), ("waves", 2)]
    {
        let desk = Desk::new();
        let scene = [720 * scale, 480 * scale];
        let mut command = desk.command(&format!("demo {demo}"));
        command.env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let window = OpenWindow::on("2700x1200", &mut command, &desk);
        let opening = window.shot();
        assert_eq!(opening.dimensions(), (990 * scale, 512 * scale));
        window.xdotool("key space r sleep 0.5");
        let still = window.shot();

        // Stepping by hand keeps the ripple small, however slow the machine.
        let x = 187 * scale;
        let y = if demo == "waves" { 230 * scale } else { 131 * scale };
        window.click(x, y);
        window.xdotool(&format!("key {}", "period ".repeat(12)));
        let shot = window.wait_until("a ripple", |shot| changes(&still, shot, scene).len() > 200);
        let distance = |at: [f32; 2]| (at[0] - x as f32).hypot(at[1] - y as f32) / scale as f32;
        let farthest = changes(&still, &shot, scene).into_iter().map(distance).fold(0.0, f32::max);
        assert!(farthest < 110.0, "{demo} at scale {scale} moved {farthest} points away");
        assert_eq!(window.close(), Some(0));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_recording_renders_what_the_window_showed_beside_its_panel() {
    let desk = Desk::new();
    let photo = RgbImage::from_fn(4000, 3000, |x, y| image::Rgb([x as u8, y as u8, 200]));
    photo.save(desk.path("photo.bmp")).unwrap();
    let window = OpenWindow::of("demo physics --image photo.bmp --record take.toml", &desk);
    let still = window.shot();
    window.xdotool("key n mousemove --window ID 200 200 mousedown 1 mousemove --window ID 260 220 sleep 0.2 mouseup 1");
    window.wait_until("ripples", |shot| changes(&still, shot, [640, 480]).len() > 9000);
    window.xdotool("sleep 0.5 key space sleep 0.5");
    let shown = crop_imm(&window.shot(), 0, 0, 640, 480).to_image();
    window.xdotool("key s");
    wait_for("the screenshot", || desk.path("cocos-water.png").exists().then_some(()));
    assert_eq!(window.close(), Some(0));

    let take = desk.read("take.toml");
    assert_mentions(&take, &["quad_count = [107, 80]"]);
    let frames: u32 =
        take.lines().find_map(|line| line.strip_prefix("frames = ")).unwrap().parse().unwrap();
    std::fs::remove_file(desk.path("photo.bmp")).unwrap();
    desk.run(&format!("render take.toml --out out --frames {}", frames - 1)).exits(0);
    for path in [format!("out/frames/{:04}.png", frames - 1), "cocos-water.png".to_owned()] {
        assert!(open_picture(desk.path(&path)) == shown, "{path}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_inspector_lights_the_strip_under_the_pointer_and_the_wheel_zooms() {
    let desk = Desk::new();
    RgbImage::from_pixel(480, 320, image::Rgb([0, 0, 200])).save(desk.path("blue.png")).unwrap();
    let node = "name = 'n', type = 'PgeRippleSprite', image = 'blue.png', quad_count = [4, 4]";
    let window = OpenWindow::playing(node, &desk);

    // The strips are 80 pixels high, until the wheel enlarges them.
    let is_lit = |shot: &RgbImage, y| shot[(455, y)][0] > 50;
    window.xdotool("key w mousemove --window ID 30 120");
    let shot = window.wait_until("a lit strip", |shot| shot.width() == 1080 && is_lit(shot, 150));
    assert_eq!([70, 100, 190].map(|y| is_lit(&shot, y)), [false, true, false]);
    window.xdotool("click --repeat 2 4");
    window.wait_until("the zoom", |shot| is_lit(shot, 70) && is_lit(shot, 190));
    assert_eq!(window.close(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_inspector_fits_a_small_screen_and_gives_its_room_back() {
    let desk = Desk::new();
    let window = OpenWindow::on("1024x600", &mut desk.command("demo pge"), &desk);
    for (keys, width) in [("key w", 1024), ("key w", 990), ("key h", 720), ("key f", 1024)] {
        window.xdotool(keys);
        window.wait_until(keys, |shot| shot.width() == width);
    }
    assert_eq!(window.close(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_pin_leaves_the_stage_where_it_is_on_a_screen_that_is_too_narrow() {
    let desk = Desk::new();
    let window = OpenWindow::on("1280x720", &mut desk.command("demo pge"), &desk);
    window.xdotool("key space r sleep 0.5");
    let before = window.shot();

    // The pin's own mark changes fewer pixels than this.
    let most_changes = 300;
    for width in [1280, 990] {
        window.xdotool("key v");
        window.wait_until("the same stage", |shot| {
            shot.width() == width && changes(&before, shot, [670, 480]).len() < most_changes
        });
    }
    assert_eq!(window.close(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_twin_keeps_its_setting_on_the_left_of_the_wipe() {
    const WATER: [u8; 3] = [200, 0, 200];
    let desk = Desk::new();
    let node = "name = 'n', type = 'Waves1DNode', bounds = [0, 0, 480, 300], count = 9, \
        damping = 0.9, diffusion = 0.8, color = [200, 0, 200], opacity = 255";
    let window = OpenWindow::playing(node, &desk);
    window.xdotool("windowsize --sync ID 750 480 key a");
    let shot = window.wait_until("the wipe", |shot| shot[(220, 84)].0 == [255; 3]);

    // The slider of the opacity is in the row below the colour.
    let mut pixels = shot.enumerate_pixels();
    let (x, y, _) = pixels.find(|(x, _, pixel)| *x > 480 && pixel.0 == WATER).unwrap();
    window.xdotool(&format!("mousemove --window ID {} {} mousedown 1", x + 20, y + 28));
    let is_kept = |shot: &RgbImage| [50, 200, 400].map(|x| shot[(x, 300)].0 == WATER);
    window.wait_until("fainter water", |shot| is_kept(shot) == [true, true, false]);
    window.xdotool(
        "mouseup 1 sleep 0.3 mousemove --window ID 240 89 sleep 0.3 mousedown 1 sleep 0.3",
    );
    window.xdotool("mousemove --window ID 99 89");
    window.wait_until("the moved wipe", |shot| is_kept(shot) == [true, false, false]);
    assert_eq!(window.close(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn play_reloads_and_keeps_the_last_good_scene() {
    let desk = Desk::new();
    let paint =
        |color| RgbImage::from_pixel(480, 320, image::Rgb(color)).save(desk.path("p.png")).unwrap();
    paint([0, 0, 200]);
    let node = "name = 'n', type = 'RippleEffectSprite', image = 'p.png', position = [240, 160]";
    let window = OpenWindow::playing(node, &desk);

    paint([200, 0, 200]);
    window.wait_until("the new picture", |shot| shot[(99, 99)].0 == [200, 0, 200]);
    desk.edit("s.toml", "position", "colour = [255, 0, 0], position");
    let is_error_text = |pixel: &image::Rgb<u8>| pixel[0] > 200 && pixel[1] < 150 && pixel[2] < 150;
    let broken = window.wait_until("the error", |shot| shot.pixels().any(is_error_text));
    assert_eq!(broken[(99, 99)].0, [200, 0, 200]);
    assert_mentions(desk.read("stderr"), &["s.toml:6", "did you mean `color`"]);
    desk.edit("s.toml", "colour", "color");
    window.wait_until("the mended scene", |shot| shot[(99, 99)].0 == [200, 0, 0]);

    window.xdotool("windowsize ID 1 1 sleep 0.2 windowunmap ID sleep 0.2 windowmap --sync ID windowsize --sync ID 1230 672 windowfocus --sync ID");
    window.wait_until("the scene at twice the size", |shot| {
        shot.get_pixel_checked(950, 630).is_some_and(|pixel| pixel.0 == [200, 0, 0])
    });
    assert_eq!(window.close(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_compare_window_steps_both_ways_and_shows_the_difference() {
    let desk = Desk::with_opening_of("film-pge", 20);
    // It has another size, too.
    std::fs::copy(desk.path("images/small.png"), desk.path("cap/frames/0018.webp")).unwrap();
    let window = OpenWindow::of("compare cap --window", &desk);
    let red =
        |shot: &RgbImage| shot.pixels().filter(|pixel| pixel[0] == 255 && pixel[2] == 0).count();
    window.xdotool("key space End Left 3");
    window.wait_until("the wrong frame", |shot| red(shot) > 5000);
    window.xdotool("key Left");
    window.wait_until("the frame before", |shot| red(shot) == 0);
    window.xdotool("key Right");
    window.wait_until("the wrong frame again", |shot| red(shot) > 5000);
    assert_eq!(window.close(), Some(1));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_original_and_the_port_zoom_together_and_both_show_the_mesh() {
    let desk = Desk::with_opening_of("film-pge", 20);
    let window = OpenWindow::of("compare cap --window", &desk);
    let sides =
        |shot: &RgbImage| [0, 486].map(|left| crop_imm(shot, left, 92, 480, 320).to_image());
    let frame = open_picture(desk.path("cap/frames/0019.webp"));
    window.xdotool("key space End");
    window.wait_until("the last frame, pixel for pixel", |shot| {
        sides(shot).iter().all(|side| *side == frame)
    });

    // The pointer is on the original's side.
    let mut before = frame;
    for action in ["mousemove --window ID 230 240 click --repeat 4 4", "key w"] {
        window.xdotool(action);
        let shot = window.wait_until(action, |shot| {
            let [original, port] = sides(shot);
            pixels_over(&original, &before, 8).len() > 500
                && pixels_over(&original, &port, 8).len() < 50
        });
        [before, _] = sides(&shot);
    }
    assert_eq!(window.close(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_pin_shows_on_both_sides_on_a_screen_that_is_too_narrow() {
    let desk = Desk::with_opening_of("film-pge", 20);
    let window = OpenWindow::on("1280x720", &mut desk.command("compare cap --window"), &desk);
    window.xdotool("key space End mousemove --window ID 440 300 sleep 0.5 key v");

    // The panels leave 680 pixels, and each side has half of them.
    let has_mark = |shot: &RgbImage, left| {
        let side = crop_imm(shot, left, 0, 340, 480).to_image();
        side.pixels().any(|pixel| pixel[0] > 200 && pixel[1] < 50 && pixel[2] < 50)
    };
    window.wait_until("a red ring on each side", |shot| has_mark(shot, 0) && has_mark(shot, 340));
    assert_eq!(window.close(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn typing_a_number_presses_no_shortcut() {
    let desk = Desk::new();
    let window = OpenWindow::of("demo waves --record take.toml", &desk);
    // The box of `diffusion`. Escape leaves it, and closes no window.
    window.xdotool("mousemove --window ID 935 315 sleep 0.2 click 1 type 0.5");
    window.xdotool("key Return sleep 0.3 click 1 sleep 0.3 key Escape sleep 0.5");
    wait_for("the new value", || {
        std::fs::read_to_string(desk.path("take.toml")).ok()?.find("diffusion = 0.5")
    });
    assert_eq!(window.close(), Some(0));
    assert!(!desk.read("take.toml").contains("NodeGrid"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_examples_run_and_move() {
    for (name, arguments) in
        [("pool", ""), ("crates", ""), ("host", ""), ("grid_action", ""), ("custom_node", "play")]
    {
        let desk = Desk::new();
        let mut command = desk.program(example(name), arguments);
        if name == "custom_node" {
            command.arg(project("examples/whirlpool.toml"));
        }
        let window = OpenWindow::on("2200x1200", &mut command, &desk);
        let before = window.shot();
        window.wait_until(name, |shot| {
            // The scene's own first event may undo a click that comes before it.
            window.click(560, 100);
            changes(&before, shot, [720, 480]).iter().filter(|at| at[0] > 500.0).count() > 900
        });
        assert_eq!(window.close(), Some(0), "{name}: {}", desk.read("stderr"));
    }
}

/// Whether the example's chessboard has all of its contrast, in squares of one pixel.
fn shows_each_square(shot: &RgbImage, left: u32) -> bool {
    let board = crop_imm(shot, left, 0, 600, 400).to_image();
    let red = |x: u32, y: u32| if (x + y).is_multiple_of(2) { 255 } else { 0 };
    board.dimensions() == (600, 400)
        && board.enumerate_pixels().all(|(x, y, pixel)| pixel[0].abs_diff(red(x, y)) <= 4)
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_game_is_drawn_at_the_windows_own_pixels_and_told_of_them() {
    let desk = Desk::new();
    let mut command = desk.program(example("sharp"), "");
    let window = OpenWindow::on("900x600", command.env("WINIT_X11_SCALE_FACTOR", "2"), &desk);
    assert!(shows_each_square(&window.shot(), 0));
    assert_eq!(window.close(), Some(0));
    assert_eq!(desk.read("stderr"), "scale 2\n600 x 400 pixels\n");

    // The stage keeps its shape, so this window has a bar of 50 pixels at each side.
    let window = OpenWindow::on("900x600", command.env("WINIT_X11_SCALE_FACTOR", "1"), &desk);
    window.xdotool("windowsize --sync ID 700 400");
    window.wait_until("a sharp picture", |shot| shows_each_square(shot, 50));
    assert_eq!(window.close(), Some(0));
    assert_eq!(desk.read("stderr"), "scale 1\n300 x 200 pixels\n700 x 400 pixels\n");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_boat_sails_while_a_key_is_held_and_q_quits() {
    let desk = Desk::new();
    let window = OpenWindow::on("2200x1200", &mut desk.program(example("crates"), ""), &desk);
    let before = window.shot();
    window.xdotool("keydown Right");
    window
        .wait_until("the sky to scroll", |shot| changes(&before, shot, [720, 150]).len() > 30_000);
    window.xdotool("keyup Right keydown q");
    assert_eq!(window.ended(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_take_with_its_wakes_is_saved_however_the_window_ends() {
    for ending in ["windowkill", "windowclose"] {
        let desk = Desk::new();
        desk.write("take-images", "a file of mine");
        let window = OpenWindow::of("demo gpu --record take.toml", &desk);
        let still = window.shot();
        let to = |x| format!("mousemove --window ID {x} 200");
        window.xdotool(&format!("{} {} mousedown 1 {} mouseup 1", to(100), to(201), to(502)));
        window.wait_until("the wake", |shot| changes(&still, shot, [720, 480]).len() > 9000);
        window.xdotool(&format!("sleep 1 {ending} ID"));
        let status = window.ended();
        assert!(ending == "windowkill" || matches!(status, Some(0 | 2)), "{status:?}");

        let drops = |strength| desk.read("take.toml").matches(strength).count();
        assert!(drops("strength = 0.0") >= 20 && drops("strength = 0.125") == 60, "{ending}");
        assert_eq!(desk.read("take-images"), "a file of mine");
        desk.run("render take.toml --out out --frames 0").exits(0);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and ImageMagick"]
fn the_panel_copies_what_a_click_changed_and_ctrl_silences_the_shortcuts() {
    let desk = Desk::new();
    let window = OpenWindow::of("demo effect", &desk);
    window.xdotool("key ctrl+1 key alt+s");
    window.click(100, 80);
    // Up the panel's left edge, only the settings' labels come before the button.
    let copied = (0..480).rev().step_by(14).find_map(|y| {
        window.xdotool(&format!("mousemove --window ID 740 {y} sleep 0.2 click 1 sleep 0.2"));
        Some(window.clipboard()).filter(|text| !text.is_empty())
    });
    let text = copied.expect("a button copies the node");
    assert_eq!((window.close(), desk.path("cocos-water.png").exists()), (Some(0), false));
    assert_mentions(&text, &["type = \"RippleEffectSprite\"", "center = [100."]);

    desk.run("new effect").exits(0);
    desk.write("effect/scene.toml", format!("version = 1\nsize = [9, 9]\nframes = 1\n{text}"));
    desk.run("render effect --out out").exits(0);
}

#[test]
#[ignore = "needs Weston"]
fn the_demo_runs_on_wayland() {
    let desk = Desk::new();
    let on_wayland = |mut command: std::process::Command| {
        command.env("XDG_RUNTIME_DIR", desk.path("")).env("WAYLAND_DISPLAY", "socket");
        command
    };
    let weston = "--backend=headless-backend.so --use-pixman --debug --socket=socket --log=log --idle-time=0 --width=1280 --height=720";
    let _weston = Running(
        on_wayland(desk.program("weston", weston)).env_remove("WAYLAND_DISPLAY").spawn().unwrap(),
    );
    wait_for("Weston", || desk.path("socket").exists().then_some(()));
    let mut demo = Running(on_wayland(desk.command("demo --record take.toml")).spawn().unwrap());

    wait_for("the lake on the screen", || {
        Ran::of(&mut on_wayland(desk.program("weston-screenshooter", "")));
        let path = desk
            .path(&desk.list("").into_iter().find(|name| name.starts_with("wayland-screenshot"))?);
        let shot = open_picture(&path);
        std::fs::remove_file(path).unwrap();
        (shot.pixels().filter(|pixel| pixel[2] > 100 && pixel[0] < 70).count() > 50_000)
            .then_some(())
    });
    wait_for("a drop", || std::fs::read_to_string(desk.path("take.toml")).ok()?.find("add_ripple"));
    Ran::of(desk.program("sh", "-c").arg(format!("kill {}", demo.0.id()))).exits(0);
    assert_eq!(demo.0.wait().unwrap().code(), Some(0));
    assert_mentions(desk.read("take.toml"), &["add_ripple"]);
}

#[test]
fn a_missing_library_or_a_dead_display_is_named() {
    let desk = Desk::new();
    desk.write("broken/libxkbcommon-x11.so.0", "");
    let mut command = desk.command("demo");
    command.env("DISPLAY", ":none");
    Ran::of(&mut command).fails_with(&["sudo apt install"]);
    Ran::of(command.env("LD_LIBRARY_PATH", desk.path("broken")))
        .fails_with(&["libxkbcommon-x11-0"]);
}
