//! The [`Painter`] that a node draws with, and the helpers that its GL calls go through.
//!
//! A frame is live (its draws reach GL), unseen (nobody will look at it, so its draws are skipped)
//! or on the null renderer. Any of these may also be traced. Three helpers hide the differences:
//!
//! - [`call!`] makes and traces a GL call that a node asks for.
//! - [`Painter::housekeep`] makes supporting GL calls, which a trace leaves out.
//! - [`Painter::record`] updates the trace, and makes no GL call.

use super::blend::BlendFunc;
use super::built_ins::Clock;
use super::frag_coord::PixelMap;
use super::objects::Objects;
use super::trace::{Named, Trace, constant};
use crate::base::{
    MAX_SIDE, Mat4, Projection, Result, Stage, Texture, Vec2, Vec4, Wrap, check_memory,
};
use gl::types::{GLenum, GLint, GLsizei, GLuint};
use std::marker::PhantomData;
use std::sync::Arc;

/// Makes a GL call if `painter`'s draws reach GL, and records it if a trace is on. The call and
/// its record use the same arguments, so they cannot disagree.
///
/// With `even_unseen`, the call is also made in an unseen frame. That is for state that outlasts the frame.
macro_rules! call {
    (if $is_made:expr; $painter:expr, $module:ident::$function:ident($($argument:expr),*)) => {{
        #[allow(unused_imports, reason = "some calls have no arguments")]
        use $crate::render::trace::Argument;
        $painter.record(|trace| trace.add(stringify!($function), &[$(($argument).spelt(trace.has_whole_arrays)),*]));
        if $is_made {
            $module::$function($(($argument).raw()),*);
        }
    }};
    (even_unseen $painter:expr, $($call:tt)*) => { call!(if $painter.objects.is_some(); $painter, $($call)*) };
    ($painter:expr, $($call:tt)*) => { call!(if $painter.is_live(); $painter, $($call)*) };
}
pub(super) use call;

/// The framebuffer and viewport that draws go to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Surface {
    pub(super) framebuffer: GLuint,
    pub(super) viewport: [GLint; 4],
    /// The part of a host's framebuffer that is ours.
    pub(super) scissor: Option<[GLint; 4]>,
    /// Nobody will look at the surface, so draws are checked and then skipped.
    pub(super) unseen: bool,
    /// The surface will later be blended as an image; see [`Pass::layer`].
    pub(super) is_layer: bool,
    pub(super) pixel_map: PixelMap,
}

/// A pass of [`Painter::draw_in_place`] that is under way.
#[derive(Debug)]
pub(super) struct InPlace {
    pub(super) size: [u32; 2],
    /// The caller's transmission texture from an earlier frame. Reusing it saves making a new one.
    pub(super) spare: Option<Texture>,
    /// This pass's transmission texture, or `None` until a draw needs one.
    pub(super) transmission: Option<Texture>,
}

/// One frame in progress, lent to [`Node::draw`](crate::Node::draw).
///
/// Under [`Renderer::null`](super::Renderer::null), calls skip GL and make only the checks that
/// need no driver.
#[derive(Debug)]
pub struct Painter<'frame> {
    /// `None` under the null renderer. While it is `Some`, its context is current.
    pub(super) objects: Option<&'frame mut Objects>,
    /// The identities of the textures being drawn into, outermost first.
    pub(super) open_targets: &'frame mut Vec<usize>,
    pub(super) surface: Surface,
    pub(super) stage: Stage,
    pub(super) projection: Mat4,
    /// Whether to skip every sprite that is off the stage, even if the projection shows it, as
    /// cocos2d-x does.
    pub(super) culls_by_stage: bool,
    pub(crate) transform: Mat4,
    pub(super) blend_func: BlendFunc,
    /// The blend function that is set in GL. It differs from `blend_func` if a scope has set its own.
    pub(super) applied_blend_func: BlendFunc,
    pub(super) in_place: Option<InPlace>,
    pub(crate) clock: &'frame Clock,
    pub(super) window_scale: Option<Vec2>,
    /// The name of the node being drawn, for warnings.
    pub(crate) node: Option<Arc<str>>,
    pub(crate) trace: Option<&'frame mut Trace>,
    pub(super) stays_on_this_thread: PhantomData<*const ()>,
}

