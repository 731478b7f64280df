//! The water that moves in a capture, and how much of it is wrong.
//!
//! The scene is played a second time with no updates and no calls but `set`. The water is whatever
//! differs from that run, so this works for any node type.

use super::limits::PLACE;
use super::screen::Screen;
use super::{ArrayDifference, FrameDifference, Judge, counted};
use crate::base::Result;
use crate::scene::Kernel;
use crate::scene_file::{Args, Event, Key, Player, SceneFile, Sheet};
use image::RgbImage;
use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

/// How much water was checked. A pixel or an array moves if it is over the limit from the same one
/// in a run where the water stands still.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Water {
    /// Whether anything moved, or a node has a state that could have.
    pub present: bool,
    /// The frames that have a picture.
    pub frames: usize,
    /// Those in which the port's water moved.
    pub frames_moved: usize,
    /// Those that would have been over the limits with half of that movement wrong.
    pub frames_checked: usize,
    /// The moving pixels of all frames.
    pub moving_pixels: u64,
    /// Those that were not ignored.
    pub moving_pixels_compared: u64,
    /// The state arrays that were compared.
    pub arrays: usize,
    /// Those in which the water moved.
    pub arrays_moved: usize,
}

impl Water {
    pub(super) fn is_checked(&self) -> bool {
        self.frames_checked + self.arrays_moved > 0
    }
}

impl Display for Water {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let counts =
            [(self.frames_moved, self.frames, "frame"), (self.arrays_moved, self.arrays, "array")];
        let moved = counts.iter().filter(|(_, all, _)| *all > 0);
        let moved = moved.map(|&(moved, all, noun)| format!("{moved} of {}", counted(all, noun)));
        write!(f, "water: it moved in {}", moved.collect::<Vec<_>>().join(" and "))?;
        // Rounded down, so that 100% means all.
        if let Some(share) = (1000 * self.moving_pixels_compared).checked_div(self.moving_pixels) {
            write!(f, "; {}% of its moving pixels were compared", share as f64 / 10.0)?;
        }
        Ok(())
    }
}

/// The nodes that may move by themselves, each with its keys as they stand.
pub(super) fn waters(scene: &SceneFile) -> impl Iterator<Item = (usize, &[Key], Args)> {
    let nodes = scene.nodes.iter().enumerate();
    let is_plain = |name| ["Node", "Sprite", "RenderTexture"].contains(&name);
    nodes.filter(move |(_, node)| !is_plain(node.description.name)).map(|(index, node)| {
        let mut args = node.args.clone();
        args.fill_defaults(&node.description.keys, scene.stage().engine());
        (index, node.description.own_keys(), args)
    })
}

/// The recorder logs whatever moves a column between two steps as a splash of that amount. Where it
/// does so for several columns in most frames, the port only follows the log. Returns their number.
pub(super) fn flood_of_splashes(scene: &SceneFile) -> Option<usize> {
    const FEWEST_FRAMES: usize = 4;
    let is_inferred = |event: &&Event| {
        scene.call_name(event) == "make_splash_at"
            && event.args.value("amount").is_some()
            && event.args.value("width").is_none()
    };
    let mut splashes: Vec<_> = scene.events.iter().filter(is_inferred).collect();
    splashes.sort_by_key(|event| event.node);
    let flooded = splashes.chunk_by(|a, b| a.node == b.node).find(|splashes| {
        let crowded = splashes.chunk_by(|a, b| a.frame == b.frame).filter(|run| run.len() > 1);
        let (crowded, span) =
            (crowded.count(), splashes[splashes.len() - 1].frame - splashes[0].frame);
        crowded >= FEWEST_FRAMES && 2 * crowded > span as usize
    });
    flooded.map(<[_]>::len)
}

/// The scene with its water standing still.
pub(super) struct Still {
    player: Player,
    picture: RgbImage,
    /// Whether a node has come, gone or been set since that picture.
    is_stale: bool,
    /// The pixels at which the original has been seen to agree with the picture. A driver's noise
    /// never does, so if one of these is wrong in another frame, the original's water has moved it.
    was_right: Vec<bool>,
    /// An array that still water does not have only moves when it changes from its first copy of
    /// that size.
    first_arrays: HashMap<[usize; 3], Vec<f32>>,
    pub(super) water: Water,
}

impl Still {
    pub(super) fn new(scene: &SceneFile, kernel: Kernel) -> Result<Self> {
        let present = scene.nodes.iter().any(|node| !node.description.arrays.is_empty());
        let [width, height] = scene.stage().size_in_pixels();
        Ok(Self {
            player: Player::new(scene, kernel)?,
            picture: RgbImage::default(),
            is_stale: true,
            // With no other picture to show that something is noise, nothing is excused as such.
            was_right: vec![true; width as usize * height as usize],
            first_arrays: HashMap::new(),
            water: Water { present, ..Water::default() },
        })
    }

