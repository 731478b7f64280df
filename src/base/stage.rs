//! The rectangle that a scene is laid out in, and cocos2d's two projections of it.
//!
//! In this file, "the frame" is the picture that one frame is drawn into.

use crate::base::error::{Error, Result};
use crate::base::geometry::multiply;
use crate::base::limit::{CONTENT_SCALE, Limit, MAX_SIDE, check_pixels};
use glam::{Mat4, Vec2, Vec3, Vec4};

pub(crate) const SIZE: Limit = Limit::new("size", 0.01, 1e6);
pub(crate) const Z_EYE: Limit = Limit::new("z_eye", 0.001, 1e9);
pub(crate) const VIEWPORT: Limit = Limit::new("viewport", -(MAX_SIDE as f32), MAX_SIDE as f32);

/// How far cocos2d's 2D projection reaches in front of the stage and behind it, in points.
const ORTHOGRAPHIC_DEPTH: f32 = 1024.0;

/// Which cocos2d to behave like.
///
/// Give it to the stage with [`Stage::with_engine`](crate::Stage::with_engine), and load images for
/// it with [`Texture::from_file_for`](crate::Texture::from_file_for). The nodes' `create` functions
/// take it from the director.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Engine {
    /// cocos2d-x 3.
    #[default]
    Cocos2dX,
    /// cocos2d-iphone 1. Textures are padded to a power of two, a node's blend function does not carry
    /// over to the next node, and `PgeRippleSprite` behaves as Lars Birkemose's own version does.
    Cocos2dIphone,
}

/// How points become pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Projection {
    /// cocos2d's `3d`, its default. It magnifies the frame by 1.00164 about the centre, unless
    /// the stage has another [`z_eye`](Stage::z_eye).
    #[default]
    Perspective,
    /// cocos2d's `2d`.
    Orthographic,
}

/// What a scene is laid out on: a size in points, a content scale, a projection, an engine, and a
/// viewport within the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    size: Vec2,
    content_scale: f32,
    projection: Projection,
    engine: Engine,
    framebuffer: Option<[u32; 2]>,
    viewport: Option<[i32; 4]>,
    pub(crate) own_z_eye: Option<f32>,
    /// Whether the projection is flipped vertically; see [`Self::for_texture`].
    top_row_first: bool,
    matrix: Mat4,
}

/// The viewport, as fractions of the frame's width and height.
struct ViewportShares {
    top_left: Vec2,
    size: Vec2,
}

impl Stage {
    /// A stage of `size` points with `content_scale` pixels to a point, projected in 3D.
    ///
    /// # Errors
    /// A side must be from 0.01 to 1,000,000 points, and the scale from 0.01 to 64. The frame may
    /// have at most 16,384 pixels a side, and 67,108,864 in all.
    pub fn new(size: impl Into<Vec2>, content_scale: f32) -> Result<Self> {
        let stage = Self {
            size: SIZE.check_pair(size)?,
            content_scale: CONTENT_SCALE.check(content_scale)?,
            projection: Projection::default(),
            engine: Engine::default(),
            framebuffer: None,
            viewport: None,
            own_z_eye: None,
            top_row_first: false,
            matrix: Mat4::IDENTITY,
        };
        let [width, height] = stage.size_in_pixels();
        check_pixels("framebuffer (`size` times `content_scale`)", width, height)?;
        Ok(stage.with_new_matrix())
    }

    /// The same stage under another projection.
    #[must_use]
    pub fn with_projection(mut self, projection: Projection) -> Self {
        self.projection = projection;
        self.with_new_matrix()
    }

    /// Computes the matrix again, after a change to something that it depends on.
    fn with_new_matrix(mut self) -> Self {
        self.matrix = self.project(1.0);
        self
    }

    /// The same stage with the eye of the 3D projection this many points away. cocos2d-x 3.16 and
    /// later use `height / 1.1547005`, at which the frame is not magnified.
    pub fn with_z_eye(mut self, z_eye: f32) -> Result<Self> {
        self.own_z_eye = Some(Z_EYE.check(z_eye)?);
        Ok(self.with_new_matrix())
    }

