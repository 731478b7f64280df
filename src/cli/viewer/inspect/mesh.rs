//! The triangles that a node really drew, as the trace has them, and the warp of its image.

use crate::base::{Vec2, Vec4};
use crate::cli::viewer::history::draws;
use crate::render::{Draw, Primitive};
use crate::scene_file::{Player, Sheet};
use egui::{Color32, Painter, Pos2, Rect, Shape, vec2};

/// More than these in view would be a solid colour, and slow.
const MOST_OUTLINED: usize = 40_000;
/// A finer grid is drawn with every second line, or third, as it would otherwise be solid.
const MOST_LINES: usize = 128;
pub(super) const WARP_LEGEND: &str = "Pink: where the image under each vertex has gone.";
const EDGE: Color32 = Color32::from_black_alpha(90);
const LIT_STRIP: Color32 = Color32::from_rgba_premultiplied(100, 80, 0, 100);
const LIT_TRIANGLE: Color32 = Color32::from_rgba_premultiplied(120, 40, 0, 120);

/// The index of a triangle, and which of its corners.
pub(super) type Corner = (usize, usize);

#[derive(Default)]
pub(super) struct Mesh {
    /// Each with the text of its call.
    draws: Vec<(String, Draw)>,
    pub(super) triangles: Vec<Triangle>,
    /// The same node on still water.
    pub(super) at_rest: Option<Box<Mesh>>,
}

pub(super) struct Triangle {
    draw: usize,
    /// Counts up with each call, and at each join of two strips within a call.
    strip: usize,
    vertices: [u32; 3],
    /// As fractions of the frame, from its top-left corner.
    corners: [Vec2; 3],
}

impl Triangle {
    fn contains(&self, point: Vec2) -> bool {
        let [a, b, c] = self.corners;
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
        sides.iter().all(|&side| side >= 0.0) != sides.iter().all(|&side| side <= 0.0)
    }
}

impl Mesh {
    pub(super) fn of(player: &Player, node: usize) -> Self {
        let draws: Vec<_> = draws(player, node).map(|it| (it.0.clone(), it.1.clone())).collect();
        let stage = player.file().stage();
        let [x, y, width, height] = stage.viewport().map(|pixels| pixels as f32);
        let frame = Vec2::from(stage.size_in_pixels().map(|side| side as f32));
        let (mut triangles, mut strip) = (Vec::new(), 0);
        for (index, (_, draw)) in draws.iter().enumerate() {
            let corner = |vertex: u32| {
                let position = draw.positions.get(vertex as usize).unwrap_or(&Vec4::NAN);
                let clip = draw.to_clip * *position;
                let share = (Vec2::new(clip.x, clip.y) / clip.w + 1.0) / 2.0;
                Vec2::new(x + share.x * width, frame.y - y - share.y * height) / frame
            };
            for vertices @ [a, b, c] in triples(draw) {
                let corners = vertices.map(corner);
                if a == b || b == c || a == c {
                    strip += 1;
                } else if corners.iter().all(|corner| corner.is_finite()) {
                    triangles.push(Triangle { draw: index, strip, vertices, corners });
                }
            }
            strip += 1;
        }
        Self { draws, triangles, at_rest: None }
    }

    pub(super) fn summary(&self) -> String {
        let count = self.triangles.len();
        let zoom = if count > MOST_OUTLINED { " Zoom in to see them." } else { "" };
        match (count, self.draws.len()) {
            (0, _) => "This node drew no triangles on the screen.".to_owned(),
            (count, 1) => format!("{count} triangles in one call.{zoom}"),
            (count, calls) => format!("{count} triangles in {calls} calls.{zoom}"),
        }
    }

    /// The nearest corner of the topmost triangle under the pointer.
    pub(super) fn under(&self, pointer: Vec2) -> Option<Corner> {
        let index = self.triangles.iter().rposition(|triangle| triangle.contains(pointer))?;
        let distance = |&corner: &usize| self.triangles[index].corners[corner].distance(pointer);
        Some((index, (0..3).min_by(|a, b| distance(a).total_cmp(&distance(b)))?))
    }

