//! One GL context, or none.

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

/// What a frame is drawn on, and with.
pub(crate) struct FrameSetup<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) clock: &'a Clock,
    /// See [`Painter::window_scale`].
    pub(crate) window_scale: Option<Vec2>,
    pub(crate) clear_color: Option<[f32; 4]>,
    /// The function left by the frame before, updated for the frame after.
    pub(crate) blend_func: &'a mut BlendFunc,
    /// In place of the host's framebuffer and viewport.
    pub(crate) canvas: Option<&'a Texture>,
    /// Skips the frame, but no pass into a texture, since later frames may build on those.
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
    /// A renderer for the host's own context, which must be desktop OpenGL 2.1 or later with the
    /// compatibility profile. Any other gets an error that says what to ask for.
    ///
    /// Frames go to the framebuffer and viewport that the host has bound. They work whatever state
    /// the host left, and restore it.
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

    /// [`from_loader`](Self::from_loader), with only the cause for an error.
    pub(crate) unsafe fn load(
        get_proc_address: impl FnMut(&CStr) -> *const c_void,
    ) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let (info, extras) = unsafe { driver::load(get_proc_address) }?;
        Ok(Self { objects: Some(Objects::new(info, extras)), ..Self::null() })
    }

    /// A renderer with no GL behind it. Nodes draw as usual and every call is checked, so a scene
    /// yields its state arrays with no driver.
    pub fn null() -> Self {
        Self { objects: None, open_targets: Vec::new(), stays_on_this_thread: PhantomData }
    }

    /// What the driver says of itself. The null renderer has none.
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

    /// Saves the host's state and sets ours, until the result is dropped.
    pub(super) fn enter(&mut self) -> Result<Option<HostState>> {
        let Some(objects) = &mut self.objects else { return Ok(None) };
        // SAFETY: `from_loader`'s caller keeps the context current.
        unsafe {
            objects.free(false);
            HostState::enter(objects.extras).map(Some)
        }
    }

    pub(crate) fn frame(
        &mut self,
        setup: FrameSetup<'_>,
        draw: impl FnOnce(&mut Painter<'_>) -> Result<()>,
    ) -> Result<()> {
        let host = self.enter()?;
        // A panic in a node may have left some open.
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
            painter.bind(Surface { framebuffer, viewport, ..painter.surface }, &"");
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

        // What came before is housekeeping.
        painter.trace = setup.trace;
        let drawn = draw(&mut painter);
        *setup.blend_func = painter.blend_func;
        drawn
    }
}

/// Mesa stores a window top row first and a texture bottom row first, and the two round
/// differently. The captures come from a window; stored like one, the canvas gets their very pixels.
fn rasterise_like_a_window(painter: &Painter<'_>) {
    const FRAMEBUFFER_FLIP_Y_MESA: u32 = 0x8BBB;
    if painter.objects.as_ref().is_some_and(|objects| objects.extras.flip_y) {
        // SAFETY: the context is current and has the extension. Reads and blits allow for the flip.
        unsafe { gl::FramebufferParameteri(gl::DRAW_FRAMEBUFFER, FRAMEBUFFER_FLIP_Y_MESA, 1) };
    }
}
