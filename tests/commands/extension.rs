//! A node type from outside the crate gets every command, and the docs show its real code.

use crate::support::*;
use crate::{Desk, Ran, example};
use std::fs::read_to_string;

#[test]
fn the_custom_node_renders_compares_and_is_listed() {
    let (desk, program) = (Desk::new(), example("custom_node"));
    let run = |arguments| Ran::of(&mut desk.program(&program, arguments)).exits(0);
    Ran::of(
        desk.program(&program, "render --out out --frames 9,10 --state")
            .arg(project("examples/whirlpool.toml")),
    )
    .exits(0);
    let [before, after] = ["0009", "0010"].map(|frame| {
        image::open(desk.path(&format!("out/frames/{frame}.png"))).unwrap().into_rgb8()
    });
    assert!(pixels_over(&before, &after, 20).len() > 10_000);

    assert_mentions(run("compare out --exact").stdout, &["2 state arrays: bit for bit"]);
    assert_mentions(run("nodes").stdout, &["Whirlpool", "radius*", "= 150", "call stir"]);
    assert!(run("bench out --json --update-only").json()["update_ms_per_frame"].is_f64());
    desk.run("compare out").fails_with(&["unknown type `Whirlpool`"]);
}

#[test]
fn the_guide_quotes_the_example() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let example = squeezed(&read_to_string(project("examples/custom_node.rs")).unwrap());
    let guide = read_to_string(project("docs/new-node.md")).unwrap();
    let blocks: Vec<&str> =
        guide.split("```rust").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(blocks.len() >= 4);
    blocks.iter().for_each(|block| {
        assert!(example.contains(&squeezed(block)), "not in the example: {block}")
    });
}
