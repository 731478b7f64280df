//! The renderer, which draws frames in one GL context, or runs them without GL.

use super::blend::BlendFunc;
use super::built_ins::Clock;
use super::driver::{self, DriverInfo};
use super::host_state::HostState;
use super::objects::Objects;
use super::painter::{Painter, Surface};
use super::trace::Trace;
use crate::base::{Error, Mat4, Result, Stage, Texture, Vec2};
use gl::types::GLsizei;
use std::ffi::{CStr, c_void};
use std::marker::PhantomData;

const WHAT_TO_ASK_FOR: &str = "ask for a desktop OpenGL 2.1 context with the compatibility profile \
    (in glutin: `with_profile(GlProfile::Compatibility)` and \
    `with_context_api(ContextApi::OpenGl(Some(Version::new(2, 1))))`)";

/// The target and the settings of one frame.
pub(crate) struct FrameSetup<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) clock: &'a Clock,
    /// See [`Painter::window_scale`].
    pub(crate) window_scale: Option<Vec2>,
    pub(crate) clear_color: Option<[f32; 4]>,
    /// The blend function that the previous frame left in force. This frame updates it for the next.
    pub(crate) blend_func: &'a mut BlendFunc,
    /// A texture to draw into, instead of the host's framebuffer and viewport.
    pub(crate) canvas: Option<&'a Texture>,
    /// Nobody will look at this frame, so draws to it are skipped. Draws into other textures
    /// are still made, since later frames may use the results.
    pub(crate) unseen: bool,
    pub(crate) trace: Option<&'a mut Trace>,
}

/// Draws scenes in one GL context, through [`Scene::draw`](crate::Scene::draw).
///
/// It owns every GL object it needs and makes each on first use. So after a lost context, drop the
/// renderer, make another and keep the scene. Dropping it makes no GL call; to free its objects in
/// a context that lives on, call [`destroy`](Self::destroy).
#[derive(Debug)]
pub struct Renderer {
    pub(super) objects: Option<Objects>,
    open_targets: Vec<usize>,
    stays_on_this_thread: PhantomData<*const ()>,
}

