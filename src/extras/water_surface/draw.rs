//! Drawing the children, and the water over them.

use super::{WaterSurface, mesh, moved};
use cocos_water::render::{Attribute, BlendFactor, Pass, Primitive, Program, Uniform};
use cocos_water::{
    BlendFunc, Children, Mat4, Painter, Result, Sampling, TargetFormat, Texture, Vec2, Vec3, Vec4,
};

const WATER: Program = program!("extras/surface", "surface");
/// A program of its own, so that water with no such children reads no second texture.
const TINTED_WATER: Program = Program::new(
    "surface_tinted",
    program!(@read "extras/surface", ".vert"),
    concat!("#define TINTED\n", program!(@read "extras/surface", ".frag")),
);
const TINTED_COPY: Program = program!("position_texture", "surface_tinted_copy");
/// The blend function of each of that shader's steps.
const TINTED_COPY_STEPS: [BlendFunc; 4] = [
    BlendFunc::new(BlendFactor::OneMinusDstColor, BlendFactor::OneMinusSrcColor),
    BlendFunc::new(BlendFactor::Zero, BlendFactor::SrcColor),
    BlendFunc::new(BlendFactor::DstColor, BlendFactor::One),
    BlendFunc::ALPHA_PREMULTIPLIED,
];
/// The children's texture is at most this many views high.
pub(super) const MOST_VIEWS: u32 = 3;
/// It does not grow past this many rows, which every driver allows.
const MOST_ROWS: u32 = 8192;

/// A rectangle's bottom-left and top-right corners.
type Area = [Vec2; 2];

fn corners_of([low, high]: Area) -> [Vec2; 4] {
    [low, low.with_x(high.x), high, low.with_y(high.y)]
}

/// The smallest area that holds this one once it has been moved.
fn moved_area(by: Mat4, area: Area) -> Area {
    let corners = corners_of(area).map(|corner| moved(by, corner));
    [Vec2::min, Vec2::max].map(|pick| corners.into_iter().fold(corners[0], pick))
}

