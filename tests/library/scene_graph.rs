//! Handles, the tree and its spaces.

use crate::support::*;
use cocos_water::scene_file::Player;
use cocos_water::*;

fn scene() -> Scene {
    Scene::new(Stage::new([480.0, 320.0], 1.0).unwrap())
}

#[test]
fn removing_a_node_makes_its_subtrees_handles_stale() {
    let (mut scene, mut other) = (scene(), scene());
    let parent = scene.add(NodeBase::default()).unwrap();
    let child = scene.add_child(parent, NodeBase::default()).unwrap();
    other.add(NodeBase::default()).unwrap();
    assert!(other.get(parent).is_none(), "a handle is good in one scene only");

    assert!(scene.remove(parent) && !scene.remove(parent));
    scene.add(NodeBase::default()).unwrap();
    assert!(scene.get(parent).is_none() && scene.get_mut(child).is_none());
    assert_refused(scene.add_child(child, NodeBase::default()), &["removed"]);
}

#[test]
#[should_panic(expected = "has been removed")]
fn indexing_with_a_stale_handle_panics() {
    let mut scene = scene();
    let node = scene.add(NodeBase::default()).unwrap();
    scene.remove(node);
    scene[node].set_visible(false);
}

#[test]
fn a_touch_converts_to_node_space() {
    let mut scene = scene();
    let parent = scene.add(NodeBase::default()).unwrap();
    scene[parent].set_position([100.0, 50.0]).unwrap();
    scene[parent].set_rotation(90.0).unwrap();
    let sprite =
        scene.add_child(parent, Sprite::create_with_texture(plain(40, 20, [0; 3]))).unwrap();
    scene[sprite].base_mut().set_scale([2.0, 2.0]).unwrap();

    let at = scene.convert_to_node_space(sprite, [100.0, 30.0]).unwrap();
    assert!(at.abs_diff_eq(Vec2::new(30.0, 10.0), 1e-4), "{at}");
    scene[parent].set_scale([0.0, 1.0]).unwrap();
    assert_eq!(scene.convert_to_node_space(sprite, [100.0, 30.0]), None);
}

#[test]
fn the_deepest_tree_allowed_can_be_drawn() {
    let mut scene = scene();
    let mut node = scene.add(NodeBase::default()).unwrap();
    for _ in 1..256 {
        node = scene.add_child(node, NodeBase::default()).unwrap();
    }
    assert_refused(scene.add_child(node, NodeBase::default()), &["`nesting` is 257", "256"]);
    scene.draw(&mut Renderer::null()).unwrap();
}

#[test]
fn every_content_scale_gives_the_same_layout_in_points() {
    let mut headless = headless();
    for scale in [0.5, 0.66, 1.0, 1.5, 3.0] {
        let sea = "name = 'n', type = 'Waves1DNode', bounds = [100, 30, 200, 100], position = [20, 10], count = 9, damping = 0.9, diffusion = 0.8";
        let file =
            parse(&format!("content_scale = {scale:?}\n{}", scene_text(&[sea], &[]))).unwrap();
        let frame = render(&mut Player::new(&file, Kernel::Literal).unwrap(), 1, &mut headless);
        let [width, height] = frame.size().map(|side| side as usize);
        assert_eq!(
            [width, height],
            [480.0, 320.0].map(|side: f32| (side * scale).round() as usize)
        );

        let wet = pixels_over(frame.pixels(), &vec![0; frame.pixels().len()], 9);
        let corners = [wet[0], wet[wet.len() - 1]]
            .map(|index| Vec2::new((index % width) as f32, (index / width) as f32) / scale);
        let expected = [Vec2::new(120.0, 180.0), Vec2::new(320.0, 280.0)];
        assert!(
            (0..2).all(|i| corners[i].abs_diff_eq(expected[i], 1.6 / scale)),
            "at {scale}: {corners:?}"
        );
        assert_eq!(
            pool().with_content_scale(scale).unwrap().content_size(),
            Vec2::new(480.0, 320.0) / scale
        );
    }
}

/// Which of three equal siblings is on top, once each `(sibling, z_order)` has been set in turn.
fn on_top_after(engine: Engine, changes: &[(usize, i32)]) -> usize {
    let mut scene = Scene::new(Stage::new([8.0, 8.0], 1.0).unwrap().with_engine(engine));
    let parent = scene.add(NodeBase::default()).unwrap();
    let siblings = [0, 1, 2].map(|red| {
        scene.add_child(parent, Sprite::create_with_texture(plain(32, 32, [red, 0, 0]))).unwrap()
    });
    for &(sibling, z_order) in changes {
        scene[siblings[sibling]].base_mut().set_z_order(z_order);
    }
    assert_eq!(scene.children(parent), siblings.map(Handle::erased));
    headless().render(&mut scene).unwrap().pixel(4, 4).unwrap()[0].into()
}

#[test]
fn a_node_whose_z_order_changes_goes_last_among_its_equals() {
    for engine in [Engine::Cocos2dX, Engine::Cocos2dIphone] {
        assert_eq!(on_top_after(engine, &[]), 2);
        assert_eq!(on_top_after(engine, &[(0, -1), (0, 0)]), 0);
        assert_eq!(on_top_after(engine, &[(2, 5), (0, 5), (1, 5)]), 1);
    }
}

#[test]
fn the_z_order_that_a_node_has_reorders_it_on_cocos2d_iphone_alone() {
    assert_eq!(on_top_after(Engine::Cocos2dX, &[(0, 0)]), 2);
    assert_eq!(on_top_after(Engine::Cocos2dIphone, &[(0, 0)]), 0);
}
