//! Ways to look inside the selected node, in a column beside the panel and over the stage.

mod calls;
mod chart;
mod heights;
mod mesh;
mod pin;

use super::history::History;
use super::layout::in_points;
use super::session::Session;
use crate::base::Vec2;
use crate::platform::View;
use crate::scene_file::{Description, Probe, Sheet};
use egui::{Color32, RichText, Ui, vec2};
use mesh::{Corner, Mesh};

/// The height reserved for the readings, in points, so that the plots below do not jump as they change.
const READINGS_HEIGHT: f32 = 132.0;

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(super) enum Tool {
    Triangles,
    Warp,
    Heights,
    Calls,
    Pin,
}

impl Tool {
    /// Whether the tool draws over the stage, and so is useful even with the panel hidden.
    pub(super) fn is_on_stage(self) -> bool {
        matches!(self, Self::Triangles | Self::Warp)
    }

    pub(super) fn applies_to(self, node: &Description) -> bool {
        match self {
            Self::Triangles | Self::Calls => true,
            Self::Warp => node.wireframe.is_some(),
            Self::Heights => node.height_field.is_some(),
            Self::Pin => node.is_water,
        }
    }
}

/// What the user has asked to see. The inspector reads the node again when any of this changes.
#[derive(Clone, Copy, Default, PartialEq)]
struct Request {
    node: usize,
    is_open: bool,
    is_pinned: bool,
    shows_triangles: bool,
}

#[derive(Default)]
pub(super) struct Inspector {
    /// The tools that are on. The latest comes first, so that it is visible without scrolling.
    tools: Vec<Tool>,
    /// The last place pointed at, as a fraction of the frame. It stays when the pointer leaves.
    pointer: Option<Vec2>,
    /// The place being read, in node space. A pin freezes both this and `corner`.
    in_node: Option<Vec2>,
    /// The vertex under the pointer, as a corner of one triangle.
    corner: Option<Corner>,
    /// As it was at the last `refresh`.
    request: Request,
    mesh: Mesh,
    warp: Option<Sheet<Vec2>>,
}

impl Inspector {
    pub(super) fn is_on(&self, tool: Tool) -> bool {
        self.tools.contains(&tool)
    }

    pub(super) fn is_open(&self) -> bool {
        !self.tools.is_empty()
    }

    pub(super) fn has_only_a_pin(&self) -> bool {
        self.tools == [Tool::Pin]
    }

    pub(super) fn toggle(&mut self, tool: Tool, session: &mut Session) {
        if self.is_on(tool) {
            self.tools.retain(|&known| known != tool);
        } else {
            self.tools.insert(0, tool);
        }
        session.is_inspected = self.is_open();
        if self.is_on(Tool::Heights) || self.is_on(Tool::Pin) {
            session.read_back_from_the_gpu();
        }
    }

    pub(super) fn point_at(&mut self, fraction: Vec2) {
        if !self.is_on(Tool::Pin) || self.pointer.is_none() {
            self.pointer = Some(fraction);
        }
    }

    /// Updates the inspector from the scene and the pointer. It is called in every tick.
    pub(super) fn refresh(&mut self, session: &mut Session, is_new_frame: bool) {
        let request = Request {
            node: session.selected,
            is_open: self.is_open(),
            is_pinned: self.is_on(Tool::Pin),
            shows_triangles: self.is_on(Tool::Triangles),
        };
        let before = std::mem::replace(&mut self.request, request);
        if request.node != before.node {
            session.remember_frame();
        }
        let triangles_before = self.mesh.triangles.len();
        if is_new_frame || request != before {
            self.read_node(session);
        }

        // A pin keeps its place. It also keeps its corner, until the number of triangles changes.
        let stays_pinned = request.is_pinned && before.is_pinned && request.node == before.node;
        if !stays_pinned || self.in_node.is_none() {
            self.in_node = self.pointer_in_node(session);
        }
        if !stays_pinned || triangles_before != self.mesh.triangles.len() {
            self.corner = self.pointer.and_then(|pointer| self.mesh.under(pointer));
        }
    }

    fn pointer_in_node(&self, session: &Session) -> Option<Vec2> {
        let player = &session.live.player;
        let in_scene = player.file().stage().point_at(self.pointer?);
        let (handle, _) = session.live.node(session.selected)?;
        player.scene().convert_to_node_space(handle, in_scene)
    }

    fn read_node(&mut self, session: &mut Session) {
        self.mesh = Mesh::default();
        self.warp = None;
        if !self.is_open() {
            return;
        }

        let index = session.selected;
        let player = &session.live.player;
        let Some(node) = player.node(index) else { return };
        self.warp =
            player.file().nodes[index].description.wireframe.as_ref().and_then(|read| read(node));
        if self.is_on(Tool::Triangles) {
            self.mesh = Mesh::of(player, index);
            let at_rest = session.live.at_rest().map(|still| Mesh::of(still, index));
            self.mesh.at_rest = session.report(at_rest).map(Box::new);
        }
    }

