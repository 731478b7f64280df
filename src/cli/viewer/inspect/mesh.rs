//! The triangles that a node really drew, as the trace has them, and the warp of its image.

use crate::base::{Stage, Vec2, Vec4};
use crate::cli::viewer::history::draws;
use crate::render::{Draw, Primitive};
use crate::scene_file::{Player, Sheet};
use egui::{Color32, Painter, Pos2, Rect, Shape, vec2};

/// With more triangles in view, none is outlined: the lines would merge into a solid colour, and be slow.
const MOST_OUTLINED: usize = 40_000;
/// A finer grid is drawn with every second line, or third, as it would otherwise be solid.
const MOST_LINES: usize = 128;
pub(super) const WARP_LEGEND: &str = "Pink: where the image under each vertex has gone.";
const EDGE: Color32 = Color32::from_black_alpha(90);
const LIT_STRIP: Color32 = Color32::from_rgba_premultiplied(100, 80, 0, 100);
const LIT_TRIANGLE: Color32 = Color32::from_rgba_premultiplied(120, 40, 0, 120);

/// One corner of one of a mesh's triangles.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    triangle: usize,
    /// 0, 1 or 2.
    which: usize,
}

#[derive(Default)]
pub(super) struct Mesh {
    /// Each draw, with the text of its GL call.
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
    /// The corners in the window, when the whole frame covers `area`.
    fn corners_in(&self, area: Rect) -> [Pos2; 3] {
        self.corners.map(|corner| area.lerp_inside(vec2(corner.x, corner.y)))
    }

    fn contains(&self, point: Vec2) -> bool {
        let [a, b, c] = self.corners;
        // A point inside is on the same side of all three edges. A flat triangle has no inside.
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
        sides.iter().all(|&side| side >= 0.0) != sides.iter().all(|&side| side <= 0.0)
    }
}

