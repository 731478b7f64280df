//! Every public function of the release, called through its released signature, and the traits,
//! variants and fields that a program could rely on. It only has to compile.

#![allow(unsafe_code, clippy::all, reason = "the signatures are as they were released")]

use cocos_water::{extras::*, render::*, scene_file::*, *};
use std::ffi::{CStr, OsString, c_void};
use std::fmt::{Debug, Display};
use std::path::Path;
use std::{borrow::Cow, process::ExitCode};

#[rustfmt::skip]
mod args {
    use super::*;
    fn get<T: FromValue>(it: &Args, name: &str) -> Result<T> { Args::get(it, name) }
    fn optional<T: FromValue>(it: &Args, name: &str) -> Result<Option<T>> { Args::optional(it, name) }
}

#[rustfmt::skip]
mod blend_func {
    use super::*;
    const fn new(src: BlendFactor, dst: BlendFactor) -> BlendFunc { BlendFunc::new(src, dst) }
    const fn factors(it: BlendFunc) -> [BlendFactor; 2] { BlendFunc::factors(it) }
    fn for_texture(texture: &Texture) -> BlendFunc { BlendFunc::for_texture(texture) }
}

#[rustfmt::skip]
mod call {
    use super::*;
    fn new(name: &'static str) -> Call { Call::new(name) }
    fn with(it: Call, name: &'static str, value: impl Into<Value>) -> Call { Call::with(it, name, value) }
}

#[rustfmt::skip]
mod children {
    use super::*;
    fn draw_behind<'a>(it: &mut Children<'a>, painter: &mut Painter<'_>) -> Result<()> { Children::draw_behind(it, painter) }
    fn draw_rest<'a>(it: &mut Children<'a>, painter: &mut Painter<'_>) -> Result<()> { Children::draw_rest(it, painter) }
}

#[rustfmt::skip]
mod director {
    use super::*;
    fn new(stage: Stage) -> Director { Director::new(stage) }
    fn stage<'s>(it: &'s Director) -> &'s Stage { Director::stage(it) }
    fn set_stage(it: &mut Director, stage: Stage) { Director::set_stage(it, stage) }
    fn random<'s>(it: &'s mut Director) -> &'s mut Random { Director::random(it) }
    fn kernel(it: &Director) -> Kernel { Director::kernel(it) }
    fn set_kernel(it: &mut Director, kernel: Kernel) { Director::set_kernel(it, kernel) }
}

#[rustfmt::skip]
mod error {
    use super::*;
    fn invalid(message: impl Display) -> Error { Error::invalid(message) }
    fn out_of_range(name: &'static str, value: impl Display, allowed: impl Display) -> Error { Error::out_of_range(name, value, allowed) }
    fn at(it: Error, place: impl Display) -> Error { Error::at(it, place) }
}

#[rustfmt::skip]
mod fixed_function {
    use super::*;
    fn blend_func<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>, blend_func: BlendFunc) { FixedFunction::blend_func(it, blend_func) }
    fn color4f<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>, red: f32, green: f32, blue: f32, alpha: f32) { FixedFunction::color4f(it, red, green, blue, alpha) }
    fn vertex_pointer<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>, vertices: &'arrays [Vec2]) { FixedFunction::vertex_pointer(it, vertices) }
    fn push_matrix<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>) -> Result<()> { FixedFunction::push_matrix(it) }
    fn pop_matrix<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>) { FixedFunction::pop_matrix(it) }
    fn scalef<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>, x: f32, y: f32, z: f32) { FixedFunction::scalef(it, x, y, z) }
    fn translatef<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>, x: f32, y: f32, z: f32) { FixedFunction::translatef(it, x, y, z) }
    fn draw_arrays<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>, mode: Primitive, first: usize, count: usize) -> Result<()> { FixedFunction::draw_arrays(it, mode, first, count) }
    fn draw_elements<'painter, 'frame, 'arrays>(it: &mut FixedFunction<'painter, 'frame, 'arrays>, mode: Primitive, indices: &Indices) -> Result<()> { FixedFunction::draw_elements(it, mode, indices) }
}

#[rustfmt::skip]
mod frame {
    use super::*;
    fn size(it: &Frame) -> [u32; 2] { Frame::size(it) }
    fn pixels<'s>(it: &'s Frame) -> &'s [u8] { Frame::pixels(it) }
    fn pixel(it: &Frame, x: u32, y: u32) -> Option<[u8; 3]> { Frame::pixel(it, x, y) }
    fn to_png(it: &Frame) -> Result<Vec<u8>> { Frame::to_png(it) }
}

#[rustfmt::skip]
mod gpu_ripple_sprite {
    use super::*;
    fn create_with_texture(texture: Texture) -> Result<GpuRippleSprite> { GpuRippleSprite::create_with_texture(texture) }
    fn add_ripple(it: &mut GpuRippleSprite, at: impl Into<Vec2>, strength: f32, radius: Option<f32>) -> Result<()> { GpuRippleSprite::add_ripple(it, at, strength, radius) }
    fn reset(it: &mut GpuRippleSprite) { GpuRippleSprite::reset(it) }
    fn node_type() -> NodeType<GpuRippleSprite> { GpuRippleSprite::node_type() }
    fn sprite_mut<'s>(it: &'s mut GpuRippleSprite) -> &'s mut Sprite { GpuRippleSprite::sprite_mut(it) }
    fn set_resolution(it: &mut GpuRippleSprite, cells: usize) -> Result<()> { GpuRippleSprite::set_resolution(it, cells) }
    fn set_speed(it: &mut GpuRippleSprite, speed: f32) -> Result<()> { GpuRippleSprite::set_speed(it, speed) }
    fn set_damping(it: &mut GpuRippleSprite, damping: f32) -> Result<()> { GpuRippleSprite::set_damping(it, damping) }
    fn set_spring(it: &mut GpuRippleSprite, spring: f32) -> Result<()> { GpuRippleSprite::set_spring(it, spring) }
    fn set_radius(it: &mut GpuRippleSprite, radius: f32) -> Result<()> { GpuRippleSprite::set_radius(it, radius) }
    fn set_rebounds(it: &mut GpuRippleSprite, rebounds: usize) -> Result<()> { GpuRippleSprite::set_rebounds(it, rebounds) }
    fn set_refraction(it: &mut GpuRippleSprite, refraction: f32) -> Result<()> { GpuRippleSprite::set_refraction(it, refraction) }
    fn set_highlight(it: &mut GpuRippleSprite, highlight: f32) -> Result<()> { GpuRippleSprite::set_highlight(it, highlight) }
    fn set_light(it: &mut GpuRippleSprite, direction: impl Into<Vec3>) -> Result<()> { GpuRippleSprite::set_light(it, direction) }
    fn set_edges(it: &mut GpuRippleSprite, edges: Edges) { GpuRippleSprite::set_edges(it, edges) }
    fn set_mask(it: &mut GpuRippleSprite, mask: Option<Texture>) -> Result<()> { GpuRippleSprite::set_mask(it, mask) }
    fn set_read_back(it: &mut GpuRippleSprite, read_back: bool) { GpuRippleSprite::set_read_back(it, read_back) }
    fn heights<'s>(it: &'s GpuRippleSprite) -> Option<&'s Sheet<f32>> { GpuRippleSprite::heights(it) }
}

