//! One run of a scene, from its start, with the calls that were made on it from outside.

use crate::base::Result;
use crate::render::Renderer;
use crate::scene::{Handle, Kernel, Node};
use crate::scene_file::file::{Event, MAX_EVENTS, MAX_FRAMES, check_present};
use crate::scene_file::{Call, Player, SceneFile};

pub(in crate::cli) struct LiveScene {
    pub(in crate::cli) player: Player,
    /// `None` unless it is being recorded.
    calls: Option<Vec<Event>>,
    /// A second run that gets the same touches, and no change of a setting.
    pub(in crate::cli) twin: Option<Box<LiveScene>>,
    /// The settings that were changed from outside, each with its frame and its node.
    changes: Vec<(u32, usize, Call)>,
    /// Changes from an earlier run, which wait for their nodes to be added.
    waiting: Vec<(usize, Call)>,
    /// The scene with its water standing still, and how many of the changes it has had.
    still: Option<(Player, usize)>,
}

impl LiveScene {
    pub(in crate::cli) fn start(file: &SceneFile, kernel: Kernel, recording: bool) -> Result<Self> {
        Ok(Self {
            player: Player::new(file, kernel)?,
            calls: recording.then(Vec::new),
            twin: None,
            changes: Vec::new(),
            waiting: Vec::new(),
            still: None,
        })
    }

    /// A new run of the same scene, with the present kernel and settings.
    pub(in crate::cli) fn again(&self, recording: bool) -> Result<Self> {
        let kernel = self.player.scene().director().kernel();
        let mut again = Self::start(self.player.file(), kernel, recording)?;
        let changes = self.changes.iter().map(|(_, node, call)| (*node, call.clone()));
        again.waiting = changes.chain(self.waiting.clone()).collect();
        again.make_waiting_changes()?;
        Ok(again)
    }

    /// This run's part of a frame, before the draw.
    pub(in crate::cli) fn update(&mut self) -> Result<()> {
        self.make_waiting_changes()?;
        self.player.update()
    }

    fn make_waiting_changes(&mut self) -> Result<()> {
        let (nodes, frame) = (&self.player.file().nodes, self.player.next_frame());
        let is_due = |(node, _): &mut (usize, Call)| check_present(nodes, *node, frame).is_ok();
        let due: Vec<_> = self.waiting.extract_if(.., is_due).collect();
        for (node, call) in due {
            self.call(node, call)?;
        }
        Ok(())
    }

    /// The latest frame, traced as it would be if the water had never moved.
    pub(in crate::cli) fn at_rest(&mut self) -> Result<&Player> {
        let file = self.player.file();
        let (mut still, done) = match self.still.take() {
            Some(still) => still,
            None => (Player::new(file, self.player.scene().director().kernel())?, 0),
        };
        let arrange_before = |still: &mut Player, frame: u32| {
            frame.checked_sub(1).map_or(Ok(false), |last| still.arrange_up_to(last))
        };
        for (frame, node, call) in &self.changes[done..] {
            arrange_before(&mut still, *frame)?;
            still.call_at(*node, call.clone())?;
        }
        arrange_before(&mut still, self.player.next_frame())?;
        still.scene_mut().set_tracing(true);
        still.scene_mut().draw(&mut Renderer::null())?;
        Ok(&self.still.insert((still, self.changes.len())).0)
    }

    /// The node of this entry in the file, if it is there and will still be in the next frame.
    pub(in crate::cli) fn node(&self, index: usize) -> Option<(Handle, &dyn Node)> {
        let (player, nodes) = (&self.player, &self.player.file().nodes);
        let handle = player.handle(&nodes.get(index)?.name)?;
        check_present(nodes, index, player.next_frame()).ok()?;
        Some((handle, player.node(index)?))
    }

    pub(in crate::cli) fn call(&mut self, node: usize, call: Call) -> Result<()> {
        let change = (call.name == "set").then(|| (self.player.next_frame(), node, call.clone()));
        let event = self.player.call_at(node, call)?;
        self.changes.extend(change);
        if let Some(calls) = &mut self.calls {
            calls.push(event);
        }
        Ok(())
    }

    /// Whether the recording is near the limits of a scene file. It stops with room to spare.
    pub(in crate::cli) fn is_full(&self) -> bool {
        self.calls.as_ref().is_some_and(|calls| {
            calls.len() + self.played_events().len() > MAX_EVENTS / 10 * 9
                || self.player.next_frame() > MAX_FRAMES / 10 * 9
        })
    }

    pub(in crate::cli) fn stop_recording(&mut self) {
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