impl Painter<'_> {
    crate::accessors! {
        /// The stage being drawn: the scene's, or that of an enclosing layer.
        stage: &Stage = stage;
        /// The blend function that a new scope starts with. Setting it is cocos2d's `GL::blendFunc`: it
        /// stays in force for later nodes, and into the next frame. A scope's own `blend_func` does not.
        blend_func, set_blend_func: BlendFunc = blend_func;
        /// The matrix from the coordinates of the node being drawn to the stage's coordinates.
        transform: Mat4 = transform;
        /// The projection in force.
        projection: Mat4 = projection;
        /// In a `Window`, the number of window pixels per point, in x and y. A texture needs
        /// that resolution to look sharp there. Outside a `Window` this is `None`, and textures
        /// keep the size that the engine gives them.
        window_scale: Option<Vec2> = window_scale;
    }

    /// Replaces the projection until the frame or the enclosing pass ends.
    pub fn set_projection(&mut self, projection: Mat4) {
        self.projection = projection;
        self.culls_by_stage = false;
    }

    /// Whether a quad with these corners on the stage cannot be seen.
    pub(crate) fn is_out_of_view(&self, corners: &[Vec2; 4]) -> bool {
        if !misses(*corners, Vec2::ZERO, self.stage.size()) {
            return false;
        }
        if self.culls_by_stage {
            return true;
        }
        // The projection may show more than the stage.
        let in_clip_space =
            corners.map(|corner| self.projection.project_point3(corner.extend(0.0)).truncate());
        misses(in_clip_space, Vec2::NEG_ONE, Vec2::ONE)
    }

    /// Runs `draw` with `blend_func`, if one is given, and then restores the previous blend function.
    pub(crate) fn with_blend_func(
        &mut self,
        blend_func: Option<BlendFunc>,
        draw: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let inherited = self.blend_func;
        self.blend_func = blend_func.unwrap_or(inherited);
        let drawn = draw(self);
        self.blend_func = inherited;
        drawn
    }

    /// Runs `draw` with its output going into a texture.
    pub fn draw_into(
        &mut self,
        pass: Pass<'_>,
        draw: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.refuse_open_target(pass.target)?;

        // In a window, the driver may hold the target at more pixels than it was made with.
        let pixels = self.pixels_for(&pass);
        let pass = pass.enlarged_to(pixels)?;
        if pass.target.is_target()
            && let Some(objects) = &mut self.objects
        {
            // SAFETY: with `objects`, the context is current and in the baseline state.
            unsafe { objects.resize_target(pass.target, pixels) }?;
        }
        let inner = self.surface_for(&pass)?;

        // Save the state that the pass replaces, and switch to its target.
        let Self { surface, stage, projection, culls_by_stage, transform, blend_func, .. } = *self;
        self.open_targets.push(pass.target.identity());
        let name = self.name_of(pass.target);
        self.bind(inner, &format_args!("/* {name} */"));
        self.projection = pass.projection;
        self.culls_by_stage = pass.culls_by_stage;
        if let Some(stage) = pass.stage {
            self.stage = stage;
            self.transform = Mat4::IDENTITY;
        }
        if pass.is_layer {
            self.blend_func = BlendFunc::ALPHA_PREMULTIPLIED;
        }
        if let Some(color) = pass.clear_color {
            self.clear(color);
        }
        let in_place = self.in_place.take();

        let drawn = draw(self);

        // Restore the state, even after an error. Only a layer also restores the blend function.
        self.in_place = in_place;
        self.open_targets.pop();
        self.bind(surface, &"/* the one before */");
        self.stage = stage;
        self.projection = projection;
        self.transform = transform;
        self.culls_by_stage = culls_by_stage;
        if pass.is_layer {
            self.blend_func = blend_func;
        }
        drawn
    }

    fn surface_for(&mut self, pass: &Pass<'_>) -> Result<Surface> {
        let [width, height] = pass.viewport.map(|side| side.min(MAX_SIDE) as GLsizei);
        let pixel_map = if pass.is_top_row_first {
            PixelMap::upside_down(height as f32)
        } else {
            PixelMap::default()
        };
        Ok(Surface {
            framebuffer: self.framebuffer_of(pass.target)?,
            viewport: [0, 0, width, height],
            scissor: None,
            unseen: false,
            is_layer: pass.is_layer,
            pixel_map,
        })
    }

    /// The size that the driver's copy of the pass's target should have.
    fn pixels_for(&self, pass: &Pass<'_>) -> [u32; 2] {
        /// In pixels. The largest frame that a stage allows is a square with this side.
        const LONGEST: u32 = 8192;
        let own = pass.target.size_in_pixels();
        let Some(scale) = self.window_scale else { return own };
        let Some(stage) = pass.stage else { return own };
        let Some(objects) = &self.objects else { return own };
        // A texture with nearest-pixel filtering is meant to look coarse.
        if !pass.follows_window || pass.target.nearest {
            return own;
        }
        let wanted = (stage.size() * scale).round().to_array().map(|side| side as u32);
        let longest = objects.info.max_texture_size.min(LONGEST);
        if wanted[0] < own[0] || wanted[1] < own[1] || wanted[0].max(wanted[1]) > longest {
            return own;
        }
        wanted
    }

    /// Reads a render target back, row by row from t = 0. It waits for the driver, so it is for
    /// tests and tools. The null renderer has nothing to read and gives `None`.
    ///
    /// In a `Window`, the texture of a `RenderTexture` may have more pixels than it was made with.
    pub fn read_target(&mut self, target: &Texture) -> Result<Option<Vec<Vec4>>> {
        let framebuffer = self.framebuffer_of(target)?;
        let Some(objects) = &mut self.objects else { return Ok(None) };
        // SAFETY: with `objects`, the context is current and in the baseline state.
        let [width, height] = unsafe { objects.texture(target) }?.size;
        let count = width as usize * height as usize;
        // There is room for the pixels, and for one channel of them that the caller may copy out.
        let bytes_a_pixel = size_of::<Vec4>() + size_of::<f32>();
        check_memory("a copy of a render target", count * bytes_a_pixel)?;
        let mut pixels = vec![Vec4::ZERO; count];
        // SAFETY: the context is current with tight packing, and the buffer holds every pixel.
        unsafe {
            gl::BindFramebuffer(gl::READ_FRAMEBUFFER, framebuffer);
            let buffer = pixels.as_mut_ptr().cast();
            gl::ReadPixels(0, 0, width as GLsizei, height as GLsizei, gl::RGBA, gl::FLOAT, buffer);
        }
        Ok(Some(pixels))
    }

    /// Stores the name of the node that is about to draw, for warnings. Those need a driver, so
    /// the null renderer skips this.
    pub(crate) fn name_node(&mut self, name: &Option<Arc<str>>) {
        if self.objects.is_some() {
            self.node.clone_from(name);
        }
    }

    /// Whether draws reach GL.
    pub(super) fn is_live(&self) -> bool {
        self.objects.is_some() && !self.surface.unseen
    }

    /// Whether a driver or a trace will get the draws. If not, callers can skip computing their arguments.
    pub(super) fn is_observed(&self) -> bool {
        self.is_live() || self.trace.is_some()
    }

    /// Runs GL calls that a trace leaves out, if draws reach GL.
    pub(super) fn housekeep(&self, calls: impl FnOnce()) {
        if self.is_live() {
            calls();
        }
    }

    /// Adds to the trace, if one is on.
    pub(super) fn record(&mut self, add: impl FnOnce(&mut Trace)) {
        if let Some(trace) = &mut self.trace {
            add(trace);
        }
    }

    /// Sets GL's blend function. In a layer, alpha accumulates as coverage, so that the target
    /// can be blended again later.
    pub(super) fn apply_blend_func(&mut self, blend_func: BlendFunc) {
        self.applied_blend_func = blend_func;
        let [src, dst] = blend_func.factors();
        let coverage = if self.is_in_place() {
            blend_func.for_coverage_in_place()
        } else {
            blend_func.for_coverage()
        };
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe {
            if blend_func == BlendFunc::DISABLE {
                call!(self, gl::Disable(constant!(gl::BLEND)));
                return;
            }
            self.housekeep(|| gl::Enable(gl::BLEND));
            if self.surface.is_layer
                && let Some([src_alpha, dst_alpha]) = coverage
            {
                call!(self, gl::BlendFuncSeparate(src, dst, src_alpha, dst_alpha));
            } else {
                call!(self, gl::BlendFunc(src, dst));
            }
        }
    }

    /// Sets a blend function that the node has not asked for, and leaves the call out of the trace.
    pub(super) fn apply_blend_func_untraced(&mut self, blend_func: BlendFunc) {
        let trace = self.trace.take();
        self.apply_blend_func(blend_func);
        self.trace = trace;
    }

    /// Binds a texture with its filter and wrap, and uploads it on first use.
    pub(super) fn bind_texture(&mut self, unit: usize, texture: &Texture) -> Result<()> {
        self.refuse_open_target(texture)?;
        let filter = if texture.nearest { gl::NEAREST } else { gl::LINEAR };
        let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
            Wrap::Clamp => gl::CLAMP_TO_EDGE,
            Wrap::Repeat => gl::REPEAT,
            Wrap::Mirror => gl::MIRRORED_REPEAT,
        });
        let name = self.name_of(texture);
        let what = format_args!("/* {name}, on unit {unit} */");
        // SAFETY: with `objects`, the context is current and in the baseline state.
        unsafe {
            let mut name = 0;
            if let Some(objects) = &mut self.objects {
                gl::ActiveTexture(gl::TEXTURE0 + unit as GLenum);
                name = objects.texture(texture)?.texture;
            }
            call!(even_unseen self, gl::BindTexture(constant!(gl::TEXTURE_2D), Named(name, &what)));
            if !self.surface.unseen
                && let Some(objects) = &mut self.objects
            {
                objects.set_parameter(unit, gl::TEXTURE_MIN_FILTER, filter);
                objects.set_parameter(unit, gl::TEXTURE_MAG_FILTER, filter);
                objects.set_parameter(unit, gl::TEXTURE_WRAP_S, wrap_s);
                objects.set_parameter(unit, gl::TEXTURE_WRAP_T, wrap_t);
            }
        }
        Ok(())
    }

    /// Returns the texture's name in the trace, or an empty string if no trace is on.
    fn name_of(&mut self, texture: &Texture) -> String {
        self.trace.as_mut().map(|trace| trace.name_of(texture)).unwrap_or_default()
    }

    fn refuse_open_target(&self, texture: &Texture) -> Result<()> {
        ensure!(
            !self.open_targets.contains(&texture.identity()),
            "a node would draw into its own texture"
        );
        Ok(())
    }

    pub(super) fn framebuffer_of(&mut self, target: &Texture) -> Result<GLuint> {
        ensure!(target.is_target(), "only a `Texture::target` can be drawn into or read back");
        let Some(objects) = &mut self.objects else { return Ok(0) };
        // SAFETY: with `objects`, the context is current and in the baseline state.
        Ok(unsafe { objects.texture(target) }?.framebuffer)
    }

    /// Binds the surface's framebuffer, and switches to the surface. `what` is the
    /// framebuffer's name in a trace.
    pub(super) fn bind(&mut self, surface: Surface, what: &dyn std::fmt::Display) {
        let target = constant!(gl::DRAW_FRAMEBUFFER);
        let name = Named(surface.framebuffer, what);
        // SAFETY: the painter only calls GL while a context is current, and a context that
        // could make a render target has `glBindFramebuffer`.
        unsafe { call!(even_unseen self, gl::BindFramebuffer(target, name)) };
        self.draw_on(surface);
    }

    /// Switches to a surface whose framebuffer is already bound, and sets its viewport and scissor box.
    pub(super) fn draw_on(&mut self, surface: Surface) {
        self.surface = surface;
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        self.housekeep(|| unsafe {
            let [x, y, width, height] = surface.viewport;
            gl::Viewport(x, y, width, height);
            if let Some([x, y, width, height]) = surface.scissor {
                gl::Scissor(x, y, width, height);
                gl::Enable(gl::SCISSOR_TEST);
            } else {
                gl::Disable(gl::SCISSOR_TEST);
            }
        });
    }

    pub(super) fn clear(&mut self, [red, green, blue, alpha]: [f32; 4]) {
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe {
            call!(self, gl::ClearColor(red, green, blue, alpha));
            call!(self, gl::Clear(constant!(gl::COLOR_BUFFER_BIT)));
        }
    }
}

