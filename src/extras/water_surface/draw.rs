//! Drawing the children, and the water over them.

use super::{WaterSurface, mesh, moved, rgb};
use cocos_water::render::{Attribute, BlendFactor, Pass, Primitive, Program, Uniform};
use cocos_water::{
    BlendFunc, Children, Mat4, Painter, Result, Sampling, TargetFormat, Texture, Vec2, Vec3, Vec4,
};

const WATER: Program = program!("extras/surface", "surface");
/// The variant for children that tint what is behind them. It is separate so that `WATER` reads only
/// one texture.
const TINTED_WATER: Program = Program::new(
    "surface_tinted",
    program!(@read "extras/surface", ".vert"),
    concat!("#define TINTED\n", program!(@read "extras/surface", ".frag")),
);
const TINTED_COPY: Program = program!("position_texture", "surface_tinted_copy");
/// The blend function for each of `TINTED_COPY`'s steps.
const TINTED_COPY_STEPS: [BlendFunc; 4] = [
    BlendFunc::new(BlendFactor::OneMinusDstColor, BlendFactor::OneMinusSrcColor),
    BlendFunc::new(BlendFactor::Zero, BlendFactor::SrcColor),
    BlendFunc::new(BlendFactor::DstColor, BlendFactor::One),
    BlendFunc::ALPHA_PREMULTIPLIED,
];
/// The children's texture is at most this many times as high as the view.
pub(super) const MOST_VIEWS: u32 = 3;
/// The children's texture does not grow past this many rows, which every driver allows.
const MOST_ROWS: u32 = 8192;

/// An axis-aligned rectangle.
#[derive(Clone, Copy)]
struct Area {
    /// The bottom-left corner.
    low: Vec2,
    /// The top-right corner.
    high: Vec2,
}

impl Area {
    const CLIP_SPACE: Self = Self { low: Vec2::NEG_ONE, high: Vec2::ONE };

    /// Anticlockwise from the bottom left.
    fn corners(self) -> [Vec2; 4] {
        let Self { low, high } = self;
        [low, low.with_x(high.x), high, low.with_y(high.y)]
    }

    /// The bounding box of this area after the transform `by`.
    fn moved(self, by: Mat4) -> Self {
        let corners = self.corners().map(|corner| moved(by, corner));
        Self {
            low: corners.into_iter().fold(corners[0], Vec2::min),
            high: corners.into_iter().fold(corners[0], Vec2::max),
        }
    }

    fn is_empty(self) -> bool {
        self.low.cmpge(self.high).any()
    }

    /// The nearest point of the area. `Vec2::clamp` may panic on NaN, and this does not.
    fn nearest(self, point: Vec2) -> Vec2 {
        point.max(self.low).min(self.high)
    }
}

/// The children as they have been drawn for this frame.
struct Backdrop {
    texture: Texture,
    /// From node space to the texture's coordinates.
    to_scene: Mat4,
    /// The height of one of its pixels, in node space.
    pixel: f32,
}

/// Reduces a matrix to its 2D transform of the plane z = 0. The water is flat, so w is the same all
/// over it.
fn flattened(matrix: Mat4) -> Mat4 {
    let [x, y, w] = [matrix.x_axis, matrix.y_axis, matrix.w_axis]
        .map(|axis| axis.with_z(0.0) / matrix.w_axis.w);
    Mat4::from_cols(x, y, Vec4::Z, w)
}

impl WaterSurface {
    pub(super) fn draw_over(
        &mut self,
        painter: &mut Painter<'_>,
        children: &mut Children<'_>,
    ) -> Result<()> {
        // In node space: the view, the water, and the part of the water that is in view.
        let to_clip = flattened(painter.projection() * painter.transform());
        let view = Area::CLIP_SPACE.moved(to_clip.inverse());
        let [low, high] = self.corners();
        let tops: Vec<f32> = self.heights().map(|height| high.y + height).collect();
        let trough = tops.iter().copied().fold(tops[0], f32::min);
        let crest = tops.iter().copied().fold(tops[0], f32::max);
        let seen = Area { low: low.max(view.low), high: high.with_y(crest).min(view.high) };
        if !(view.low + view.high).is_finite() || seen.is_empty() {
            return draw_without_water(painter, children);
        }

        // The visible water mirrors an area as far above the surface as it is below. That area may be
        // out of view.
        let sky_top = high.y + self.sky_height(painter);
        let mirrored = Area {
            low: seen.low.with_y(2.0 * trough - seen.high.y),
            high: seen.high.with_y(sky_top.min(2.0 * crest - seen.low.y)),
        };
        let has_mirror = mirrored.low.y < sky_top && self.look.reflection > 0.0;
        let needed = if has_mirror { mirrored } else { seen };
        let backdrop = self.draw_children(painter, children, to_clip, needed)?;

        // The water is opaque below its lowest trough, so the children need no copying there. A pixel
        // of overlap leaves no crack.
        let pixel = backdrop.pixel;
        let hidden_low = low + pixel;
        let hidden_high = (high.with_y(trough) - pixel).max(hidden_low);
        let hidden = Area { low: view.nearest(hidden_low), high: view.nearest(hidden_high) };
        let around = Area { low: view.low - pixel, high: view.high + pixel };
        copy_around(painter, &backdrop, self.transmission.as_ref(), around, hidden)?;

        self.draw_water(painter, &backdrop, &tops, sky_top)
    }