#[rustfmt::skip]
mod handle {
    use super::*;
    fn erased<T: ?Sized>(it: Handle<T>) -> Handle { Handle::erased(it) }
}

#[rustfmt::skip]
mod headless {
    use super::*;
    fn new() -> Result<Headless> { Headless::new() }
    fn driver<'s>(it: &'s Headless) -> &'s DriverInfo { Headless::driver(it) }
    fn render(it: &mut Headless, scene: &mut Scene) -> Result<Frame> { Headless::render(it, scene) }
    fn draw(it: &mut Headless, scene: &mut Scene) -> Result<()> { Headless::draw(it, scene) }
    fn skip(it: &mut Headless, scene: &mut Scene) -> Result<()> { Headless::skip(it, scene) }
}

#[rustfmt::skip]
mod indices {
    use super::*;
    fn new(indices: Vec<u32>) -> Indices { Indices::new(indices) }
    fn as_slice<'s>(it: &'s Indices) -> &'s [u32] { Indices::as_slice(it) }
}

#[rustfmt::skip]
mod key {
    use super::*;
    fn number(limit: Limit) -> Key { Key::number(limit) }
    fn numbers(limit: Limit, length: usize) -> Key { Key::numbers(limit, length) }
    fn flag(name: &'static str) -> Key { Key::flag(name) }
    fn choice(name: &'static str, choices: &'static [&'static str]) -> Key { Key::choice(name, choices) }
    fn picture(name: &'static str) -> Key { Key::picture(name) }
    fn blend_func() -> Key { Key::blend_func() }
    fn whole(it: Key) -> Key { Key::whole(it) }
    fn default(it: Key, value: impl Into<Value>) -> Key { Key::default(it, value) }
    fn optional(it: Key) -> Key { Key::optional(it) }
    fn help(it: Key, help: &'static str) -> Key { Key::help(it, help) }
    fn slider(it: Key, min: f32, max: f32) -> Key { Key::slider(it, min, max) }
}

#[rustfmt::skip]
mod limit {
    use super::*;
    const fn new(name: &'static str, min: f32, max: f32) -> Limit { Limit::new(name, min, max) }
    const fn finite(name: &'static str) -> Limit { Limit::finite(name) }
    const fn name(it: Limit) -> &'static str { Limit::name(it) }
    const fn min(it: Limit) -> f32 { Limit::min(it) }
    const fn max(it: Limit) -> f32 { Limit::max(it) }
    fn check(it: Limit, value: f32) -> Result<f32> { Limit::check(it, value) }
    fn check_pair(it: Limit, pair: impl Into<Vec2>) -> Result<Vec2> { Limit::check_pair(it, pair) }
    fn check_count(it: Limit, count: usize) -> Result<usize> { Limit::check_count(it, count) }
}

#[rustfmt::skip]
mod node_base {
    use super::*;
    fn position(it: &NodeBase) -> Vec2 { NodeBase::position(it) }
    fn set_position(it: &mut NodeBase, position: impl Into<Vec2>) -> Result<()> { NodeBase::set_position(it, position) }
    fn anchor_point(it: &NodeBase) -> Vec2 { NodeBase::anchor_point(it) }
    fn set_anchor_point(it: &mut NodeBase, anchor_point: impl Into<Vec2>) -> Result<()> { NodeBase::set_anchor_point(it, anchor_point) }
    fn scale(it: &NodeBase) -> Vec2 { NodeBase::scale(it) }
    fn set_scale(it: &mut NodeBase, scale: impl Into<Vec2>) -> Result<()> { NodeBase::set_scale(it, scale) }
    fn rotation(it: &NodeBase) -> f32 { NodeBase::rotation(it) }
    fn set_rotation(it: &mut NodeBase, degrees: f32) -> Result<()> { NodeBase::set_rotation(it, degrees) }
    fn content_size(it: &NodeBase) -> Vec2 { NodeBase::content_size(it) }
    fn set_content_size(it: &mut NodeBase, size: impl Into<Vec2>) -> Result<()> { NodeBase::set_content_size(it, size) }
    fn z_order(it: &NodeBase) -> i32 { NodeBase::z_order(it) }
    fn set_z_order(it: &mut NodeBase, z_order: i32) { NodeBase::set_z_order(it, z_order) }
    fn is_visible(it: &NodeBase) -> bool { NodeBase::is_visible(it) }
    fn set_visible(it: &mut NodeBase, visible: bool) { NodeBase::set_visible(it, visible) }
    fn node_to_parent_transform<'s>(it: &'s NodeBase) -> &'s Mat4 { NodeBase::node_to_parent_transform(it) }
}

#[rustfmt::skip]
mod node_grid {
    use super::*;
    fn run_action(it: &mut NodeGrid, action: Ripple3D, stage: &cocos_water::Stage) -> Result<()> { NodeGrid::run_action(it, action, stage) }
    fn reset(it: &mut NodeGrid) { NodeGrid::reset(it) }
    fn vertices<'s>(it: &'s NodeGrid) -> Option<&'s [Vec3]> { NodeGrid::vertices(it) }
    fn is_at_rest(it: &NodeGrid) -> bool { NodeGrid::is_at_rest(it) }
    fn set_blend_func(it: &mut NodeGrid, blend_func: Option<BlendFunc>) { NodeGrid::set_blend_func(it, blend_func) }
    fn set_fix_quirks(it: &mut NodeGrid, fix_quirks: bool) { NodeGrid::set_fix_quirks(it, fix_quirks) }
    fn node_type() -> NodeType<NodeGrid> { NodeGrid::node_type() }
}

#[rustfmt::skip]
mod node_type {
    use super::*;
    fn new<T: Node>(name: &'static str, summary: &'static str, create: impl Fn(&Args, &Director) -> Result<T> + Send + Sync + 'static,
        ) -> NodeType<T> { NodeType::new(name, summary, create) }
    fn key<T: Node>(it: NodeType<T>, key: Key) -> NodeType<T> { NodeType::key(it, key) }
    fn setting<T: Node, V: FromValue>(it: NodeType<T>, key: Key, apply: impl Fn(&mut T, V) -> Result<()> + Send + Sync + 'static,
        ) -> NodeType<T> { NodeType::setting(it, key, apply) }
    fn setter<T: Node, V: FromValue>(it: NodeType<T>, key: Key, apply: impl Fn(&mut T, V) + Send + Sync + 'static) -> NodeType<T> { NodeType::setter(it, key, apply) }
    fn tinted<T: Node>(it: NodeType<T>, sprite: fn(&mut T) -> &mut Sprite) -> NodeType<T> { NodeType::tinted(it, sprite) }
    fn call<T: Node>(it: NodeType<T>, name: &'static str, keys: impl IntoIterator<Item = Key>, run: impl Fn(&mut T, &Args, &mut Director) -> Result<()> + Send + Sync + 'static,
        ) -> NodeType<T> { NodeType::call(it, name, keys, run) }
    fn command<T: Node>(it: NodeType<T>, name: &'static str, run: fn(&mut T)) -> NodeType<T> { NodeType::command(it, name, run) }
    fn array<T: Node>(it: NodeType<T>, name: &'static str, read: fn(&T) -> Option<Sheet<f32>>) -> NodeType<T> { NodeType::array(it, name, read) }
    fn output<T: Node>(it: NodeType<T>, texture: fn(&T) -> Texture) -> NodeType<T> { NodeType::output(it, texture) }
    fn cells<T: Node>(it: NodeType<T>, cells: fn(&Args) -> Result<usize>) -> NodeType<T> { NodeType::cells(it, cells) }
    fn on_touch<T: Node>(it: NodeType<T>, call: fn(&T, &Touch) -> Option<Call>) -> NodeType<T> { NodeType::on_touch(it, call) }
    fn drag_interval<T: Node>(it: NodeType<T>, seconds: f32) -> NodeType<T> { NodeType::drag_interval(it, seconds) }
    fn wireframe<T: Node>(it: NodeType<T>, read: fn(&T) -> Option<Sheet<Vec2>>) -> NodeType<T> { NodeType::wireframe(it, read) }
    fn height_field<T: Node>(it: NodeType<T>, read: fn(&T) -> Option<Sheet<f32>>) -> NodeType<T> { NodeType::height_field(it, read) }
    fn textured<T: Textured>(it: NodeType<T>) -> NodeType<T> { NodeType::textured(it) }
}

#[rustfmt::skip]
mod painter {
    use super::*;
    fn stage<'s, 'frame>(it: &'s Painter<'frame>) -> &'s Stage { Painter::stage(it) }
    fn transform<'frame>(it: &Painter<'frame>) -> Mat4 { Painter::transform(it) }
    fn set_projection<'frame>(it: &mut Painter<'frame>, projection: Mat4) { Painter::set_projection(it, projection) }
    fn set_blend_func<'frame>(it: &mut Painter<'frame>, blend_func: BlendFunc) { Painter::set_blend_func(it, blend_func) }
    fn fixed_function<'s, 'frame, 'arrays>(it: &'s mut Painter<'frame>) -> FixedFunction<'s, 'frame, 'arrays> { Painter::fixed_function(it) }
    fn use_program<'s, 'frame, 'arrays>(it: &'s mut Painter<'frame>, program: &Program) -> Result<ProgramScope<'s, 'frame, 'arrays>> { Painter::use_program(it, program) }
    fn draw_into<'frame>(it: &mut Painter<'frame>, pass: Pass<'_>, draw: impl FnOnce(&mut Painter<'frame>) -> Result<()>,
        ) -> Result<()> { Painter::draw_into(it, pass, draw) }
    fn read_target<'frame>(it: &mut Painter<'frame>, target: &Texture) -> Result<Option<Vec<Vec4>>> { Painter::read_target(it, target) }
}

#[rustfmt::skip]
mod pass {
    use super::*;
    fn onto<'a>(target: &'a Texture) -> Pass<'a> { Pass::onto(target) }
    fn viewport<'a>(it: Pass<'a>, viewport: [u32; 2]) -> Pass<'a> { Pass::viewport(it, viewport) }
    fn projection<'a>(it: Pass<'a>, projection: Mat4) -> Pass<'a> { Pass::projection(it, projection) }
    fn clear<'a>(it: Pass<'a>, color: [f32; 4]) -> Pass<'a> { Pass::clear(it, color) }
    fn layer<'a>(it: Pass<'a>, stage: Stage) -> Pass<'a> { Pass::layer(it, stage) }
}

