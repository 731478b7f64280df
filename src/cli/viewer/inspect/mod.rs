//! Ways to look inside the selected node, in a column beside the panel and over the scene.

mod calls;
mod heights;
mod mesh;
#[cfg(test)]
mod tests;

use super::session::Session;
use crate::platform::View;
use crate::scene_file::Sheet;
use egui::{Pos2, Rect, RichText, Ui};
use glam::Vec2;
use heights::Heights;
use mesh::Mesh;
use std::time::Duration;

/// In the display's points.
pub(super) const WIDTH: f32 = 330.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Triangles,
    Warp,
    Heights,
    Calls,
}

#[derive(Default)]
pub(super) struct Inspector {
    /// The last place pointed at, as a fraction of the frame. It stays when the pointer leaves.
    pub(super) pointer: Option<Vec2>,
    pub(super) notice: Option<String>,
    tools: [bool; 4],
    /// Running means: milliseconds to update and draw, and sixtieths of a second between frames.
    frame_ms: f32,
    ticks: f32,
    /// The node's index and the tools, as of the last look.
    looked_at: (usize, [bool; 4]),
    mesh: Mesh,
    warp: Option<Sheet<Vec2>>,
    heights: Option<Heights>,
}

impl Inspector {
    pub(super) fn is_on(&self, tool: Tool) -> bool {
        self.tools[tool as usize]
    }

    pub(super) fn is_open(&self) -> bool {
        self.tools.contains(&true)
    }

    pub(super) fn toggle(&mut self, tool: Tool, session: &mut Session) {
        self.tools[tool as usize] ^= true;
        session.set_inspected(self.is_open());
    }

    /// Lets the scale of the heights shrink to those that there are now.
    pub(super) fn fit_scale(&mut self) {
        self.heights = None;
    }

    pub(super) fn time_frame(&mut self, spent: Option<Duration>, ticks: u32) {
        if let Some(spent) = spent {
            self.frame_ms += 0.05 * (spent.as_secs_f32() * 1e3 - self.frame_ms);
        }
        self.ticks += 0.05 * (ticks as f32 - self.ticks);
    }

    pub(super) fn timing(&self) -> String {
        format!("{:.1} ms, {:.0} Hz", self.frame_ms, 60.0 / self.ticks.max(1.0))
    }

    /// Reads the node straight after a frame, since a touch can leave it in a state never drawn.
    pub(super) fn look(&mut self, session: &mut Session, is_new_frame: bool) {
        let (index, before) = (session.selected, self.looked_at);
        self.looked_at = (index, self.tools);
        if !is_new_frame && before == self.looked_at {
            return;
        }
        (self.mesh, self.warp) = Default::default();
        let earlier = self.heights.take().filter(|_| before.0 == index);
        if !self.is_open() {
            return;
        }
        self.mesh = Mesh::of(&session.live.player, index);
        let at_rest = session.live.at_rest().map(|still| Mesh::of(still, index));
        self.mesh.at_rest = session.report(at_rest).map(Box::new);

        let player = &session.live.player;
        let Some((entry, node)) = player.file().nodes.get(index).zip(player.node(index)) else {
            return;
        };
        let kind = &entry.description;
        self.warp = kind.wireframe.as_ref().and_then(|read| read(node));
        let sheet = kind.height_field.as_ref().and_then(|read| read(node));
        self.heights = sheet.filter(|sheet| sheet.rows() > 0).map(|sheet| {
            let span = heights::span(&sheet, self.warp.as_ref(), node.base().content_size());
            Heights::new(sheet, span, player.next_frame().saturating_sub(1), earlier)
        });
    }

    /// Paints over the scene, which is at `view`.
    pub(super) fn overlay(&self, ui: &Ui, session: &Session, view: View) {
        let in_points = |pixels: Vec2| Pos2::from((pixels / ui.pixels_per_point()).to_array());
        let area = Rect::from_min_max(in_points(view.origin), in_points(view.origin + view.size));
        let painter = ui.painter().with_clip_rect(area);
        if self.is_on(Tool::Triangles) {
            self.mesh.paint(&painter, area, self.pointer);
        }
        let player = &session.live.player;
        let Some(to_world) = (session.live.node(session.selected))
            .and_then(|(handle, _)| player.scene().node_to_world_transform(handle))
        else {
            return;
        };
        let place = |in_node: Vec2| {
            let point = to_world.transform_point3(in_node.extend(0.0)).truncate();
            in_points(view.origin + view.size * player.file().stage().fraction_of(point))
        };
        if let Some(grid) = self.warp.as_ref().filter(|_| self.is_on(Tool::Warp)) {
            mesh::paint_warp(&painter, grid, place);
        }
        if let Some((heights, at)) = self.heights.as_ref().zip(self.pointer_in_node(session))
            && self.is_on(Tool::Heights)
        {
            painter.line_segment(heights.cut(at).map(place), (1.0, heights::CUT));
        }
    }

    /// The column of readings.
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session) {
        let Some(entry) = session.live.player.file().nodes.get(session.selected) else { return };
        let kind = &entry.description;
        let say_why_not = |ui: &mut Ui, has_reader: bool, what: &str| {
            ui.weak(match has_reader {
                true => format!("This node has no {what} now. A setting may turn that on."),
                false => format!("A {} has no {what}.", kind.name),
            });
        };
        if session.live.twin.is_some() {
            ui.weak("These readings are B's, on both sides of the wipe.");
        }
        let probe = self.probe(session);
        ui.scope(|ui| {
            // The plots below must not jump as the readings come and go.
            ui.set_min_height(104.0);
            match probe.is_empty() {
                true => ui.weak("Point at the water to read it. The wheel zooms."),
                false => ui.label(RichText::new(probe.join("\n")).monospace().size(11.0)),
            }
        });
        if self.is_on(Tool::Triangles) {
            ui.weak(self.mesh.summary());
        }
        if self.is_on(Tool::Warp) {
            match self.warp {
                Some(_) => drop(ui.weak("Pink: where the image under each vertex has gone.")),
                None => say_why_not(ui, kind.wireframe.is_some(), "mesh to warp"),
            }
        }
        if self.is_on(Tool::Heights) {
            ui.separator();
            let at = self.pointer_in_node(session);
            match &mut self.heights {
                Some(heights) => heights.show(ui, at),
                None => say_why_not(ui, kind.height_field.is_some(), "heights"),
            }
        }
        if self.is_on(Tool::Calls) {
            ui.separator();
            calls::show(ui, &session.live.player, session.selected);
        }
    }

    /// The numbers under the pointer, in lines.
    fn probe(&self, session: &Session) -> Vec<String> {
        let vertex = self.pointer.map(|pointer| self.mesh.probe(pointer));
        let height = self.heights.as_ref().zip(self.pointer_in_node(session));
        vertex.into_iter().chain(height.map(|(heights, at)| heights.probe(at))).flatten().collect()
    }

    fn pointer_in_node(&self, session: &Session) -> Option<Vec2> {
        let (player, (handle, _)) = (&session.live.player, session.live.node(session.selected)?);
        player.scene().convert_to_node_space(handle, player.file().stage().point_at(self.pointer?))
    }
}
