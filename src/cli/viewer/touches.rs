//! From the pointer and the rain to calls on nodes.

use super::performance::Performance;
use crate::error::Result;
use crate::random::Random;
use crate::scene_file::key::Kind;
use crate::scene_file::node_type::Description;
use crate::scene_file::{Call, Touch, TouchKind};
use glam::Vec2;
use std::collections::HashMap;

const MEAN_SECONDS_BETWEEN_DROPS: f32 = 0.35;

pub(super) struct Touches {
    pub(super) rain: bool,
    /// Where a touch makes a call with a choice in it, how many choices further on to go.
    pub(super) variant: usize,
    /// Not the scene's own sequence, which a replay must find as the scene's events leave it.
    random: Random,
    until_next_drop: f32,
    /// Scene time, and when each node was last touched by the pointer.
    now: f64,
    touched: HashMap<usize, f64>,
}

impl Default for Touches {
    fn default() -> Self {
        Self {
            rain: false,
            variant: 0,
            random: Random::new(7),
            until_next_drop: 0.0,
            now: 0.0,
            touched: HashMap::new(),
        }
    }
}

impl Touches {
    /// Lets a frame pass, in which a drop may fall.
    pub(super) fn advance(&mut self, show: &mut Performance, dt: f32) -> Result<()> {
        self.now += f64::from(dt);
        self.until_next_drop -= dt;
        if !self.rain || self.until_next_drop > 0.0 {
            return Ok(());
        }
        self.until_next_drop = MEAN_SECONDS_BETWEEN_DROPS * (1.0 + 0.7 * self.random.minus1_1());
        let fraction = 0.5 + 0.45 * Vec2::new(self.random.minus1_1(), self.random.minus1_1());
        self.touch(show, fraction * show.player.file().stage().size(), TouchKind::Rain).map(drop)
    }

    /// Touches every node that is on show at a scene point. Returns the last that responded.
    pub(super) fn touch(
        &mut self,
        show: &mut Performance,
        in_scene: Vec2,
        kind: TouchKind,
    ) -> Result<Option<usize>> {
        let (nodes, mut responded) = (show.player.file().nodes.clone(), None);
        for (index, entry) in nodes.iter().enumerate() {
            let hints = &entry.description.hints;
            let Some((on_touch, (handle, node))) = hints.on_touch.as_ref().zip(show.node(index))
            else {
                continue;
            };
            let interval = f64::from(hints.drag_interval).max(1e-6);
            let too_soon = kind == TouchKind::Drag
                && self.touched.get(&index).is_some_and(|then| self.now - then < interval);
            let Some(at) = show.player.scene().convert_to_node_space(handle, in_scene) else {
                continue;
            };
            let size = node.base().content_size();
            let inside = size == Vec2::ZERO || at.cmpge(Vec2::ZERO).all() && at.cmple(size).all();
            if too_soon || !inside || !is_on_screen(show, index) {
                continue;
            }
            let Some(mut call) = on_touch(node, &Touch { at, in_scene, kind }) else { continue };
            if let Some((key, choice)) = self.choice_in(&entry.description, &call) {
                call = call.with(key, choice);
            }
            show.call(index, call)?;
            if kind != TouchKind::Rain {
                self.touched.insert(index, self.now);
            }
            responded = Some(index);
        }
        Ok(responded)
    }

    /// The choice that a click on this node would make, if it makes one.
    pub(super) fn choice_for(&self, show: &Performance, index: usize) -> Option<&'static str> {
        let (description, (_, node)) =
            (&show.player.file().nodes.get(index)?.description, show.node(index)?);
        let touch = Touch { at: Vec2::ZERO, in_scene: Vec2::ZERO, kind: TouchKind::Press };
        Some(self.choice_in(description, &description.hints.on_touch.as_ref()?(node, &touch)?)?.1)
    }

    /// The call's first argument that is a choice, and what `variant` makes of it.
    fn choice_in(
        &self,
        description: &Description,
        call: &Call,
    ) -> Option<(&'static str, &'static str)> {
        let keys = &description.calls.iter().find(|known| known.name == call.name)?.keys;
        keys.iter().filter(|key| matches!(key.kind, Kind::Choice)).find_map(|key| {
            let given: String = call.args.optional(key.name).ok()??;
            let place = key.choices.iter().position(|&choice| choice == given)?;
            Some((key.name, key.choices[(place + self.variant) % key.choices.len()]))
        })
    }
}

/// Visible, and not drawn into an ancestor's texture instead.
fn is_on_screen(show: &Performance, index: usize) -> bool {
    let nodes = &show.player.file().nodes;
    std::iter::successors(Some(index), |&node| nodes[node].parent).all(|node| {
        (node == index || nodes[node].description.output.is_none())
            && show.node(node).is_some_and(|(_, node)| node.base().is_visible())
    })
}