#[rustfmt::skip]
mod pge_ripple_sprite {
    use super::*;
    fn create(filename: impl AsRef<Path>, director: &Director) -> Result<PgeRippleSprite> { PgeRippleSprite::create(filename, director) }
    fn create_with_texture(texture: Texture) -> PgeRippleSprite { PgeRippleSprite::create_with_texture(texture) }
    fn add_ripple(it: &mut PgeRippleSprite, pos: impl Into<Vec2>, ripple_type: RippleType, strength: f32) -> Result<()> { PgeRippleSprite::add_ripple(it, pos, ripple_type, strength) }
    fn update(it: &mut PgeRippleSprite, dt: f32, director: &Director) -> Result<()> { PgeRippleSprite::update(it, dt, director) }
    fn set_inverse(it: &mut PgeRippleSprite, inverse: bool) { PgeRippleSprite::set_inverse(it, inverse) }
    fn draw(it: &mut PgeRippleSprite, painter: &mut Painter<'_>) -> Result<()> { PgeRippleSprite::draw(it, painter) }
    fn reset(it: &mut PgeRippleSprite) { PgeRippleSprite::reset(it) }
    fn get_inverse(it: &PgeRippleSprite) -> bool { PgeRippleSprite::get_inverse(it) }
    fn get_quad_count_x(it: &PgeRippleSprite) -> usize { PgeRippleSprite::get_quad_count_x(it) }
    fn set_quad_count_x(it: &mut PgeRippleSprite, count: usize) -> Result<()> { PgeRippleSprite::set_quad_count_x(it, count) }
    fn get_quad_count_y(it: &PgeRippleSprite) -> usize { PgeRippleSprite::get_quad_count_y(it) }
    fn set_quad_count_y(it: &mut PgeRippleSprite, count: usize) -> Result<()> { PgeRippleSprite::set_quad_count_y(it, count) }
    fn set_quad_count(it: &mut PgeRippleSprite, count_x: usize, count_y: usize) -> Result<()> { PgeRippleSprite::set_quad_count(it, count_x, count_y) }
    fn get_vertices_pr_strip(it: &PgeRippleSprite) -> usize { PgeRippleSprite::get_vertices_pr_strip(it) }
    fn get_buff_size(it: &PgeRippleSprite) -> usize { PgeRippleSprite::get_buff_size(it) }
    fn vertices<'s>(it: &'s PgeRippleSprite) -> Cow<'s, [Vec2]> { PgeRippleSprite::vertices(it) }
    fn tex_coords<'s>(it: &'s PgeRippleSprite) -> Cow<'s, [Vec2]> { PgeRippleSprite::tex_coords(it) }
    fn ripple_count(it: &PgeRippleSprite) -> usize { PgeRippleSprite::ripple_count(it) }
    fn ripple_shape(it: &PgeRippleSprite) -> RippleShape { PgeRippleSprite::ripple_shape(it) }
    fn set_ripple_shape(it: &mut PgeRippleSprite, shape: RippleShape) { PgeRippleSprite::set_ripple_shape(it, shape) }
    fn add_ripple_with_shape(it: &mut PgeRippleSprite, pos: impl Into<Vec2>, ripple_type: RippleType, strength: f32, shape: RippleShape) -> Result<()> { PgeRippleSprite::add_ripple_with_shape(it, pos, ripple_type, strength, shape) }
    fn set_reflections(it: &mut PgeRippleSprite, reflections: bool) { PgeRippleSprite::set_reflections(it, reflections) }
    fn set_fix_quirks(it: &mut PgeRippleSprite, fix_quirks: bool) { PgeRippleSprite::set_fix_quirks(it, fix_quirks) }
}