    fn probe(&self, history: &History) -> Option<Probe> {
        history.moments.last()?.probe(self.in_node?)
    }

    /// Paints the tools' overlays on one pane. `area` is the pane, and `view` is the whole zoomed frame.
    pub(super) fn overlay(&self, ui: &Ui, session: &Session, area: View, view: View) {
        if !self.is_open() {
            return;
        }
        let frame = in_points(view, ui);
        let painter = ui.painter().with_clip_rect(frame.intersect(in_points(area, ui)));
        if self.is_on(Tool::Triangles) {
            self.mesh.paint(&painter, frame, self.corner);
        }

        let player = &session.live.player;
        let Some((handle, _)) = session.live.node(session.selected) else { return };
        let Some(to_world) = player.scene().node_to_world_transform(handle) else { return };
        let place = |in_node: Vec2| {
            let in_scene = to_world.transform_point3(in_node.extend(0.0)).truncate();
            let fraction = player.file().stage().fraction_of(in_scene);
            frame.lerp_inside(vec2(fraction.x, fraction.y))
        };
        if self.is_on(Tool::Warp)
            && let Some(grid) = &self.warp
        {
            mesh::paint_warp(&painter, grid, place);
        }
        let Some(at) = self.probe(&session.history).map(|probe| probe.place) else { return };
        if self.is_on(Tool::Heights)
            && let Some(heights) = &session.history.heights
        {
            painter.line_segment(heights::cut(heights, at).map(place), (1.0, heights::CUT));
        }
        if self.is_on(Tool::Pin) {
            painter.circle_stroke(place(at), 7.0, (2.0, Color32::RED));
        }
    }

    /// The column of readings.
    pub(super) fn show(&self, ui: &mut Ui, session: &mut Session) {
        let Some(entry) = session.live.player.file().nodes.get(session.selected) else { return };
        let description = entry.description.clone();
        let probe = self.probe(&session.history);
        ui.add_space(6.0);
        if session.live.twin.is_some() {
            ui.weak("These readings are B's, on both sides of the wipe.");
        }
        ui.scope(|ui| {
            // Hide the readings above the list of GL calls, which does not use them and needs the room.
            if self.tools.first() == Some(&Tool::Calls) {
                return;
            }
            ui.set_min_height(READINGS_HEIGHT);
            if let Some((moment, probe)) = session.history.moments.last().zip(probe.as_ref()) {
                pin::show_now(ui, moment, probe, session.original().is_some());
            } else {
                ui.weak("Point at the water to read it. V pins the place. The wheel zooms.");
            }
        });

        // With the latest tool in its id, the column starts at the top again for each new one.
        let latest = self.tools.first();
        egui::ScrollArea::vertical().id_salt(("tools", latest)).auto_shrink(false).show(ui, |ui| {
            for &tool in &self.tools {
                ui.separator();
                self.show_tool(
                    ui,
                    tool,
                    &description,
                    probe.as_ref().map(|probe| probe.place),
                    session,
                );
            }
        });
    }

    /// `place` is where the readings are from.
    fn show_tool(
        &self,
        ui: &mut Ui,
        tool: Tool,
        node: &Description,
        place: Option<Vec2>,
        session: &mut Session,
    ) {
        let history = &mut session.history;
        match tool {
            Tool::Triangles => self.show_triangles(ui),
            Tool::Warp if self.warp.is_some() => {
                ui.weak(mesh::WARP_LEGEND);
            }
            Tool::Warp => show_lack(ui, tool, node, "mesh to warp"),
            Tool::Calls => calls::show(ui, &session.live.player, session.selected),
            Tool::Heights => match &history.heights {
                Some(heights) => heights::show(ui, heights, place, &mut history.reach),
                None => show_lack(ui, tool, node, "heights"),
            },
            Tool::Pin => match self.in_node {
                Some(at) => pin::show_over_time(ui, &history.moments, at),
                None => {
                    ui.weak("Point at the water.");
                }
            },
        }
    }

    fn show_triangles(&self, ui: &mut Ui) {
        let lines = self.corner.map_or(Vec::new(), |corner| self.mesh.probe(corner));
        ui.scope(|ui| {
            ui.set_min_height(54.0);
            ui.label(RichText::new(lines.join("\n")).monospace().size(11.0));
        });
        ui.weak(self.mesh.summary());
    }
}

/// Shows a message that the node has no `what`, such as "heights".
fn show_lack(ui: &mut Ui, tool: Tool, node: &Description, what: &str) {
    if tool.applies_to(node) {
        ui.weak(format!("This node has no {what} now. A setting or a call may give it some."));
    } else {
        ui.weak(format!("A {} has no {what}.", node.name));
    }
}
