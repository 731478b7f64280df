//! What the release added to the API of the one before it: functions, called through their released
//! signatures, and traits, variants and fields. It only has to compile.

#![allow(unsafe_code, clippy::all, reason = "the signatures are as they were released")]

use cocos_water::{capture::*, extras::*, render::*, scene_file::*, *};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

/// These implement the traits, with only the required methods and with all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Least;
#[derive(Debug)]
struct Most;

#[rustfmt::skip]
#[expect(unused_imports, reason = "each path only has to exist")]
mod paths {
    mod capture { use cocos_water::capture::{ArrayDifference, Capture, FrameDifference, Limits, Report}; }
    mod cli { use cocos_water::cli::{run, run_with}; }
    mod extras { use cocos_water::extras::{Edges, GpuRippleSprite, GridAction, GridVertices, Liquid, NodeGrid, Ripple3D,
        ShaderSprite, SwimmingSprite, WaterEffectSprite, WaterLook, WaterMethod, WaterSurface, Waves, Waves3D}; }
    mod render { use cocos_water::render::{Attribute, BlendFactor, BlendFunc, DriverInfo, FixedFunction, Indices,
        OwnedProgram, Painter, Pass, Primitive, Program, ProgramScope, Renderer, Source, Uniform, VertexData,
        orthographic}; }
    mod scene_file { use cocos_water::scene_file::{Args, Call, Choice, FromValue, Key, NodeType, Player, Registry,
        SceneFile, Sheet, StateArray, Touch, TouchKind, Uniforms, Value}; }
    mod root { use cocos_water::{BlendFunc, Button, Camera, Children, Controls, Director, Engine, Error, Frame, Handle,
        Headless, Input, Kernel, KeyCode, Limit, Mat4, Node, NodeBase, Painter, PgeRippleSprite, PhysicsRippleSprite,
        PhysicsRippleSpriteConfig, Projection, Random, Rect, RenderTexture, Renderer, Result, RippleEffectSprite,
        RippleShape, RippleType, Sampling, Scene, Sprite, Stage, StepClock, TargetFormat, Texture, Textured,
        TriangleMesh, Vec2, Vec3, Vec4, Waves1DNode, Window, check_memory}; }
}

#[rustfmt::skip]
mod array_difference {
    use super::*;
    fn fields(it: ArrayDifference) -> (u32, String, String, bool, bool, Option<[usize; 2]>, f64, usize, usize,) { (it.frame, it.node, it.array, it.differs, it.bit_for_bit, it.wrong_size, it.largest_difference, it.index, it.values_over,) }
}

#[rustfmt::skip]
mod button {
    use super::*;
    const _: &[Button] = &[Button::Left, Button::Middle, Button::Right];
}

#[rustfmt::skip]
mod camera {
    use super::*;
    fn new(center: impl Into<Vec2>, zoom: f32) -> Result<Camera> { Camera::new(center, zoom) }
    fn center(it: &Camera) -> Vec2 { Camera::center(it) }
    fn zoom(it: &Camera) -> f32 { Camera::zoom(it) }
}

#[rustfmt::skip]
mod capture {
    use super::*;
    fn compare(it: &Capture, limits: Limits) -> Result<Report> { Capture::compare(it, limits) }
    fn compare_with_kernel(it: &Capture, limits: Limits, kernel: Kernel) -> Result<Report> { Capture::compare_with_kernel(it, limits, kernel) }
    fn open(folder: impl AsRef<Path>, registry: &Registry) -> Result<Capture> { Capture::open(folder, registry) }
    fn find(path: impl AsRef<Path>) -> Result<Vec<std::path::PathBuf>> { Capture::find(path) }
    fn scene<'s>(it: &'s Capture) -> &'s SceneFile { Capture::scene(it) }
}

#[rustfmt::skip]
mod choice {
    use super::*;
    impl Choice for Least {
        const NAMES: &[(&str, Self)] = &[];
    }
}

#[rustfmt::skip]
mod controls {
    use super::*;
    fn is_held(it: &Controls, key: KeyCode) -> bool { Controls::is_held(it, key) }
    fn is_button_held(it: &Controls, button: Button) -> bool { Controls::is_button_held(it, button) }
    fn pointer(it: &Controls) -> Option<Vec2> { Controls::pointer(it) }
    fn quit(it: &mut Controls) { Controls::quit(it) }
}

#[rustfmt::skip]
mod director {
    use super::*;
    fn add_image(it: &Director, path: impl AsRef<Path>) -> Result<Texture> { Director::add_image(it, path) }
}

