//! Ways to look inside the selected node: its mesh, its heights, and what a frame costs.

use super::session::Session;
use super::upload;
use crate::cli::plot;
use crate::platform::View;
use crate::scene_file::Sheet;
use egui::{Color32, Pos2, Rect, Sense, Shape, TextureHandle, Ui, pos2, vec2};
use glam::Vec2;
use std::time::Duration;

/// A finer mesh is drawn with every second line, or third, as it would otherwise be solid.
const MOST_LINES: usize = 128;
const HEIGHT_OF_VIEW: f32 = 150.0;

#[derive(Default)]
pub(super) struct Inspector {
    pub(super) wireframe: bool,
    pub(super) heights: bool,
    pub(super) notice: Option<String>,
    /// Running means: milliseconds to update and draw, and sixtieths of a second between frames.
    frame_ms: f32,
    ticks: f32,
    /// The height at full colour. It falls slowly, so that dying waves are seen to die.
    scale: f32,
    heat_map: Option<TextureHandle>,
    /// The node's index and the two switches, as of the last look.
    looked_at: (usize, bool, bool),
    mesh: Option<Sheet<Vec2>>,
    height_field: Option<Sheet<f32>>,
}

impl Inspector {
    pub(super) fn time_frame(&mut self, spent: Option<Duration>, ticks: u32) {
        if let Some(spent) = spent {
            self.frame_ms += 0.05 * (spent.as_secs_f32() * 1e3 - self.frame_ms);
        }
        self.ticks += 0.05 * (ticks as f32 - self.ticks);
    }

    /// Reads the node straight after a frame, since a touch can leave it in a state never drawn.
    pub(super) fn look(&mut self, session: &Session, is_new_frame: bool) {
        let (player, wanted) =
            (&session.show.player, (session.selected, self.wireframe, self.heights));
        let is_new_view = std::mem::replace(&mut self.looked_at, wanted) != wanted;
        if is_new_view || player.next_frame() <= 1 {
            self.scale = 0.0;
        } else if !is_new_frame {
            return;
        }
        let found = player
            .file()
            .nodes
            .get(wanted.0)
            .and_then(|entry| Some((&entry.description, player.node(wanted.0)?)));
        self.mesh = found
            .filter(|_| self.wireframe)
            .and_then(|(kind, node)| kind.wireframe.as_ref()?(node));
        self.height_field = found
            .filter(|_| self.heights)
            .and_then(|(kind, node)| kind.height_field.as_ref()?(node));
        self.scale = self
            .height_field
            .as_ref()
            .map_or(0.0, |sheet| plot::peak(sheet.values()))
            .max(self.scale * 0.99);
    }

    pub(super) fn timing(&self) -> String {
        format!("{:.1} ms, {:.0} Hz", self.frame_ms, 60.0 / self.ticks.max(1.0))
    }

    pub(super) fn draw_wireframe(&self, ui: &Ui, session: &Session, view: View) -> Option<()> {
        let (player, mesh) = (&session.show.player, self.mesh.as_ref()?);
        let to_world =
            player.scene().node_to_world_transform(session.show.node(session.selected)?.0)?;

        let in_points = |pixels: Vec2| Pos2::from((pixels / ui.pixels_per_point()).to_array());
        let place = |column: usize, row: usize| {
            let point =
                to_world.transform_point3(mesh.values()[row * mesh.columns() + column].extend(0.0));
            in_points(view.origin + view.size * player.file().stage().fraction_of(point.truncate()))
        };
        let thinned = |count: usize| {
            (0..count).filter(move |i| i % count.div_ceil(MOST_LINES) == 0 || i + 1 == count)
        };
        let (columns, rows) = (thinned(mesh.columns()), thinned(mesh.rows()));

        let painter = ui.painter().with_clip_rect(Rect::from_min_max(
            in_points(view.origin),
            in_points(view.origin + view.size),
        ));
        let line = |points: Vec<Pos2>| {
            Shape::line(points, (1.0, Color32::from_rgba_unmultiplied(255, 60, 160, 190)))
        };
        painter.extend(
            rows.clone()
                .map(|row| line(columns.clone().map(|column| place(column, row)).collect())),
        );
        painter.extend(
            columns.map(|column| line(rows.clone().map(|row| place(column, row)).collect())),
        );
        Some(())
    }

    pub(super) fn show_heights(&mut self, ui: &mut Ui) {
        if !self.heights {
            return;
        }
        let Some(sheet) = &self.height_field else {
            ui.weak("This node has no heights now. One of its settings may turn them on.");
            return;
        };
        let (area, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT_OF_VIEW), Sense::hover());
        if sheet.rows() == 1 {
            self.draw_curve(ui, area, sheet);
        } else {
            let heat_map =
                self.heat_map.insert(upload(ui.ctx(), &plot::heat_map(sheet, self.scale, None)));
            ui.painter().image(
                heat_map.id(),
                area,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        ui.weak(format!("full scale: {:.3}", self.scale));
    }

    fn draw_curve(&self, ui: &Ui, area: Rect, sheet: &Sheet<f32>) {
        let last = (sheet.columns() - 1).max(1) as f32;
        let point = |(column, height): (usize, &f32)| {
            area.lerp_inside(vec2(column as f32 / last, 0.5 - 0.48 * height / self.scale.max(1e-6)))
        };
        let points = sheet
            .values()
            .iter()
            .enumerate()
            .step_by(sheet.columns().div_ceil(1024))
            .map(point)
            .collect();
        ui.painter().rect_filled(area, 0.0, Color32::from_gray(16));
        ui.painter().add(Shape::line(points, (1.5, Color32::LIGHT_BLUE)));
    }
}