    /// The same stage with the ratio of eye distance to height that `other` has.
    pub(crate) fn with_z_eye_like(mut self, other: &Self) -> Self {
        self.own_z_eye = other.own_z_eye.map(|z_eye| z_eye * (self.size.y / other.size.y));
        self.with_new_matrix()
    }

    /// The same stage with another content scale.
    pub fn with_content_scale(self, content_scale: f32) -> Result<Self> {
        // The scale must pass the checks of a new stage.
        Self::new(self.size, content_scale)?;
        Ok(Self { content_scale, ..self })
    }

    /// The same stage on another engine.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The same stage in a frame of this many pixels, as when a window is not of the design size.
    /// The content scale then no longer decides the frame's size.
    pub fn with_framebuffer(self, [width, height]: [u32; 2]) -> Result<Self> {
        check_pixels("`framebuffer`", width, height)?;
        Ok(Self { framebuffer: Some([width, height]), ..self })
    }

    /// The same stage in the rectangle `[x, y, width, height]` of the frame, in pixels from its
    /// bottom-left corner. The rectangle may stick out.
    pub fn with_viewport(self, viewport: [i32; 4]) -> Result<Self> {
        VIEWPORT.check_all(viewport.map(|pixels| pixels as f32))?;
        let [.., width, height] = viewport;
        if width.min(height) < 1 {
            let size = format!("{width} x {height} pixels");
            return Err(Error::out_of_range("viewport", size, "at least 1 wide and high"));
        }
        Ok(Self { viewport: Some(viewport), ..self })
    }