#[rustfmt::skip]
mod engine {
    use super::*;
    const _: &[Engine] = &[Engine::Cocos2dX, Engine::Cocos2dIphone];
}

#[rustfmt::skip]
mod fixed_function {
    use super::*;
    fn point_size<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>, size: f32) -> Result<()> { FixedFunction::point_size(it, size) }
}

#[rustfmt::skip]
mod frame_difference {
    use super::*;
    fn fields(it: FrameDifference) -> (u32, bool, Option<[[u32; 2]; 2]>, u8, u32, u32, u64, f64,) { (it.frame, it.differs, it.wrong_size, it.largest_difference, it.x, it.y, it.pixels_over, it.percent_over,) }
}

#[rustfmt::skip]
mod from_value {
    use super::*;
    impl FromValue for Most {
        fn from_value(_: &Value) -> Option<Self> { unimplemented!() }
    }
}

#[rustfmt::skip]
mod gpu_ripple_sprite {
    use super::*;
    fn sprite<'s>(it: &'s GpuRippleSprite) -> &'s Sprite { GpuRippleSprite::sprite(it) }
    fn blend_func(it: &GpuRippleSprite) -> Option<BlendFunc> { GpuRippleSprite::blend_func(it) }
    fn resolution(it: &GpuRippleSprite) -> usize { GpuRippleSprite::resolution(it) }
    fn speed(it: &GpuRippleSprite) -> f32 { GpuRippleSprite::speed(it) }
    fn damping(it: &GpuRippleSprite) -> f32 { GpuRippleSprite::damping(it) }
    fn spring(it: &GpuRippleSprite) -> f32 { GpuRippleSprite::spring(it) }
    fn radius(it: &GpuRippleSprite) -> f32 { GpuRippleSprite::radius(it) }
    fn rebounds(it: &GpuRippleSprite) -> usize { GpuRippleSprite::rebounds(it) }
    fn refraction(it: &GpuRippleSprite) -> f32 { GpuRippleSprite::refraction(it) }
    fn highlight(it: &GpuRippleSprite) -> f32 { GpuRippleSprite::highlight(it) }
    fn light(it: &GpuRippleSprite) -> Vec3 { GpuRippleSprite::light(it) }
    fn edges(it: &GpuRippleSprite) -> Edges { GpuRippleSprite::edges(it) }
    fn mask<'s>(it: &'s GpuRippleSprite) -> Option<&'s Texture> { GpuRippleSprite::mask(it) }
    fn read_back(it: &GpuRippleSprite) -> bool { GpuRippleSprite::read_back(it) }
}

#[rustfmt::skip]
mod grid_action {
    use super::*;
    impl GridAction for Least {
        fn duration(self: &Self) -> f32 { unimplemented!() }
        fn grid_size(self: &Self) -> [usize; 2] { unimplemented!() }
        fn update(self: &mut Self, _: f32, _: &mut GridVertices) { unimplemented!() }
    }
}

#[rustfmt::skip]
mod grid_vertices {
    use super::*;
    fn grid_size(it: &GridVertices) -> [usize; 2] { GridVertices::grid_size(it) }
    fn original_vertex(it: &GridVertices, i: usize, j: usize) -> Vec3 { GridVertices::original_vertex(it, i, j) }
    fn vertex(it: &GridVertices, i: usize, j: usize) -> Vec3 { GridVertices::vertex(it, i, j) }
    fn set_vertex(it: &mut GridVertices, i: usize, j: usize, vertex: Vec3) { GridVertices::set_vertex(it, i, j, vertex) }
}

#[rustfmt::skip]
mod input {
    use super::*;
    const _: fn(Vec2) -> Input = Input::Release;
    const _: fn(Vec2) -> Input = Input::Hover;
    const _: fn(Button, Vec2) -> Input = Input::ButtonDown;
    const _: fn(Button, Vec2) -> Input = Input::ButtonUp;
    const _: fn(Vec2) -> Input = Input::Wheel;
    const _: fn(KeyCode) -> Input = Input::KeyDown;
    const _: fn(KeyCode) -> Input = Input::KeyUp;
    const _: fn(f32) -> Input = Input::ContentScale;
}

