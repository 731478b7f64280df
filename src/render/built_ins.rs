//! The uniforms that cocos2d-x gives to every program.

use super::frag_coord::{self, PixelMap};
use super::uniforms::Active;
use crate::base::{Mat4, Random, Vec4, multiply};
use gl::types::{GLenum, GLint};

/// A scene's time and frame count, and the current value of `CC_Random01`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clock {
    updates: u64,
    /// An `f64`, so that adding one frame's time still works after days.
    seconds: f64,
    /// A separate generator, so that `CC_Random01` does not change the random numbers that nodes get.
    random: Random,
    random_01: Vec4,
}

impl Clock {
    /// Starts the next frame.
    pub(crate) fn advance(&mut self, dt: f32) {
        self.updates += 1;
        self.seconds += f64::from(dt);
        self.random_01 = Vec4::from_array(std::array::from_fn(|_| self.random.zero_1()));
    }

    /// The frame number. It is 0 until the second update.
    pub(crate) fn frame(&self) -> u64 {
        self.updates.saturating_sub(1)
    }
}

/// Computes a uniform's value. A type with fewer than 16 numbers uses the start of the array.
type Fill = fn(&Sources<'_>) -> [f32; 16];

/// What the values are made from.
struct Sources<'a> {
    clock: &'a Clock,
    projection: &'a Mat4,
    model_view: &'a Mat4,
    pixel_map: PixelMap,
}

const ALL: [(&str, GLenum, Fill); 11] = [
    ("CC_PMatrix", gl::FLOAT_MAT4, projection),
    ("CC_MultiViewPMatrix", gl::FLOAT_MAT4, projection),
    ("CC_MVMatrix", gl::FLOAT_MAT4, model_view),
    ("CC_MVPMatrix", gl::FLOAT_MAT4, to_clip),
    ("CC_MultiViewMVPMatrix", gl::FLOAT_MAT4, to_clip),
    ("CC_NormalMatrix", gl::FLOAT_MAT3, normal_matrix),
    ("CC_Time", gl::FLOAT_VEC4, time),
    ("CC_SinTime", gl::FLOAT_VEC4, sin_time),
    ("CC_CosTime", gl::FLOAT_VEC4, cos_time),
    ("CC_Random01", gl::FLOAT_VEC4, random_01),
    // This uniform is our own, and is not in cocos2d-x.
    (frag_coord::UNIFORM, gl::FLOAT_VEC4, pixel_map),
];

fn projection(sources: &Sources<'_>) -> [f32; 16] {
    sources.projection.to_cols_array()
}

fn model_view(sources: &Sources<'_>) -> [f32; 16] {
    sources.model_view.to_cols_array()
}

fn to_clip(sources: &Sources<'_>) -> [f32; 16] {
    multiply(sources.projection, sources.model_view).to_cols_array()
}

fn normal_matrix(sources: &Sources<'_>) -> [f32; 16] {
    let turned = sources.model_view.inverse().transpose();
    padded(&glam::Mat3::from_mat4(turned).to_cols_array())
}

fn time(sources: &Sources<'_>) -> [f32; 16] {
    let t = sources.clock.seconds as f32;
    padded(&[t / 10.0, t, 2.0 * t, 4.0 * t])
}

/// The engine takes the sine of the last number only.
fn sin_time(sources: &Sources<'_>) -> [f32; 16] {
    let t = sources.clock.seconds as f32;
    padded(&[t / 8.0, t / 4.0, t / 2.0, t.sin()])
}

fn cos_time(sources: &Sources<'_>) -> [f32; 16] {
    let t = sources.clock.seconds as f32;
    padded(&[t / 8.0, t / 4.0, t / 2.0, t.cos()])
}

fn random_01(sources: &Sources<'_>) -> [f32; 16] {
    padded(&sources.clock.random_01.to_array())
}

fn pixel_map(sources: &Sources<'_>) -> [f32; 16] {
    padded(&sources.pixel_map.to_uniform().to_array())
}

fn padded(numbers: &[f32]) -> [f32; 16] {
    let mut all = [0.0; 16];
    all[..numbers.len()].copy_from_slice(numbers);
    all
}

fn index_of(name: &str) -> Option<usize> {
    ALL.iter().position(|(known, ..)| *known == name)
}

/// A built-in uniform that a linked program uses.
#[derive(Debug)]
pub(super) struct BuiltIn {
    location: GLint,
    /// Its row in `ALL`.
    index: usize,
}

impl BuiltIn {
    /// Returns `None` unless `active` has the name and the type of a built-in uniform. With
    /// another type, the name is an ordinary uniform of the shader.
    pub(super) fn of(active: &Active) -> Option<Self> {
        let index = index_of(&active.name)?;
        let (_, kind, _) = ALL[index];
        (active.kind?.constant == kind).then_some(Self { location: active.location, index })
    }

    /// # Safety
    /// The context is current, and the program is in use.
    unsafe fn send(&self, sources: &Sources<'_>) {
        let (_, kind, fill) = ALL[self.index];
        let numbers = fill(sources);
        // SAFETY: the caller's promise, and none of these reads more than 16 numbers.
        unsafe {
            match kind {
                gl::FLOAT_MAT4 => gl::UniformMatrix4fv(self.location, 1, 0, numbers.as_ptr()),
                gl::FLOAT_MAT3 => gl::UniformMatrix3fv(self.location, 1, 0, numbers.as_ptr()),
                _ => gl::Uniform4fv(self.location, 1, numbers.as_ptr()),
            }
        }
    }
}

/// The built-in uniforms that a scope has yet to send to its program. They are sent just before a
/// draw, so that any which the node has set for itself can be left out.
#[derive(Debug)]
pub(super) struct Owed {
    /// The program's identity.
    pub(super) program: [usize; 4],
    model_view: Mat4,
    /// Whether the node has set the uniform itself, for each row of `ALL`.
    is_set_by_node: [bool; ALL.len()],
    is_sent: bool,
}

impl Owed {
    pub(super) fn new(program: [usize; 4], model_view: Mat4) -> Self {
        Self { program, model_view, is_set_by_node: [false; ALL.len()], is_sent: false }
    }

    pub(super) fn set_model_view(&mut self, model_view: Mat4) {
        self.model_view = model_view;
        self.is_sent = false;
    }

    /// Notes that the node has set `name`, so that `send` skips it. Does nothing unless `name` is built in.
    pub(super) fn leave_out(&mut self, name: &str) {
        if let Some(index) = index_of(name) {
            self.is_set_by_node[index] = true;
        }
    }

    pub(super) fn is_sent(&self) -> bool {
        self.is_sent
    }

    /// # Safety
    /// The context is current, and the program that `used` belongs to is in use.
    pub(super) unsafe fn send(
        &mut self,
        used: &[BuiltIn],
        clock: &Clock,
        projection: &Mat4,
        pixel_map: PixelMap,
    ) {
        let sources = Sources { clock, projection, model_view: &self.model_view, pixel_map };
        for built_in in used {
            if !self.is_set_by_node[built_in.index] {
                // SAFETY: the caller's promise.
                unsafe { built_in.send(&sources) };
            }
        }
        self.is_sent = true;
    }
}
