//! What the viewer reads at one place on a node.

use crate::base::Vec2;

/// Reads a node at any point in its own space, or gives `None` off the water.
///
/// It owns a copy of what it reads. The viewer keeps one for each recent frame, so a pin can show
/// frames from before it was placed. See [`NodeType::probe`](super::NodeType::probe).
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
    /// The state array that holds this number too, and where.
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
    /// `compare --window` then shows the original's beside it.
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