#[rustfmt::skip]
mod key {
    use super::*;
    fn one_of<T: Choice>(name: &'static str) -> Key { Key::one_of::<T>(name) }
    fn color(name: &'static str) -> Key { Key::color(name) }
    fn rgba(name: &'static str) -> Key { Key::rgba(name) }
    fn shader(name: &'static str) -> Key { Key::shader(name) }
    fn uniforms(name: &'static str, shader: &'static str) -> Key { Key::uniforms(name, shader) }
}

#[rustfmt::skip]
mod key_code {
    use super::*;
    const _: fn(char) -> KeyCode = KeyCode::Letter;
    const _: fn(u8) -> KeyCode = KeyCode::Digit;
    const _: fn(u8) -> KeyCode = KeyCode::Function;
    const _: &[KeyCode] = &[KeyCode::Left, KeyCode::Right, KeyCode::Up, KeyCode::Down, KeyCode::Space, KeyCode::Enter, KeyCode::Tab, KeyCode::Backspace, KeyCode::Shift, KeyCode::Control, KeyCode::Alt];
}

#[rustfmt::skip]
mod limits {
    use super::*;
    const _: Limits = Limits::EXACT;
    fn new(state: f64, levels: u8, percent: f64) -> Result<Limits> { Limits::new(state, levels, percent) }
}

#[rustfmt::skip]
mod liquid {
    use super::*;
    fn create(duration: f32, grid_size: [usize; 2], waves: u32, amplitude: f32) -> Result<Liquid> { Liquid::create(duration, grid_size, waves, amplitude) }
}

#[rustfmt::skip]
mod node {
    use super::*;
    impl Node for Least {
        fn base(self: &Self) -> &NodeBase { unimplemented!() }
        fn base_mut(self: &mut Self) -> &mut NodeBase { unimplemented!() }
    }
    impl Node for Most {
        fn base(self: &Self) -> &NodeBase { unimplemented!() }
        fn base_mut(self: &mut Self) -> &mut NodeBase { unimplemented!() }
        fn on_enter(self: &mut Self, _: &Director) { unimplemented!() }
        fn update(self: &mut Self, _: f32, _: &mut Director) -> Result<()> { unimplemented!() }
        fn draw(self: &mut Self, _: &mut Painter<'_>) -> Result<()> { unimplemented!() }
        fn visit(self: &mut Self, _: &mut Painter<'_>, _: &mut Children<'_>) -> Result<()> { unimplemented!() }
    }
}

#[rustfmt::skip]
mod node_grid {
    use super::*;
    fn blend_func(it: &NodeGrid) -> Option<BlendFunc> { NodeGrid::blend_func(it) }
    fn fix_quirks(it: &NodeGrid) -> bool { NodeGrid::fix_quirks(it) }
}

#[rustfmt::skip]
mod node_type {
    use super::*;
    fn wake<T: Node>(it: NodeType<T>, spacing: f32) -> NodeType<T> { NodeType::wake(it, spacing) }
    fn getter<T: Node>(it: NodeType<T>, name: &'static str, read: impl Fn(&T) -> Option<Value> + Send + Sync + 'static) -> NodeType<T> { NodeType::getter(it, name, read) }
    fn cropped<T: Node>(it: NodeType<T>, sprite: fn(&mut T) -> &mut Sprite) -> NodeType<T> { NodeType::cropped(it, sprite) }
    fn memory<T: Node>(it: NodeType<T>, bytes: fn(&Args, &Stage) -> Result<u64>) -> NodeType<T> { NodeType::memory(it, bytes) }
    fn call_memory<T: Node>(it: NodeType<T>, bytes: fn(&Args, &Stage) -> Result<u64>) -> NodeType<T> { NodeType::call_memory(it, bytes) }
}

#[rustfmt::skip]
mod owned_program {
    use super::*;
    fn alias(it: OwnedProgram) -> Program<std::sync::Arc<str>> { it }
}

#[rustfmt::skip]
mod painter {
    use super::*;
    fn projection<'frame>(it: &Painter<'frame>) -> Mat4 { Painter::projection(it) }
    fn blend_func<'frame>(it: &Painter<'frame>) -> BlendFunc { Painter::blend_func(it) }
}

#[rustfmt::skip]
mod pass {
    use super::*;
    fn premultiplied<'a>(it: Pass<'a>) -> Pass<'a> { Pass::premultiplied(it) }
    fn cull_by_stage<'a>(it: Pass<'a>) -> Pass<'a> { Pass::cull_by_stage(it) }
}

#[rustfmt::skip]
mod pge_ripple_sprite {
    use super::*;
    fn write_mesh(it: &PgeRippleSprite, mesh: &mut TriangleMesh) { PgeRippleSprite::write_mesh(it, mesh) }
    fn reflections(it: &PgeRippleSprite) -> bool { PgeRippleSprite::reflections(it) }
    fn blend_func(it: &PgeRippleSprite) -> Option<BlendFunc> { PgeRippleSprite::blend_func(it) }
    fn fix_quirks(it: &PgeRippleSprite) -> bool { PgeRippleSprite::fix_quirks(it) }
}

#[rustfmt::skip]
mod physics_ripple_sprite {
    use super::*;
    fn write_mesh(it: &PhysicsRippleSprite, mesh: &mut TriangleMesh) { PhysicsRippleSprite::write_mesh(it, mesh) }
    fn loss(it: &PhysicsRippleSprite) -> f32 { PhysicsRippleSprite::loss(it) }
    fn depth(it: &PhysicsRippleSprite) -> f32 { PhysicsRippleSprite::depth(it) }
    fn blend_func(it: &PhysicsRippleSprite) -> Option<BlendFunc> { PhysicsRippleSprite::blend_func(it) }
    fn fix_quirks(it: &PhysicsRippleSprite) -> bool { PhysicsRippleSprite::fix_quirks(it) }
}

#[rustfmt::skip]
mod player {
    use super::*;
    fn handle(it: &Player, name: &str) -> Option<Handle> { Player::handle(it, name) }
    fn settings(it: &Player, name: &str) -> Option<Args> { Player::settings(it, name) }
}

#[rustfmt::skip]
mod primitive {
    use super::*;
    const _: &[Primitive] = &[Primitive::Points, Primitive::LineStrip];
}

#[rustfmt::skip]
mod program {
    use super::*;
    fn owned(name: &str, vertex: &str, fragment: &str) -> Program<std::sync::Arc<str>> { Program::owned(name, vertex, fragment) }
    fn owned_for_sprite(name: &str, fragment: &str) -> Program<std::sync::Arc<str>> { Program::owned_for_sprite(name, fragment) }
    fn uniform_names<Text: Source>(it: &Program<Text>) -> Vec<String> { Program::uniform_names(it) }
    fn uniform_from<Text: Source>(it: &Program<Text>, name: &str, numbers: &[f32]) -> Result<Uniform> { Program::uniform_from(it, name, numbers) }
}

#[rustfmt::skip]
mod rect {
    use super::*;
    const fn to_array(it: &Rect) -> [f32; 4] { Rect::to_array(it) }
}

#[rustfmt::skip]
mod registry {
    use super::*;
    fn replace<T: Node>(it: &mut Registry, node_type: NodeType<T>) -> Result<()> { Registry::replace::<T>(it, node_type) }
}

#[rustfmt::skip]
mod render_texture {
    use super::*;
    fn create_bottom_up(stage: Stage) -> Result<RenderTexture> { RenderTexture::create_bottom_up(stage) }
    fn with_sampling(it: RenderTexture, sampling: Sampling) -> RenderTexture { RenderTexture::with_sampling(it, sampling) }
    fn clear_color(it: &RenderTexture) -> [f32; 4] { RenderTexture::clear_color(it) }
}

#[rustfmt::skip]
mod report {
    use super::*;
    fn matches(it: &Report) -> bool { Report::matches(it) }
    fn first_differing_frame(it: &Report) -> Option<u32> { Report::first_differing_frame(it) }
    fn state_bit_for_bit(it: &Report) -> Option<bool> { Report::state_bit_for_bit(it) }
    fn worst_frame<'s>(it: &'s Report) -> Option<&'s FrameDifference> { Report::worst_frame(it) }
    fn worst_array<'s>(it: &'s Report) -> Option<&'s ArrayDifference> { Report::worst_array(it) }
    fn hints<'s>(it: &'s Report) -> &'s [String] { Report::hints(it) }
    fn save_images(it: &Report, folder: impl AsRef<Path>) -> Result<Vec<std::path::PathBuf>> { Report::save_images(it, folder) }
}