    /// The engine whose behaviour the nodes follow.
    pub fn engine(&self) -> Engine {
        self.engine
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

    /// The projection matrix.
    pub fn matrix(&self) -> Mat4 {
        self.matrix
    }

    /// The eye's distance under the 3D projection, in points. The default is `height / 1.1566`.
    #[doc(alias = "getZEye")]
    pub fn z_eye(&self) -> f32 {
        // An exact fit would divide by 1.1547. The engines use 1.1566, which magnifies the frame slightly.
        self.own_z_eye.unwrap_or(self.size.y / 1.1566)
    }

    /// The width and height of a frame, in pixels.
    pub fn size_in_pixels(&self) -> [u32; 2] {
        self.framebuffer.unwrap_or_else(|| self.win_size_in_pixels())
    }

    /// Where the stage lies in the frame: x, y, width and height in pixels, with y up.
    pub fn viewport(&self) -> [i32; 4] {
        let [width, height] = self.size_in_pixels().map(|side| side as i32);
        self.viewport.unwrap_or([0, 0, width, height])
    }

    /// The viewport when the frame fills the rectangle `frame` of some framebuffer.
    pub(crate) fn viewport_in(&self, frame: [i32; 4]) -> [i32; 4] {
        let Some(viewport) = self.viewport else { return frame };
        let [frame_x, frame_y, frame_width, frame_height] = frame;
        let [own_width, own_height] = self.size_in_pixels();
        let zoom_x = f64::from(frame_width) / f64::from(own_width);
        let zoom_y = f64::from(frame_height) / f64::from(own_height);

        let [x, y, width, height] = viewport.map(f64::from);
        [
            frame_x.saturating_add((x * zoom_x).round() as i32),
            frame_y.saturating_add((y * zoom_y).round() as i32),
            (width * zoom_x).round() as i32,
            (height * zoom_y).round() as i32,
        ]
    }

    /// The same stage in a frame of this many pixels, with its viewport scaled to match.
    pub(crate) fn stretched_to(self, pixels: [u32; 2]) -> Result<Self> {
        let frame = [0, 0, pixels[0] as i32, pixels[1] as i32];
        let viewport = self.viewport.map(|_| self.viewport_in(frame));
        Ok(Self { viewport, ..self.with_framebuffer(pixels)? })
    }

    /// The size times the content scale, to the nearest pixel. The engine makes its render textures
    /// this large, whatever the size of the frame.
    #[doc(alias = "getWinSizeInPixels")]
    pub fn win_size_in_pixels(&self) -> [u32; 2] {
        (self.size * self.content_scale).round().to_array().map(|side| side as u32)
    }

    /// The projection matrix as cocos2d-x rebuilds it after drawing into a texture. It can differ from
    /// [`matrix`](Self::matrix) in the last bit.
    pub fn rebuilt_matrix(&self) -> Mat4 {
        // The engine normalises the view direction with a reciprocal, so its length may be just under 1.
        self.project(self.z_eye() * (1.0 / self.z_eye()))
    }

    /// The stage point shown at `fraction` of the frame, where (0, 0) is the top-left corner and (1, 1)
    /// the bottom-right.
    pub fn point_at(&self, fraction: Vec2) -> Vec2 {
        let viewport = self.viewport_in_shares();
        let fraction = (fraction - viewport.top_left) / viewport.size;
        let clip = Vec2::new(2.0 * fraction.x - 1.0, 1.0 - 2.0 * fraction.y);

        // At z = 0 either projection only scales and shifts, so it needs no full inverse.
        let Mat4 { x_axis, y_axis, w_axis, .. } = self.matrix;
        (clip * w_axis.w - Vec2::new(w_axis.x, w_axis.y)) / Vec2::new(x_axis.x, y_axis.y)
    }

    /// The reverse of [`point_at`](Self::point_at).
    pub fn fraction_of(&self, point: Vec2) -> Vec2 {
        let viewport = self.viewport_in_shares();
        let clip = self.matrix.project_point3(point.extend(0.0));
        viewport.top_left + viewport.size * Vec2::new(1.0 + clip.x, 1.0 - clip.y) / 2.0
    }

    fn viewport_in_shares(&self) -> ViewportShares {
        let [x, y, width, height] = self.viewport().map(|pixels| pixels as f32);
        let frame = Vec2::from(self.size_in_pixels().map(|side| side as f32));
        ViewportShares {
            top_left: Vec2::new(x, frame.y - y - height) / frame,
            size: Vec2::new(width, height) / frame,
        }
    }

    /// The same stage flipped vertically, for drawing into a texture. Its top then lands at texture
    /// coordinate t = 0, like the top of a loaded image.
    pub(crate) fn for_texture(mut self) -> Self {
        self.top_row_first = true;
        self.with_new_matrix()
    }

    /// Builds the projection matrix. `view_length` is the length of the view direction, which is 1
    /// except in [`Self::rebuilt_matrix`].
    fn project(&self, view_length: f32) -> Mat4 {
        let matrix = match self.projection {
            Projection::Orthographic => orthographic(self.size, ORTHOGRAPHIC_DEPTH),
            Projection::Perspective => self.perspective(view_length),
        };
        let mirror = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0));
        if self.top_row_first { mirror * matrix } else { matrix }
    }

    fn perspective(&self, view_length: f32) -> Mat4 {
        let Vec2 { x: width, y: height } = self.size;
        let eye = self.z_eye();
        // The engine's near plane is at 10, which would hide a stage under 12 points high.
        let near = if eye > 10.0 { 10.0 } else { eye / 2.0 };
        let far = eye + height / 2.0;

        // This is tan(30 degrees) with the engine's own rounding error, in the last bit.
        let focal = 1.0 / 0.577_350_3_f32;
        let depth = 1.0 / (far - near);
        let lens = Mat4::from_cols(
            Vec4::new((1.0 / (width / height)) * focal, 0.0, 0.0, 0.0),
            Vec4::new(0.0, focal, 0.0, 0.0),
            Vec4::new(0.0, 0.0, -(far + near) * depth, -1.0),
            Vec4::new(0.0, 0.0, -2.0 * far * near * depth, 0.0),
        );

        // The eye looks straight at the middle of the stage.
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
