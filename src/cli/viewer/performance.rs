//! One run of a scene, from its start, with the calls that were made on it from outside.

use crate::error::Result;
use crate::scene::{Handle, Kernel, Node};
use crate::scene_file::file::{Event, MAX_EVENTS, MAX_FRAMES, check_present};
use crate::scene_file::{Call, Player, SceneFile};

pub(in crate::cli) struct Performance {
    pub(in crate::cli) player: Player,
    /// `None` unless it is being recorded.
    calls: Option<Vec<Event>>,
}

impl Performance {
    pub(in crate::cli) fn start(file: &SceneFile, kernel: Kernel, recording: bool) -> Result<Self> {
        Ok(Self { player: Player::new(file, kernel)?, calls: recording.then(Vec::new) })
    }

    /// The node of this entry in the file, if it is there and will still be in the next frame.
    pub(super) fn node(&self, index: usize) -> Option<(Handle, &dyn Node)> {
        let (player, nodes) = (&self.player, &self.player.file().nodes);
        let handle = player.handle(&nodes.get(index)?.name)?;
        check_present(nodes, index, player.next_frame()).ok()?;
        Some((handle, player.node(index)?))
    }

    pub(super) fn call(&mut self, node: usize, call: Call) -> Result<()> {
        let event = self.player.call_at(node, call)?;
        self.calls.iter_mut().for_each(|calls| calls.push(event.clone()));
        Ok(())
    }

    /// Whether the recording is near the limits of a scene file. It stops with room to spare.
    pub(in crate::cli) fn is_full(&self) -> bool {
        self.calls.as_ref().is_some_and(|calls| {
            calls.len() + self.played_events().len() > MAX_EVENTS / 10 * 9
                || self.player.next_frame() > MAX_FRAMES / 10 * 9
        })
    }

    pub(super) fn stop_recording(&mut self) {
        self.calls = None;
    }

    /// A scene that repeats the frames played so far.
    pub(in crate::cli) fn recording(&self) -> Option<SceneFile> {
        let frames = self.player.next_frame();
        let mut events = self.calls.clone().filter(|_| frames > 0)?;
        events.retain(|event| event.frame < frames);
        // A call from outside is made before the file's own events of the same frame.
        events.extend_from_slice(self.played_events());
        events.sort_by_key(|event| event.frame);
        events.truncate(MAX_EVENTS);
        Some(SceneFile { frames, events: events.into(), ..self.player.file().clone() })
    }

    fn played_events(&self) -> &[Event] {
        let events = &self.player.file().events;
        &events[..events.partition_point(|event| event.frame < self.player.next_frame())]
    }
}
