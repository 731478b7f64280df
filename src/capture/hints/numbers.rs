//! The numbers that a scene states or leaves at their defaults, and how to change one.

use super::trial::{ChangeKind, EditedCapture};
use crate::base::{Limit, Vec2};
use crate::scene::{Kernel, NodeBase};
use crate::scene_file::{Args, Data, Event, Key, Kind, Player, SceneFile, Value};
use std::sync::Arc;

/// At most this many nodes are searched. Water nodes take priority over scenery.
const MOST_NODES: usize = 12;
const DT: Limit = Limit::new("dt", 1e-4, 1.0);

/// Where a value is stated.
#[derive(Clone)]
enum Place {
    /// The length of every frame.
    Dt,
    /// A key of a node: in the node's own table, in some of its `set` events, or in both.
    Node { node: usize, in_table: bool, sets: Vec<usize> },
    /// An argument of some calls on a node, and whether those are all its calls of that name.
    Calls { node: usize, calls: Vec<usize>, is_in_all: bool },
}

/// A key with one or more numbers, such as a colour. Every place that gives it the same value changes too.
#[derive(Clone)]
pub(super) struct Quantity {
    place: Place,
    pub(super) key: Key,
    pub(super) parts: Vec<f64>,
    /// People change a class's own constants most often, so those are searched first.
    pub(super) is_constant_of_water: bool,
}

impl Quantity {
    fn new(place: Place, key: Key, parts: Vec<f64>) -> Self {
        Self { place, key, parts, is_constant_of_water: false }
    }

    pub(super) fn node(&self) -> Option<usize> {
        match self.place {
            Place::Dt => None,
            Place::Node { node, .. } | Place::Calls { node, .. } => Some(node),
        }
    }

    /// The water node on which this quantity could be a point, such as a ripple's centre.
    pub(super) fn node_that_it_may_lie_on(&self, scene: &SceneFile) -> Option<usize> {
        let is_argument = matches!(self.place, Place::Calls { .. });
        let may_be_point = (self.is_constant_of_water || is_argument) && !self.key.is_whole();
        self.node().filter(|&node| may_be_point && scene.nodes[node].description.is_water)
    }

    /// The nearest value that the key allows.
    pub(super) fn allowed(&self, value: f64) -> f64 {
        let Kind::Number { limit, whole, .. } = self.key.kind else { return value };
        let value = value.clamp(limit.min().into(), limit.max().into());
        // Adding 0.0 turns a negative zero into a positive one.
        if whole { value.round() + 0.0 } else { value + 0.0 }
    }

    /// `base` with these numbers in place of the present ones.
    pub(super) fn changed_to(&self, parts: &[f64], base: &EditedCapture) -> EditedCapture {
        let value = Value(match self.key.kind {
            Kind::Number { length: None, .. } => Data::Number(parts[0]),
            _ => Data::Numbers(parts.to_vec()),
        });
        let words = self.words(&value, &base.capture.scene);
        let name = self.key.name;
        let kind = ChangeKind::Key { name, node: self.node() };
        base.with(kind, words, |capture| match &self.place {
            Place::Dt => capture.scene.dt = Arc::new([parts[0] as f32]),
            Place::Node { node, in_table, sets } => {
                if *in_table {
                    Arc::make_mut(&mut capture.scene.nodes)[*node].args.set(name, value.clone());
                }
                set_in(&mut capture.scene, sets, name, &value);
            }
            Place::Calls { calls, .. } => set_in(&mut capture.scene, calls, name, &value),
        })
    }

    fn words(&self, value: &Value, scene: &SceneFile) -> String {
        let statement = format!("with `{} = {}`", self.key.name, value.to_short_toml());
        let Some(node) = self.node() else { return statement };
        let name = scene.nodes[node].name.escape_debug();
        match &self.place {
            Place::Node { in_table: false, sets, .. } => {
                format!(
                    "{statement} on `{name}`, in its `set` of frame {}",
                    scene.events[sets[0]].frame
                )
            }
            Place::Calls { calls, is_in_all, .. } => {
                let first = &scene.events[calls[0]];
                let call = scene.call_name(first);
                let frame = first.frame;
                let more = calls.len() - 1;
                if more == 0 {
                    format!("{statement} in the `{call}` of `{name}` in frame {frame}")
                } else if *is_in_all {
                    format!("{statement} in every `{call}` of `{name}`")
                } else {
                    format!(
                        "{statement} in the `{call}` of `{name}` in frame {frame}, and the {more} like it"
                    )
                }
            }
            _ => format!("{statement} on `{name}`"),
        }
    }
}

fn set_in(scene: &mut SceneFile, events: &[usize], name: &'static str, value: &Value) {
    for &event in events {
        Arc::make_mut(&mut scene.events)[event].args.set(name, value.clone());
    }
}