#[rustfmt::skip]
mod physics_ripple_sprite {
    use super::*;
    fn create(filename: impl AsRef<Path>, config: PhysicsRippleSpriteConfig, director: &Director) -> Result<PhysicsRippleSprite> { PhysicsRippleSprite::create(filename, config, director) }
    fn create_with_texture(texture: Texture, config: PhysicsRippleSpriteConfig) -> Result<PhysicsRippleSprite> { PhysicsRippleSprite::create_with_texture(texture, config) }
    fn reset(it: &mut PhysicsRippleSprite) { PhysicsRippleSprite::reset(it) }
    fn update(it: &mut PhysicsRippleSprite, delta_time: f32, director: &Director) -> Result<()> { PhysicsRippleSprite::update(it, delta_time, director) }
    fn add_ripple(it: &mut PhysicsRippleSprite, pos: impl Into<Vec2>, strength: f32) -> Result<()> { PhysicsRippleSprite::add_ripple(it, pos, strength) }
    fn draw(it: &mut PhysicsRippleSprite, painter: &mut Painter<'_>) -> Result<()> { PhysicsRippleSprite::draw(it, painter) }
    fn config(it: &PhysicsRippleSprite) -> PhysicsRippleSpriteConfig { PhysicsRippleSprite::config(it) }
    fn set_config(it: &mut PhysicsRippleSprite, config: PhysicsRippleSpriteConfig) -> Result<()> { PhysicsRippleSprite::set_config(it, config) }
    fn heights<'s>(it: &'s PhysicsRippleSprite) -> &'s [f32] { PhysicsRippleSprite::heights(it) }
    fn vertices<'s>(it: &'s PhysicsRippleSprite) -> Cow<'s, [Vec2]> { PhysicsRippleSprite::vertices(it) }
    fn tex_coords<'s>(it: &'s PhysicsRippleSprite) -> Cow<'s, [Vec2]> { PhysicsRippleSprite::tex_coords(it) }
    fn set_loss(it: &mut PhysicsRippleSprite, loss: f32) -> Result<()> { PhysicsRippleSprite::set_loss(it, loss) }
    fn set_depth(it: &mut PhysicsRippleSprite, depth: f32) -> Result<()> { PhysicsRippleSprite::set_depth(it, depth) }
    fn add_ripple_with_depth(it: &mut PhysicsRippleSprite, pos: impl Into<Vec2>, strength: f32, depth: f32) -> Result<()> { PhysicsRippleSprite::add_ripple_with_depth(it, pos, strength, depth) }
    fn set_fix_quirks(it: &mut PhysicsRippleSprite, fix_quirks: bool) { PhysicsRippleSprite::set_fix_quirks(it, fix_quirks) }
}

#[rustfmt::skip]
mod physics_ripple_sprite_config {
    use super::*;
    const fn new(count_x: usize, count_y: usize, radius: i32, interval: f32) -> PhysicsRippleSpriteConfig { PhysicsRippleSpriteConfig::new(count_x, count_y, radius, interval) }
}

#[rustfmt::skip]
mod player {
    use super::*;
    fn new(file: &SceneFile, kernel: Kernel) -> Result<Player> { Player::new(file, kernel) }
    fn file<'s>(it: &'s Player) -> &'s SceneFile { Player::file(it) }
    fn scene<'s>(it: &'s Player) -> &'s Scene { Player::scene(it) }
    fn scene_mut<'s>(it: &'s mut Player) -> &'s mut Scene { Player::scene_mut(it) }
    fn find<T: Node>(it: &Player, name: &str) -> Option<Handle<T>> { Player::find(it, name) }
    fn next_frame(it: &Player) -> u32 { Player::next_frame(it) }
    fn update(it: &mut Player) -> Result<()> { Player::update(it) }
    fn call(it: &mut Player, node: &str, call: Call) -> Result<()> { Player::call(it, node, call) }
    fn state<'s>(it: &'s Player) -> impl Iterator<Item = StateArray<'s>> { Player::state(it) }
}

