//! Rectangles, and matrix routines that round as cocos2d-x does, so that frames match the originals'.

use crate::base::error::{Error, Result};
use crate::base::limit::{FAR, Limit};
use glam::{Mat4, Vec2, Vec4};

/// A rectangle in points, from its bottom-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The bottom-left corner.
    pub origin: Vec2,
    /// Width and height.
    pub size: Vec2,
}

impl Rect {
    /// The rectangle with this corner and size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { origin: Vec2::new(x, y), size: Vec2::new(width, height) }
    }

    /// Its x, y, width and height.
    pub const fn to_array(&self) -> [f32; 4] {
        [self.origin.x, self.origin.y, self.size.x, self.size.y]
    }

    /// Returns the rectangle, unless a number is beyond `FAR` or a side is negative. Errors call it `name`.
    pub(crate) fn checked(self, name: &'static str) -> Result<Self> {
        let [.., width, height] = Limit::new(name, -FAR, FAR).check_all(self.to_array())?;
        if width.min(height) < 0.0 {
            let size = format!("{width} x {height} points");
            return Err(Error::out_of_range(name, size, "at least 0 wide and high"));
        }
        Ok(self)
    }
}

/// `a * b` with each entry summed in pairs, as cocos2d-x sums it.
pub(crate) fn multiply(a: &Mat4, b: &Mat4) -> Mat4 {
    Mat4::from_cols(
        multiply_column(a, b.x_axis),
        multiply_column(a, b.y_axis),
        multiply_column(a, b.z_axis),
        multiply_column(a, b.w_axis),
    )
}

fn multiply_column(a: &Mat4, column: Vec4) -> Vec4 {
    (a.x_axis * column.x + a.y_axis * column.y) + (a.z_axis * column.z + a.w_axis * column.w)
}

/// The matrix from a node's space to its parent's. `pivot` is the anchor in points, and `rotation` is
/// in degrees clockwise.
pub(crate) fn node_to_parent(position: Vec2, pivot: Vec2, scale: Vec2, rotation: f32) -> Mat4 {
    // The engine rotates the axes with a quaternion, which uses half the angle. It rotates the anchor
    // with the sine and cosine of the whole angle. The two round differently.
    let (half_sin, half_cos) = (-(rotation / 2.0).to_radians()).sin_cos();
    let cos = 1.0 - half_sin * (2.0 * half_sin);
    let sin = half_cos * (2.0 * half_sin);

    let (whole_sin, whole_cos) = (-rotation.to_radians()).sin_cos();
    let pivot = pivot * scale;
    let x = position.x + (whole_cos * -pivot.x + whole_sin * pivot.y);
    let y = position.y + (whole_sin * -pivot.x + whole_cos * -pivot.y);

    Mat4::from_cols(
        Vec4::new(cos * scale.x, sin * scale.x, 0.0, 0.0),
        Vec4::new(-sin * scale.y, cos * scale.y, 0.0, 0.0),
        Vec4::Z,
        Vec4::new(x, y, 0.0, 1.0),
    )
}