/// The quantities that are in force in `frame`, with the likeliest to be wrong first. With `only_node`,
/// the quantities of other nodes are left out.
pub(super) fn quantities(scene: &SceneFile, frame: u32, only_node: Option<usize>) -> Vec<Quantity> {
    let mut nodes: Vec<usize> = (0..scene.nodes.len()).collect();
    nodes.retain(|&node| {
        only_node.is_none_or(|only| only == node) && scene.nodes[node].added <= frame
    });
    let (mut waters, mut scenery): (Vec<usize>, Vec<usize>) =
        nodes.into_iter().partition(|&node| scene.nodes[node].description.is_water);
    waters.truncate(MOST_NODES);
    scenery.truncate(MOST_NODES - waters.len());

    // Position, scale and rotation have no stated default, so they are read from a live node.
    let player = Player::new(scene, Kernel::Tuned).ok();
    let player = player.as_ref();

    let mut found = Vec::new();
    for &node in &waters {
        let mut own = of_node(scene, node, scene.nodes[node].description.own_keys(), frame, player);
        // Single numbers come before points and colours.
        own.sort_by_key(|quantity| quantity.parts.len() > 1);
        for quantity in own {
            found.push(Quantity { is_constant_of_water: true, ..quantity });
        }
    }
    for &node in &waters {
        found.extend(of_latest_call(scene, node, frame));
    }

    // A recorder measures each frame's length, so only a single `dt` can be a guess.
    if let [dt] = *scene.dt
        && scene.frame_entries.values().all(|entry| entry.dt.is_none())
    {
        let parts = parts_of(Some(&dt.into()));
        found.push(Quantity::new(Place::Dt, Key::number(DT), parts));
    }

    for &node in &waters {
        let keys = scene.nodes[node].description.common_keys();
        found.extend(of_node(scene, node, keys, frame, player));
    }
    for &node in &scenery {
        let keys = &scene.nodes[node].description.keys;
        found.extend(of_node(scene, node, keys, frame, player));
    }
    found
}

fn of_node(
    scene: &SceneFile,
    node: usize,
    keys: &[Key],
    frame: u32,
    player: Option<&Player>,
) -> Vec<Quantity> {
    let base = player.and_then(|player| player.node(node)).map(|node| node.base());
    let mut table = scene.nodes[node].args.clone();
    table.fill_defaults(keys, scene.stage().engine());

    let mut found = Vec::new();
    for key in keys {
        let at_first = match table.value(key.name) {
            Some(value) => parts_of(Some(value)),
            None => parts_of(base.and_then(|base| unstated(key, base)).as_ref()),
        };
        let mut sets = sets_of(scene, node, key);
        let in_force = sets.iter().rfind(|&&set| scene.events[set].frame <= frame);
        let parts = match in_force {
            Some(&set) => stated_by(&scene.events[set], key),
            None => at_first.clone(),
        };
        if parts.is_empty() {
            continue;
        }

        // The node's table and its `set` events change together wherever they give the value in force.
        let is_same_in_table =
            at_first == parts && scene.nodes[node].args.value(key.name).is_some();
        let in_table = in_force.is_none() || is_same_in_table;
        sets.retain(|&set| stated_by(&scene.events[set], key) == parts);
        found.push(Quantity::new(Place::Node { node, in_table, sets }, key.clone(), parts));
    }
    found
}

/// The indices of the `set` events that state a key of a node.
fn sets_of(scene: &SceneFile, node: usize, key: &Key) -> Vec<usize> {
    let mut sets = Vec::new();
    for (index, event) in scene.events.iter().enumerate() {
        if event.node == node && event.is_set() && event.args.value(key.name).is_some() {
            sets.push(index);
        }
    }
    sets
}

fn stated_by(event: &Event, key: &Key) -> Vec<f64> {
    parts_of(event.args.value(key.name))
}

/// The value to assume for an optional key that the scene does not give.
fn unstated(key: &Key, base: &NodeBase) -> Option<Value> {
    match (key.name, key.kind) {
        ("position", _) => Some(base.position().into()),
        ("scale", _) => Some(base.scale().into()),
        ("rotation", _) => Some(base.rotation().into()),
        // Changing the anchor is equivalent to changing the position.
        ("anchor_point", _) => None,
        // Any other pair is taken for a point on the node, which is usually its middle.
        (_, Kind::Number { length: Some(2), .. }) => Some(Vec2::into(base.content_size() / 2.0)),
        _ => None,
    }
}

/// The arguments of the node's last call up to `frame`. Each changes together with the same argument in
/// every other such call that gives it the same value.
fn of_latest_call(scene: &SceneFile, node: usize, frame: u32) -> Vec<Quantity> {
    let mut calls: Vec<(usize, &Event)> = scene.events.iter().enumerate().collect();
    calls.retain(|(_, event)| event.node == node && !scene.only_arranges(event));
    let Some(&(_, latest)) = calls.iter().rfind(|(_, event)| event.frame <= frame) else {
        return Vec::new();
    };
    let keys = &scene.nodes[node].description.calls[latest.call].keys;
    let latest_arguments = arguments_of(latest, keys, scene);

    let mut alike = Vec::new();
    for (index, event) in calls {
        if event.call == latest.call {
            alike.push((index, arguments_of(event, keys, scene)));
        }
    }

    let mut found = Vec::new();
    for key in keys {
        let parts = parts_of(latest_arguments.value(key.name));
        if parts.is_empty() {
            continue;
        }
        let sharing =
            alike.iter().filter(|(_, arguments)| parts_of(arguments.value(key.name)) == parts);
        let calls: Vec<usize> = sharing.map(|(index, _)| *index).collect();
        let place = Place::Calls { node, is_in_all: calls.len() == alike.len(), calls };
        found.push(Quantity::new(place, key.clone(), parts));
    }
    found
}

/// The call's arguments, with defaults for those that it leaves out.
fn arguments_of(event: &Event, keys: &[Key], scene: &SceneFile) -> Args {
    let mut arguments = event.args.clone();
    arguments.fill_defaults(keys, scene.stage().engine());
    arguments
}

/// The numbers in a value. The list is empty if the value is missing or not numeric.
pub(super) fn parts_of(value: Option<&Value>) -> Vec<f64> {
    match value {
        Some(Value(Data::Number(number))) => vec![*number],
        Some(Value(Data::Numbers(numbers))) => numbers.clone(),
        _ => Vec::new(),
    }
}