    /// Draws the water's body, and the band at its surface, whose columns reach up to `tops`.
    fn draw_water(
        &self,
        painter: &mut Painter<'_>,
        backdrop: &Backdrop,
        tops: &[f32],
        sky_top: f32,
    ) -> Result<()> {
        let look = self.look;
        let pixel = backdrop.pixel;
        let transmission = self.transmission.as_ref();
        // The band must be deep enough for the thickest foam and its glow.
        let band = 12.0 + 8.0 * look.foam + pixel;
        let strips = mesh::strips(self.waves.bounds().origin, self.waves.dx(), tops, band, pixel);
        // The mirror image fades out over this height, below the sky's top.
        let fade = painter.stage().size().y / 8.0;
        let transform = painter.transform();
        // The body is opaque, so both blend functions look the same. This picks the faster one.
        let body_blend =
            if painter.is_in_place() { BlendFunc::ALPHA_PREMULTIPLIED } else { BlendFunc::DISABLE };

        let mut gl =
            painter.use_program(if transmission.is_some() { &TINTED_WATER } else { &WATER })?;
        gl.set_uniforms_for_builtins(&transform);
        gl.bind_texture_2d(&backdrop.texture)?;
        if let Some(transmission) = transmission {
            gl.bind_texture_2d_n(1, transmission)?;
        }
        gl.set_uniform("u_toScene", backdrop.to_scene);
        gl.set_uniform("u_shallow", rgb(look.shallow_color));
        gl.set_uniform("u_deep", rgb(look.deep_color));
        gl.set_uniform("u_foamColor", rgb(look.foam_color));
        let strengths = Vec4::new(look.visibility, look.refraction, look.reflection, look.foam);
        gl.set_uniform("u_look", strengths);
        gl.set_uniform("u_time", self.time);
        gl.set_uniform("u_sizes", Vec4::new(1.0 / pixel, 1.0 / band, 1.0 / fade, sky_top));

        for (strip, blend) in
            [(&strips.body, body_blend), (&strips.band, BlendFunc::ALPHA_PREMULTIPLIED)]
        {
            gl.blend_func(blend);
            gl.vertex_attrib_pointer(Attribute::Position, &strip.positions);
            gl.vertex_attrib_pointer(Attribute::Color, &strip.surface);
            gl.vertex_attrib_pointer(Attribute::TexCoord, &strip.mirror_and_flanks);
            gl.draw_arrays(Primitive::TriangleStrip, 0, strip.positions.len())?;
        }
        Ok(())
    }

    /// The height above the water up to which scenery is mirrored. It covers what is on the stage now,
    /// or would be without a camera. Above that, a game level may have no scenery.
    fn sky_height(&self, painter: &Painter<'_>) -> f32 {
        // The stage in node space, with the camera and without.
        let stage = Area { low: Vec2::ZERO, high: painter.stage().size() };
        let now = stage.moved(flattened(painter.transform()).inverse());
        let at_home = stage.moved(flattened(*self.base.node_to_parent_transform()).inverse());

        let rest = self.corners()[1].y;
        let view_height = now.high.y - now.low.y;
        let usual = if at_home.high.y > rest { at_home.high.y - rest } else { stage.high.y / 2.0 };
        usual.max(self.look.sky).min(view_height).max(now.high.y - rest)
    }

