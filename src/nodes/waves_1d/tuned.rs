//! The fast kernel of `Waves1DNode`. It gives the literal one's bits.
//!
//! The listing's loop carries three heights from one column to the next, which keeps it scalar.
//! Here each pass reads one array and writes another, so it vectorises.

use super::{Waves1DNode, diffuse};
use crate::nodes::settling::Settling;
use crate::render::{Indices, Primitive};
use crate::{BlendFunc, Kernel, Painter, Result};
use fearless_simd::{Level, dispatch};
use glam::Vec2;

#[derive(Clone, Debug)]
pub(super) struct Tuned {
    /// Heights after the Verlet half of a step, with each end repeated.
    coasted: Vec<f32>,
    column_x: Vec<f32>,
    /// The floor, which never changes, and then the surface.
    vertices: Vec<Vec2>,
    indices: Indices,
    settling: Settling,
}

impl Waves1DNode {
    pub(super) fn use_kernel(&mut self, kernel: Kernel) {
        match (kernel, &self.tuned) {
            (Kernel::Tuned, None) => {
                let (count, dx) = (self.count as u32, self.dx());
                let column_x: Vec<f32> = (0..count).map(|i| i as f32 * dx).collect();
                self.verts = Vec::new();
                self.tuned = Some(Tuned {
                    coasted: vec![0.0; self.count + 2],
                    vertices: column_x
                        .iter()
                        .chain(&column_x)
                        .map(|&x| Vec2::new(x, 0.0))
                        .collect(),
                    column_x,
                    indices: Indices::new((0..count).flat_map(|i| [i, count + i]).collect()),
                    settling: Settling::default(),
                });
            }
            (Kernel::Literal, Some(_)) => self.tuned = None,
            _ => {}
        }
    }

    pub(super) fn wake(&mut self) {
        if let Some(tuned) = &mut self.tuned {
            tuned.settling.wake();
        }
    }

    pub(super) fn step_tuned(&mut self) {
        let Some(tuned) = self.tuned.as_mut().filter(|tuned| !tuned.settling.is_asleep()) else {
            return;
        };
        let (diffusion, damping) = (self.diffusion, self.damping);
        dispatch!(Level::new(), _ => step(&mut self.h1, &self.h2, &mut tuned.coasted, diffusion, damping));
        std::mem::swap(&mut self.h1, &mut self.h2);
        if tuned.settling.falls_asleep([&self.h1, &self.h2]) {
            self.reset();
        }
    }

    pub(super) fn draw_tuned(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        if self.options.steps_in_draw() {
            self.step();
        }
        let Some(tuned) = &mut self.tuned else { return Ok(()) };
        let (surface, top) = (&mut tuned.vertices[self.count..], self.bounds.size.y);
        dispatch!(Level::new(), _ => place_surface(surface, &tuned.column_x, &self.h2, top));

        let (scale, origin) = (painter.stage().content_scale(), self.bounds.origin);
        let [red, green, blue, alpha] = self.options.rgba();
        let mut gl = painter.fixed_function();
        gl.blend_func(BlendFunc::ALPHA_PREMULTIPLIED);
        gl.color4f(red * alpha, green * alpha, blue * alpha, alpha);
        gl.scalef(scale, scale, 1.0);
        gl.translatef(origin.x, origin.y, 0.0);
        gl.vertex_pointer(&tuned.vertices);
        gl.draw_elements(Primitive::TriangleStrip, &tuned.indices)
    }
}

/// Overwrites `previous` with the next heights.
#[inline(always)]
fn step(previous: &mut [f32], current: &[f32], coasted: &mut [f32], diffusion: f32, damping: f32) {
    let count = current.len();
    for ((coasted, previous), current) in coasted[1..].iter_mut().zip(&*previous).zip(current) {
        // A double has over twice a float's digits, so the listing's two roundings equal this one.
        *coasted = 2.0 * current - previous;
    }
    (coasted[0], coasted[count + 1]) = (coasted[1], coasted[count]);

    let neighbours = coasted.iter().zip(&coasted[1..]).zip(&coasted[2..]);
    for (height, ((&left, &own), &right)) in previous.iter_mut().zip(neighbours) {
        *height = diffuse(diffusion, damping, left, own, right);
    }
}

#[inline(always)]
fn place_surface(surface: &mut [Vec2], column_x: &[f32], heights: &[f32], top: f32) {
    for ((vertex, &x), height) in surface.iter_mut().zip(column_x).zip(heights) {
        *vertex = Vec2::new(x, top + height);
    }
}