#[rustfmt::skip]
mod ripple_effect_sprite {
    use super::*;
    fn create_with_texture(texture: Texture) -> RippleEffectSprite { RippleEffectSprite::create_with_texture(texture) }
    fn create_with_texture_rect(texture: Texture, rect: Rect) -> Result<RippleEffectSprite> { RippleEffectSprite::create_with_texture_rect(texture, rect) }
    fn center(it: &RippleEffectSprite) -> Option<Vec2> { RippleEffectSprite::center(it) }
    fn speed(it: &RippleEffectSprite) -> f32 { RippleEffectSprite::speed(it) }
    fn range(it: &RippleEffectSprite) -> f32 { RippleEffectSprite::range(it) }
    fn blend_func(it: &RippleEffectSprite) -> Option<BlendFunc> { RippleEffectSprite::blend_func(it) }
    fn fix_quirks(it: &RippleEffectSprite) -> bool { RippleEffectSprite::fix_quirks(it) }
}

#[rustfmt::skip]
mod scene {
    use super::*;
    fn camera(it: &Scene) -> Option<Camera> { Scene::camera(it) }
    fn set_camera(it: &mut Scene, camera: Option<Camera>) { Scene::set_camera(it, camera) }
    fn point_at(it: &Scene, fraction: Vec2) -> Vec2 { Scene::point_at(it, fraction) }
    fn clear_color(it: &Scene) -> Option<[f32; 4]> { Scene::clear_color(it) }
    fn get_with_director<'s, T: Node>(it: &'s mut Scene, handle: Handle<T>) -> Option<(&'s mut T, &'s mut Director)> { Scene::get_with_director::<T>(it, handle) }
    fn base<'s>(it: &'s Scene, handle: Handle<impl ?Sized>) -> Option<&'s NodeBase> { Scene::base(it, handle) }
    fn base_mut<'s>(it: &'s mut Scene, handle: Handle<impl ?Sized>) -> Option<&'s mut NodeBase> { Scene::base_mut(it, handle) }
    fn parent(it: &Scene, handle: Handle<impl ?Sized>) -> Option<Handle> { Scene::parent(it, handle) }
    fn children(it: &Scene, handle: Handle<impl ?Sized>) -> Vec<Handle> { Scene::children(it, handle) }
    fn top_level(it: &Scene) -> Vec<Handle> { Scene::top_level(it) }
}