#[rustfmt::skip]
mod program {
    use super::*;
    const fn new(name: &'static str, vertex: &'static str, fragment: &'static str) -> Program { Program::new(name, vertex, fragment) }
    const fn for_sprite(name: &'static str, fragment: &'static str) -> Program { Program::for_sprite(name, fragment) }
}

#[rustfmt::skip]
mod program_scope {
    use super::*;
    fn set_uniforms_for_builtins<'painter, 'frame, 'arrays>(it: &mut ProgramScope<'painter, 'frame, 'arrays>, transform: &Mat4) { ProgramScope::set_uniforms_for_builtins(it, transform) }
    fn set_uniform<'painter, 'frame, 'arrays>(it: &mut ProgramScope<'painter, 'frame, 'arrays>, name: &'static str, value: impl Into<Uniform>) { ProgramScope::set_uniform(it, name, value) }
    fn blend_func<'painter, 'frame, 'arrays>(it: &mut ProgramScope<'painter, 'frame, 'arrays>, blend_func: BlendFunc) { ProgramScope::blend_func(it, blend_func) }
    fn bind_texture_2d<'painter, 'frame, 'arrays>(it: &mut ProgramScope<'painter, 'frame, 'arrays>, texture: &Texture) -> Result<()> { ProgramScope::bind_texture_2d(it, texture) }
    fn bind_texture_2d_n<'painter, 'frame, 'arrays>(it: &mut ProgramScope<'painter, 'frame, 'arrays>, unit: usize, texture: &Texture) -> Result<()> { ProgramScope::bind_texture_2d_n(it, unit, texture) }
    fn vertex_attrib_pointer<'painter, 'frame, 'arrays, T: VertexData>(it: &mut ProgramScope<'painter, 'frame, 'arrays>, attribute: Attribute, array: &'arrays [T]) { ProgramScope::vertex_attrib_pointer(it, attribute, array) }
    fn draw_arrays<'painter, 'frame, 'arrays>(it: &mut ProgramScope<'painter, 'frame, 'arrays>, mode: Primitive, first: usize, count: usize) -> Result<()> { ProgramScope::draw_arrays(it, mode, first, count) }
    fn draw_elements<'painter, 'frame, 'arrays>(it: &mut ProgramScope<'painter, 'frame, 'arrays>, mode: Primitive, indices: &Indices) -> Result<()> { ProgramScope::draw_elements(it, mode, indices) }
}

#[rustfmt::skip]
mod random {
    use super::*;
    fn new(seed: u32) -> Random { Random::new(seed) }
    fn minus1_1(it: &mut Random) -> f32 { Random::minus1_1(it) }
}

#[rustfmt::skip]
mod rect {
    use super::*;
    const fn new(x: f32, y: f32, width: f32, height: f32) -> Rect { Rect::new(x, y, width, height) }
}

#[rustfmt::skip]
mod registry {
    use super::*;
    fn builtin() -> Registry { Registry::builtin() }
    fn register<T: Node>(it: &mut Registry, node_type: NodeType<T>) -> Result<()> { Registry::register(it, node_type) }
}

#[rustfmt::skip]
mod render_texture {
    use super::*;
    fn create(stage: Stage) -> Result<RenderTexture> { RenderTexture::create(stage) }
    fn texture<'s>(it: &'s RenderTexture) -> &'s Texture { RenderTexture::texture(it) }
    fn set_clear_color(it: &mut RenderTexture, color: [f32; 4]) -> Result<()> { RenderTexture::set_clear_color(it, color) }
}

#[rustfmt::skip]
mod renderer {
    use super::*;
    fn from_loader(get_proc_address: impl FnMut(&CStr) -> *const c_void,
        ) -> Result<Renderer> { // SAFETY: this is never called.
    unsafe { Renderer::from_loader(get_proc_address) } }
    fn null() -> Renderer { Renderer::null() }
    fn driver<'s>(it: &'s Renderer) -> Option<&'s DriverInfo> { Renderer::driver(it) }
    fn destroy(it: Renderer) { Renderer::destroy(it) }
}

#[rustfmt::skip]
mod ripple_3d {
    use super::*;
    fn create(duration: f32, grid_size: [usize; 2], position: impl Into<Vec2>, radius: f32, waves: u32, amplitude: f32) -> Result<Ripple3D> { Ripple3D::create(duration, grid_size, position, radius, waves, amplitude) }
}

#[rustfmt::skip]
mod ripple_effect_sprite {
    use super::*;
    fn create(file_name: impl AsRef<Path>, director: &Director) -> Result<RippleEffectSprite> { RippleEffectSprite::create(file_name, director) }
    fn init_with_texture(texture: Texture) -> RippleEffectSprite { RippleEffectSprite::init_with_texture(texture) }
    fn update(it: &mut RippleEffectSprite, delta: f32) -> Result<()> { RippleEffectSprite::update(it, delta) }
    fn draw(it: &mut RippleEffectSprite, painter: &mut Painter<'_>) -> Result<()> { RippleEffectSprite::draw(it, painter) }
    fn sprite<'s>(it: &'s RippleEffectSprite) -> &'s Sprite { RippleEffectSprite::sprite(it) }
    fn sprite_mut<'s>(it: &'s mut RippleEffectSprite) -> &'s mut Sprite { RippleEffectSprite::sprite_mut(it) }
    fn uniforms(it: &RippleEffectSprite) -> [f32; 2] { RippleEffectSprite::uniforms(it) }
    fn fire(it: &mut RippleEffectSprite) { RippleEffectSprite::fire(it) }
    fn set_center(it: &mut RippleEffectSprite, center: Option<Vec2>) -> Result<()> { RippleEffectSprite::set_center(it, center) }
    fn set_speed(it: &mut RippleEffectSprite, speed: f32) -> Result<()> { RippleEffectSprite::set_speed(it, speed) }
    fn set_range(it: &mut RippleEffectSprite, range: f32) -> Result<()> { RippleEffectSprite::set_range(it, range) }
    fn set_fix_quirks(it: &mut RippleEffectSprite, fix_quirks: bool) { RippleEffectSprite::set_fix_quirks(it, fix_quirks) }
}