/// What a matrix does to the plane z = 0. The water is flat, so w is the same all over it.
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
        let to_clip = flattened(painter.projection() * painter.transform());
        let view = moved_area(to_clip.inverse(), [Vec2::NEG_ONE, Vec2::ONE]);
        let [low, high] = self.corners();
        let tops: Vec<f32> = self.heights().map(|height| high.y + height).collect();
        let [trough, crest] =
            [f32::min, f32::max].map(|pick| tops.iter().copied().fold(tops[0], pick));
        let seen = [low.max(view[0]), high.with_y(crest).min(view[1])];
        if !(view[0] + view[1]).is_finite() || seen[0].cmpge(seen[1]).any() {
            let blend_func = painter.blend_func();
            painter.set_blend_func(BlendFunc::ALPHA_PREMULTIPLIED);
            let drawn = children.draw_rest(painter);
            painter.set_blend_func(blend_func);
            return drawn;
        }

        let sky_top = high.y + self.sky_height(painter);
        let mirrored = [
            seen[0].with_y(2.0 * trough - seen[1].y),
            seen[1].with_y(sky_top.min(2.0 * crest - seen[0].y)),
        ];
        let needed =
            if mirrored[0].y < sky_top && self.look.reflection > 0.0 { mirrored } else { seen };
        let (scene, to_texture) =
            self.draw_children(painter, children, moved_area(to_clip, needed))?;
        let to_scene = Mat4::from_translation(Vec3::splat(0.5))
            * Mat4::from_scale(Vec3::splat(0.5))
            * to_texture
            * to_clip;
        let pixels = Vec2::from(scene.size_in_pixels().map(|side| side as f32));
        let pixel = 1.0 / (to_scene.y_axis.truncate().truncate() * pixels).length().max(1e-6);

        let hidden = [low + pixel, high.with_y(trough) - pixel];
        let hidden = [hidden[0], hidden[1].max(hidden[0])].map(|at| at.max(view[0]).min(view[1]));
        let transmission = self.transmission.as_ref();
        copy_around(
            painter,
            &scene,
            transmission,
            to_scene,
            [view[0] - pixel, view[1] + pixel],
            hidden,
        )?;

        let (look, rgb) = (self.look, |color: [u8; 3]| Vec3::from(color.map(f32::from)) / 255.0);
        let band = 12.0 + 8.0 * look.foam + pixel;
        let strips = mesh::strips(self.waves.bounds().origin, self.waves.dx(), &tops, band, pixel);
        let (transform, fade) = (painter.transform(), painter.stage().size().y / 8.0);
        // The body is opaque, so this is only a matter of speed.
        let body_blend =
            if painter.is_in_place() { BlendFunc::ALPHA_PREMULTIPLIED } else { BlendFunc::DISABLE };
        let mut gl =
            painter.use_program(if transmission.is_some() { &TINTED_WATER } else { &WATER })?;
        gl.set_uniforms_for_builtins(&transform);
        gl.bind_texture_2d(&scene)?;
        if let Some(transmission) = transmission {
            gl.bind_texture_2d_n(1, transmission)?;
        }
        gl.set_uniform("u_toScene", to_scene);
        gl.set_uniform("u_shallow", rgb(look.shallow_color));
        gl.set_uniform("u_deep", rgb(look.deep_color));
        gl.set_uniform("u_foamColor", rgb(look.foam_color));
        let strengths = Vec4::new(look.visibility, look.refraction, look.reflection, look.foam);
        gl.set_uniform("u_look", strengths);
        gl.set_uniform("u_time", self.time);
        gl.set_uniform("u_sizes", Vec4::new(1.0 / pixel, 1.0 / band, 1.0 / fade, sky_top));
        let blends = [body_blend, BlendFunc::ALPHA_PREMULTIPLIED];
        for (strip, blend) in strips.iter().zip(blends) {
            gl.blend_func(blend);
            gl.vertex_attrib_pointer(Attribute::Position, &strip.positions);
            gl.vertex_attrib_pointer(Attribute::Color, &strip.surface);
            gl.vertex_attrib_pointer(Attribute::TexCoord, &strip.mirror_and_flanks);
            gl.draw_arrays(Primitive::TriangleStrip, 0, strip.positions.len())?;
        }
        Ok(())
    }

    /// How far above the water the mirror image is taken from: what is on the stage now, or would
    /// be without a camera. Any higher, a level may have nothing to show.
    fn sky_height(&self, painter: &Painter<'_>) -> f32 {
        let stage = [Vec2::ZERO, painter.stage().size()];
        let [now, at_home] = [painter.transform(), *self.base.node_to_parent_transform()]
            .map(|to_stage| moved_area(flattened(to_stage).inverse(), stage));
        let (rest, view_height) = (self.corners()[1].y, now[1].y - now[0].y);
        let usual = if at_home[1].y > rest { at_home[1].y - rest } else { stage[1].y / 2.0 };
        usual.max(self.look.sky).min(view_height).max(now[1].y - rest)
    }

    /// Draws them into a texture that holds the view, and the rows of `needed` in clip space too.
    /// Also gives the matrix from the view's clip space to the texture's.
    fn draw_children(
        &mut self,
        painter: &mut Painter<'_>,
        children: &mut Children<'_>,
        needed: Area,
    ) -> Result<(Texture, Mat4)> {
        let [_, _, width, height] = painter.stage().viewport().map(i32::cast_unsigned);
        // An enclosing pool may have made the view taller than the stage.
        let views = (painter.stage().matrix().y_axis.y / painter.projection().y_axis.y).abs();
        let most = (MOST_VIEWS * height).min(MOST_ROWS).max(height);
        let height = ((height as f32 * views).round() as u32).clamp(height, most);
        // It grows by quarters of the view, so that a moving camera seldom needs a new one.
        let rows = |edge: f32| ((2.0 * (edge - 1.01)).ceil() as u32).min(8) * height.div_ceil(4);
        let above = rows(needed[1].y).min(most - height);
        let below = rows(-needed[0].y).min(most - height - above);
        let total = height + above + below;

        let scene = match self.scene.take().filter(|it| it.size_in_pixels() == [width, total]) {
            Some(scene) => scene,
            None => Texture::target(width, total, TargetFormat::Rgba8)?,
        };
        self.scene = Some(scene.clone());
        let to_texture =
            Mat4::from_translation(Vec3::Y * (below as f32 - above as f32) / total as f32)
                * Mat4::from_scale(Vec3::new(1.0, height as f32 / total as f32, 1.0));
        let pass = Pass::onto(&scene).projection(to_texture * painter.projection());
        let view = below..below + height;
        painter.draw_in_place(pass.clear([0.0; 4]), view, &mut self.transmission, |it| {
            children.draw_rest(it)
        })?;
        Ok((scene, to_texture))
    }
}

/// Shows the children as they are, all over `view` but for the part that the water will hide.
fn copy_around(
    painter: &mut Painter<'_>,
    scene: &Texture,
    transmission: Option<&Texture>,
    to_scene: Mat4,
    view: Area,
    hidden: Area,
) -> Result<()> {
    let (outer, inner, transform) = (corners_of(view), corners_of(hidden), painter.transform());
    let frame: [Vec2; 10] = std::array::from_fn(|i| [outer, inner][i % 2][i / 2 % 4]);
    let tex_coords = frame.map(|point| moved(to_scene, point));
    let mut gl = painter.use_program(if transmission.is_some() {
        &TINTED_COPY
    } else {
        &Program::POSITION_TEXTURE
    })?;
    gl.blend_func(BlendFunc::ALPHA_PREMULTIPLIED);
    gl.set_uniforms_for_builtins(&transform);
    gl.bind_texture_2d(&scene.clone().with_sampling(Sampling::Nearest))?;
    gl.vertex_attrib_pointer(Attribute::Position, &frame);
    gl.vertex_attrib_pointer(Attribute::TexCoord, &tex_coords);
    let Some(transmission) = transmission else {
        return gl.draw_arrays(Primitive::TriangleStrip, 0, frame.len());
    };
    gl.bind_texture_2d_n(1, &transmission.clone().with_sampling(Sampling::Nearest))?;
    for (step, blend_func) in (0..).zip(TINTED_COPY_STEPS) {
        gl.blend_func(blend_func);
        gl.set_uniform("u_step", Uniform::Int(step));
        gl.draw_arrays(Primitive::TriangleStrip, 0, frame.len())?;
    }
    Ok(())
}
