//! What a game needs beyond the water: the tree, a camera, live textures, meshes and its own actions.

use crate::support::allocator::tally;
use crate::support::*;
use cocos_water::capture::{Capture, Limits};
use cocos_water::extras::{GridAction, GridVertices, NodeGrid};
use cocos_water::scene_file::{Player, Registry};
use cocos_water::*;
use std::collections::HashSet;

fn scene() -> Scene {
    Scene::new(Stage::new([480.0, 320.0], 1.0).unwrap().with_projection(Projection::Orthographic))
}

#[test]
fn the_tree_can_be_walked_through_handles_of_any_type() {
    let mut scene = scene();
    let group = scene.add(NodeBase::default()).unwrap();
    let [a, b] = [(); 2].map(|()| {
        scene.add_child(group, Sprite::create_with_texture(plain(1, 1, [0; 3]))).unwrap().erased()
    });
    scene.base_mut(a).unwrap().set_z_order(9);
    scene.draw(&mut Renderer::null()).unwrap();
    assert_eq!((scene.top_level(), scene.children(group)), (vec![group.erased()], vec![a, b]));
    assert_eq!((scene.parent(b), scene.parent(group)), (Some(group.erased()), None));
    assert_eq!((scene.base(a).unwrap().z_order(), HashSet::from([a, b, a]).len()), (9, 2));
    scene.remove(group);
    assert!(scene.base(a).is_none() && scene.children(group).is_empty());
}

#[test]
fn clicks_and_culling_follow_the_camera() {
    let mut scene = scene();
    let far = scene.add(Sprite::create_with_texture(plain(10, 10, [255, 0, 0]))).unwrap();
    scene[far].base_mut().set_position([2030.0, 120.0]).unwrap();
    scene
        .add(
            Waves1DNode::init_with_bounds(Rect::new(1990.0, 0.0, 20.0, 100.0), 2, 0.9, 0.8)
                .unwrap(),
        )
        .unwrap();
    scene.set_camera(Some(Camera::new([2000.0, 100.0], 2.0).unwrap()));

    let frame = headless().render(&mut scene).unwrap();
    let lit = pixels_over(&frame.pixels()[..480 * 160 * 3], &[0; 480 * 160 * 3], 9);
    assert_eq!((lit.len(), lit[0]), (400, 110 * 480 + 290));
    assert!(frame.pixel(221, 161) != Some([0; 3]) && frame.pixel(219, 161) == Some([0; 3]));
    let clicked = scene.point_at(Vec2::new(300.0 / 480.0, 120.0 / 320.0));
    assert!(scene.convert_to_node_space(far, clicked).unwrap().abs_diff_eq(Vec2::splat(5.0), 1e-3));
    assert_refused(Camera::new([0.0, 0.0], 0.0), &["`zoom` is 0"]);
}

#[test]
fn a_texture_is_updated_in_place_for_all_its_clones() {
    let (mut scene, video) =
        (scene(), Texture::from_premultiplied(2, 2, &[50, 0, 0, 128].repeat(4)).unwrap());
    let sprite = scene.add(Sprite::create_with_texture(video.clone())).unwrap();
    scene[sprite].base_mut().set_scale([99.0, 99.0]).unwrap();
    let mut first = headless();
    let mut corner =
        |headless: &mut Headless| headless.render(&mut scene).unwrap().pixel(0, 319).unwrap();
    assert_eq!(corner(&mut first), [50, 0, 0]);
    video.update_rgb(&[0, 200, 0].repeat(4)).unwrap();
    assert_eq!(corner(&mut first), [0, 200, 0]);
    assert_eq!(
        tally(|| video
            .update_rgba(&[200, 0, 200, 127, 200, 0, 200, 127, 200, 0, 200, 127, 200, 0, 200, 127])
            .unwrap())
        .allocations,
        0
    );
    assert_eq!([corner(&mut first), corner(&mut headless())], [[100, 0, 100]; 2]);
    assert_refused(video.update_premultiplied(&[0; 15]), &["16 bytes, not 15"]);
}