#[rustfmt::skip]
mod scene_file {
    use super::*;
    fn ignore<'s>(it: &'s SceneFile) -> &'s [Rect] { SceneFile::ignore(it) }
    fn color_bits(it: &SceneFile) -> Option<[u8; 3]> { SceneFile::color_bits(it) }
}

#[rustfmt::skip]
mod shader_sprite {
    use super::*;
    fn create_with_texture(texture: Texture, program: OwnedProgram) -> ShaderSprite { ShaderSprite::create_with_texture(texture, program) }
    fn sprite<'s>(it: &'s ShaderSprite) -> &'s Sprite { ShaderSprite::sprite(it) }
    fn sprite_mut<'s>(it: &'s mut ShaderSprite) -> &'s mut Sprite { ShaderSprite::sprite_mut(it) }
    fn blend_func(it: &ShaderSprite) -> Option<BlendFunc> { ShaderSprite::blend_func(it) }
    fn program<'s>(it: &'s ShaderSprite) -> &'s OwnedProgram { ShaderSprite::program(it) }
    fn set_program(it: &mut ShaderSprite, program: OwnedProgram) { ShaderSprite::set_program(it, program) }
    fn uniform(it: &ShaderSprite, name: &str) -> Option<Uniform> { ShaderSprite::uniform(it, name) }
    fn set_uniform(it: &mut ShaderSprite, name: &str, numbers: &[f32]) -> Result<()> { ShaderSprite::set_uniform(it, name, numbers) }
    fn time(it: &ShaderSprite) -> f64 { ShaderSprite::time(it) }
    fn touch(it: &mut ShaderSprite, at: impl Into<Vec2>) -> Result<()> { ShaderSprite::touch(it, at) }
    fn node_type() -> NodeType<ShaderSprite> { ShaderSprite::node_type() }
}

#[rustfmt::skip]
mod sprite {
    use super::*;
    fn create_with_texture_rect(texture: Texture, rect: Rect) -> Result<Sprite> { Sprite::create_with_texture_rect(texture, rect) }
    fn texture_rect(it: &Sprite) -> Option<Rect> { Sprite::texture_rect(it) }
    fn set_texture_rect(it: &mut Sprite, rect: Option<Rect>) -> Result<()> { Sprite::set_texture_rect(it, rect) }
    fn is_flipped_x(it: &Sprite) -> bool { Sprite::is_flipped_x(it) }
    fn set_flipped_x(it: &mut Sprite, flipped: bool) { Sprite::set_flipped_x(it, flipped) }
    fn is_flipped_y(it: &Sprite) -> bool { Sprite::is_flipped_y(it) }
    fn set_flipped_y(it: &mut Sprite, flipped: bool) { Sprite::set_flipped_y(it, flipped) }
    fn tex_coord_at(it: &Sprite, point: Vec2) -> Vec2 { Sprite::tex_coord_at(it, point) }
    fn blend_func(it: &Sprite) -> Option<BlendFunc> { Sprite::blend_func(it) }
}