/// Whether the box around `corners` lies outside the one from `low` to `high`.
fn misses(corners: [Vec2; 4], low: Vec2, high: Vec2) -> bool {
    let least = corners.into_iter().fold(corners[0], Vec2::min);
    let most = corners.into_iter().fold(corners[0], Vec2::max);
    most.cmple(low).any() || least.cmpge(high).any()
}

/// Where and how [`Painter::draw_into`] draws.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Pass<'a> {
    pub(super) target: &'a Texture,
    viewport: [u32; 2],
    projection: Mat4,
    clear_color: Option<[f32; 4]>,
    stage: Option<Stage>,
    is_layer: bool,
    is_top_row_first: bool,
    culls_by_stage: bool,
    follows_window: bool,
}

impl<'a> Pass<'a> {
    /// A pass over the whole of a [`Texture::target`], in clip space, with no clearing.
    pub fn onto(target: &'a Texture) -> Self {
        let viewport = target.size_in_pixels();
        Self {
            target,
            viewport,
            projection: Mat4::IDENTITY,
            clear_color: None,
            stage: None,
            is_layer: false,
            is_top_row_first: false,
            culls_by_stage: false,
            follows_window: false,
        }
    }

    /// A pass as `CCRenderTexture` makes it. The target becomes a stage of its own size, with the content
    /// scale and engine of `like`. Drawing starts from that stage's origin, and the bottom row is at t = 0.
    pub fn render_texture(target: &'a Texture, like: &Stage) -> Result<Self> {
        let size = Vec2::from(target.size_in_pixels().map(|side| side as f32));
        let stage = Stage::new(size / like.content_scale(), like.content_scale())?;
        Ok(Self::onto(target)
            .on_stage(stage.with_projection(Projection::Orthographic).with_engine(like.engine())))
    }