#[rustfmt::skip]
mod ripple_shape {
    use super::*;
    fn new(radius: f32, cycle: f32, lifespan: f32) -> Result<RippleShape> { RippleShape::new(radius, cycle, lifespan) }
    fn radius(it: RippleShape) -> f32 { RippleShape::radius(it) }
    fn cycle(it: RippleShape) -> f32 { RippleShape::cycle(it) }
    fn lifespan(it: RippleShape) -> f32 { RippleShape::lifespan(it) }
}

#[rustfmt::skip]
mod scene {
    use super::*;
    fn new(stage: Stage) -> Scene { Scene::new(stage) }
    fn director<'s>(it: &'s Scene) -> &'s Director { Scene::director(it) }
    fn director_mut<'s>(it: &'s mut Scene) -> &'s mut Director { Scene::director_mut(it) }
    fn set_clear_color(it: &mut Scene, color: Option<[f32; 4]>) -> Result<()> { Scene::set_clear_color(it, color) }
    fn add<T: Node>(it: &mut Scene, node: T) -> Result<Handle<T>> { Scene::add(it, node) }
    fn add_child<T: Node>(it: &mut Scene, parent: Handle<impl ?Sized>, node: T) -> Result<Handle<T>> { Scene::add_child(it, parent, node) }
    fn remove(it: &mut Scene, handle: Handle<impl ?Sized>) -> bool { Scene::remove(it, handle) }
    fn get<'s, T: Node>(it: &'s Scene, handle: Handle<T>) -> Option<&'s T> { Scene::get(it, handle) }
    fn get_mut<'s, T: Node>(it: &'s mut Scene, handle: Handle<T>) -> Option<&'s mut T> { Scene::get_mut(it, handle) }
    fn downcast<T: Node>(it: &Scene, handle: Handle) -> Option<Handle<T>> { Scene::downcast(it, handle) }
    fn node_to_world_transform(it: &Scene, handle: Handle<impl ?Sized>) -> Option<Mat4> { Scene::node_to_world_transform(it, handle) }
    fn convert_to_node_space(it: &Scene, handle: Handle<impl ?Sized>, point: impl Into<Vec2>) -> Option<Vec2> { Scene::convert_to_node_space(it, handle, point) }
    fn update(it: &mut Scene, dt: f32) -> Result<()> { Scene::update(it, dt) }
    fn draw(it: &mut Scene, renderer: &mut Renderer) -> Result<()> { Scene::draw(it, renderer) }
}

#[rustfmt::skip]
mod scene_file {
    use super::*;
    fn stage<'s>(it: &'s SceneFile) -> &'s Stage { SceneFile::stage(it) }
    fn frames(it: &SceneFile) -> u32 { SceneFile::frames(it) }
    fn dt(it: &SceneFile, frame: u32) -> f32 { SceneFile::dt(it, frame) }
    fn warnings<'s>(it: &'s SceneFile) -> &'s [String] { SceneFile::warnings(it) }
    fn files<'s>(it: &'s SceneFile) -> impl Iterator<Item = &'s Path> { SceneFile::files(it) }
    fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<SceneFile> { SceneFile::load(path, registry) }
    fn parse(text: &str, path: impl AsRef<Path>, registry: &Registry) -> Result<SceneFile> { SceneFile::parse(text, path, registry) }
}

#[rustfmt::skip]
mod sheet {
    use super::*;
    fn new<T>(columns: usize, values: Vec<T>) -> Sheet<T> { Sheet::new(columns, values) }
    fn row<T>(values: Vec<T>) -> Sheet<T> { Sheet::row(values) }
    fn columns<T>(it: &Sheet<T>) -> usize { Sheet::columns(it) }
    fn rows<T>(it: &Sheet<T>) -> usize { Sheet::rows(it) }
    fn values<'s, T>(it: &'s Sheet<T>) -> &'s [T] { Sheet::values(it) }
}

#[rustfmt::skip]
mod sprite {
    use super::*;
    fn create_with_texture(texture: Texture) -> Sprite { Sprite::create_with_texture(texture) }
    fn color(it: &Sprite) -> [u8; 3] { Sprite::color(it) }
    fn set_color(it: &mut Sprite, color: [u8; 3]) { Sprite::set_color(it, color) }
    fn opacity(it: &Sprite) -> u8 { Sprite::opacity(it) }
    fn set_opacity(it: &mut Sprite, opacity: u8) { Sprite::set_opacity(it, opacity) }
    fn draw_with(it: &Sprite, painter: &mut Painter<'_>, program: &Program, prepare: impl FnOnce(&mut ProgramScope<'_, '_, '_>) -> Result<()>,
        ) -> Result<()> { Sprite::draw_with(it, painter, program, prepare) }
}

#[rustfmt::skip]
mod stage {
    use super::*;
    fn new(size: impl Into<Vec2>, content_scale: f32) -> Result<Stage> { Stage::new(size, content_scale) }
    fn with_projection(it: Stage, projection: Projection) -> Stage { Stage::with_projection(it, projection) }
    fn size(it: &Stage) -> Vec2 { Stage::size(it) }
    fn content_scale(it: &Stage) -> f32 { Stage::content_scale(it) }
    fn projection(it: &Stage) -> Projection { Stage::projection(it) }
    fn size_in_pixels(it: &Stage) -> [u32; 2] { Stage::size_in_pixels(it) }
    fn matrix(it: &Stage) -> Mat4 { Stage::matrix(it) }
    fn rebuilt_matrix(it: &Stage) -> Mat4 { Stage::rebuilt_matrix(it) }
    fn point_at(it: &Stage, fraction: Vec2) -> Vec2 { Stage::point_at(it, fraction) }
}

#[rustfmt::skip]
mod step_clock {
    use super::*;
    fn new(rate: f32) -> Result<StepClock> { StepClock::new(rate) }
    fn rate(it: &StepClock) -> f32 { StepClock::rate(it) }
    fn advance(it: &mut StepClock, dt: f32) -> Result<u32> { StepClock::advance(it, dt) }
}

