//! Ways to look inside the selected node, in a column beside the panel and over the scene.

mod calls;
mod chart;
mod heights;
mod mesh;
mod pin;

use super::session::Session;
use crate::base::Vec2;
use crate::platform::View;
use crate::scene_file::Sheet;
use egui::{Color32, Pos2, Rect, RichText, Ui};
use heights::Heights;
use mesh::{Corner, Mesh};

/// In the display's points.
pub(super) const WIDTH: f32 = 330.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Triangles,
    Warp,
    Heights,
    Calls,
    Pin,
}

#[derive(Default)]
pub(super) struct Inspector {
    /// Those that are on. The latest comes first, so that it is in view.
    pub(super) tools: Vec<Tool>,
    /// The last place pointed at, as a fraction of the frame. It stays when the pointer leaves.
    pointer: Option<Vec2>,
    /// What is being read: a vertex, and a place in node space. A pin holds both as they move.
    corner: Option<Corner>,
    in_node: Option<Vec2>,
    /// The node's index, and whether the inspector was open and pinned, as of the last look.
    looked_at: (usize, bool, bool),
    mesh: Mesh,
    warp: Option<Sheet<Vec2>>,
    heights: Option<Heights>,
}

impl Inspector {
    pub(super) fn is_on(&self, tool: Tool) -> bool {
        self.tools.contains(&tool)
    }

    pub(super) fn is_open(&self) -> bool {
        !self.tools.is_empty()
    }

    pub(super) fn toggle(&mut self, tool: Tool, session: &mut Session) {
        match self.is_on(tool) {
            true => self.tools.retain(|&it| it != tool),
            false => self.tools.insert(0, tool),
        }
        session.is_inspected = self.is_open();
    }

    pub(super) fn point_at(&mut self, fraction: Vec2) {
        self.pointer = self.pointer.filter(|_| self.is_on(Tool::Pin)).or(Some(fraction));
    }

    /// Keeps up with the scene and the pointer.
    pub(super) fn look(&mut self, session: &mut Session, is_new_frame: bool) {
        let now @ (index, _, is_pinned) = (session.selected, self.is_open(), self.is_on(Tool::Pin));
        let (before, triangles) =
            (std::mem::replace(&mut self.looked_at, now), self.mesh.triangles.len());
        if before.0 != index {
            session.history.add(&session.live.player, index);
        }
        if is_new_frame || before != now {
            self.read_node(session);
        }
        if !is_pinned
            || before != now
            || triangles != self.mesh.triangles.len()
            || self.in_node.is_none()
        {
            let player = &session.live.player;
            self.corner = self.pointer.and_then(|pointer| self.mesh.under(pointer));
            let at = self.pointer.map(|pointer| player.file().stage().point_at(pointer));
            let node = session.live.node(index);
            self.in_node = node.and_then(|it| player.scene().convert_to_node_space(it.0, at?));
        }
    }

    fn read_node(&mut self, session: &mut Session) {
        (self.mesh, self.warp, self.heights) = Default::default();
        let (index, player) = (session.selected, &session.live.player);
        let entry = player.file().nodes.get(index).filter(|_| self.is_open());
        let Some(node) = entry.and_then(|_| player.node(index)) else { return };
        self.warp = entry.and_then(|it| it.description.wireframe.as_ref()?(node));
        // Not the node's own, since a touch can leave it in a state that was never drawn.
        let sheet = session.history.moments.last().and_then(|now| now.heights.clone());
        let size = node.base().content_size();
        self.heights = sheet.map(|sheet| Heights::new(sheet, self.warp.as_ref(), size));
        self.mesh = Mesh::of(player, index);
        let at_rest = session.live.at_rest().map(|still| Mesh::of(still, index));
        self.mesh.at_rest = session.report(at_rest).map(Box::new);
    }

    /// Paints over the scene, which is at `view`.
    pub(super) fn overlay(&self, ui: &Ui, session: &Session, view: View) {
        let in_points = |pixels: Vec2| Pos2::from((pixels / ui.pixels_per_point()).to_array());
        let area = Rect::from_min_max(in_points(view.origin), in_points(view.origin + view.size));
        let painter = ui.painter().with_clip_rect(area);
        if self.is_on(Tool::Triangles) {
            self.mesh.paint(&painter, area, self.corner);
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
        let Some(at) = self.in_node else { return };
        if let Some(heights) = self.heights.as_ref().filter(|_| self.is_on(Tool::Heights)) {
            painter.line_segment(heights.cut(at).map(place), (1.0, heights::CUT));
        }
        if self.is_on(Tool::Pin) {
            painter.circle_stroke(place(at), 7.0, (2.0, Color32::RED));
        }
    }

    /// The column of readings.
    pub(super) fn show(&self, ui: &mut Ui, session: &mut Session) {
        let Session { live, history, selected, .. } = session;
        let Some(entry) = live.player.file().nodes.get(*selected) else { return };
        let kind = &entry.description;
        let cell = self.heights.as_ref().and_then(|heights| heights.cell(self.in_node?));
        let mut probe = self.corner.map_or(Vec::new(), |corner| self.mesh.probe(corner));
        probe.extend(self.heights.as_ref().and_then(|heights| heights.probe(cell?)));
        if live.twin.is_some() {
            ui.weak("These readings are B's, on both sides of the wipe.");
        }
        ui.scope(|ui| {
            // The plots below must not jump as the readings come and go.
            ui.set_min_height(66.0);
            match probe.is_empty() {
                true => ui.weak("Point at the water to read it. V pins it. The wheel zooms."),
                false => ui.label(RichText::new(probe.join("\n")).monospace().size(11.0)),
            }
        });
        let lacks = |has_reader: bool, what: &str| match has_reader {
            true => format!("This node has no {what} now. A setting may turn that on."),
            false => format!("A {} has no {what}.", kind.name),
        };
        let say = |ui: &mut Ui, text: &str| drop(ui.weak(text));
        for tool in &self.tools {
            ui.separator();
            match (tool, &self.heights) {
                (Tool::Triangles, _) => say(ui, &self.mesh.summary()),
                (Tool::Warp, _) if self.warp.is_some() => say(ui, mesh::WARP_LEGEND),
                (Tool::Warp, _) => say(ui, &lacks(kind.wireframe.is_some(), "mesh to warp")),
                (Tool::Calls, _) => calls::show(ui, &live.player, *selected),
                (Tool::Heights | Tool::Pin, None) if kind.is_setting("read_back") => {
                    say(ui, "Tick `read_back`, and the next frame brings its heights from the GPU.")
                }
                (Tool::Heights, Some(heights)) => heights.show(ui, cell, &mut history.reach),
                (Tool::Heights, None) => say(ui, &lacks(kind.height_field.is_some(), "heights")),
                (Tool::Pin, _) => {
                    let vertex = self.corner.and_then(|corner| self.mesh.in_last_array(corner));
                    pin::show(ui, &history.moments, cell, vertex)
                }
            }
        }
    }
}
