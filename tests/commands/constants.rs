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
    call: "call = 'make_splash_at', x = 200, amount = 18",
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
    call: "call = 'fire'",
};
const PGE: Class = Class {
    name: "PgeRippleSprite",
    keys: &[
        ("quad_count", &[32.0, 16.0]),
        ("radius", &[500.0]),
        ("cycle", &[0.25]),
        ("lifespan", &[3.6]),
    ],
    call: "call = 'add_ripple', at = [200, 130], strength = 2",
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
    call: "call = 'add_ripple', at = [200, 130]",
};

impl Class {
    /// The scene with these keys changed. A small water has 80 x 60 pixels of a screen of 960 x 640.
    fn scene(&self, is_small: bool, changes: Keys<'_>) -> String {
        let mut node = format!("name = 'w', type = '{}', anchor_point = [0, 0]", self.name);
        for &(key, usual) in self.keys {
            node += &match changes.iter().find(|(name, _)| *name == key).map_or(usual, |it| it.1) {
                [single] => format!(", {key} = {single}"),
                list => format!(", {key} = {list:?}"),
            };
        }
        if self.name != WAVES.name {
            node += &format!(", image = '{}'", project("captures/images/pool.png").display());
        }
        if is_small {
            node += ", scale = [0.1667, 0.1875]";
        }
        let scene = scene_text(&[&node], &[&format!("frame = 2, node = 'w', {}", self.call)]);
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

/// Whether a dozen pixels are off by 3% of the range in one frame, and not in all. That is about the
/// least that an eye finds.
fn moves_visibly(a: &[Vec<u8>; 4], b: &[Vec<u8>; 4]) -> bool {
    let off = |frame: usize, levels| pixels_over(&a[frame], &b[frame], levels);
    let faintly = [0, 1, 2, 3].map(|frame| off(frame, 4));
    let comes_and_goes = |pixel: &&usize| faintly.iter().any(|it| it.binary_search(pixel).is_err());
    (0..4).any(|frame| off(frame, 8).iter().filter(comes_and_goes).count() >= 12)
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
            let is_whole = ["count", "quad_count", "color", "touch_radius"].contains(&key);
            let is_raised = random.minus1_1() > 0.0 && !["damping", "color"].contains(&key);
            let mut values = values.to_vec();
            values[place] *= if is_raised { 1.0 + share } else { 1.0 - share };
            values[place] = if is_whole { values[place].round() } else { values[place] };
            let changed = class.scene(is_small, &[(key, &values)]);
            tried += 1;
            if moves_visibly(&originals, &pictures(&changed)) {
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
    ($($test:ident: $class:ident),*) => {$(
        #[test]
        fn $test() {
            assert_every_visible_change_differs(&$class, false);
            assert_every_visible_change_differs(&$class, true);
        }
    )*};
}
for_each_class! {
    every_visible_change_to_the_waves_differs: WAVES,
    every_visible_change_to_the_ring_differs: RING,
    every_visible_change_to_pge_differs: PGE,
    every_visible_change_to_physics_differs: PHYSICS
}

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
        assert_eq!(said.matches("with `").count(), changes.len(), "{said}");
    }
}

#[test]
fn where_nothing_fits_the_defaults_are_listed() {
    let desk = Desk::with_capture("pge-gel");
    desk.edit("cap/scene.toml", "\"gel\"", "\"rubber\"");
    let said = desk.run("compare cap").exits(1).stdout;
    assert_mentions(&said, &["note: no key was found to fit", "`lifespan = 3.6`"]);
    assert!(!said.contains("hint:"), "{said}");
}
