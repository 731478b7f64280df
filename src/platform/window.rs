//! A simple window that shows a scene and passes input to a handler.

use super::canvas::Audience;
use super::event_loop::{App, Start, run};
use super::gl_window::{GlWindow, View};
use super::input::{Button, Controls, Input, KeyCode, notches};
use crate::base::{Result, Vec2};
use crate::scene::Scene;
use winit::event::{MouseButton, WindowEvent};

const DT: f32 = 1.0 / 60.0;

/// A window that runs a scene at 60 frames a second, whatever the monitor's rate.
///
/// ```no_run
/// use cocos_water::{Input, Projection, Rect, Scene, Stage, Waves1DNode, Window};
///
/// let stage = Stage::new([480.0, 320.0], 1.0)?.with_projection(Projection::Orthographic);
/// let mut scene = Scene::new(stage);
/// let bounds = Rect::new(0.0, 0.0, 480.0, 160.0);
/// let sea = scene.add(Waves1DNode::init_with_bounds(bounds, 48, 0.99, 0.8)?)?;
///
/// Window::new("sea").run(scene, |scene, input| match input {
///     // A splash that is 20 points deep and 30 wide.
///     Input::Press(at) => scene[sea].make_splash(at.x, -20.0, 30.0),
///     _ => Ok(()),
/// })?;
/// # Ok::<(), cocos_water::Error>(())
/// ```
///
/// `examples/crates.rs` is a small game.
#[derive(Clone, Debug)]
pub struct Window {
    title: String,
}

impl Window {
    /// A window with this title. It opens when it is run.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into() }
    }

    /// Shows `scene` until the window is closed, Escape or a Mac's Cmd-Q is pressed, or the handler fails.
    ///
    /// The window opens at the stage's size in points, and the stage takes the display's content scale.
    /// At any size of window the stage keeps its shape, and is drawn at the window's own pixels.
    /// A process can do this once; on macOS, only from its main thread.
    ///
    /// # Errors
    /// [`Error::NoDisplay`](crate::Error::NoDisplay) if there is no display, and
    /// [`Error::Driver`](crate::Error::Driver) if it has no compatibility context. An error from
    /// the handler or from a node closes the window, and is returned.
    pub fn run(
        self,
        scene: Scene,
        mut handler: impl FnMut(&mut Scene, Input) -> Result<()>,
    ) -> Result<()> {
        self.run_with_controls(scene, |scene, input, _| handler(scene, input))
    }

    /// Like [`run`](Self::run), for a handler that asks which keys are held, or that wants to quit.
    pub fn run_with_controls(
        self,
        scene: Scene,
        handler: impl FnMut(&mut Scene, Input, &mut Controls) -> Result<()>,
    ) -> Result<()> {
        let size = scene.director().stage().size();
        let controls = Controls::default();
        let running =
            Running { scene, handler, controls, pointer: Vec2::NEG_ONE, scale: None, size: None };
        let start: Start<'_> = Box::new(|_window| Ok(Box::new(running)));
        run(&self.title, &|_display_scale, _screen| size, start)
    }
}

struct Running<Handler> {
    scene: Scene,
    handler: Handler,
    controls: Controls,
    /// The pointer's position as a fraction of the frame, since the camera may move under it. It is
    /// (-1, -1) when there is no pointer in the window.
    pointer: Vec2,
    /// The display's scale, as last reported to the handler.
    scale: Option<f32>,
    /// The window's size in pixels, as last reported to the handler.
    size: Option<Vec2>,
}

impl<Handler: FnMut(&mut Scene, Input, &mut Controls) -> Result<()>> Running<Handler> {
    fn view(&self, window: &GlWindow) -> View {
        View::fit(self.scene.director().stage().size_in_pixels(), window.size())
    }

    /// Tells the handler of a new scale or size. It polls the window, because no system sends an event
    /// for the initial values.
    fn follow(&mut self, window: &GlWindow) -> Result<()> {
        let scale = window.window().scale_factor() as f32;
        if self.scale != Some(scale) {
            self.scale = Some(scale);
            let stage = self.scene.director().stage().with_content_scale(scale)?;
            self.scene.director_mut().set_stage(stage);
            self.tell(Input::ContentScale(scale))?;
        }

        // A minimised window has no size, and a game should not lay itself out for that.
        let size = window.size();
        if self.size != Some(size) && size.min_element() >= 1.0 {
            self.size = Some(size);
            self.tell(Input::Resize(size))?;
        }
        Ok(())
    }