#[test]
fn a_mesh_has_the_strips_triangles_and_allocates_nothing_in_a_steady_frame() {
    for kernel in KERNELS {
        let mut scene = scene();
        scene.director_mut().set_kernel(kernel);
        let pge = scene.add(PgeRippleSprite::create_with_texture(pool())).unwrap();
        let physics = scene
            .add(PhysicsRippleSprite::create_with_texture(pool(), Default::default()).unwrap())
            .unwrap();
        let waves = scene
            .add(
                Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 480.0, 320.0), 9, 0.99, 0.8)
                    .unwrap(),
            )
            .unwrap();
        scene[pge].add_ripple([99.0, 99.0], RippleType::Gel, 1.0).unwrap();
        scene[physics].add_ripple([99.0, 99.0], 1.0).unwrap();

        let mut meshes: [TriangleMesh; 3] = Default::default();
        let mut frame = || {
            scene.update(0.1).unwrap();
            scene[pge].write_mesh(&mut meshes[0]);
            scene[physics].write_mesh(&mut meshes[1]);
            scene[waves].write_mesh(&mut meshes[2]);
        };
        frame();
        assert_eq!(tally(|| (0..5).for_each(|_| frame())).allocations, 0);

        for mesh in &meshes {
            let area = |corners: &[u32]| {
                let [a, b, c] = [0, 1, 2].map(|corner| mesh.vertices()[corners[corner] as usize]);
                (b - a).perp_dot(c - a) / 2.0
            };
            assert!((mesh.indices().chunks(3).map(area).sum::<f32>() - 480.0 * 320.0).abs() < 1.0);
        }
        let strips = [
            (scene[pge].vertices(), scene[pge].tex_coords()),
            (scene[physics].vertices(), scene[physics].tex_coords()),
        ];
        for (mesh, (vertices, tex_coords)) in meshes.iter().zip(strips) {
            let pairs = Vec::from_iter(mesh.vertices().iter().zip(mesh.tex_coords()));
            assert!(vertices.iter().zip(tex_coords.iter()).all(|pair| pairs.contains(&pair)));
        }
    }
}

#[test]
fn a_grid_action_of_ones_own_runs_from_a_scene_file() {
    struct Lean;
    impl GridAction for Lean {
        fn duration(&self) -> f32 {
            4.0 * DT
        }
        fn grid_size(&self) -> [usize; 2] {
            [1, 1]
        }
        fn update(&mut self, time: f32, grid: &mut GridVertices) {
            grid.set_vertex(0, 1, grid.original_vertex(0, 1) + Vec3::X * 100.0 * time);
        }
    }
    let mut registry = Registry::builtin();
    let lean = NodeGrid::node_type()
        .call("lean", [], |node, _, director| node.run_action(Lean, director.stage()));
    registry.replace(lean).unwrap();
    let text =
        scene_text(&["name = 'g', type = 'NodeGrid'"], &["frame = 0, node = 'g', call = 'lean'"]);
    let mut player = Player::new(
        &scene_file::SceneFile::parse(&text, "s.toml", &registry).unwrap(),
        Kernel::Tuned,
    )
    .unwrap();
    run(&mut player, 3);
    assert_eq!(array(&player, "vertices")[3..6], [50.0, 512.0, 0.0]);
}

#[test]
fn a_report_says_what_differed_and_saves_the_images() {
    let capture = Capture::open(project("captures/graph-set"), &Registry::builtin()).unwrap();
    assert!(capture.compare(Limits::default()).unwrap().matches());

    let mut registry = Registry::builtin();
    let still = |args: &scene_file::Args, _: &mut Director| {
        Ok(RippleEffectSprite::create_with_texture(args.get("image")?))
    };
    let stuck = scene_file::NodeType::new("RippleEffectSprite", "", still).textured();
    registry
        .replace(stuck.array("uniforms", |_| Some(scene_file::Sheet::row(vec![0.0; 2]))).setting(
            scene_file::Key::number(Limit::finite("speed")).default(0),
            RippleEffectSprite::set_speed,
        ))
        .unwrap();
    let report = Capture::open(project("captures/effect-basic"), &registry)
        .unwrap()
        .compare(Limits::default())
        .unwrap();
    assert_eq!(
        (report.first_differing_frame(), report.worst_array().unwrap().array.as_str()),
        (Some(25), "uniforms")
    );
    assert_mentions(&report, &["DIFFERS", "pool.uniforms[0]", "pixels over"]);
    let folder = tempfile::tempdir().unwrap();
    let saved = report.save_images(folder.path().join("new")).unwrap();
    assert_eq!(
        Vec::from_iter(saved.iter().map(|path| open_picture(path).dimensions())),
        [(480, 320); 3]
    );
}
