//! The short way to put a scene on the screen.

use super::event_loop::{App, run};
use super::gl_window::{GlWindow, View};
use crate::error::Result;
use crate::scene::Scene;
use glam::Vec2;
use winit::event::{MouseButton, WindowEvent};

const DT: f32 = 1.0 / 60.0;

/// What a [`Window`] tells its handler. Places are in scene points, y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A frame of this many seconds is about to be updated and drawn.
    Frame(f32),
    /// The left button went down here.
    Press(Vec2),
    /// The pointer moved here with the left button down.
    Drag(Vec2),
    /// A character was typed.
    Key(char),
}

/// A window that runs a scene at 60 frames a second, whatever the monitor's rate.
/// See `examples/pool.rs`.
#[derive(Clone, Debug)]
pub struct Window {
    title: String,
}

impl Window {
    /// A window with this title. It opens when it is run.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into() }
    }

    /// Shows `scene` until the window is closed, Escape is pressed or the handler fails.
    ///
    /// The window has the stage's size in points, and the stage takes the display's content scale.
    /// A process can do this once; on macOS, only from its main thread.
    pub fn run(
        self,
        mut scene: Scene,
        handler: impl FnMut(&mut Scene, Input) -> Result<()>,
    ) -> Result<()> {
        let stage = *scene.director().stage();
        let start = |window: &mut GlWindow| {
            scene
                .director_mut()
                .set_stage(stage.with_content_scale(window.window().scale_factor() as f32)?);
            Ok(Running { scene, handler, pointer: None, pressed: false })
        };
        run(&self.title, |_| stage.size(), start)
    }
}

struct Running<Handler> {
    scene: Scene,
    handler: Handler,
    pointer: Option<Vec2>,
    pressed: bool,
}

impl<Handler> Running<Handler> {
    fn view(&self, window: &GlWindow) -> View {
        View::fit(self.scene.director().stage().size_in_pixels(), window.size())
    }
}

impl<Handler: FnMut(&mut Scene, Input) -> Result<()>> App for Running<Handler> {
    fn event(&mut self, window: &mut GlWindow, event: &WindowEvent) -> Result<()> {
        let input = match event {
            WindowEvent::CursorMoved { position, .. } => {
                let fraction =
                    self.view(window).fraction(Vec2::new(position.x as f32, position.y as f32));
                self.pointer =
                    fraction.map(|fraction| self.scene.director().stage().point_at(fraction));
                self.pointer.filter(|_| self.pressed).map(Input::Drag)
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.pressed = state.is_pressed();
                self.pointer.filter(|_| self.pressed).map(Input::Press)
            }
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                event.text.as_ref().and_then(|text| text.chars().next()).map(Input::Key)
            }
            _ => None,
        };
        input.map_or(Ok(()), |input| (self.handler)(&mut self.scene, input))
    }

    fn tick(&mut self, window: &mut GlWindow, ticks: u32) -> Result<bool> {
        for tick in 1..=ticks {
            (self.handler)(&mut self.scene, Input::Frame(DT))?;
            self.scene.update(DT)?;
            window.draw(&mut self.scene, tick < ticks)?;
        }
        Ok(true)
    }

    fn paint(&mut self, window: &mut GlWindow) -> Result<()> {
        window.present(Some(self.view(window)))
    }
}