#[rustfmt::skip]
mod stage {
    use super::*;
    fn with_content_scale(it: Stage, content_scale: f32) -> Result<Stage> { Stage::with_content_scale(it, content_scale) }
    fn with_engine(it: Stage, engine: Engine) -> Stage { Stage::with_engine(it, engine) }
    fn with_framebuffer(it: Stage, a1: [u32; 2]) -> Result<Stage> { Stage::with_framebuffer(it, a1) }
    fn with_viewport(it: Stage, viewport: [i32; 4]) -> Result<Stage> { Stage::with_viewport(it, viewport) }
    fn engine(it: &Stage) -> Engine { Stage::engine(it) }
    fn viewport(it: &Stage) -> [i32; 4] { Stage::viewport(it) }
    fn win_size_in_pixels(it: &Stage) -> [u32; 2] { Stage::win_size_in_pixels(it) }
    fn fraction_of(it: &Stage, point: Vec2) -> Vec2 { Stage::fraction_of(it, point) }
}

#[rustfmt::skip]
mod swimming_sprite {
    use super::*;
    fn blend_func(it: &SwimmingSprite) -> Option<BlendFunc> { SwimmingSprite::blend_func(it) }
}

#[rustfmt::skip]
mod texture {
    use super::*;
    fn from_file_for(engine: Engine, path: impl AsRef<Path>) -> Result<Texture> { Texture::from_file_for(engine, path) }
    fn from_encoded_for(engine: Engine, bytes: &[u8]) -> Result<Texture> { Texture::from_encoded_for(engine, bytes) }
    fn from_rgb_for(engine: Engine, width: u32, height: u32, pixels: &[u8]) -> Result<Texture> { Texture::from_rgb_for(engine, width, height, pixels) }
    fn from_rgba_for(engine: Engine, width: u32, height: u32, pixels: &[u8]) -> Result<Texture> { Texture::from_rgba_for(engine, width, height, pixels) }
    fn from_premultiplied(width: u32, height: u32, pixels: &[u8]) -> Result<Texture> { Texture::from_premultiplied(width, height, pixels) }
    fn update_rgb(it: &Texture, pixels: &[u8]) -> Result<()> { Texture::update_rgb(it, pixels) }
    fn update_rgba(it: &Texture, pixels: &[u8]) -> Result<()> { Texture::update_rgba(it, pixels) }
    fn update_premultiplied(it: &Texture, pixels: &[u8]) -> Result<()> { Texture::update_premultiplied(it, pixels) }
    fn bytes_for(a0: [u32; 2]) -> u64 { Texture::bytes_for(a0) }
    fn content_scale(it: &Texture) -> f32 { Texture::content_scale(it) }
    fn engine(it: &Texture) -> Engine { Texture::engine(it) }
    fn sampling(it: &Texture) -> Sampling { Texture::sampling(it) }
}

#[rustfmt::skip]
mod textured {
    use super::*;
    impl Textured for Least {
        fn texture(self: &Self) -> &Texture { unimplemented!() }
        fn set_texture(self: &mut Self, _: Texture) { unimplemented!() }
        fn set_blend_func(self: &mut Self, _: Option<BlendFunc>) { unimplemented!() }
        fn is_at_rest(self: &Self) -> bool { unimplemented!() }
    }
}

#[rustfmt::skip]
mod touch_kind {
    use super::*;
    const _: &[TouchKind] = &[TouchKind::Hover];
}

#[rustfmt::skip]
mod triangle_mesh {
    use super::*;
    fn vertices<'s>(it: &'s TriangleMesh) -> &'s [Vec2] { TriangleMesh::vertices(it) }
    fn tex_coords<'s>(it: &'s TriangleMesh) -> &'s [Vec2] { TriangleMesh::tex_coords(it) }
    fn indices<'s>(it: &'s TriangleMesh) -> &'s [u32] { TriangleMesh::indices(it) }
}

#[rustfmt::skip]
mod uniform {
    use super::*;
    const _: fn(f32) -> Uniform = Uniform::Float;
    const _: fn(Vec2) -> Uniform = Uniform::Vec2;
    const _: fn(Vec3) -> Uniform = Uniform::Vec3;
    const _: fn(Vec4) -> Uniform = Uniform::Vec4;
    const _: fn(Mat4) -> Uniform = Uniform::Mat4;
}

#[rustfmt::skip]
mod uniforms {
    use super::*;
    fn alias(it: Uniforms) -> std::collections::BTreeMap<String, Vec<f32>> { it }
}

