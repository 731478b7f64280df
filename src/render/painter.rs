//! What a node draws with.

use super::objects::Objects;
use super::{BlendFunc, FixedFunction, Pass, Program, ProgramScope, arrays};
use crate::limit::MAX_SIDE;
use crate::{Error, Result, Stage, Texture};
use gl::types::{GLint, GLsizei, GLuint};
use glam::{Mat4, Vec4};
use std::marker::PhantomData;

/// Where draws land.
#[derive(Clone, Copy, Default)]
pub(super) struct Surface {
    pub(super) framebuffer: GLuint,
    pub(super) viewport: [GLint; 4],
    /// Nobody will look at it, so draws are checked and skipped.
    pub(super) unseen: bool,
    /// It will be blended again as a picture; see [`Pass::layer`].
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
    pub(super) transform: Mat4,
    pub(super) blend_func: BlendFunc,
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

    /// Replaces the projection until the frame or the enclosing pass ends.
    pub fn set_projection(&mut self, projection: Mat4) {
        self.projection = projection;
    }

    /// cocos2d's `GL::blendFunc`. It stays in force for later nodes, and into the next frame;
    /// a scope's own `blend_func` does not.
    pub fn set_blend_func(&mut self, blend_func: BlendFunc) {
        self.blend_func = blend_func;
    }

    /// Opens a scope for untextured fixed-function drawing, as cocos2d-iphone 1.x does it.
    #[inline]
    pub fn fixed_function<'arrays>(&mut self) -> FixedFunction<'_, 'frame, 'arrays> {
        FixedFunction::open(self)
    }

    /// `glUseProgram`: opens a scope for drawing with `program`, compiling it on first use.
    #[inline]
    pub fn use_program<'arrays>(
        &mut self,
        program: &Program,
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
            unseen: false,
            is_layer: pass.layer.is_some(),
        };

        let Self { surface, stage, projection, transform, blend_func, .. } = *self;
        self.open_targets.push(pass.target.identity());
        self.bind(inner);
        self.projection = pass.projection;
        if let Some(layer) = pass.layer {
            self.stage = layer;
            self.transform = Mat4::IDENTITY;
            self.blend_func = BlendFunc::ALPHA_PREMULTIPLIED;
        }
        if let Some(color) = pass.clear_color {
            self.clear(color);
        }

        let drawn = draw(self);

        self.open_targets.pop();
        self.bind(surface);
        (self.stage, self.projection, self.transform) = (stage, projection, transform);
        if pass.layer.is_some() {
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
    pub(super) fn begin_scope(&self) {
        self.end_scope();
        self.apply_blend_func(self.blend_func);
    }

    #[inline]
    pub(super) fn end_scope(&self) {
        if self.is_live() {
            // SAFETY: live means that the context is current.
            unsafe { arrays::disable_all() };
        }
    }

    #[inline]
    pub(super) fn apply_blend_func(&self, blend_func: BlendFunc) {
        if self.is_live() {
            // SAFETY: live means that the context is current.
            unsafe { blend_func.apply(self.surface.is_layer) };
        }
    }

    #[inline]
    pub(super) fn refuse_open_target(&self, texture: &Texture) -> Result<()> {
        if self.open_targets.contains(&texture.identity()) {
            return Err(Error::invalid("a node would draw into its own texture"));
        }
        Ok(())
    }

    pub(super) fn framebuffer_of(&mut self, target: &Texture) -> Result<GLuint> {
        if target.pixels().is_some() {
            return Err(Error::invalid("only a `Texture::target` can be drawn into or read back"));
        }
        // SAFETY: with `objects`, the context is current and in the baseline state.
        self.objects
            .as_mut()
            .map_or(Ok(0), |objects| Ok(unsafe { objects.texture(target) }?.framebuffer))
    }

    pub(super) fn bind(&mut self, surface: Surface) {
        self.surface = surface;
        if self.objects.is_some() {
            let [x, y, width, height] = surface.viewport;
            // SAFETY: the context is current, and had framebuffer objects to make this surface.
            unsafe {
                gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, surface.framebuffer);
                gl::Viewport(x, y, width, height);
            }
        }
    }

    pub(super) fn clear(&self, [red, green, blue, alpha]: [f32; 4]) {
        if self.is_live() {
            // SAFETY: live means that the context is current.
            unsafe {
                gl::ClearColor(red, green, blue, alpha);
                gl::Clear(gl::COLOR_BUFFER_BIT);
            }
        }
    }
}
