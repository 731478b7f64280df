//! One run of a scene, from its start, with the calls that were made on it from outside.

use crate::base::Result;
use crate::render::Renderer;
use crate::scene::{Handle, Kernel, Node};
use crate::scene_file::file::{Event, MAX_EVENTS, MAX_FRAMES, check_present};
use crate::scene_file::{Call, Player, SceneFile};

pub(in crate::cli) struct LiveScene {
    pub(in crate::cli) player: Player,
    calls: Vec<Event>,
    /// Whether `calls` has them all, or only the changes of settings.
    keeps_touches: bool,
    /// A second run that gets the same touches, and no change of a setting.
    pub(in crate::cli) twin: Option<Box<LiveScene>>,
    /// Changes from an earlier run, which wait for their nodes to be added.
    waiting: Vec<Event>,
    /// The scene with its water standing still, and how many of the calls it has been through.
    still: Option<(Player, usize)>,
}

impl LiveScene {
    pub(in crate::cli) fn start(
        file: &SceneFile,
        kernel: Kernel,
        keeps_touches: bool,
    ) -> Result<Self> {
        let (player, calls, waiting) = (Player::new(file, kernel)?, Vec::new(), Vec::new());
        Ok(Self { player, calls, keeps_touches, twin: None, waiting, still: None })
    }

    pub(in crate::cli) fn kernel(&self) -> Kernel {
        self.player.scene().director().kernel()
    }

    /// A new run of the same scene, with the present kernel and settings.
    pub(in crate::cli) fn again(&self) -> Result<Self> {
        let mut again = Self::start(self.player.file(), self.kernel(), self.keeps_touches)?;
        let changes = self.calls.iter().filter(|event| event.is_set());
        again.waiting = changes.chain(&self.waiting).cloned().collect();
        again.make_waiting_changes()?;
        Ok(again)
    }

    /// Makes the calls that `leader` had before this run's next frame. Returns whether the two are level.
    pub(in crate::cli) fn follow(&mut self, leader: &Self) -> Result<bool> {
        let (frame, missed) =
            (self.player.next_frame(), leader.calls.iter().skip(self.calls.len()));
        for event in missed.take_while(|event| event.frame <= frame) {
            self.call(event.node, call_of(leader.player.file(), event))?;
        }
        let is_level = frame == leader.player.next_frame();
        self.waiting.extend(leader.waiting.iter().filter(|_| is_level).cloned());
        Ok(is_level)
    }

    /// This run's part of a frame, before the draw.
    pub(in crate::cli) fn update(&mut self) -> Result<()> {
        self.make_waiting_changes()?;
        self.player.update()
    }

    fn make_waiting_changes(&mut self) -> Result<()> {
        let (nodes, frame) = (&self.player.file().nodes, self.player.next_frame());
        let is_due = |event: &mut Event| check_present(nodes, event.node, frame).is_ok();
        let due: Vec<_> = self.waiting.extract_if(.., is_due).collect();
        due.iter().try_for_each(|event| self.call(event.node, call_of(self.player.file(), event)))
    }

    /// The latest frame, traced as it would be if the water had never moved.
    pub(in crate::cli) fn at_rest(&mut self) -> Result<&Player> {
        let file = self.player.file();
        let (mut still, done) = match self.still.take() {
            Some(still) => still,
            None => (Player::new(file, self.kernel())?, 0),
        };
        let arrange_before = |still: &mut Player, frame: u32| {
            frame.checked_sub(1).map_or(Ok(false), |last| still.arrange_up_to(last))
        };
        for event in self.calls[done..].iter().filter(|event| event.is_set()) {
            arrange_before(&mut still, event.frame)?;
            still.call_at(event.node, call_of(file, event))?;
        }
        arrange_before(&mut still, self.player.next_frame())?;
        still.scene_mut().set_tracing(true);
        still.scene_mut().draw(&mut Renderer::null())?;
        Ok(&self.still.insert((still, self.calls.len())).0)
    }

    /// The node of this entry in the file, if it is there and will still be in the next frame.
    pub(in crate::cli) fn node(&self, index: usize) -> Option<(Handle, &dyn Node)> {
        let (player, nodes) = (&self.player, &self.player.file().nodes);
        let handle = player.handle(&nodes.get(index)?.name)?;
        check_present(nodes, index, player.next_frame()).ok()?;
        Some((handle, player.node(index)?))
    }

    pub(in crate::cli) fn call(&mut self, node: usize, call: Call) -> Result<()> {
        let event = self.player.call_at(node, call)?;
        if event.is_set() || (self.keeps_touches && self.calls.len() < MAX_EVENTS) {
            self.calls.push(event);
        }
        Ok(())
    }

    /// Whether the run is near the limits of a scene file. A recording stops with room to spare.
    pub(in crate::cli) fn is_full(&self) -> bool {
        self.calls.len() + self.played_events().len() > MAX_EVENTS / 10 * 9
            || self.player.next_frame() > MAX_FRAMES / 10 * 9
    }

    /// A scene that repeats the frames played so far, if there are any.
    pub(in crate::cli) fn recording(&self) -> Option<SceneFile> {
        let frames = Some(self.player.next_frame()).filter(|&frames| frames > 0)?;
        let mut events: Vec<_> =
            self.calls.iter().filter(|it| it.frame < frames).cloned().collect();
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

fn call_of(file: &SceneFile, event: &Event) -> Call {
    Call { name: file.call_name(event), args: event.args.clone() }
}