impl Mesh {
    pub(super) fn of(player: &Player, node: usize) -> Self {
        let draws: Vec<_> =
            draws(player, node).map(|(call, draw)| (call.clone(), draw.clone())).collect();
        let stage = player.file().stage();
        let mut triangles = Vec::new();
        let mut strip = 0;
        for (index, (_, draw)) in draws.iter().enumerate() {
            for vertices in triples(draw) {
                let [a, b, c] = vertices;
                let corners = vertices.map(|vertex| place_in_frame(draw, vertex, stage));
                // A repeated vertex is how one strip is joined to the next.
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
        let distances = self.triangles[index].corners.map(|corner| corner.distance(pointer));
        let which = (0..3).min_by(|&a, &b| distances[a].total_cmp(&distances[b]))?;
        Some(Corner { triangle: index, which })
    }

    /// Lines of text about the vertex at a corner.
    pub(super) fn probe(&self, corner: Corner) -> Vec<String> {
        let triangle = &self.triangles[corner.triangle];
        let (call, draw) = &self.draws[triangle.draw];
        let vertex = triangle.vertices[corner.which] as usize;
        let [x, y, z, _] = draw.positions[vertex].to_array();
        let depth = if z == 0.0 { String::new() } else { format!(", {z:.2}") };
        let mut lines = vec![call.clone(), format!("vertex {vertex} at ({x:.2}, {y:.2}{depth})")];

        if let Some(still) = &self.at_rest
            && let Some(at_rest) = still.tex_coord_like(draw, vertex)
        {
            lines.push(format!("s, t at rest ({:.5}, {:.5})", at_rest.x, at_rest.y));
        }
        if let Some(now) = draw.tex_coords.get(vertex) {
            lines.push(format!("s, t now     ({:.5}, {:.5})", now.x, now.y));
        }
        lines
    }

    /// This mesh's texture coordinate for `vertex` of `other`. If both have as many vertices, it matches by
    /// index, since vertices may move. Otherwise it matches by position, since the kernels' layouts differ.
    fn tex_coord_like(&self, other: &Draw, vertex: usize) -> Option<&Vec4> {
        let (_, draw) = self.draws.last()?;
        if draw.positions.len() == other.positions.len() {
            return draw.tex_coords.get(vertex);
        }
        let twin = draw.positions.iter().position(|&place| place == other.positions[vertex])?;
        draw.tex_coords.get(twin)
    }

    /// Outlines the triangles, and highlights `corner` with its triangle and strip. The frame covers `area`.
    pub(super) fn paint(&self, painter: &Painter, area: Rect, corner: Option<Corner>) {
        let mut in_view = Vec::new();
        for triangle in &self.triangles {
            let corners = triangle.corners_in(area);
            if Rect::from_points(&corners).intersects(painter.clip_rect()) {
                in_view.push((triangle.strip, corners));
            }
        }
        if in_view.len() > MOST_OUTLINED {
            in_view.clear();
        }

        // One mesh of our own is many times cheaper than a shape for each line.
        let mut shapes = egui::Mesh::default();
        let lit = corner.map(|corner| &self.triangles[corner.triangle]);
        let has_strips = self.triangles.last().is_some_and(|last| last.strip > 0);
        for (strip, corners) in in_view {
            if has_strips && lit.is_some_and(|lit| lit.strip == strip) {
                fill(&mut shapes, corners, LIT_STRIP);
            }
            outline(&mut shapes, corners);
        }
        if let Some(lit) = lit {
            fill(&mut shapes, lit.corners_in(area), LIT_TRIANGLE);
        }
        painter.add(shapes);

        if let Some(corner) = corner {
            let place = self.triangles[corner.triangle].corners_in(area)[corner.which];
            painter.circle(place, 3.5, Color32::WHITE, (1.0, Color32::BLACK));
        }
    }
}

fn fill(shapes: &mut egui::Mesh, corners: [Pos2; 3], color: Color32) {
    let first = shapes.vertices.len() as u32;
    for corner in corners {
        shapes.colored_vertex(corner, color);
    }
    shapes.add_triangle(first, first + 1, first + 2);
}

/// Each edge is a quad one point wide.
fn outline(shapes: &mut egui::Mesh, [a, b, c]: [Pos2; 3]) {
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let half = (to - from).normalized().rot90() / 2.0;
        fill(shapes, [from - half, from + half, to + half], EDGE);
        fill(shapes, [from - half, to + half, to - half], EDGE);
    }
}

/// Where GL puts a vertex, as a fraction of the frame from its top-left corner.
fn place_in_frame(draw: &Draw, vertex: u32, stage: &Stage) -> Vec2 {
    let [x, y, width, height] = stage.viewport().map(|pixels| pixels as f32);
    let frame = Vec2::from(stage.size_in_pixels().map(|side| side as f32));
    let position = draw.positions.get(vertex as usize).unwrap_or(&Vec4::NAN);
    let clip = draw.to_clip * *position;
    let share = (Vec2::new(clip.x, clip.y) / clip.w + 1.0) / 2.0;
    Vec2::new(x + share.x * width, frame.y - y - share.y * height) / frame
}

/// The vertices of each triangle.
fn triples(draw: &Draw) -> impl Iterator<Item = [u32; 3]> {
    let indices = &draw.indices;
    let count = match draw.mode {
        Primitive::Triangles => indices.len() / 3,
        Primitive::TriangleStrip | Primitive::TriangleFan => indices.len().saturating_sub(2),
        _ => 0,
    };
    (0..count).map(move |i| match draw.mode {
        Primitive::Triangles => [indices[3 * i], indices[3 * i + 1], indices[3 * i + 2]],
        Primitive::TriangleFan => [indices[0], indices[i + 1], indices[i + 2]],
        _ => [indices[i], indices[i + 1], indices[i + 2]],
    })
}

/// Paints a node type's `wireframe` grid, which shows how the image is displaced.
pub(super) fn paint_warp(painter: &Painter, grid: &Sheet<Vec2>, place: impl Fn(Vec2) -> Pos2) {
    let values = grid.values();
    let columns = grid.columns();
    let rows = grid.rows();
    let stroke = (1.0, Color32::from_rgba_unmultiplied(255, 60, 160, 190));
    for row in thinned(rows) {
        let points = thinned(columns).map(|column| place(values[row * columns + column]));
        painter.add(Shape::line(points.collect(), stroke));
    }
    for column in thinned(columns) {
        let points = thinned(rows).map(|row| place(values[row * columns + column]));
        painter.add(Shape::line(points.collect(), stroke));
    }
}

/// The indices of the lines to draw, out of `count`. The last line is always included.
fn thinned(count: usize) -> impl Iterator<Item = usize> {
    let step = count.div_ceil(MOST_LINES);
    (0..count).filter(move |line| line % step == 0 || line + 1 == count)
}