    /// Learns the noise from a later picture, which the first one has no other way to know.
    pub(super) fn look_ahead(
        &mut self,
        screen: &mut Screen,
        judge: &Judge,
        original: &RgbImage,
    ) -> Result<()> {
        self.go_to(judge.frame)?;
        self.redraw(screen)?;
        let pairs = original.pixels().zip(self.picture.pixels());
        for (was_right, (a, b)) in self.was_right.iter_mut().zip(pairs) {
            *was_right = !judge.is_over(a, b);
        }
        self.player = Player::new(self.player.file(), self.player.scene().director().kernel())?;
        self.is_stale = true;
        Ok(())
    }

    pub(super) fn go_to(&mut self, frame: u32) -> Result<()> {
        self.is_stale |= self.player.arrange_up_to(frame)?;
        Ok(())
    }

    fn redraw(&mut self, screen: &mut Screen) -> Result<()> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(());
        }
        // A frame inherits a blend function, and may show a texture, from the one before.
        screen.skip(self.player.scene_mut())?;
        let old = std::mem::replace(&mut self.picture, screen.render(self.player.scene_mut())?.0);
        // A sprite that has moved takes its noise along, which lies on its edge or just outside.
        let (width, height) = old.dimensions();
        for (x, y, _) in old.enumerate_pixels().filter(|&(x, y, old)| *old != self.picture[(x, y)])
        {
            for row in y.saturating_sub(1)..height.min(y + 2) {
                let near = x.saturating_sub(1) as usize..width.min(x + 2) as usize;
                self.was_right[(row * width) as usize..][near].fill(false);
            }
        }
        Ok(())
    }

    /// Compares a frame as a whole, and then the water that moves in it on either side.
    pub(super) fn compare_frame(
        &mut self,
        screen: &mut Screen,
        judge: &Judge,
        original: &RgbImage,
        port: &RgbImage,
    ) -> Result<FrameDifference> {
        self.redraw(screen)?;
        let mut found = judge.compare(original, port);
        let original = if found.wrong_size.is_some() { port } else { original };
        let (mut moving, mut compared, width) = (0, 0, port.width() as usize);
        let across = width.div_ceil(PLACE);
        // The wrong and the moving pixels of each.
        let mut places = vec![(0, 0); across * (port.height() as usize).div_ceil(PLACE)];
        let pixels = original.pixels().zip(port.pixels()).zip(self.picture.pixels());
        for (index, ((original, port), still)) in pixels.enumerate() {
            let moves = judge.is_over(port, still);
            moving += u64::from(moves);
            if judge.ignores(index) {
                continue;
            }
            compared += u64::from(moves);
            let is_wrong = judge.is_over(original, port);
            if moves || is_wrong && self.was_right[index] {
                let place = &mut places[index / width / PLACE * across + index % width / PLACE];
                *place = (place.0 + u64::from(is_wrong), place.1 + 1);
            } else if !is_wrong {
                self.was_right[index] = true;
            }
        }
        let (limits, water, half) = (judge.limits, &mut self.water, compared.div_ceil(2));
        for (wrong, moving) in places {
            found.moving_pixels_over += wrong;
            found.moving_pixels += moving;
            found.differs |= limits.is_too_much_of_place(wrong, moving);
        }
        found.differs |= limits.is_too_much_of_water(found.moving_pixels_over, found.moving_pixels);
        water.present |= moving > 0;
        water.frames += 1;
        water.frames_moved += usize::from(moving > 0);
        water.frames_checked += usize::from(
            limits.is_too_much_of_water(half, compared)
                || limits.is_too_much_of_frame(half, found.pixels_compared),
        );
        water.moving_pixels += moving;
        water.moving_pixels_compared += compared;
        Ok(found)
    }

    pub(super) fn add_array(&mut self, judge: &Judge, node: usize, array: usize, port: &[f32]) {
        let (_, read) = &self.player.file().nodes[node].description.arrays[array];
        let still = self.player.node(node).and_then(read);
        let first = self.first_arrays.entry([node, array, port.len()]);
        let still = still.as_ref().map(Sheet::values).filter(|still| still.len() == port.len());
        let still = still.unwrap_or_else(|| first.or_insert_with(|| port.to_vec()));
        let moved = ArrayDifference::between(0, ["", ""], port, Some(still), judge.limits).differs;
        self.water.arrays += 1;
        self.water.arrays_moved += usize::from(moved);
    }
}
