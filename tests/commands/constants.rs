//! A changed constant is noticed from pictures alone, and is named.

use crate::Desk;
use crate::support::*;
use cocos_water::capture::{Capture, Limits};
use cocos_water::scene_file::{Player, Registry};
use cocos_water::{Kernel, Random};

const FRAMES: [u32; 4] = [10, 20, 30, 50];

type Keys<'a> = &'a [(&'a str, &'a [f64])];

/// A class with every one of its numeric keys, and a call that disturbs it.
struct Class {
    name: &'static str,
    keys: Keys<'static>,
    call: &'static str,
    arguments: Keys<'static>,
}

const WAVES: Class = Class {
    name: "Waves1DNode",
    keys: &[
        ("bounds", &[20.0, 20.0, 440.0, 160.0]),
        ("count", &[48.0]),
        ("damping", &[0.99]),
        ("diffusion", &[0.8]),
        ("color", &[105.0, 193.0, 212.0]),
        ("opacity", &[76.5]),
        ("step_rate", &[60.0]),
    ],
    call: "make_splash_at",
    arguments: &[("x", &[200.0]), ("amount", &[18.0])],
};
const RING: Class = Class {
    name: "RippleEffectSprite",
    keys: &[
        ("color", &[200.0, 200.0, 200.0]),
        ("opacity", &[200.0]),
        ("rect", &[20.0, 20.0, 400.0, 260.0]),
        ("center", &[200.0, 130.0]),
        ("speed", &[0.25]),
        ("range", &[0.02]),
    ],
    call: "fire",
    arguments: &[],
};
const PGE: Class = Class {
    name: "PgeRippleSprite",
    keys: &[
        ("quad_count", &[32.0, 16.0]),
        ("radius", &[500.0]),
        ("cycle", &[0.25]),
        ("lifespan", &[3.6]),
    ],
    call: "add_ripple",
    arguments: &[("at", &[200.0, 130.0]), ("strength", &[2.0])],
};
const PHYSICS: Class = Class {
    name: "PhysicsRippleSprite",
    keys: &[
        ("quad_count", &[60.0, 40.0]),
        ("touch_radius", &[5.0]),
        ("update_interval", &[0.02]),
        ("loss", &[0.03125]),
        ("depth", &[512.0]),
    ],
    call: "add_ripple",
    arguments: &[("at", &[200.0, 130.0]), ("strength", &[1.0])],
};

impl Class {
    /// The scene with these keys changed. A small water has 80 x 60 pixels of a screen of 960 x 640.
    fn scene(&self, is_small: bool, changes: Keys<'_>) -> String {
        let mut node = format!("name = 'w', type = '{}', anchor_point = [0, 0]", self.name);
        for &(key, usual) in self.keys {
            let values = changes.iter().find(|(name, _)| *name == key).map_or(usual, |it| it.1);
            node += &format!(", {}", statement(key, values));
        }
        if self.name != WAVES.name {
            node += &format!(", image = '{}'", project("captures/images/pool.png").display());
        }
        if is_small {
            node += ", scale = [0.1667, 0.1875]";
        }
        let mut call = format!("frame = 2, node = 'w', call = '{}'", self.call);
        for (key, values) in self.arguments {
            call += &format!(", {}", statement(key, values));
        }
        let scene = scene_text(&[&node], &[&call]);
        if is_small { scene.replace("[480, 320]", "[960, 640]") } else { scene }
    }
}

fn pictures(scene: &str) -> [Vec<u8>; 4] {
    let mut player = Player::new(&parse(scene).unwrap(), Kernel::Literal).unwrap();
    let mut headless = headless();
    FRAMES.map(|frame| {
        let frames = frame + 1 - player.next_frame();
        render(&mut player, frames, &mut headless).pixels().to_vec()
    })
}

/// Whether a dozen pixels are off by 3% of the range in one frame. That is about the
/// least that an eye finds.
fn is_visible(a: &[Vec<u8>; 4], b: &[Vec<u8>; 4]) -> bool {
    (0..4).any(|frame| pixels_over(&a[frame], &b[frame], 8).len() >= 12)
}

fn statement(key: &str, values: &[f64]) -> String {
    match values {
        [single] => format!("{key} = {single}"),
        list => format!("{key} = {list:?}"),
    }
}

