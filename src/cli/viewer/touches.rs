//! From the pointer and the rain to calls on nodes.

use crate::scene_file::{Player, Touch, TouchKind};
use crate::{Random, Result, Vec2};
use std::collections::HashMap;

pub(super) const RIPPLE_TYPES: [&str; 3] = ["water", "gel", "rubber"];
const MEAN_SECONDS_BETWEEN_DROPS: f32 = 0.35;

pub(super) struct Touches {
    pub(super) rain: bool,
    /// An index into `RIPPLE_TYPES`, for every call that has a `ripple_type`.
    pub(super) ripple_type: usize,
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
            ripple_type: 0,
            random: Random::new(7),
            until_next_drop: 0.0,
            now: 0.0,
            touched: HashMap::new(),
        }
    }
}

impl Touches {
    /// Lets a frame pass, in which a drop may fall.
    pub(super) fn advance(&mut self, player: &mut Player, dt: f32) -> Result<()> {
        self.now += f64::from(dt);
        self.until_next_drop -= dt;
        if !self.rain || self.until_next_drop > 0.0 {
            return Ok(());
        }
        self.until_next_drop = MEAN_SECONDS_BETWEEN_DROPS * (1.0 + 0.7 * self.random.minus1_1());
        let fraction = 0.5 + 0.45 * Vec2::new(self.random.minus1_1(), self.random.minus1_1());
        self.touch(player, fraction * player.file().stage().size(), TouchKind::Rain).map(drop)
    }

    /// Touches every node that is on show at a scene point. Returns the last that responded.
    pub(super) fn touch(
        &mut self,
        player: &mut Player,
        in_scene: Vec2,
        kind: TouchKind,
    ) -> Result<Option<usize>> {
        let (nodes, mut responded) = (player.file().nodes.clone(), None);
        for (index, entry) in nodes.iter().enumerate() {
            let Some(on_touch) = &entry.description.on_touch else { continue };
            let interval = f64::from(entry.description.drag_interval).max(1e-6);
            let too_soon = kind == TouchKind::Drag
                && self.touched.get(&index).is_some_and(|then| self.now - then < interval);
            let Some((node, at)) = player
                .node(index)
                .zip(player.scene().convert_to_node_space(player.handle(index), in_scene))
            else {
                continue;
            };
            let size = node.base().content_size();
            let inside = size == Vec2::ZERO || at.cmpge(Vec2::ZERO).all() && at.cmple(size).all();
            if too_soon || !inside || !is_on_screen(player, index) {
                continue;
            }
            let Some(mut call) = on_touch(node, &Touch { at, in_scene, kind }) else { continue };
            if call.args.value("ripple_type").is_some() {
                call = call.with("ripple_type", RIPPLE_TYPES[self.ripple_type]);
            }
            player.call_at(index, call)?;
            if kind != TouchKind::Rain {
                self.touched.insert(index, self.now);
            }
            responded = Some(index);
        }
        Ok(responded)
    }
}

/// Visible, and not drawn into some texture instead.
pub(super) fn is_on_screen(player: &Player, index: usize) -> bool {
    let nodes = &player.file().nodes;
    std::iter::successors(Some(index), |&node| nodes[node].parent).all(|node| {
        nodes[node].description.output.is_none()
            && player.node(node).is_some_and(|node| node.base().is_visible())
    })
}
