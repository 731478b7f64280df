//! What a node draws with.

use super::objects::Objects;
use super::trace::{Argument, Object, call, constant};
use super::{BlendFunc, FixedFunction, Pass, Program, ProgramScope, Source, Trace, arrays};
use crate::base::limit::MAX_SIDE;
use crate::base::texture::Wrap;
use crate::base::{Error, Limit, Result, Stage, Texture};
use gl::types::{GLenum, GLint, GLsizei, GLuint};
use glam::{Mat4, Vec2, Vec4};
use std::marker::PhantomData;

/// Where draws land.
#[derive(Clone, Copy, Default)]
pub(super) struct Surface {
    pub(super) framebuffer: GLuint,
    pub(super) viewport: [GLint; 4],
    /// The part of a host's framebuffer that is ours.
    pub(super) scissor: Option<[GLint; 4]>,
    /// Nobody will look at it, so draws are checked and skipped.
    pub(super) unseen: bool,
    /// It will be blended again as an image; see [`Pass::layer`].
    pub(super) is_layer: bool,
}

/// One frame in progress, lent to [`Node::draw`](crate::Node::draw).
///
/// Under [`Renderer::null`](super::Renderer::null) every call checks its arguments and skips GL.
pub struct Painter<'frame> {
    /// `None` under the null renderer. While it is `Some`, its context is current.
    pub(super) objects: Option<&'frame mut Objects>,
    /// The textures being drawn into, outermost first.
    pub(super) open_targets: &'frame mut Vec<usize>,
    pub(super) surface: Surface,
    pub(super) stage: Stage,
    pub(super) projection: Mat4,
    /// Whether sprites are culled by the stage alone, as the engine does whatever the projection.
    pub(super) culls_by_stage: bool,
    pub(super) transform: Mat4,
    pub(super) blend_func: BlendFunc,
    pub(crate) trace: Option<&'frame mut Trace>,
    pub(super) stays_on_this_thread: PhantomData<*const ()>,
}

impl<'frame> Painter<'frame> {
    /// The stage being drawn: the scene's, or that of an enclosing layer.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// From the space of the node being drawn to the stage's.
    pub fn transform(&self) -> Mat4 {
        self.transform
    }

    pub(crate) fn set_transform(&mut self, transform: Mat4) {
        self.transform = transform;
    }

    /// The projection in force.
    pub fn projection(&self) -> Mat4 {
        self.projection
    }

    /// Replaces the projection until the frame or the enclosing pass ends.
    pub fn set_projection(&mut self, projection: Mat4) {
        (self.projection, self.culls_by_stage) = (projection, false);
    }

    /// Whether a quad with these corners on the stage cannot be seen.
    pub(crate) fn is_out_of_view(&self, corners: &[Vec2; 4]) -> bool {
        let misses = |corners: [Vec2; 4], low: Vec2, high: Vec2| {
            let [least, most] =
                [Vec2::min, Vec2::max].map(|pick| corners.into_iter().fold(corners[0], pick));
            most.cmple(low).any() || least.cmpge(high).any()
        };
        let project = |corner: Vec2| self.projection.project_point3(corner.extend(0.0)).truncate();
        misses(*corners, Vec2::ZERO, self.stage.size())
            && (self.culls_by_stage || misses(corners.map(project), Vec2::NEG_ONE, Vec2::ONE))
    }

    /// The blend function that a new scope starts with.
    pub fn blend_func(&self) -> BlendFunc {
        self.blend_func
    }

    /// Runs `draw` under `blend_func`, if there is one, and then goes back to the one before.
    #[inline]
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

    /// cocos2d's `GL::blendFunc`. It stays in force for later nodes, and into the next frame;
    /// a scope's own `blend_func` does not.
    pub fn set_blend_func(&mut self, blend_func: BlendFunc) {
        self.blend_func = blend_func;
    }

