//! egui on a window. It paints after the canvas has been copied, so it never touches the scene.

use super::gl_window::GlWindow;
use super::no_driver;
use crate::base::Result;
use egui_glow::{Painter, glow};
use egui_winit::State;
use std::sync::Arc;
use winit::event::WindowEvent;

pub(crate) struct Overlay {
    input: State,
    painter: Painter,
}

impl Overlay {
    pub(crate) fn new(window: &mut GlWindow) -> Result<Self> {
        window.current()?;
        // SAFETY: the context is current, and each method below makes it so again before painting.
        let gl = unsafe {
            glow::Context::from_loader_function_cstr(|name| window.context.get_proc_address(name))
        };
        // No shader prefix, the detected GLSL version, and no dithering.
        let painter = Painter::new(Arc::new(gl), "", None, false).map_err(no_driver)?;

        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            style.visuals.override_text_color = Some(egui::Color32::from_gray(215))
        });
        // The window's layout decides the scale.
        context.options_mut(|options| options.zoom_with_keyboard = false);

        let scale = window.window().scale_factor() as f32;
        let max_side = painter.max_texture_side();
        let root = egui::ViewportId::ROOT;
        let input = State::new(context, root, window.window(), Some(scale), None, Some(max_side));
        Ok(Self { input, painter })
    }

    pub(crate) fn context(&self) -> &egui::Context {
        self.input.egui_ctx()
    }

    /// Sets the number of pixels to an egui point, from the next paint on.
    pub(crate) fn set_scale(&mut self, window: &GlWindow, scale: f32) {
        self.context().set_zoom_factor(scale / window.window().scale_factor() as f32);
    }

    /// Whether a text field has the keyboard.
    pub(crate) fn is_typing(&self) -> bool {
        let focused = self.context().memory(egui::Memory::focused);
        focused.is_some_and(|id| egui::TextEdit::load_state(self.context(), id).is_some())
    }

    pub(crate) fn event(&mut self, window: &GlWindow, event: &WindowEvent) {
        // Whether egui wants a repaint does not matter, since paints follow every event.
        let _ = self.input.on_window_event(window.window(), event);
    }

    pub(crate) fn paint(
        &mut self,
        window: &mut GlWindow,
        mut build: impl FnMut(&mut egui::Ui),
    ) -> Result<()> {
        let context = self.context().clone();
        let output = context.run(self.input.take_egui_input(window.window()), |context| {
            egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, &mut build);
        });
        self.input.handle_platform_output(window.window(), output.platform_output);

        let size = window.window().inner_size().into();
        let scale = output.pixels_per_point;
        let primitives = context.tessellate(output.shapes, scale);
        window.current()?;
        self.painter.paint_and_update_textures(size, scale, &primitives, &output.textures_delta);
        Ok(())
    }
}
