//! What the viewer reads at one place on a node.

use crate::base::Vec2;

/// Returns a node's numbers at a point in node space, or `None` if the point is outside the water.
///
/// A prober owns a copy of the node's data. The viewer stores a prober for each recent frame, so when
/// the user pins a point, it can show that point's earlier values too. See
/// [`NodeType::probe`](super::NodeType::probe).
pub type Prober = Box<dyn Fn(Vec2) -> Option<Probe>>;

/// The numbers at one vertex, column or pixel.
#[derive(Clone, Debug)]
#[must_use]
pub struct Probe {
    pub(crate) title: String,
    pub(crate) place: Vec2,
    pub(crate) readings: Vec<Reading>,
}

#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) name: &'static str,
    pub(crate) value: f32,
    /// If a state array holds this number too: the array's name, and the index in it.
    pub(crate) in_state: Option<(&'static str, usize)>,
}

impl Probe {
    /// `title` says what was found, such as `column 24`. `place` is where that is in node space.
    pub fn new(title: impl Into<String>, place: Vec2) -> Self {
        Self { title: title.into(), place, readings: Vec::new() }
    }

    /// Adds a number.
    pub fn number(mut self, name: &'static str, value: f32) -> Self {
        self.readings.push(Reading { name, value, in_state: None });
        self
    }

    /// Adds a number that is also `array[index]` of a [state array](super::NodeType::array).
    /// `compare --window` then shows the original's number beside the port's.
    pub fn state(
        mut self,
        name: &'static str,
        value: f32,
        array: &'static str,
        index: usize,
    ) -> Self {
        self.readings.push(Reading { name, value, in_state: Some((array, index)) });
        self
    }
}