    /// Opens a scope for fixed-function drawing, as cocos2d-iphone 1.x does it.
    #[inline]
    pub fn fixed_function<'arrays>(&mut self) -> FixedFunction<'_, 'frame, 'arrays> {
        FixedFunction::open(self)
    }

    /// `glUseProgram`: opens a scope for drawing with `program`, compiling it on first use.
    #[inline]
    pub fn use_program<'arrays>(
        &mut self,
        program: &Program<impl Source>,
    ) -> Result<ProgramScope<'_, 'frame, 'arrays>> {
        ProgramScope::open(self, program)
    }

    /// Runs `draw` with its output going into a texture.
    pub fn draw_into(
        &mut self,
        pass: Pass<'_>,
        draw: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.refuse_open_target(pass.target)?;
        let [width, height] = pass.viewport.map(|side| side.min(MAX_SIDE) as GLsizei);
        let inner = Surface {
            framebuffer: self.framebuffer_of(pass.target)?,
            viewport: [0, 0, width, height],
            scissor: None,
            unseen: false,
            is_layer: pass.is_layer,
        };

        let Self { surface, stage, projection, culls_by_stage, transform, blend_func, .. } = *self;
        self.open_targets.push(pass.target.identity());
        self.bind_for_node(inner, &format_args!("/* {:?} */", pass.target));
        (self.projection, self.culls_by_stage) = (pass.projection, pass.culls_by_stage);
        if let Some(stage) = pass.stage {
            (self.stage, self.transform) = (stage, Mat4::IDENTITY);
        }
        if pass.is_layer {
            self.blend_func = BlendFunc::ALPHA_PREMULTIPLIED;
        }
        if let Some(color) = pass.clear_color {
            self.clear(color);
        }

        let drawn = draw(self);

        self.open_targets.pop();
        self.bind_for_node(surface, &"/* the one before */");
        (self.stage, self.projection, self.transform) = (stage, projection, transform);
        self.culls_by_stage = culls_by_stage;
        if pass.is_layer {
            self.blend_func = blend_func;
        }
        drawn
    }

    /// Reads a render target back, row by row from t = 0. It waits for the driver, so it is for
    /// tests and tools. The null renderer has nothing to read and gives `None`.
    pub fn read_target(&mut self, target: &Texture) -> Result<Option<Vec<Vec4>>> {
        let framebuffer = self.framebuffer_of(target)?;
        if self.objects.is_none() {
            return Ok(None);
        }
        let [width, height] = target.size_in_pixels();
        crate::base::limit::check_memory(
            "a copy of a render target",
            width as usize * height as usize * 20,
        )?;
        let mut pixels = vec![Vec4::ZERO; width as usize * height as usize];
        // SAFETY: the context is current with tight packing, and the buffer holds every pixel.
        unsafe {
            gl::BindFramebuffer(gl::READ_FRAMEBUFFER, framebuffer);
            let buffer = pixels.as_mut_ptr().cast();
            gl::ReadPixels(0, 0, width as GLsizei, height as GLsizei, gl::RGBA, gl::FLOAT, buffer);
        }
        Ok(Some(pixels))
    }

    /// Whether draws reach GL.
    #[inline]
    pub(super) fn is_live(&self) -> bool {
        self.objects.is_some() && !self.surface.unseen
    }

    /// Sets the state that a new scope starts from.
    #[inline]
    pub(super) fn begin_scope(&mut self, to_clip: Mat4) {
        if self.is_live() {
            self.end_scope();
            // SAFETY: live means that the context is current.
            unsafe { gl::LineWidth(1.0) };
            // The node has not asked for this one.
            let trace = self.trace.take();
            self.blend_func.apply(self);
            self.trace = trace;
        }
        if let Some(trace) = &mut self.trace {
            (trace.arrays, trace.to_clip) = (Default::default(), vec![to_clip]);
        }
    }

    #[inline]
    pub(super) fn end_scope(&self) {
        if self.is_live() {
            // SAFETY: live means that the context is current.
            unsafe { arrays::disable_all() };
        }
    }

    pub(super) fn line_width(&mut self, width: f32) -> Result<()> {
        Limit::new("line_width", 0.01, 1e4).check(width)?;
        // SAFETY: GL is called only if the painter is live, and no pointers are involved.
        unsafe { call!(self, gl::LineWidth(width)) };
        Ok(())
    }

    /// Binds a texture with its filter and wrap, and uploads it on first use.
    #[inline]
    pub(super) fn bind_texture(&mut self, unit: usize, texture: &Texture) -> Result<()> {
        self.refuse_open_target(texture)?;
        let filter = if texture.nearest { gl::NEAREST } else { gl::LINEAR };
        let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
            Wrap::Clamp => gl::CLAMP_TO_EDGE,
            Wrap::Repeat => gl::REPEAT,
            Wrap::Mirror => gl::MIRRORED_REPEAT,
        });
        let what = std::fmt::from_fn(|f| write!(f, "/* {texture:?} on unit {unit} */"));
        // SAFETY: with `objects`, the context is current and in the baseline state.
        unsafe {
            let names = self.objects.as_mut().map(|objects| {
                gl::ActiveTexture(gl::TEXTURE0 + unit as GLenum);
                objects.texture(texture)
            });
            let name = Object(names.transpose()?.map_or(0, |names| names.texture), &what);
            call!(even_unseen self, gl::BindTexture(constant!(gl::TEXTURE_2D), name));
            if self.objects.is_some() {
                gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_MIN_FILTER, filter as GLint);
                gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_MAG_FILTER, filter as GLint);
                gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_WRAP_S, wrap_s as GLint);
                gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_WRAP_T, wrap_t as GLint);
            }
        }
        Ok(())
    }

    #[inline]
    fn refuse_open_target(&self, texture: &Texture) -> Result<()> {
        if self.open_targets.contains(&texture.identity()) {
            return Err(Error::invalid("a node would draw into its own texture"));
        }
        Ok(())
    }

    pub(super) fn framebuffer_of(&mut self, target: &Texture) -> Result<GLuint> {
        if !target.is_target() {
            return Err(Error::invalid("only a `Texture::target` can be drawn into or read back"));
        }
        // SAFETY: with `objects`, the context is current and in the baseline state.
        self.objects
            .as_mut()
            .map_or(Ok(0), |objects| Ok(unsafe { objects.texture(target) }?.framebuffer))
    }

    /// A framebuffer is bound in an unseen frame too, so `call!` does not serve.
    fn bind_for_node(&mut self, surface: Surface, what: &dyn std::fmt::Display) {
        if let Some(trace) = &mut self.trace {
            let arguments = [constant!(gl::DRAW_FRAMEBUFFER).spelt(), Object(0, what).spelt()];
            trace.add("BindFramebuffer", &arguments);
        }
        self.bind(surface);
    }

    pub(super) fn bind(&mut self, surface: Surface) {
        self.surface = surface;
        if let Some(objects) = &self.objects {
            let [x, y, width, height] = surface.viewport;
            // SAFETY: the context is current.
            unsafe {
                if objects.extras.framebuffers {
                    gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, surface.framebuffer);
                }
                gl::Viewport(x, y, width, height);
                match surface.scissor {
                    Some([x, y, width, height]) => {
                        gl::Scissor(x, y, width, height);
                        gl::Enable(gl::SCISSOR_TEST);
                    }
                    None => gl::Disable(gl::SCISSOR_TEST),
                }
            }
        }
    }

    pub(super) fn clear(&mut self, [red, green, blue, alpha]: [f32; 4]) {
        // SAFETY: GL is called only if the painter is live, and no pointers are involved.
        unsafe {
            call!(self, gl::ClearColor(red, green, blue, alpha));
            call!(self, gl::Clear(constant!(gl::COLOR_BUFFER_BIT)));
        }
    }
}

impl std::fmt::Debug for Painter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Painter").field("stage", &self.stage).finish_non_exhaustive()
    }
}
