//! A subclass of `PgeRippleSprite` that rains by itself, with one more key:
//! `cargo run --release --example rain -- play examples/rain.toml`.

use cocos_water::scene_file::{Key, Registry};
use cocos_water::*;

struct RainPge {
    water: PgeRippleSprite,
    rain: f32,
}

impl Subclass for RainPge {
    type Superclass = PgeRippleSprite;

    fn superclass(&self) -> &PgeRippleSprite {
        &self.water
    }

    fn superclass_mut(&mut self) -> &mut PgeRippleSprite {
        &mut self.water
    }

    fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
        let [chance, x, y] = [(); 3].map(|()| director.random().zero_1());
        if chance < self.rain * dt {
            let at = Vec2::new(x, y) * self.water.texture().content_size();
            self.water.add_ripple(at, RippleType::Water, 0.4)?;
        }
        self.water.update(dt, director)
    }
}

fn main() -> Result<std::process::ExitCode> {
    let rain = Key::number(Limit::new("rain", 0.0, 60.0)).default(4).help("drops a second");
    let rain_pge = PgeRippleSprite::node_type()
        .subclass("RainPge", "It rains by itself.", |water, _| Ok(RainPge { water, rain: 0.0 }))
        .setter(rain, |node, rain| node.rain = rain);
    let mut registry = Registry::builtin();
    registry.register(rain_pge).map(|()| cli::run(registry))
}
