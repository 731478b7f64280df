//! The fast kernel of `Waves1DNode`. It matches the translation bit for bit.
//!
//! The listing's loop carries three heights from one column to the next, which keeps it scalar.
//! Here each pass reads one array and writes another, so it vectorises.

use super::settling::Settling;
use crate::base::{Result, Vec2};
use crate::render::{Indices, Painter, Primitive};
use crate::translation::waves_1d_node::{Waves1DNode, diffuse};
use fearless_simd::{Level, dispatch};

#[derive(Clone, Debug)]
pub(crate) struct Waves {
    /// The heights after the Verlet half of a step, with each end repeated.
    coasted: Vec<f32>,
    column_x: Vec<f32>,
    /// The floor's vertices, which never change, and then the surface's.
    vertices: Vec<Vec2>,
    indices: Indices,
    pub(crate) settling: Settling,
}

impl Waves {
    pub(crate) fn enter(translation: &Waves1DNode) -> Self {
        let count = translation.count as u32;
        let dx = translation.dx();
        let column_x: Vec<f32> = (0..count).map(|i| i as f32 * dx).collect();
        Self {
            coasted: vec![0.0; translation.count + 2],
            vertices: column_x.iter().chain(&column_x).map(|&x| Vec2::new(x, 0.0)).collect(),
            column_x,
            indices: Indices::new((0..count).flat_map(|i| [i, count + i]).collect()),
            settling: Settling::default(),
        }
    }

    pub(crate) fn step(&mut self, translation: &mut Waves1DNode) {
        if self.settling.is_asleep {
            return;
        }
        let Waves1DNode { h1, h2, diffusion, damping, .. } = translation;
        dispatch!(Level::new(), _ => step(h1, h2, &mut self.coasted, *diffusion, *damping));
        std::mem::swap(h1, h2);
        if self.settling.falls_asleep([h1, h2]) {
            h1.fill(0.0);
            h2.fill(0.0);
        }
    }

    pub(crate) fn draw(
        &mut self,
        translation: &Waves1DNode,
        painter: &mut Painter<'_>,
    ) -> Result<()> {
        let Waves1DNode { h2, bounds, count, color, alpha, .. } = translation;
        let surface = &mut self.vertices[*count..];
        dispatch!(Level::new(), _ => place_surface(surface, &self.column_x, h2, bounds.size.y));

        let [red, green, blue] = color.map(|channel| channel / 255.0 * alpha);
        let scale = painter.stage().content_scale();
        let mut gl = painter.fixed_function();
        gl.color4f(red, green, blue, *alpha);
        gl.vertex_pointer(&self.vertices);
        gl.scalef(scale, scale, 1.0);
        gl.translatef(bounds.origin.x, bounds.origin.y, 0.0);
        gl.draw_elements(Primitive::TriangleStrip, &self.indices)
    }
}

/// Overwrites `previous` with the next heights.
#[inline(always)]
fn step(previous: &mut [f32], current: &[f32], coasted: &mut [f32], diffusion: f32, damping: f32) {
    let count = current.len();
    for ((coasted, previous), current) in coasted[1..].iter_mut().zip(&*previous).zip(current) {
        // The listing computes this in `f64`. That has over twice the digits, so it rounds to the same
        // `f32`.
        *coasted = 2.0 * current - previous;
    }
    coasted[0] = coasted[1];
    coasted[count + 1] = coasted[count];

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