#[rustfmt::skip]
mod water_effect_sprite {
    use super::*;
    fn sprite<'s>(it: &'s WaterEffectSprite) -> &'s Sprite { WaterEffectSprite::sprite(it) }
    fn blend_func(it: &WaterEffectSprite) -> Option<BlendFunc> { WaterEffectSprite::blend_func(it) }
    fn method(it: &WaterEffectSprite) -> WaterMethod { WaterEffectSprite::method(it) }
    fn speed(it: &WaterEffectSprite) -> f32 { WaterEffectSprite::speed(it) }
    fn amplitude(it: &WaterEffectSprite) -> f32 { WaterEffectSprite::amplitude(it) }
    fn center(it: &WaterEffectSprite) -> Option<Vec2> { WaterEffectSprite::center(it) }
}

#[rustfmt::skip]
mod water_look {
    use super::*;
    fn fields(it: WaterLook) -> ([u8; 3], [u8; 3], f32, f32, f32, f32, [u8; 3],) { (it.shallow_color, it.deep_color, it.visibility, it.refraction, it.reflection, it.foam, it.foam_color,) }
}

#[rustfmt::skip]
mod water_surface {
    use super::*;
    fn node_type() -> NodeType<WaterSurface> { WaterSurface::node_type() }
    fn create(bounds: Rect, count: usize) -> Result<WaterSurface> { WaterSurface::create(bounds, count) }
    fn waves<'s>(it: &'s WaterSurface) -> &'s Waves1DNode { WaterSurface::waves(it) }
    fn waves_mut<'s>(it: &'s mut WaterSurface) -> &'s mut Waves1DNode { WaterSurface::waves_mut(it) }
    fn look(it: &WaterSurface) -> WaterLook { WaterSurface::look(it) }
    fn set_look(it: &mut WaterSurface, look: WaterLook) -> Result<()> { WaterSurface::set_look(it, look) }
}

#[rustfmt::skip]
mod waves {
    use super::*;
    fn create(duration: f32, grid_size: [usize; 2], waves: u32, amplitude: f32, horizontal: bool, vertical: bool) -> Result<Waves> { Waves::create(duration, grid_size, waves, amplitude, horizontal, vertical) }
}

#[rustfmt::skip]
mod waves_1d_node {
    use super::*;
    fn write_mesh(it: &Waves1DNode, mesh: &mut TriangleMesh) { Waves1DNode::write_mesh(it, mesh) }
    fn color(it: &Waves1DNode) -> [u8; 3] { Waves1DNode::color(it) }
    fn opacity(it: &Waves1DNode) -> f32 { Waves1DNode::opacity(it) }
    fn step_rate(it: &Waves1DNode) -> Option<f32> { Waves1DNode::step_rate(it) }
    fn fix_quirks(it: &Waves1DNode) -> bool { Waves1DNode::fix_quirks(it) }
}

#[rustfmt::skip]
mod waves_3d {
    use super::*;
    fn create(duration: f32, grid_size: [usize; 2], waves: u32, amplitude: f32) -> Result<Waves3D> { Waves3D::create(duration, grid_size, waves, amplitude) }
}

#[rustfmt::skip]
mod window {
    use super::*;
    fn run_with_controls(it: Window, scene: Scene, handler: impl FnMut(&mut Scene, Input, &mut Controls) -> Result<()>) -> Result<()> { Window::run_with_controls(it, scene, handler) }
}

#[rustfmt::skip]
mod check_memory {
    use super::*;
    fn check_memory(what: &str, bytes: usize) -> Result<()> { cocos_water::check_memory(what, bytes) }
}

