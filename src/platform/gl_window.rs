//! A window that shows a canvas.

use super::WindowContext;
use super::canvas::{Audience, Canvas, Frame};
use crate::base::{Result, Texture, Vec2};
use crate::scene::Scene;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::ModifiersState;
use winit::window::{Window, WindowAttributes};

/// Where in a window the scene appears, in pixels from the top-left corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub(crate) origin: Vec2,
    pub(crate) size: Vec2,
}

impl View {
    /// The largest rectangle of the frame's shape, in the middle of `area`.
    pub(crate) fn fit(picture: [u32; 2], area: Vec2) -> Self {
        let picture = Vec2::from(picture.map(|side| side as f32));
        let scale = (area / picture).min_element().max(0.0);
        // Within 2 pixels of the picture's size, do not scale. A rounded window size is not worth the blur.
        let size = if (picture * (scale - 1.0)).abs().max_element() <= 2.0 {
            picture
        } else {
            (picture * scale).round()
        };
        Self { origin: ((area - size) / 2.0).floor().max(Vec2::ZERO), size }
    }

    /// How far across and down the view a pixel is. Inside, both are from 0 to 1.
    pub(crate) fn fraction(self, pixel: Vec2) -> Vec2 {
        (pixel - self.origin) / self.size.max(Vec2::ONE)
    }
}

pub(crate) struct GlWindow {
    canvas: Canvas,
    /// A second frame, for showing two scenes at once.
    spare: Option<Texture>,
    pub(super) context: WindowContext,
    pub(crate) modifiers: ModifiersState,
}

impl GlWindow {
    pub(super) fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let context = WindowContext::open(event_loop, attributes)?;
        // SAFETY: a new context is current, and `current` makes it so before each later use.
        let canvas = unsafe { Canvas::new(|name| context.get_proc_address(name)) }?;
        Ok(Self { canvas, spare: None, context, modifiers: ModifiersState::empty() })
    }

    pub(crate) fn window(&self) -> &Window {
        &self.context.window
    }

    /// The window's inner size, in pixels.
    pub(crate) fn size(&self) -> Vec2 {
        let size = self.window().inner_size();
        Vec2::new(size.width as f32, size.height as f32)
    }

    /// Draws the scene on the canvas; see [`Canvas::draw`].
    pub(crate) fn draw(&mut self, scene: &mut Scene, audience: Audience) -> Result<()> {
        self.current()?.draw(scene, audience)
    }

    pub(crate) fn request_size(&self, size: winit::dpi::PhysicalSize<f32>) {
        // Where the size changes at once, as on Wayland, no event follows.
        if self.window().request_inner_size(size).is_some() {
            self.context.fit_to_window();
        }
    }

    /// The last frame drawn.
    pub(crate) fn read(&mut self) -> Result<Frame> {
        self.current()?.read()
    }

    /// Copies the canvas to `view`, if there is one, and clears the rest of the window.
    pub(crate) fn present(&mut self, view: Option<View>) -> Result<()> {
        let [width, height] = self.size().to_array().map(|pixels| pixels as i32);
        let Canvas { renderer, texture, .. } = self.current()?;
        let (Some(texture), Some(View { origin, size })) = (texture, view) else {
            renderer.clear_window(&[[0, 0, width, height]]);
            return Ok(());
        };

        // A view counts from the top of the window, and GL from the bottom.
        let [x, top] = origin.to_array().map(|pixels| pixels as i32);
        let [w, h] = size.to_array().map(|pixels| pixels as i32);
        let y = height - top - h;

        let below = [0, 0, width, y];
        let above = [0, y + h, width, top];
        let left = [0, y, x, h];
        let right = [x + w, y, width - x - w, h];
        renderer.clear_window(&[below, above, left, right]);
        renderer.present(texture, [x, y, w, h], None)
    }

    /// Swaps the canvas's texture with the spare one, so that the next draw leaves the last frame intact.
    pub(crate) fn swap_frames(&mut self) {
        std::mem::swap(&mut self.canvas.texture, &mut self.spare);
    }

    /// Copies the spare frame to `view`, clipped to the leftmost `right` pixels of the window.
    pub(crate) fn present_spare(&mut self, View { origin, size }: View, right: f32) -> Result<()> {
        let Some(spare) = self.spare.clone() else { return Ok(()) };
        let height = self.size().y;
        let place = [origin.x, height - origin.y - size.y, size.x, size.y].map(|it| it as i32);
        self.current()?.renderer.present(&spare, place, Some([right as i32, height as i32]))
    }

    /// Makes the context current, and returns the canvas.
    pub(super) fn current(&mut self) -> Result<&mut Canvas> {
        self.context.make_current()?;
        Ok(&mut self.canvas)
    }
}
