//! Rendering with no window.

use super::OffscreenContext;
use super::canvas::{Audience, Canvas, Frame, take_turn};
use super::host_context::HostContext;
use crate::base::Result;
use crate::render::{DriverInfo, refuse_inside_frame};
use crate::scene::Scene;

/// A GL context with no window. On Linux it needs no display either.
///
/// Each call makes its context current on this thread, and afterwards restores any context that was
/// current before. Several may be open on different threads, but they draw one at a time.
///
/// ```
/// use cocos_water::{Headless, Rect, Scene, Stage, Waves1DNode};
///
/// let mut scene = Scene::new(Stage::new([64.0, 64.0], 1.0)?);
/// scene.add(Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 64.0, 32.0), 8, 0.99, 0.8)?)?;
/// let frame = Headless::new()?.render(&mut scene)?;
/// assert_eq!(frame.pixel(32, 8), Some([0, 0, 0]));
/// assert_ne!(frame.pixel(32, 56), Some([0, 0, 0]));
/// # Ok::<(), cocos_water::Error>(())
/// ```
pub struct Headless {
    canvas: Canvas,
    /// `None` only while being dropped.
    context: Option<OffscreenContext>,
}

impl Headless {
    /// Opens a context.
    ///
    /// # Errors
    /// [`Error::Driver`](crate::Error::Driver) if there is no usable driver; the message names the
    /// packages to install. It also fails while a frame is being drawn on this thread.
    pub fn new() -> Result<Self> {
        refuse_inside_frame()?;
        let _turn = take_turn();
        let _host = HostContext::set_aside();
        let context = OffscreenContext::new()?;
        // SAFETY: a new context is current, and `with_canvas` makes it so before each later use.
        let canvas = unsafe { Canvas::new(|name| context.get_proc_address(name)) }?;
        Ok(Self { canvas, context: Some(context) })
    }

    /// Information about the GL driver.
    pub fn driver(&self) -> &DriverInfo {
        &self.canvas.driver
    }

    /// Draws the scene and returns the frame. Any GL error is reported.
    pub fn render(&mut self, scene: &mut Scene) -> Result<Frame> {
        self.with_canvas(|canvas| {
            canvas.draw(scene, Audience::Seen)?;
            canvas.read()
        })
    }

    /// Draws the scene and waits for the driver, without reading the frame back.
    pub fn draw(&mut self, scene: &mut Scene) -> Result<()> {
        self.with_canvas(|canvas| canvas.draw(scene, Audience::Seen))
    }

    /// Call this in place of a draw whose frame is not wanted. The waves still take their step, and nodes
    /// still draw into their textures, so later frames are the same as if this one had been drawn.
    pub fn skip(&mut self, scene: &mut Scene) -> Result<()> {
        self.with_canvas(|canvas| canvas.draw(scene, Audience::Unseen))
    }

    /// Leaves the context current between calls, so that a benchmark does not time the switch. Each call
    /// restores the context that was current before it, which from now on is this one.
    pub(crate) fn stay_current(self) -> Result<Self> {
        self.make_current()?;
        Ok(self)
    }

    fn make_current(&self) -> Result<()> {
        match &self.context {
            Some(context) => context.make_current(),
            None => Ok(()),
        }
    }

    fn with_canvas<T>(&mut self, work: impl FnOnce(&mut Canvas) -> Result<T>) -> Result<T> {
        refuse_inside_frame()?;
        let turn = take_turn();
        let _host = HostContext::set_aside();
        self.make_current()?;
        // The canvas takes the lock itself for each draw and each read.
        drop(turn);
        work(&mut self.canvas)
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        let _turn = take_turn();
        self.context = None;
    }
}

impl std::fmt::Debug for Headless {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Headless").field(self.driver()).finish()
    }
}
