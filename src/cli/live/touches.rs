//! From the pointer and the rain to calls on nodes.

use super::rain::Rain;
use super::scene::LiveScene;
use crate::base::{Result, Vec2};
use crate::scene_file::{Call, Description, Kind, Touch, TouchKind, lineage};
use std::collections::HashMap;

/// A jump of the pointer across a tiny node makes no more touches than this.
const LONGEST_WAKE: f32 = 256.0;

#[derive(Default)]
pub(crate) struct Touches {
    pub(crate) rain: Rain,
    /// Where a touch makes a call with a choice in it, how many choices further on to go.
    pub(crate) variant: usize,
    /// Scene time, and when each node was last touched by the pointer.
    now: f64,
    touched: HashMap<usize, f64>,
    /// Where each node's wake ends, in scene points.
    wakes: HashMap<usize, Vec2>,
}

impl Touches {
    /// Lets a frame pass, in which drops may fall.
    pub(crate) fn advance(&mut self, live: &mut LiveScene, dt: f32) -> Result<()> {
        self.now += f64::from(dt);
        let file = live.player.file();
        let waters = file.nodes.iter().filter(|node| node.description.on_touch.is_some());
        let (drops, stage) = (self.rain.fall(dt, waters.count()), file.stage().size());
        for at in drops {
            self.touch(live, at * stage, TouchKind::Rain)?;
        }
        Ok(())
    }

    /// Touches every node that is on show at a scene point. Returns whether any responded.
    pub(crate) fn touch(
        &mut self,
        live: &mut LiveScene,
        in_scene: Vec2,
        kind: TouchKind,
    ) -> Result<bool> {
        let (nodes, mut responded) = (live.player.file().nodes.clone(), false);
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

    fn touch_node(
        &mut self,
        live: &mut LiveScene,
        index: usize,
        in_scene: Vec2,
        kind: TouchKind,
    ) -> Result<bool> {
        let description = &live.player.file().nodes[index].description;
        let size = if kind == TouchKind::Rain { self.rain.drop_size() } else { 1.0 };
        let call =
            live.node(index).zip(place_in(live, index, in_scene)).and_then(|((_, node), at)| {
                description.on_touch.as_ref()?(node, &Touch { at, in_scene, kind, size })
            });
        let Some(mut call) = call else { return Ok(false) };
        if let Some((key, choice)) = self.choice_in(description, &call) {
            call = call.with(key, choice);
        }
        live.call(index, call)?;
        if kind != TouchKind::Rain {
            self.touched.insert(index, self.now);
        }
        Ok(true)
    }

    /// The pointer has left the water, so no wake leads to where it comes back.
    pub(crate) fn lift(&mut self) {
        self.wakes.clear();
    }

    /// Where a node is touched when the pointer, or a drop, gets to `to`.
    fn places(&mut self, index: usize, of: &Description, to: Vec2, kind: TouchKind) -> Vec<Vec2> {
        let interval = f64::from(of.drag_interval).max(1e-6);
        let too_soon = self.touched.get(&index).is_some_and(|then| self.now - then < interval);
        match (kind, of.wake_spacing) {
            (TouchKind::Drag | TouchKind::Hover, Some(spacing)) => {
                let end = self.wakes.entry(index).or_insert(to);
                let (from, step) = (*end, (to - *end).normalize_or_zero() * spacing);
                let steps = (from.distance(to) / spacing).min(LONGEST_WAKE).floor();
                *end += step * steps;
                (1..=steps as u32).map(|count| from + step * count as f32).collect()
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

    /// The choice that a click on this node would make, if it makes one.
    pub(crate) fn choice_for(&self, live: &LiveScene, node: usize) -> Option<&'static str> {
        let description = &live.player.file().nodes.get(node)?.description;
        let (_, node) = live.node(node)?;
        let touch =
            Touch { at: Vec2::ZERO, in_scene: Vec2::ZERO, kind: TouchKind::Press, size: 1.0 };
        Some(self.choice_in(description, &description.on_touch.as_ref()?(node, &touch)?)?.1)
    }

    /// The call's first argument that is a choice, and what `variant` makes of it.
    fn choice_in(&self, of: &Description, call: &Call) -> Option<(&'static str, &'static str)> {
        let keys = &of.calls[of.find_call(call.name).ok()?].keys;
        keys.iter().filter(|key| matches!(key.kind, Kind::Choice)).find_map(|key| {
            let given: String = call.args.optional(key.name).ok()??;
            let place = key.choices.iter().position(|&choice| choice == given)?;
            Some((key.name, key.choices[(place + self.variant) % key.choices.len()]))
        })
    }
}

/// The scene point in the node's space, if it is on the node. One with no size takes the touches on
/// its parent, or else all.
fn place_in(live: &LiveScene, index: usize, in_scene: Vec2) -> Option<Vec2> {
    let local = |index| {
        let (handle, node) = live.node(index)?;
        let at = live.player.scene().convert_to_node_space(handle, in_scene)?;
        Some((at, node.base().content_size()))
    };
    let family = [Some(index), live.player.file().nodes[index].parent].into_iter().flatten();
    let area = family.filter_map(local).find(|(_, size)| *size != Vec2::ZERO);
    let is_inside =
        area.is_none_or(|(at, size)| at.cmpge(Vec2::ZERO).all() && at.cmple(size).all());
    local(index).filter(|_| is_inside).map(|(at, _)| at)
}

/// Visible, and not drawn into an ancestor's texture instead.
fn is_on_screen(live: &LiveScene, index: usize) -> bool {
    let nodes = &live.player.file().nodes;
    lineage(nodes, Some(index)).all(|node| {
        (node == index || nodes[node].description.output.is_none())
            && live.node(node).is_some_and(|(_, node)| node.base().is_visible())
    })
}
