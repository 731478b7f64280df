//! The rectangle that a scene is laid out in, and cocos2d's two projections of it.

use crate::geometry::multiply;
use crate::limit::{CONTENT_SCALE, check_pixels};
use crate::{Limit, Result};
use glam::{Mat4, Vec2, Vec3, Vec4};

pub(crate) const SIZE: Limit = Limit::new("size", 0.01, 1e6);

/// How points become pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Projection {
    /// cocos2d's `3d`, its default. It magnifies the picture by 1.00164 about the centre.
    #[default]
    Perspective,
    /// cocos2d's `2d`.
    Orthographic,
}

/// A size in points, a content scale and a projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    size: Vec2,
    content_scale: f32,
    projection: Projection,
    top_row_first: bool,
    matrix: Mat4,
}

impl Stage {
    /// A stage of `size` points with `content_scale` pixels to a point, projected in 3D.
    pub fn new(size: impl Into<Vec2>, content_scale: f32) -> Result<Self> {
        let stage = Self {
            size: SIZE.check_pair(size)?,
            content_scale: CONTENT_SCALE.check(content_scale)?,
            projection: Projection::default(),
            top_row_first: false,
            matrix: Mat4::IDENTITY,
        };
        let [width, height] = stage.size_in_pixels();
        check_pixels("framebuffer (`size` times `content_scale`)", width, height)?;
        Ok(stage.with_projection(stage.projection))
    }

    /// The same stage under another projection.
    #[must_use]
    pub fn with_projection(mut self, projection: Projection) -> Self {
        self.projection = projection;
        self.matrix = self.project(1.0);
        self
    }

    /// The size in points: cocos2d's `winSize`.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Pixels to a point.
    pub fn content_scale(&self) -> f32 {
        self.content_scale
    }

    /// The kind of projection.
    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// The size of the framebuffer, to the nearest pixel.
    pub fn size_in_pixels(&self) -> [u32; 2] {
        (self.size * self.content_scale).round().to_array().map(|side| side as u32)
    }

    /// The projection matrix.
    pub fn matrix(&self) -> Mat4 {
        self.matrix
    }

    /// The matrix that cocos2d-x rebuilds after a pass into a texture. Its view direction is
    /// normalised by a reciprocal, which can leave it one bit short of unit length.
    pub fn rebuilt_matrix(&self) -> Mat4 {
        self.project(self.eye_distance() * (1.0 / self.eye_distance()))
    }

    /// The scene point shown at `fraction` of the view, from its top-left corner as in a window.
    pub fn point_at(&self, fraction: Vec2) -> Vec2 {
        let clip = Vec2::new(2.0 * fraction.x - 1.0, 1.0 - 2.0 * fraction.y);
        let Mat4 { x_axis, y_axis, w_axis, .. } = self.matrix;
        (clip * w_axis.w - Vec2::new(w_axis.x, w_axis.y)) / Vec2::new(x_axis.x, y_axis.y)
    }

    /// The stage mirrored so that its top lands at t = 0, where pictures have theirs.
    pub(crate) fn for_texture(mut self) -> Self {
        self.top_row_first = true;
        self.with_projection(self.projection)
    }

    /// An exact fit would divide by 1.1547; the engines' figure is what magnifies the picture.
    fn eye_distance(&self) -> f32 {
        self.size.y / 1.1566
    }

    fn project(&self, view_length: f32) -> Mat4 {
        let matrix = match self.projection {
            Projection::Orthographic => orthographic(self.size, 1024.0),
            Projection::Perspective => self.perspective(view_length),
        };
        if self.top_row_first {
            Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * matrix
        } else {
            matrix
        }
    }

    fn perspective(&self, view_length: f32) -> Mat4 {
        let Vec2 { x: width, y: height } = self.size;
        let eye = self.eye_distance();
        // The engine's near plane is at 10, which would hide a stage under 12 points high.
        let near = if eye > 10.0 { 10.0 } else { eye / 2.0 };
        let far = eye + height / 2.0;
        // The engine's tan(30 degrees). Its libm rounds it up, where the nearest float is the one below.
        let focal = 1.0 / 0.577_350_3_f32;
        let depth = 1.0 / (far - near);
        let lens = Mat4::from_cols(
            Vec4::new((1.0 / (width / height)) * focal, 0.0, 0.0, 0.0),
            Vec4::new(0.0, focal, 0.0, 0.0),
            Vec4::new(0.0, 0.0, -(far + near) * depth, -1.0),
            Vec4::new(0.0, 0.0, -2.0 * far * near * depth, 0.0),
        );
        let view = Mat4::from_cols(
            Vec4::X,
            Vec4::Y,
            Vec4::Z * view_length,
            Vec4::new(-width / 2.0, -height / 2.0, -(view_length * eye), 1.0),
        );
        multiply(&lens, &view)
    }
}

/// Maps `0..size` to the viewport and `-depth..depth` to the depth range.
pub fn orthographic(size: Vec2, depth: f32) -> Mat4 {
    Mat4::from_cols(
        Vec4::X * (2.0 / size.x),
        Vec4::Y * (2.0 / size.y),
        Vec4::Z * (-1.0 / depth),
        Vec4::new(-1.0, -1.0, 0.0, 1.0),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_3d_matrix_has_the_engines_bits() {
        let m = Stage::new([480.0, 320.0], 1.0).unwrap().matrix().to_cols_array();
        assert_eq!(
            [m[0], m[5], m[10], m[11], m[12], m[13], m[14], m[15]],
            [
                1.154_700_5,
                1.732_050_7,
                -1.046_874_3,
                -1.0,
                -277.128_1,
                -277.128_1,
                269.173_1,
                276.673
            ]
        );
    }

    #[test]
    fn a_touch_undoes_the_magnification() {
        let stage = Stage::new([480.0, 320.0], 2.0).unwrap();
        let top_left = stage.point_at(Vec2::ZERO);
        assert!(top_left.abs_diff_eq(Vec2::new(0.394, 319.737), 1e-2), "{top_left}");
        let flat = stage.with_projection(Projection::Orthographic);
        assert!(flat.point_at(Vec2::new(0.25, 0.25)).abs_diff_eq(Vec2::new(120.0, 240.0), 1e-4));
    }
}
