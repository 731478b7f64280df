//! Turns pointer input and raindrops into calls on nodes.

use super::rain::Rain;
use super::scene::LiveScene;
use crate::base::{Result, Vec2};
use crate::scene_file::{Call, Description, Kind, Touch, TouchKind, lineage};
use std::collections::HashMap;

/// A wake is the trail of evenly spaced touches behind a moving pointer. One move adds at most this many.
const MOST_TOUCHES_IN_A_WAKE: f32 = 256.0;

#[derive(Default)]
pub(crate) struct Touches {
    pub(crate) rain: Rain,
    /// How often the user has asked for another kind of touch. If a touch's call has a choice, such as
    /// the type of ripple, the choice moves on by this many places.
    pub(crate) variant: usize,
    /// The scene's time, in seconds.
    now: f64,
    /// When the pointer last touched each node, by the node's index in the scene file.
    touched: HashMap<usize, f64>,
    /// Where each node's wake ends, in scene points.
    wakes: HashMap<usize, Vec2>,
}

impl Touches {
    /// Advances the clock by `dt` seconds, and touches the scene wherever a raindrop lands.
    pub(crate) fn advance(&mut self, live: &mut LiveScene, dt: f32) -> Result<()> {
        self.now += f64::from(dt);
        let file = live.player.file();
        let waters = file.nodes.iter().filter(|node| node.description.on_touch.is_some());
        let drops = self.rain.fall(dt, waters.count());
        let stage = file.stage().size();
        for at in drops {
            self.touch(live, at * stage, TouchKind::Rain)?;
        }
        Ok(())
    }

    /// Touches every visible node at the point `in_scene`. Returns whether any responded.
    pub(crate) fn touch(
        &mut self,
        live: &mut LiveScene,
        in_scene: Vec2,
        kind: TouchKind,
    ) -> Result<bool> {
        let nodes = live.player.file().nodes.clone();
        let mut responded = false;
        for (index, entry) in nodes.iter().enumerate() {
            if entry.description.on_touch.is_none() || !is_on_screen(live, index) {
                continue;
            }
            for in_scene in self.places(index, &entry.description, in_scene, kind) {
                // The twin makes its own call, since a node's settings can shape it.
                if let Some(twin) = &mut live.twin {
                    self.touch_node(twin, index, in_scene, kind)?;
                }
                responded |= self.touch_node(live, index, in_scene, kind)?;
            }
        }
        Ok(responded)
    }

    /// Makes the call that the node's type gives for this touch. Returns whether there was one.
    fn touch_node(
        &mut self,
        live: &mut LiveScene,
        index: usize,
        in_scene: Vec2,
        kind: TouchKind,
    ) -> Result<bool> {
        let description = &live.player.file().nodes[index].description;
        let Some(on_touch) = &description.on_touch else { return Ok(false) };
        let Some((_, node)) = live.node(index) else { return Ok(false) };
        let Some(at) = place_in(live, index, in_scene) else { return Ok(false) };
        let size = if kind == TouchKind::Rain { self.rain.drop_size() } else { 1.0 };
        let touch = Touch { at, in_scene, kind, size };
        let Some(mut call) = on_touch(node, &touch) else { return Ok(false) };

        if let Some((key, choice)) = self.choice_in(description, &call) {
            call = call.with(key, choice);
        }
        live.call(index, call)?;
        if kind != TouchKind::Rain {
            self.touched.insert(index, self.now);
        }
        Ok(true)
    }

    /// Ends every wake when the pointer leaves the water, so that no trail is drawn to where it comes back.
    pub(crate) fn lift(&mut self) {
        self.wakes.clear();
    }