#[rustfmt::skip]
mod swimming_sprite {
    use super::*;
    fn create_with_texture(texture: Texture, reach: impl Into<Vec2>, period: f32, start: f32) -> Result<SwimmingSprite> { SwimmingSprite::create_with_texture(texture, reach, period, start) }
    fn node_type() -> NodeType<SwimmingSprite> { SwimmingSprite::node_type() }
}

#[rustfmt::skip]
mod texture {
    use super::*;
    fn from_file(path: impl AsRef<Path>) -> Result<Texture> { Texture::from_file(path) }
    fn from_encoded(bytes: &[u8]) -> Result<Texture> { Texture::from_encoded(bytes) }
    fn from_rgb(width: u32, height: u32, pixels: &[u8]) -> Result<Texture> { Texture::from_rgb(width, height, pixels) }
    fn from_rgba(width: u32, height: u32, pixels: &[u8]) -> Result<Texture> { Texture::from_rgba(width, height, pixels) }
    fn target(width: u32, height: u32, format: TargetFormat) -> Result<Texture> { Texture::target(width, height, format) }
    fn with_content_scale(it: Texture, content_scale: f32) -> Result<Texture> { Texture::with_content_scale(it, content_scale) }
    fn with_sampling(it: Texture, sampling: Sampling) -> Texture { Texture::with_sampling(it, sampling) }
    fn size_in_pixels(it: &Texture) -> [u32; 2] { Texture::size_in_pixels(it) }
    fn content_size(it: &Texture) -> Vec2 { Texture::content_size(it) }
    fn max_s(it: &Texture) -> f32 { Texture::max_s(it) }
    fn max_t(it: &Texture) -> f32 { Texture::max_t(it) }
    fn has_premultiplied_alpha(it: &Texture) -> bool { Texture::has_premultiplied_alpha(it) }
    fn pixels<'s>(it: &'s Texture) -> Option<&'s [u8]> { Texture::pixels(it) }
}

#[rustfmt::skip]
mod water_effect_sprite {
    use super::*;
    fn create_with_texture(texture: Texture) -> Result<WaterEffectSprite> { WaterEffectSprite::create_with_texture(texture) }
    fn sprite_mut<'s>(it: &'s mut WaterEffectSprite) -> &'s mut Sprite { WaterEffectSprite::sprite_mut(it) }
    fn time(it: &WaterEffectSprite) -> f64 { WaterEffectSprite::time(it) }
    fn set_method(it: &mut WaterEffectSprite, method: WaterMethod) { WaterEffectSprite::set_method(it, method) }
    fn set_speed(it: &mut WaterEffectSprite, speed: f32) -> Result<()> { WaterEffectSprite::set_speed(it, speed) }
    fn set_amplitude(it: &mut WaterEffectSprite, amplitude: f32) -> Result<()> { WaterEffectSprite::set_amplitude(it, amplitude) }
    fn set_center(it: &mut WaterEffectSprite, center: Option<Vec2>) -> Result<()> { WaterEffectSprite::set_center(it, center) }
    fn normal_map<'s>(it: &'s WaterEffectSprite) -> &'s Texture { WaterEffectSprite::normal_map(it) }
    fn set_normal_map(it: &mut WaterEffectSprite, normal_map: Texture) { WaterEffectSprite::set_normal_map(it, normal_map) }
    fn node_type() -> NodeType<WaterEffectSprite> { WaterEffectSprite::node_type() }
}

#[rustfmt::skip]
mod waves_1d_node {
    use super::*;
    fn init_with_bounds(bounds: Rect, count: usize, damping: f32, diffusion: f32) -> Result<Waves1DNode> { Waves1DNode::init_with_bounds(bounds, count, damping, diffusion) }
    fn verlet(it: &mut Waves1DNode) { Waves1DNode::verlet(it) }
    fn diffuse(it: &mut Waves1DNode) { Waves1DNode::diffuse(it) }
    fn dx(it: &Waves1DNode) -> f32 { Waves1DNode::dx(it) }
    fn draw(it: &mut Waves1DNode, painter: &mut Painter<'_>) -> Result<()> { Waves1DNode::draw(it, painter) }
    fn make_splash_at(it: &mut Waves1DNode, x: f32, random: &mut Random) -> Result<()> { Waves1DNode::make_splash_at(it, x, random) }
    fn bounds(it: &Waves1DNode) -> Rect { Waves1DNode::bounds(it) }
    fn heights<'s>(it: &'s Waves1DNode) -> &'s [f32] { Waves1DNode::heights(it) }
    fn vertices(it: &Waves1DNode) -> Vec<Vec2> { Waves1DNode::vertices(it) }
    fn set_color(it: &mut Waves1DNode, color: [u8; 3]) { Waves1DNode::set_color(it, color) }
    fn set_opacity(it: &mut Waves1DNode, opacity: f32) -> Result<()> { Waves1DNode::set_opacity(it, opacity) }
    fn damping(it: &Waves1DNode) -> f32 { Waves1DNode::damping(it) }
    fn diffusion(it: &Waves1DNode) -> f32 { Waves1DNode::diffusion(it) }
    fn set_damping_and_diffusion(it: &mut Waves1DNode, damping: f32, diffusion: f32) -> Result<()> { Waves1DNode::set_damping_and_diffusion(it, damping, diffusion) }
    fn set_step_rate(it: &mut Waves1DNode, steps_a_second: Option<f32>) -> Result<()> { Waves1DNode::set_step_rate(it, steps_a_second) }
    fn set_fix_quirks(it: &mut Waves1DNode, fix_quirks: bool) { Waves1DNode::set_fix_quirks(it, fix_quirks) }
    fn update(it: &mut Waves1DNode, dt: f32, director: &Director) -> Result<()> { Waves1DNode::update(it, dt, director) }
    fn step(it: &mut Waves1DNode) { Waves1DNode::step(it) }
    fn make_splash(it: &mut Waves1DNode, x: f32, amount: f64, width: f32) -> Result<()> { Waves1DNode::make_splash(it, x, amount, width) }
    fn height_at(it: &Waves1DNode, x: f32) -> Result<f32> { Waves1DNode::height_at(it, x) }
    fn slope_at(it: &Waves1DNode, x: f32) -> Result<f32> { Waves1DNode::slope_at(it, x) }
    fn is_at_rest(it: &Waves1DNode) -> bool { Waves1DNode::is_at_rest(it) }
    fn reset(it: &mut Waves1DNode) { Waves1DNode::reset(it) }
}