    /// Draws the scene at the size in pixels that it has in the window, so that the frame needs no scaling.
    fn draw(&mut self, window: &mut GlWindow, audience: Audience) -> Result<()> {
        let stage = *self.scene.director().stage();
        let view = View::fit(stage.size_in_pixels(), self.size.unwrap_or(Vec2::ONE));
        let stretched =
            stage.stretched_to(view.size.to_array().map(|side| side.max(1.0) as u32))?;
        let [_, _, width, height] = stretched.viewport();
        self.scene.window_scale = Some(Vec2::new(width as f32, height as f32) / stage.size());

        // The stage is the game's, so it is only changed for as long as the draw takes.
        self.scene.director_mut().set_stage(stretched);
        let drawn = window.draw(&mut self.scene, audience);
        self.scene.director_mut().set_stage(stage);
        drawn
    }

    fn pointer_on_stage(&self) -> Option<Vec2> {
        let is_inside = self.pointer == self.pointer.clamp(Vec2::ZERO, Vec2::ONE);
        if is_inside { Some(self.scene.point_at(self.pointer)) } else { None }
    }

    fn tell(&mut self, input: Input) -> Result<()> {
        self.controls.pointer = self.pointer_on_stage();
        let Self { handler, scene, controls, .. } = self;
        if controls.quit { Ok(()) } else { handler(scene, input, controls) }
    }

    /// Reports a key to the handler, but only if its state has changed. So auto-repeat sends no `KeyDown`.
    fn key(&mut self, key: KeyCode, is_down: bool) -> Result<()> {
        if self.controls.is_held(key) == is_down {
            return Ok(());
        }
        if is_down {
            self.controls.keys.insert(key);
            self.tell(Input::KeyDown(key))
        } else {
            self.controls.keys.remove(&key);
            self.tell(Input::KeyUp(key))
        }
    }

    /// Reports a button to the handler. A press counts only on the stage, but a release counts anywhere.
    fn button(&mut self, button: Button, is_down: bool) -> Result<()> {
        if self.controls.is_button_held(button) == is_down {
            return Ok(());
        }
        if is_down {
            let Some(at) = self.pointer_on_stage() else { return Ok(()) };
            self.controls.buttons.insert(button);
            self.tell(Input::ButtonDown(button, at))?;
            if button == Button::Left {
                self.tell(Input::Press(at))?;
            }
        } else {
            let at = self.scene.point_at(self.pointer);
            self.controls.buttons.remove(&button);
            self.tell(Input::ButtonUp(button, at))?;
            if button == Button::Left {
                self.tell(Input::Release(at))?;
            }
        }
        Ok(())
    }
}

impl<Handler: FnMut(&mut Scene, Input, &mut Controls) -> Result<()>> App for Running<Handler> {
    fn event(&mut self, window: &mut GlWindow, event: &WindowEvent) -> Result<()> {
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer =
                    self.view(window).fraction(Vec2::new(position.x as f32, position.y as f32));
                let Some(at) = self.pointer_on_stage() else { return Ok(()) };
                if self.controls.is_button_held(Button::Left) {
                    self.tell(Input::Drag(at))
                } else {
                    self.tell(Input::Hover(at))
                }
            }
            WindowEvent::CursorLeft { .. } if self.controls.buttons.is_empty() => {
                self.pointer = Vec2::NEG_ONE;
                Ok(())
            }
            WindowEvent::MouseInput { state, button, .. } => match button {
                MouseButton::Left => self.button(Button::Left, state.is_pressed()),
                MouseButton::Middle => self.button(Button::Middle, state.is_pressed()),
                MouseButton::Right => self.button(Button::Right, state.is_pressed()),
                _ => Ok(()),
            },
            WindowEvent::MouseWheel { delta, .. } => self.tell(Input::Wheel(notches(delta))),
            WindowEvent::KeyboardInput { ref event, .. } => {
                let is_down = event.state.is_pressed();
                if let Some(key) = KeyCode::of(event.physical_key) {
                    self.key(key, is_down)?;
                }
                let typed = event.text.as_ref().and_then(|text| text.chars().next());
                if is_down && let Some(letter) = typed {
                    self.tell(Input::Key(letter))?;
                }
                Ok(())
            }
            WindowEvent::Focused(false) => {
                for key in self.controls.keys.clone() {
                    self.key(key, false)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn tick(&mut self, window: &mut GlWindow, ticks: u32) -> Result<bool> {
        self.follow(window)?;
        for tick in 1..=ticks {
            self.tell(Input::Frame(DT))?;
            self.scene.update(DT)?;
            // When catching up, only the last frame is shown.
            let audience = if tick < ticks { Audience::Unseen } else { Audience::Seen };
            self.draw(window, audience)?;
        }
        Ok(!self.controls.quit)
    }

    fn paint(&mut self, window: &mut GlWindow) -> Result<()> {
        window.present(Some(self.view(window)))
    }
}