macro_rules! implement {
    ($($bounds:tt: $($type:ty),*;)*) => {$($(implement!(@ $bounds $type);)*)*};
    (@ [$($bound:tt)*] $type:ty) => {
        const _: fn() = || {
            fn check<T: $($bound)*>() {}
            check::<$type>();
        };
    };
}
implement! {
    [Choice + Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync + Unpin + Hash + RefUnwindSafe +
        UnwindSafe]: Engine;
    [Choice + Clone + FromValue + PartialEq + Unpin + Hash + RefUnwindSafe + UnwindSafe]: Projection;
    [Choice + Clone + PartialEq + Unpin + Hash + RefUnwindSafe + UnwindSafe]: Kernel, Edges, WaterMethod, RippleType,
        Sampling;
    [Clone + Copy + Debug + Default + Display + PartialEq + Send + Sync + Unpin + serde::Serialize + RefUnwindSafe +
        UnwindSafe]: Limits;
    [Clone + Copy + Debug + Default + PartialEq + Send + Sync + Unpin + RefUnwindSafe + UnwindSafe]: WaterLook;
    [Clone + Copy + Debug + Eq + PartialEq + Send + Sync + Unpin + Hash + RefUnwindSafe + UnwindSafe]: Button, KeyCode;
    [Clone + Copy + Debug + PartialEq + Send + Sync + Unpin + RefUnwindSafe + UnwindSafe]: Camera;
    [Clone + Copy + Debug + Send + Sync + Unpin + RefUnwindSafe + UnwindSafe]: Program;
    [Clone + Debug + Default + Display + Send + Sync + Unpin + serde::Serialize + RefUnwindSafe + UnwindSafe]:
        FrameDifference, Report;
    [Clone + Debug + Default + Send + Sync + Unpin + RefUnwindSafe + UnwindSafe]: TriangleMesh;
    [Clone + Debug + Display + Send + Sync + Unpin + serde::Serialize + RefUnwindSafe + UnwindSafe]: ArrayDifference;
    [Clone + Debug + GridAction + Send + Sync + Unpin + RefUnwindSafe + UnwindSafe]: Waves3D, Waves, Liquid;
    [Clone + Debug + Node + Send + Sync + Textured + Unpin + RefUnwindSafe + UnwindSafe]: ShaderSprite;
    [Clone + Debug + Send + Sync + Unpin]: Capture;
    [Clone + Default + Unpin + RefUnwindSafe + UnwindSafe]: PhysicsRippleSpriteConfig, Rect;
    [Clone + From<Mat4> + From<Vec2> + From<Vec3> + From<Vec4> + From<f32> + From<i32> + Unpin + RefUnwindSafe +
        UnwindSafe]: Uniform;
    [Clone + PartialEq + Unpin + Hash + RefUnwindSafe + UnwindSafe]: Attribute, BlendFactor, BlendFunc, Handle<Sprite>,
        Primitive, TargetFormat, TouchKind;
    [Clone + Unpin + RefUnwindSafe + UnwindSafe]: Input, Limit, Pass<'static>, RippleShape, Stage, StepClock, Touch;
    [Debug + Default + Send + Sync + Unpin + RefUnwindSafe + UnwindSafe]: Controls;
    [Debug + Display + Unpin]: Error;
    [Debug + Node + Send + Sync + Unpin + RefUnwindSafe + UnwindSafe]: WaterSurface;
    [Debug + Send + Sync + Unpin]: NodeType<Sprite>;
    [Debug + Send + Sync + Unpin + RefUnwindSafe + UnwindSafe]: GridVertices;
    [Debug + Send + Unpin]: Children<'static>;
    [Debug + Unpin]: Player, Registry;
    [Debug + Unpin + RefUnwindSafe]: FixedFunction<'static, 'static, 'static>, Painter<'static>, ProgramScope<'static,
        'static, 'static>;
    [Debug + Unpin + RefUnwindSafe + UnwindSafe]: Headless, Renderer;
    [Debug + Unpin + std::ops::Index<Handle<Sprite>> + std::ops::IndexMut<Handle<Sprite>>]: Scene;
    [Eq + PartialEq + Unpin + Hash + RefUnwindSafe + UnwindSafe]: Frame;
    [From<&'static str> + From<Projection> + From<Rect> + From<Vec2> + From<[f32; 2]> + From<[i32; 2]> + From<bool> +
        From<f32> + From<f64> + From<i32> + From<std::collections::BTreeMap<String, Vec<f32>>> + Unpin + RefUnwindSafe +
        UnwindSafe]: Value;
    [FromValue]: OwnedProgram, Uniforms, [f32; 2];
    [GridAction + Unpin + RefUnwindSafe + UnwindSafe]: Ripple3D;
    [Node + Send + Unpin]: Sprite;
    [Node + Send + Unpin + RefUnwindSafe + UnwindSafe]: SwimmingSprite, WaterEffectSprite, PgeRippleSprite,
        PhysicsRippleSprite, RippleEffectSprite;
    [PartialEq + Unpin + RefUnwindSafe + UnwindSafe]: Sheet<f32>;
    [Send + Unpin]: NodeGrid;
    [Send + Unpin + RefUnwindSafe + UnwindSafe]: GpuRippleSprite, RenderTexture;
    [Clone + Debug + Send + Sync]: OwnedProgram;
    [Source]: &'static str, std::sync::Arc<str>;
    [Unpin]: Key, SceneFile, Texture, Waves1DNode;
    [Unpin + RefUnwindSafe + UnwindSafe]: Args, Call, Director, DriverInfo, Indices, NodeBase, Random,
        StateArray<'static>, Window;
}