    /// Sets the viewport to this width and height in pixels, from the target's origin.
    pub fn viewport(self, viewport: [u32; 2]) -> Self {
        Self { viewport, ..self }
    }

    /// Draws under this projection.
    pub fn projection(self, projection: Mat4) -> Self {
        Self { projection, ..self }
    }

    /// Clears the whole target first.
    pub fn clear(self, color: [f32; 4]) -> Self {
        Self { clear_color: Some(color), ..self }
    }

    /// Draws a small scene of its own on `stage`, from its origin. The result is a premultiplied
    /// image, top row first, and blend functions set inside do not leak out.
    pub fn layer(self, stage: Stage) -> Self {
        Self { is_top_row_first: true, ..self.on_stage(stage.for_texture()).premultiplied() }
    }

    /// Makes the result a premultiplied image that can be blended again, and keeps the blend
    /// functions that are set inside from leaking out. [`layer`](Self::layer) does this too.
    pub fn premultiplied(self) -> Self {
        Self { is_layer: true, ..self }
    }

    /// Skips every sprite that is off the stage, as cocos2d-x does, even if the projection shows it.
    pub fn cull_by_stage(self) -> Self {
        Self { culls_by_stage: true, ..self }
    }

    /// In a `Window`, gives the target as many pixels per point as the window has. Its size in
    /// points and its texture coordinates do not change, so the nodes that show it are not affected.
    pub(crate) fn follow_window(self) -> Self {
        Self { follows_window: true, ..self }
    }

    /// The same pass, for a target that the driver holds at this size.
    fn enlarged_to(self, pixels: [u32; 2]) -> Result<Self> {
        if pixels == self.target.size_in_pixels() {
            return Ok(self);
        }
        let stage = self.stage.map(|stage| stage.stretched_to(pixels)).transpose()?;
        Ok(Self { viewport: pixels, stage, ..self })
    }

    /// Draws on `stage`, from its origin, as the engine's own render texture does.
    pub(crate) fn on_stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), projection: stage.matrix(), ..self }
    }
}
