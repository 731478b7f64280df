//! A file of the translation as a node type of one's own:
//! `cargo run --release --example own_copy -- play examples/own_copy.toml`.

// In a crate of your own, copy the file beside `main.rs` and leave this `path` out.
#[path = "../src/translation/physics_ripple_sprite.rs"]
#[allow(dead_code, reason = "this program calls only a part of the class")]
mod physics_ripple_sprite;

use cocos_water::scene_file::{Call, Key, NodeType, Registry};
use cocos_water::{Director, Limit, Node, NodeBase, Painter, Result, cli, inherit};
use physics_ripple_sprite::{PhysicsRippleSprite, PhysicsRippleSpriteConfig};

struct MyPool {
    base: NodeBase,
    water: PhysicsRippleSprite,
}

impl Node for MyPool {
    inherit!(Node from base);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.water.update(dt);
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.water.draw(painter)
    }
}

fn main() -> Result<std::process::ExitCode> {
    let my_pool = NodeType::new("MyPool", "A changed copy.", |args, _| {
        let config = PhysicsRippleSpriteConfig::new(120, 80, 3, 1.0 / 60.0);
        let water = PhysicsRippleSprite::init(args.get("image")?, config);
        Ok(MyPool { base: NodeBase::default(), water })
    })
    .key(Key::picture("image"))
    .call("add_ripple", [Key::numbers(Limit::new("at", 0.0, 1e4), 2)], |node, args, _| {
        node.water.add_ripple(args.get("at")?, 1.0);
        Ok(())
    })
    .on_touch(|_, touch| Some(Call::new("add_ripple").with("at", touch.at)));

    let mut registry = Registry::builtin();
    registry.register(my_pool)?;
    Ok(cli::run(registry))
}