    /// The points at which to touch a node when the pointer, or a drop, gets to `to`.
    fn places(&mut self, index: usize, of: &Description, to: Vec2, kind: TouchKind) -> Vec<Vec2> {
        // The interval is never zero, so a frame takes one touch of a drag at most.
        let interval = f64::from(of.drag_interval).max(1e-6);
        let too_soon = self.touched.get(&index).is_some_and(|then| self.now - then < interval);
        match (kind, of.wake_spacing) {
            (TouchKind::Drag | TouchKind::Hover, Some(spacing)) => {
                self.extend_wake(index, to, spacing)
            }
            (TouchKind::Hover, None) => Vec::new(),
            (TouchKind::Drag, None) if too_soon => Vec::new(),
            (TouchKind::Press, _) => {
                self.wakes.insert(index, to);
                vec![to]
            }
            _ => vec![to],
        }
    }

    /// Extends a node's wake towards `to`, and returns the new points, which are `spacing` apart.
    fn extend_wake(&mut self, index: usize, to: Vec2, spacing: f32) -> Vec<Vec2> {
        let end = self.wakes.entry(index).or_insert(to);
        let from = *end;
        let step = (to - from).normalize_or_zero() * spacing;
        let steps = (from.distance(to) / spacing).min(MOST_TOUCHES_IN_A_WAKE).floor();
        *end += step * steps;
        (1..=steps as u32).map(|count| from + step * count as f32).collect()
    }

    /// The choice, such as the type of ripple, that a click on this node would pass, if there is one.
    pub(crate) fn choice_for(&self, live: &LiveScene, node: usize) -> Option<&'static str> {
        let description = &live.player.file().nodes.get(node)?.description;
        let (_, node) = live.node(node)?;
        let touch =
            Touch { at: Vec2::ZERO, in_scene: Vec2::ZERO, kind: TouchKind::Press, size: 1.0 };
        let on_touch = description.on_touch.as_ref()?;
        let call = on_touch(node, &touch)?;
        let (_, choice) = self.choice_in(description, &call)?;
        Some(choice)
    }

    /// The name of the call's first choice argument, and its value after moving on by `variant` places.
    fn choice_in(&self, of: &Description, call: &Call) -> Option<(&'static str, &'static str)> {
        let keys = &of.calls[of.find_call(call.name).ok()?].keys;
        for key in keys.iter().filter(|key| matches!(key.kind, Kind::Choice)) {
            if let Ok(Some(given)) = call.args.optional::<String>(key.name)
                && let Some(place) = key.choices.iter().position(|&choice| choice == given)
            {
                return Some((key.name, key.choices[(place + self.variant) % key.choices.len()]));
            }
        }
        None
    }
}

/// The scene point in the node's space, if it is on the node. A node with no size takes the touches
/// that are on its parent. If it has no parent either, it takes every touch.
fn place_in(live: &LiveScene, index: usize, in_scene: Vec2) -> Option<Vec2> {
    let own = Hit::on(live, index, in_scene)?;
    if own.has_area() {
        return own.is_inside().then_some(own.at);
    }
    if let Some(parent) = live.player.file().nodes[index].parent
        && let Some(on_parent) = Hit::on(live, parent, in_scene)
        && on_parent.has_area()
    {
        return on_parent.is_inside().then_some(own.at);
    }
    Some(own.at)
}

/// A point in a node's space, and that node's size.
struct Hit {
    at: Vec2,
    size: Vec2,
}

impl Hit {
    fn on(live: &LiveScene, index: usize, in_scene: Vec2) -> Option<Self> {
        let (handle, node) = live.node(index)?;
        let at = live.player.scene().convert_to_node_space(handle, in_scene)?;
        Some(Self { at, size: node.base().content_size() })
    }

    fn has_area(&self) -> bool {
        self.size != Vec2::ZERO
    }

    fn is_inside(&self) -> bool {
        self.at.cmpge(Vec2::ZERO).all() && self.at.cmple(self.size).all()
    }
}

/// Whether the node and its ancestors are visible, and no ancestor draws it into a texture instead.
fn is_on_screen(live: &LiveScene, index: usize) -> bool {
    let nodes = &live.player.file().nodes;
    lineage(nodes, Some(index)).all(|node| {
        let captures_it = node != index && nodes[node].description.output.is_some();
        !captures_it && live.node(node).is_some_and(|(_, node)| node.base().is_visible())
    })
}
