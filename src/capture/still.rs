//! A second run of the scene with its water frozen. Whatever differs from that run is moving water, so
//! movement can be detected for any node type.
//!
//! The same run also finds the pixels on the edges of shapes, which drivers may draw differently.

use super::pixels::Pixels;
use super::{Judge, Screen};
use crate::base::{Result, Vec2};
use crate::scene::{Camera, Handle, Kernel};
use crate::scene_file::{Frozen, Player, SceneFile};
use image::RgbImage;

/// How far `draw_nudged` shifts the picture, in pixels. Drivers place a vertex to 1/256 of a pixel.
const NUDGE: f32 = 1.0 / 128.0;

pub(super) struct Still {
    pub(super) player: Player,
    frozen: Frozen,
    /// Whether a node that is not frozen may have moved. Every frame must then be drawn anew.
    may_move: bool,
    /// How many frames a change takes to show fully. A frame inherits its blend function from the frame
    /// before, and may show textures that were drawn in that frame.
    frames_to_settle: usize,
    /// How many frames remain until the latest change has settled.
    unsettled: usize,
    /// How many of the file's nodes and events `may_move` and `frames_to_settle` account for.
    nodes_seen: usize,
    events_seen: usize,
    /// Cached pictures of the latest frame. Each is only drawn when it is asked for.
    picture: Option<RgbImage>,
    without_water: Option<RgbImage>,
    nudged: Vec<RgbImage>,
}

impl Still {
    pub(super) fn new(scene: &SceneFile, kernel: Kernel, frozen: Frozen) -> Result<Self> {
        Ok(Self {
            player: Player::with_frozen(scene, kernel, frozen)?,
            frozen,
            may_move: false,
            frames_to_settle: 2,
            unsettled: 0,
            nodes_seen: 0,
            events_seen: 0,
            picture: None,
            without_water: None,
            nudged: Vec::new(),
        })
    }

    /// Plays up to and including `frame`. With `wants_picture`, `self.picture` then holds that frame.
    pub(super) fn go_to(
        &mut self,
        frame: u32,
        wants_picture: bool,
        screen: &mut Screen,
    ) -> Result<()> {
        self.catch_up_with_file();
        while self.player.next_frame() <= frame {
            // An arrangement is a node being added, removed or given a new setting.
            let arrangements = self.player.arrangements();
            let is_first = self.player.next_frame() == 0;
            self.player.update()?;
            if is_first || self.may_move || self.player.arrangements() != arrangements {
                self.unsettled = self.frames_to_settle;
            }

            // A settled scene would only draw the same frame again.
            let is_new = self.unsettled > 0;
            if is_new {
                self.unsettled -= 1;
                self.picture = None;
                self.without_water = None;
                self.nudged.clear();
            }

            let is_last = self.player.next_frame() > frame;
            if is_last && wants_picture && self.picture.is_none() {
                self.picture = Some(self.draw(screen)?);
            } else if is_new {
                screen.skip(self.player.scene_mut())?;
            }
        }
        Ok(())
    }

    /// Updates `may_move` and `frames_to_settle` for the nodes and events that the file has gained.
    fn catch_up_with_file(&mut self) {
        let file = self.player.file();

        for (index, node) in file.nodes.iter().enumerate().skip(self.nodes_seen) {
            if !self.frozen.holds(index, file) && node.description.moves_by_itself {
                self.may_move = true;
            }
            if node.description.output.is_some() {
                self.frames_to_settle += 1;
            }
        }
        for event in &file.events[self.events_seen..] {
            if !self.frozen.holds(event.node, file) && !file.only_arranges(event) {
                self.may_move = true;
            }
        }
        self.nodes_seen = file.nodes.len();
        self.events_seen = file.events.len();
    }

    /// The pixels at which `port` differs from this run's picture by more than the limit.
    pub(super) fn moved_in(&self, port: &RgbImage, judge: &Judge) -> Pixels {
        judge.apart(port, self.picture.as_ref().unwrap_or(port))
    }

    /// The pixels that the water covers at rest.
    pub(super) fn water_at_rest(&mut self, judge: &Judge, screen: &mut Screen) -> Result<Pixels> {
        let without_water = match self.without_water.take() {
            Some(picture) => picture,
            None => self.draw_without_water(screen)?,
        };
        let covered = self.moved_in(&without_water, judge);
        self.without_water = Some(without_water);
        Ok(covered)
    }

    fn draw_without_water(&mut self, screen: &mut Screen) -> Result<RgbImage> {
        let waters = self.visible_waters();
        self.set_visible(&waters, false);
        let picture = self.draw(screen)?;
        self.set_visible(&waters, true);
        self.draw_as_it_was(screen)?;
        Ok(picture)
    }

    fn visible_waters(&self) -> Vec<Handle> {
        let mut waters = Vec::new();
        for node in self.player.file().nodes.iter() {
            if node.description.is_water
                && let Some(water) = self.player.handle(&node.name)
                && self.player.scene().base(water).is_some_and(|base| base.is_visible())
            {
                waters.push(water);
            }
        }
        waters
    }

    fn set_visible(&mut self, nodes: &[Handle], is_visible: bool) {
        for &node in nodes {
            if let Some(base) = self.player.scene_mut().base_mut(node) {
                base.set_visible(is_visible);
            }
        }
    }

    /// Finds the ties: pixels with an edge on their centre, where `original` has the colour of one side of
    /// that edge. GL leaves it to the driver which side such a pixel is on.
    pub(super) fn ties(
        &mut self,
        original: &RgbImage,
        judge: &Judge,
        screen: &mut Screen,
    ) -> Result<Pixels> {
        if self.nudged.is_empty() {
            self.draw_nudged(screen)?;
        }

        // A pixel that a nudge changes has an edge on its centre.
        let mut on_an_edge = Pixels::none(original.dimensions().into());
        for nudged in &self.nudged {
            on_an_edge.add(&self.moved_in(nudged, judge));
        }

        // A colour that no nudge gives is wrong on either side of the edge.
        let mut of_neither_side = on_an_edge.clone();
        for nudged in &self.nudged {
            of_neither_side = of_neither_side.within(&judge.apart(original, nudged));
        }
        on_an_edge.remove(&of_neither_side);
        Ok(on_an_edge)
    }

    /// Draws the picture four times, shifted slightly towards each corner, so every tie falls both ways.
    fn draw_nudged(&mut self, screen: &mut Screen) -> Result<()> {
        let stage = *self.player.file().stage();
        let [_, _, width, height] = stage.viewport();
        let hair = NUDGE * stage.size() / Vec2::new(width as f32, height as f32);
        for corner in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
            let camera = Camera::new(stage.size() / 2.0 + hair * Vec2::from(corner), 1.0)?;
            self.player.scene_mut().set_camera(Some(camera));
            let picture = self.draw(screen)?;
            self.nudged.push(picture);
        }
        self.player.scene_mut().set_camera(None);
        self.draw_as_it_was(screen)
    }

    /// Redraws the unaltered scene after an altered one, so that the next frame inherits the right state.
    fn draw_as_it_was(&mut self, screen: &mut Screen) -> Result<()> {
        screen.skip(self.player.scene_mut())
    }

    fn draw(&mut self, screen: &mut Screen) -> Result<RgbImage> {
        Ok(screen.render(self.player.scene_mut())?.0)
    }
}
