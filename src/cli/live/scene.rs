//! One run of a scene, from its start, with the calls that were made on it from outside.

use crate::base::Result;
use crate::render::Renderer;
use crate::scene::{Handle, Kernel, Node};
use crate::scene_file::{
    Call, Event, Frozen, MAX_EVENTS, MAX_FRAMES, Player, SceneFile, check_present,
};

pub(crate) struct LiveScene {
    pub(crate) player: Player,
    calls: Vec<Event>,
    /// A second run that gets the same touches, and no change of a setting.
    pub(crate) twin: Option<Box<LiveScene>>,
    /// The run behind `at_rest`, which starts on first use.
    still: Option<StillRun>,
}

/// The same scene with its water standing still.
struct StillRun {
    player: Player,
    /// How many of the live scene's calls this run has processed.
    calls_seen: usize,
}

impl LiveScene {
    /// With more events than this, the run [is full](Self::is_full).
    pub(crate) const MOST_EVENTS: usize = MAX_EVENTS / 10 * 9;

    pub(crate) fn start(file: &SceneFile, kernel: Kernel) -> Result<Self> {
        Ok(Self { player: Player::new(file, kernel)?, calls: Vec::new(), twin: None, still: None })
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.player.scene().director().kernel()
    }

    /// A new run of the same scene, with the present kernel and settings.
    pub(crate) fn again(&self) -> Result<Self> {
        let file = self.player.file();
        let mut events = file.events.to_vec();
        for change in self.calls.iter().filter(|event| event.is_set()) {
            events.push(Event { frame: file.nodes[change.node].added, ..change.clone() });
        }
        events.sort_by_key(|event| event.frame);
        Self::start(&SceneFile { events: events.into(), ..file.clone() }, self.kernel())
    }

    /// Repeats the calls that were made on `leader` before this run's next frame. Returns whether this
    /// run has caught up with `leader`.
    pub(crate) fn follow(&mut self, leader: &Self) -> Result<bool> {
        let frame = self.player.next_frame();
        let missed = leader.calls.iter().skip(self.calls.len());
        for event in missed.take_while(|event| event.frame <= frame) {
            self.call(event.node, call_of(leader.player.file(), event))?;
        }
        Ok(frame == leader.player.next_frame())
    }

    /// Returns a player that has traced the latest frame as it would be if the water had never moved.
    pub(crate) fn at_rest(&mut self) -> Result<&Player> {
        let file = self.player.file();
        let StillRun { player: mut still, calls_seen } = match self.still.take() {
            Some(run) => run,
            None => {
                let player = Player::with_frozen(file, self.kernel(), Frozen::AllWater)?;
                StillRun { player, calls_seen: 0 }
            }
        };

        // Still water takes no touches, but a setting can change its mesh.
        still.catch_up_with(file);
        for event in self.calls[calls_seen..].iter().filter(|event| event.is_set()) {
            update_until(&mut still, event.frame)?;
            still.call_at(event.node, call_of(file, event))?;
        }
        update_until(&mut still, self.player.next_frame())?;

        still.scene_mut().set_tracing(true);
        still.scene_mut().draw(&mut Renderer::null())?;
        let run = self.still.insert(StillRun { player: still, calls_seen: self.calls.len() });
        Ok(&run.player)
    }

    /// The node at `index` in the scene file, if it is in the scene now and will still be in the next frame.
    pub(crate) fn node(&self, index: usize) -> Option<(Handle, &dyn Node)> {
        let player = &self.player;
        let nodes = &player.file().nodes;
        let handle = player.handle(&nodes.get(index)?.name)?;
        check_present(nodes, index, player.next_frame()).ok()?;
        Some((handle, player.node(index)?))
    }

    /// Makes a call on a node, and logs it for `recording`. Past `MAX_EVENTS`, only `set` calls are logged.
    pub(crate) fn call(&mut self, node: usize, call: Call) -> Result<()> {
        let event = self.player.call_at(node, call)?;
        if event.is_set() || self.calls.len() < MAX_EVENTS {
            self.calls.push(event);
        }
        Ok(())
    }

    /// Whether the run is near the limits of a scene file. A recording stops with room to spare.
    pub(crate) fn is_full(&self) -> bool {
        self.calls.len() + self.played_events().len() > Self::MOST_EVENTS
            || self.player.next_frame() > MAX_FRAMES / 10 * 9
    }

    /// A scene that repeats the frames played so far, if there are any.
    pub(crate) fn recording(&self) -> Option<SceneFile> {
        let frames = self.player.next_frame();
        if frames == 0 {
            return None;
        }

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

/// Updates the player, without drawing, until `frame` is its next frame.
fn update_until(player: &mut Player, frame: u32) -> Result<()> {
    while player.next_frame() < frame {
        player.update()?;
    }
    Ok(())
}

fn call_of(file: &SceneFile, event: &Event) -> Call {
    Call { name: file.call_name(event), args: event.args.clone() }
}