impl Renderer {
    /// Makes a renderer for the GL context of the host, which is the program that embeds this
    /// library. The context must be desktop OpenGL 2.1 or later with the compatibility profile.
    /// For any other context, the error says what to ask for.
    ///
    /// Frames go to the framebuffer and viewport that the host has bound. Drawing works
    /// whatever GL state the host left, and restores that state afterwards.
    ///
    /// # Errors
    /// [`Error::Driver`] unless the context is desktop OpenGL 2.1 or later with the compatibility
    /// profile.
    ///
    /// # Safety
    /// - The context is current on this thread now, and throughout every use of the renderer.
    /// - `get_proc_address` returns that context's entry points, or null. They are loaded once per
    ///   process, into the `gl` crate's globals, so they must stay valid and serve later contexts.
    pub unsafe fn from_loader(
        get_proc_address: impl FnMut(&CStr) -> *const c_void,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Self::load(get_proc_address) }
            .map_err(|cause| Error::Driver(format!("{cause}; {WHAT_TO_ASK_FOR}")))
    }

    /// Like [`from_loader`](Self::from_loader), with the same safety rules. The error gives
    /// only the cause, without the advice on which context to ask for.
    pub(crate) unsafe fn load(
        get_proc_address: impl FnMut(&CStr) -> *const c_void,
    ) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let (info, extras) = unsafe { driver::load(get_proc_address) }?;
        Ok(Self { objects: Some(Objects::new(info, extras)), ..Self::null() })
    }

    /// Makes a renderer that uses no GL. Nodes run their drawing code as usual, so a scene
    /// computes its state arrays without a driver.
    ///
    /// Most arguments are still checked, such as the range of a draw. The checks that need a
    /// driver are skipped: whether a shader compiles, the names and types of its uniforms, the
    /// names of its attributes, and the driver's limits on textures.
    pub fn null() -> Self {
        Self { objects: None, open_targets: Vec::new(), stays_on_this_thread: PhantomData }
    }

    /// Returns the driver's name, version and limits, or `None` for the null renderer.
    pub fn driver(&self) -> Option<&DriverInfo> {
        self.objects.as_ref().map(|objects| &objects.info)
    }

    /// Deletes the renderer's GL objects.
    pub fn destroy(self) {
        if let Some(mut objects) = self.objects {
            // SAFETY: `from_loader`'s caller keeps the context current; deleting needs no more.
            unsafe { objects.free(true) };
        }
    }

    /// Frees unused GL objects, saves the host's GL state and sets ours. Dropping the result
    /// restores the host's state. The null renderer returns `None`.
    pub(super) fn enter(&mut self) -> Result<Option<HostState>> {
        let Some(objects) = &mut self.objects else { return Ok(None) };
        // SAFETY: `from_loader`'s caller keeps the context current.
        unsafe {
            // `false` frees only the objects that nothing refers to any more.
            objects.free(false);
            HostState::enter(objects.extras).map(Some)
        }
    }

    /// Draws one frame: sets up its target, and runs `draw` with a painter for that target.
    pub(crate) fn frame(
        &mut self,
        setup: FrameSetup<'_>,
        draw: impl FnOnce(&mut Painter<'_>) -> Result<()>,
    ) -> Result<()> {
        let host = self.enter()?;
        // If a node panicked in an earlier frame, its targets may still be listed as open.
        self.open_targets.clear();
        let mut painter = Painter {
            objects: self.objects.as_mut(),
            open_targets: &mut self.open_targets,
            surface: Surface { unseen: setup.unseen, ..Surface::default() },
            stage: *setup.stage,
            projection: setup.stage.matrix(),
            culls_by_stage: false,
            transform: Mat4::IDENTITY,
            blend_func: *setup.blend_func,
            applied_blend_func: *setup.blend_func,
            in_place: None,
            clock: setup.clock,
            window_scale: setup.window_scale,
            node: None,
            trace: None,
            stays_on_this_thread: PhantomData,
        };
        if let Some(canvas) = setup.canvas {
            let [width, height] = canvas.size_in_pixels().map(|side| side as GLsizei);
            let framebuffer = painter.framebuffer_of(canvas)?;
            let viewport = setup.stage.viewport_in([0, 0, width, height]);
            let name_in_trace = "";
            painter.bind(Surface { framebuffer, viewport, ..painter.surface }, &name_in_trace);
            rasterise_like_a_window(&painter);
            painter.clear(setup.clear_color.unwrap_or([0.0, 0.0, 0.0, 1.0]));
        } else if let Some(host) = &host {
            // The host's viewport is the frame, and the rest of its framebuffer is not ours to touch.
            painter.draw_on(Surface {
                framebuffer: host.draw_framebuffer,
                viewport: setup.stage.viewport_in(host.viewport),
                scissor: Some(host.viewport),
                ..painter.surface
            });
            if let Some(color) = setup.clear_color {
                painter.clear(color);
            }
        }

        // The trace starts only now, so that it leaves out the setup calls above.
        painter.trace = setup.trace;
        let drawn = draw(&mut painter);
        *setup.blend_func = painter.blend_func;
        drawn
    }
}

/// Makes Mesa store the bound framebuffer top row first, as it stores a window. A texture is
/// normally stored bottom row first, and the rasteriser rounds differently in the two orders. The
/// captures were recorded from a window, so the canvas needs this to match their pixels exactly.
fn rasterise_like_a_window(painter: &Painter<'_>) {
    const FRAMEBUFFER_FLIP_Y_MESA: u32 = 0x8BBB;
    if painter.objects.as_ref().is_some_and(|objects| objects.extras.flip_y) {
        // SAFETY: the context is current and has the extension. Reads and blits allow for the flip.
        unsafe { gl::FramebufferParameteri(gl::DRAW_FRAMEBUFFER, FRAMEBUFFER_FLIP_Y_MESA, 1) };
    }
}