/// It goes up or down by `share`, as far as the key allows.
fn changed_by(share: f64, key: &str, value: f64, random: &mut Random) -> f64 {
    let is_whole =
        ["count", "quad_count", "color", "touch_radius"].contains(&key) || value == 200.0;
    let is_raised = random.minus1_1() > 0.0 && !["damping", "color", "diffusion"].contains(&key);
    let changed = value * if is_raised { 1.0 + share } else { 1.0 - share };
    if is_whole { changed.round() } else { changed }
}

fn capture_of(scene: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", scene);
    let frames = FRAMES.map(|frame| frame.to_string()).join(",");
    desk.run(&format!("render s.toml --out cap --kernel literal --frames {frames}")).exits(0);
    desk
}

fn assert_every_visible_change_differs(class: &Class, is_small: bool) {
    let usual = class.scene(is_small, &[]);
    let (desk, originals, mut random) = (capture_of(&usual), pictures(&usual), Random::new(2011));
    let listed = desk.run(&format!("nodes {}", class.name)).exits(0).stdout;
    let own_keys = listed.lines().take_while(|line| !line.starts_with("  call"));
    assert_eq!(own_keys.filter(|line| line.contains(" number")).count(), class.keys.len());

    let report = |scene: &str| {
        desk.write("cap/scene.toml", scene);
        let capture = Capture::open(desk.path("cap"), &Registry::builtin()).unwrap();
        capture.compare(Limits::default().without_hints()).unwrap()
    };
    assert!(report(&usual).matches(), "{}", report(&usual));
    let (mut tried, mut visible) = (0, 0);
    for &(key, values) in class.keys {
        for (place, share) in (0..values.len()).flat_map(|place| [(place, 0.05), (place, 0.2)]) {
            let mut values = values.to_vec();
            values[place] = changed_by(share, key, values[place], &mut random);
            let changed = class.scene(is_small, &[(key, &values)]);
            tried += 1;
            if is_visible(&originals, &pictures(&changed)) {
                visible += 1;
                let report = report(&changed);
                assert!(report.first_differing_frame().is_some(), "{key} = {values:?}: {report}");
            }
        }
    }
    assert!(4 * visible >= tried, "only {visible} of {tried} changes are visible");
    println!("{visible} of {tried} changes are visible");
}

macro_rules! for_each_class {
    ($($module:ident: $class:ident),*) => {$(
        mod $module {
            use super::*;

            #[test]
            fn every_visible_change_differs() {
                assert_every_visible_change_differs(&$class, false);
                assert_every_visible_change_differs(&$class, true);
            }

            #[test]
            fn nine_changes_in_ten_are_named() {
                assert_changes_differ_and_are_named(&$class);
            }
        }
    )*};
}
for_each_class! { waves: WAVES, ring: RING, pge: PGE, physics: PHYSICS }