    pub(super) fn probe(&self, (index, corner): Corner) -> Vec<String> {
        let Triangle { draw, vertices, .. } = self.triangles[index];
        let ((call, draw), vertex) = (&self.draws[draw], vertices[corner] as usize);
        let [x, y, z, _] = draw.positions[vertex].to_array();
        let depth = if z == 0.0 { String::new() } else { format!(", {z:.2}") };
        let mut lines = vec![call.clone(), format!("vertex {vertex} at ({x:.2}, {y:.2}{depth})")];
        let at_rest = self.at_rest.as_ref().and_then(|still| still.tex_coord_like(draw, vertex));
        for (when, coordinate) in [("at rest", at_rest), ("now", draw.tex_coords.get(vertex))] {
            lines.extend(coordinate.map(|it| format!("s, t {when:7} ({:.5}, {:.5})", it.x, it.y)));
        }
        lines
    }

    /// The kernels order their vertices differently, so one is found by its place. Only where the
    /// vertices themselves move does it go by its index.
    fn tex_coord_like(&self, other: &Draw, vertex: usize) -> Option<&Vec4> {
        let (_, draw) = self.draws.last()?;
        draw.tex_coords.get(match draw.positions.len() == other.positions.len() {
            true => vertex,
            false => draw.positions.iter().position(|&place| place == other.positions[vertex])?,
        })
    }

    /// `area` is where the whole frame is.
    pub(super) fn paint(&self, painter: &Painter, area: Rect, corner: Option<Corner>) {
        let place = |corner: Vec2| area.lerp_inside(vec2(corner.x, corner.y));
        let in_view: Vec<_> = (self.triangles.iter())
            .map(|triangle| (triangle.strip, triangle.corners.map(place)))
            .filter(|(_, corners)| Rect::from_points(corners).intersects(painter.clip_rect()))
            .collect();
        // One mesh of our own is many times cheaper than a shape for each line.
        let mut shapes = egui::Mesh::default();
        let mut fill = |corners: [Pos2; 3], color: Color32| {
            let first = shapes.vertices.len() as u32;
            for corner in corners {
                shapes.colored_vertex(corner, color);
            }
            shapes.add_triangle(first, first + 1, first + 2);
        };
        let under = corner.map(|(index, corner)| (&self.triangles[index], corner));
        let has_strips = self.triangles.last().is_some_and(|last| last.strip > 0);
        let outlined = if in_view.len() > MOST_OUTLINED { &[] } else { &in_view[..] };
        for &(strip, corners @ [a, b, c]) in outlined {
            if under.is_some_and(|(lit, _)| lit.strip == strip) && has_strips {
                fill(corners, LIT_STRIP);
            }
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let half = (to - from).normalized().rot90() / 2.0;
                fill([from - half, from + half, to + half], EDGE);
                fill([from - half, to + half, to - half], EDGE);
            }
        }
        if let Some((lit, _)) = under {
            fill(lit.corners.map(place), LIT_TRIANGLE);
        }
        painter.add(shapes);
        if let Some((lit, corner)) = under {
            painter.circle(place(lit.corners[corner]), 3.5, Color32::WHITE, (1.0, Color32::BLACK));
        }
    }
}

/// The vertices of each triangle.
fn triples(draw: &Draw) -> impl Iterator<Item = [u32; 3]> {
    let (step, is_fan) = match draw.mode {
        Primitive::Triangles => (3, false),
        _ => (1, draw.mode == Primitive::TriangleFan),
    };
    let is_filled = is_fan || matches!(draw.mode, Primitive::Triangles | Primitive::TriangleStrip);
    let windows = draw.indices.windows(3).step_by(step).filter(move |_| is_filled);
    windows.map(move |three| [if is_fan { draw.indices[0] } else { three[0] }, three[1], three[2]])
}

/// The grid of a node type's `wireframe`, which shows where the image has gone.
pub(super) fn paint_warp(painter: &Painter, grid: &Sheet<Vec2>, place: impl Fn(Vec2) -> Pos2) {
    let at = |column: usize, row: usize| place(grid.values()[row * grid.columns() + column]);
    let thinned = |count: usize| {
        (0..count).filter(move |i| i % count.div_ceil(MOST_LINES) == 0 || i + 1 == count)
    };
    let (columns, rows) = (thinned(grid.columns()), thinned(grid.rows()));
    let stroke = (1.0, Color32::from_rgba_unmultiplied(255, 60, 160, 190));
    let across = rows.clone().map(|row| columns.clone().map(|column| at(column, row)).collect());
    let up = columns.clone().map(|column| rows.clone().map(|row| at(column, row)).collect());
    painter.extend(across.chain(up).map(|points| Shape::line(points, stroke)));
}