    /// Draws the children into a texture that covers the view, and the rows of `needed` too. `needed`
    /// is in node space, and `to_clip` maps node space to the view's clip space.
    fn draw_children(
        &mut self,
        painter: &mut Painter<'_>,
        children: &mut Children<'_>,
        to_clip: Mat4,
        needed: Area,
    ) -> Result<Backdrop> {
        let [_, _, width, height] = painter.stage().viewport().map(i32::cast_unsigned);
        // An enclosing pool may have made the view taller than the stage.
        let views = (painter.stage().matrix().y_axis.y / painter.projection().y_axis.y).abs();
        let most = (MOST_VIEWS * height).min(MOST_ROWS).max(height);
        let height = ((height as f32 * views).round() as u32).clamp(height, most);

        let needed = needed.moved(to_clip);
        let above = rows_past_view(needed.high.y, height).min(most - height);
        let below = rows_past_view(-needed.low.y, height).min(most - height - above);
        let total = height + above + below;

        let scene = match self.scene.take().filter(|it| it.size_in_pixels() == [width, total]) {
            Some(scene) => scene,
            None => Texture::target(width, total, TargetFormat::Rgba8)?,
        };
        self.scene = Some(scene.clone());

        // From the view's clip space to the texture's, of which the view has only some rows.
        let to_texture =
            Mat4::from_translation(Vec3::Y * (below as f32 - above as f32) / total as f32)
                * Mat4::from_scale(Vec3::new(1.0, height as f32 / total as f32, 1.0));
        let pass = Pass::onto(&scene).projection(to_texture * painter.projection());
        let view = below..below + height;
        painter.draw_in_place(pass.clear([0.0; 4]), view, &mut self.transmission, |it| {
            children.draw_rest(it)
        })?;

        // Clip space runs from -1 to 1, and texture coordinates from 0 to 1.
        let to_scene = Mat4::from_translation(Vec3::splat(0.5))
            * Mat4::from_scale(Vec3::splat(0.5))
            * to_texture
            * to_clip;
        let pixels = Vec2::from(scene.size_in_pixels().map(|side| side as f32));
        let pixel = 1.0 / (to_scene.y_axis.truncate().truncate() * pixels).length().max(1e-6);
        Ok(Backdrop { texture: scene, to_scene, pixel })
    }
}

/// The rows that a view of `height` rows must gain to reach `edge`, a y in its clip space. It grows by
/// quarters of the view, so that a moving camera seldom needs a new texture.
fn rows_past_view(edge: f32, height: u32) -> u32 {
    // The view is 2 high and ends at 1. The extra 0.01 is slack for rounding.
    let quarters = (2.0 * (edge - 1.01)).ceil() as u32;
    quarters.min(8) * height.div_ceil(4)
}

/// Draws the children directly, under the blend function that they would start with in a texture.
fn draw_without_water(painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
    let blend_func = painter.blend_func();
    painter.set_blend_func(BlendFunc::ALPHA_PREMULTIPLIED);
    let drawn = children.draw_rest(painter);
    painter.set_blend_func(blend_func);
    drawn
}

/// A triangle strip that goes once round `inner`, and fills what lies between it and `outer`.
fn frame_between(outer: Area, inner: Area) -> [Vec2; 10] {
    let outer = outer.corners();
    let inner = inner.corners();
    [
        outer[0], inner[0], outer[1], inner[1], outer[2], inner[2], outer[3], inner[3], outer[0],
        inner[0],
    ]
}

/// Copies the children's texture unbent to all of `view`, except the part that the water will hide.
fn copy_around(
    painter: &mut Painter<'_>,
    backdrop: &Backdrop,
    transmission: Option<&Texture>,
    view: Area,
    hidden: Area,
) -> Result<()> {
    let frame = frame_between(view, hidden);
    let tex_coords = frame.map(|point| moved(backdrop.to_scene, point));
    let transform = painter.transform();

    let mut gl = painter.use_program(if transmission.is_some() {
        &TINTED_COPY
    } else {
        &Program::POSITION_TEXTURE
    })?;
    gl.blend_func(BlendFunc::ALPHA_PREMULTIPLIED);
    gl.set_uniforms_for_builtins(&transform);
    gl.bind_texture_2d(&backdrop.texture.clone().with_sampling(Sampling::Nearest))?;
    gl.vertex_attrib_pointer(Attribute::Position, &frame);
    gl.vertex_attrib_pointer(Attribute::TexCoord, &tex_coords);
    let Some(transmission) = transmission else {
        return gl.draw_arrays(Primitive::TriangleStrip, 0, frame.len());
    };

    // Children that tint what is behind them take several steps, which the shader explains.
    gl.bind_texture_2d_n(1, &transmission.clone().with_sampling(Sampling::Nearest))?;
    for (step, blend_func) in (0..).zip(TINTED_COPY_STEPS) {
        gl.blend_func(blend_func);
        gl.set_uniform("u_step", Uniform::Int(step));
        gl.draw_arrays(Primitive::TriangleStrip, 0, frame.len())?;
    }
    Ok(())
}