#[test]
fn the_wrong_constant_is_named() {
    let cases: [(&Class, Keys<'_>, &str); 7] = [
        (&PGE, &[("lifespan", &[2.0])], "`lifespan = 2` on `w`"),
        (&PGE, &[("cycle", &[0.4])], "`cycle = 0.4` on `w`"),
        (&WAVES, &[("diffusion", &[0.76])], "`diffusion = 0.76` on `w`"),
        (&WAVES, &[("count", &[64.0])], "`count = 64` on `w`"),
        (&RING, &[("speed", &[0.333])], "`speed = 0.333` on `w`"),
        (&PHYSICS, &[("touch_radius", &[8.0])], "`touch_radius = 8` on `w`"),
        (&PHYSICS, &[("loss", &[0.05]), ("depth", &[800.0])], "`depth = 800` on `w`"),
    ];
    for (class, changes, words) in cases {
        let desk = capture_of(&class.scene(false, changes));
        desk.write("cap/scene.toml", class.scene(false, &[]));
        let said = desk.run("compare cap").exits(1).stdout;
        assert_mentions(&said, &["hint: it matches with", words]);
        assert_eq!(
            said.lines().find(|line| line.contains("hint")).unwrap().matches("with `").count(),
            changes.len(),
            "{said}"
        );
    }
}

#[test]
fn where_nothing_fits_the_first_array_to_differ_is_named_and_no_key_is() {
    let desk = Desk::with_capture("pge-gel");
    desk.edit("cap/scene.toml", "\"gel\"", "\"rubber\"");
    let said = desk.run("compare cap").exits(1).stdout;
    assert_mentions(
        &said,
        &["no number in the scene was found to fit; `pool.tex_coords` is the first array"],
    );
    assert!(!said.contains("hint:") && !said.contains("lifespan"), "{said}");
}

/// The numbers of a scene, each under its key and the table that states it.
type Numbers = Vec<(Table, &'static str, Vec<f64>)>;

#[derive(Clone, Copy, PartialEq)]
enum Table {
    Top,
    Backdrop,
    Water,
    Call,
}

impl Class {
    /// Every number of a scene with a backdrop, the water and one call.
    fn numbers(&self) -> Numbers {
        let mut numbers = vec![
            (Table::Top, "dt", vec![0.02]),
            (Table::Backdrop, "scale", vec![1.5, 1.25]),
            (Table::Water, "position", vec![30.0, 24.0]),
            (Table::Water, "scale", vec![0.875, 0.75]),
        ];
        numbers.extend(self.keys.iter().map(|(key, values)| (Table::Water, *key, values.to_vec())));
        numbers.extend(
            self.arguments.iter().map(|(key, values)| (Table::Call, *key, values.to_vec())),
        );
        numbers
    }

    /// It has few pixels, to keep the hundreds of searches quick.
    fn scene_with(&self, numbers: &Numbers, scrolls: bool) -> String {
        let keys = |wanted: Table| -> String {
            let stated = numbers.iter().filter(|(table, ..)| *table == wanted);
            stated.map(|(_, key, values)| format!("{}, ", statement(key, values))).collect()
        };
        let image =
            |name: &str| format!("image = '{}'", project("captures/images").join(name).display());
        let backdrop = format!(
            "{} name = 'b', type = 'Sprite', position = [240, 160], {}",
            keys(Table::Backdrop),
            image("pool.png")
        );
        let mut water = format!(
            "{} name = 'w', type = '{}', anchor_point = [0, 0]",
            keys(Table::Water),
            self.name
        );
        if self.name != WAVES.name {
            water += &format!(", {}", image("koi.png"));
        }
        let mut events =
            vec![format!("{} frame = 2, node = 'w', call = '{}'", keys(Table::Call), self.call)];
        for frame in FRAMES.iter().filter(|_| scrolls) {
            events.push(format!(
                "frame = {frame}, node = 'b', call = 'set', position = [{}, 160]",
                240 + frame
            ));
        }
        let events: Vec<&str> = events.iter().map(String::as_str).collect();
        let top = keys(Table::Top).replace(", ", "\n");
        format!("{top}framebuffer = [144, 96]\n{}", scene_text(&[&backdrop, &water], &events))
    }
}

/// The original has each number changed in turn, and the capture only has pictures.
fn assert_changes_differ_and_are_named(class: &Class) {
    let mut random = Random::new(2012);
    let mut visible = 0;
    let mut unnamed = Vec::new();
    let usual = class.numbers();
    let places = usual
        .iter()
        .enumerate()
        .flat_map(|(index, (.., values))| (0..values.len()).map(move |part| (index, part)));
    for ((index, part), scrolls) in places.flat_map(|place| [(place, false), (place, true)]) {
        let mut changed = usual.clone();
        let (_, key, values) = &mut changed[index];
        let key = *key;
        // With a damping under 0.9 the waves are gone by the first picture, and nothing can match.
        let most = if key == "damping" { 0.08 } else { 0.25 };
        let share = 0.05 + (most - 0.05) * f64::from(random.zero_1());
        values[part] = changed_by(share, key, values[part], &mut random);
        let change = statement(key, values);

        let port = class.scene_with(&usual, scrolls);
        let originals = pictures(&class.scene_with(&changed, scrolls));
        if !is_visible(&originals, &pictures(&port)) {
            continue;
        }
        visible += 1;
        let desk = Desk::new();
        desk.write("cap/scene.toml", port);
        for (frame, pixels) in FRAMES.iter().zip(originals) {
            desk.write(
                &format!("cap/frames/{frame:04}.ppm"),
                [b"P6 144 96 255 ", &pixels[..]].concat(),
            );
        }
        let report = Capture::open(desk.path("cap"), &Registry::builtin())
            .unwrap()
            .compare(Limits::default())
            .unwrap();
        assert!(report.first_differing_frame().is_some(), "{change}: {report}");
        let hints = report.hints().join("; ");
        assert!(!hints.contains("ignore") && !hints.contains("color_bits"), "{change}: {report}");
        if !hints.contains(&format!("matches with `{key} = ")) {
            unnamed.push(format!("{change}: {hints}"));
        }
    }
    println!(
        "{}: {} of {visible} visible changes are not named: {unnamed:#?}",
        class.name,
        unnamed.len()
    );
    assert!(visible >= 2 * usual.len() && 10 * unnamed.len() <= visible);
}