#[rustfmt::skip]
mod window {
    use super::*;
    fn new(title: impl Into<String>) -> Window { Window::new(title) }
    fn run(it: Window, scene: Scene, handler: impl FnMut(&mut Scene, Input) -> Result<()>,
        ) -> Result<()> { Window::run(it, scene, handler) }
}

#[rustfmt::skip]
fn the_rest(error: Error, driver: DriverInfo, array: StateArray<'_>, touch: Touch, node: &mut dyn Textured) {
    let _: (fn(Registry) -> ExitCode, fn(Vec<OsString>, Registry) -> ExitCode) = (cli::run, cli::run_with);
    let _: fn(Vec2, f32) -> Mat4 = orthographic;
    let _: (u32, Program) = (StepClock::MAX_STEPS, Program::POSITION_TEXTURE);
    let _ = [BlendFunc::DISABLE, BlendFunc::ALPHA_PREMULTIPLIED, BlendFunc::ALPHA_NON_PREMULTIPLIED, BlendFunc::ADDITIVE];
    let _ = (Kernel::Literal, Kernel::Tuned, Projection::Perspective, Projection::Orthographic, Edges::Reflect, Edges::Absorb);
    let _ = (RippleType::Rubber, RippleType::Gel, RippleType::Water, TargetFormat::Rgba8, TargetFormat::Rgba32F);
    let _ = (Sampling::Linear, Sampling::Repeating, Sampling::Nearest, TouchKind::Press, TouchKind::Drag, TouchKind::Rain);
    let _ = [WaterMethod::Circling, WaterMethod::Radial, WaterMethod::RadialLit, WaterMethod::Refraction];
    let _ = [Input::Frame(0.0), Input::Press(Vec2::X), Input::Drag(Vec2::X), Input::Key('a')];
    let _ = [Primitive::Lines, Primitive::Triangles, Primitive::TriangleStrip, Primitive::TriangleFan];
    let _ = [Attribute::Position, Attribute::Color, Attribute::TexCoord];
    let _ = { use BlendFactor::*; [Zero, One, SrcColor, OneMinusSrcColor, SrcAlpha, OneMinusSrcAlpha, DstColor, OneMinusDstColor, DstAlpha, OneMinusDstAlpha] };
    let _: [Uniform; _] = [1.into(), 1.0.into(), Vec2::X.into(), Vec3::X.into(), Vec4::X.into(), Mat4::ZERO.into(), Uniform::Int(1)];
    let _: [Value; _] = [true.into(), 1.into(), 1.0.into(), 1_f32.into(), "".into(), Vec2::X.into(), [1; 3].into(), [1.0; 3].into()];
    let Rect { origin: Vec2 { .. }, size: Vec2 { .. } } = Rect::default();
    let PhysicsRippleSpriteConfig { quad_count_x, quad_count_y, touch_radius, update_interval, .. } = Default::default();
    let _: (usize, usize, i32, f32) = (quad_count_x, quad_count_y, touch_radius, update_interval);
    let _: [String; _] = [driver.vendor, driver.renderer, driver.version, driver.shading_language];
    let _: ([bool; _], u32) = ([driver.glsl_es, driver.render_targets, driver.float_targets], driver.max_texture_size);
    let _: (&str, &'static str, Sheet<f32>, [Vec2; _], TouchKind) = (array.node, array.name, array.sheet, [touch.at, touch.in_scene], touch.kind);
    node.set_texture(node.texture().clone());
    node.set_blend_func(node.is_at_rest().then_some(BlendFunc::DISABLE));
    match error {
        Error::OutOfRange { name, value, allowed, .. } => drop::<(&'static str, String, String)>((name, value, allowed)),
        Error::Io { action, path, cause, .. } => drop::<(&'static str, std::path::PathBuf, std::io::Error)>((action, path, cause)),
        Error::Shader { program, stage, log, .. } => drop::<(&'static str, &'static str, String)>((program, stage, log)),
        Error::At { place, cause, .. } => drop::<(String, Box<Error>)>((place, cause)),
        Error::Invalid(text) | Error::Driver(text) | Error::NoDisplay(text) => drop::<String>(text),
        _ => {}
    }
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
    [Copy + Debug + Eq + Send + Sync]: Kernel, Projection, RippleType, TargetFormat, Sampling, BlendFunc,
        BlendFactor, Primitive, Attribute, TouchKind, Edges, WaterMethod, Handle, Handle<Sprite>;
    [Copy + Debug + PartialEq + Send + Sync]: Rect, Limit, Stage, RippleShape, PhysicsRippleSpriteConfig, Input;
    [Copy + Debug + Send + Sync]: StepClock, Program, Uniform, Pass<'static>, Touch;
    [Clone + Debug + Send + Sync]: Texture, Director, Random, Indices, DriverInfo, Args, Call, Key, Value,
        SceneFile, Sheet<f32>, StateArray<'static>, Ripple3D, Frame, Window, NodeBase, Waves1DNode;
    [Clone + Debug + Sync + Textured]: Sprite, RippleEffectSprite, PgeRippleSprite, PhysicsRippleSprite,
        WaterEffectSprite, SwimmingSprite;
    [Debug + Sync + Node]: NodeBase, Waves1DNode, RenderTexture, NodeGrid, GpuRippleSprite;
    [std::panic::UnwindSafe + std::panic::RefUnwindSafe]: Texture, Sprite, Waves1DNode, NodeGrid, Key;
    [Textured]: GpuRippleSprite;
    [Default]: Kernel, Projection, Sampling, Edges, WaterMethod, RippleShape, Indices, Args, Registry, NodeBase, NodeGrid;
    [Send]: Scene, Player;
    [Clone + Send + Sync]: Registry;
    [std::error::Error + Send + Sync]: Error;
    [VertexData]: f32, Vec2, Vec3, Vec4, [u8; 4];
    [FromValue]: bool, f64, f32, i32, u8, u32, usize, String, Option<BlendFunc>, Vec2, Vec3, Rect, Texture, [u8; 3];
}
