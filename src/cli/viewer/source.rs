//! Where the viewer's scene comes from.

use super::beside::Original;
use super::layout::{GAP, LABEL_HEIGHT};
use crate::base::{Result, Stage, Vec2};
use crate::cli::args::DemoName;
use crate::cli::demos::Demo;
use crate::scene_file::{Registry, SceneFile};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// How often a broken scene is retried. It may name an image that does not exist yet and is not watched.
const RETRY_EVERY: Duration = Duration::from_secs(1);

pub(super) enum Source {
    Demo(Demo),
    File(Box<Watched>),
    Capture(Box<Original>),
}

impl Source {
    pub(super) fn scene(&self, display_scale: f32) -> Result<SceneFile> {
        match self {
            Self::Demo(demo) => {
                // Keep only frame 0's events, which show off the effect. Later ones would be in the way.
                let mut scene = demo.scene(display_scale)?;
                Arc::make_mut(&mut scene.events).retain(|event| event.frame == 0);
                Ok(scene)
            }
            Self::File(watched) => Ok(watched.file.clone()),
            Self::Capture(original) => Ok(original.scene()),
        }
    }

    pub(super) fn demo(&self) -> Option<DemoName> {
        if let Self::Demo(demo) = self { Some(demo.name) } else { None }
    }

    pub(super) fn title(&self) -> String {
        match self {
            Self::Demo(_) => "cocos-water".to_owned(),
            Self::File(watched) => format!("cocos-water: {}", watched.file.path.display()),
            Self::Capture(_) => "cocos-water compare".to_owned(),
        }
    }

    /// The files that are being read.
    pub(super) fn files(&self) -> Vec<&Path> {
        match self {
            Self::Demo(demo) => demo.own_picture.iter().map(|own| own.path.as_path()).collect(),
            Self::File(watched) => watched.file.files().collect(),
            Self::Capture(original) => original.capture().scene.files().collect(),
        }
    }

    pub(super) fn shape(&self) -> Shape {
        match self {
            Self::Demo(demo) => {
                Shape { size: demo.size(), content_scale: demo.content_scale, is_pair: false }
            }
            Self::File(watched) => Shape::of(watched.file.stage(), false),
            Self::Capture(original) => Shape::of(original.capture().scene.stage(), true),
        }
    }
}

/// What decides the size of the stage.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The size of one picture, in points.
    size: Vec2,
    /// `None` follows the display.
    content_scale: Option<f32>,
    pub(super) is_pair: bool,
}

impl Shape {
    fn of(stage: &Stage, is_pair: bool) -> Self {
        let frame = Vec2::from(stage.size_in_pixels().map(|side| side as f32));
        Self {
            size: frame / stage.content_scale(),
            content_scale: Some(stage.content_scale()),
            is_pair,
        }
    }

    /// The stage's size in the display's points. One pixel of the scene is one pixel of the display, unless
    /// the scene's content scale is below the display's. Then the scene is enlarged.
    pub(super) fn on_display(self, display_scale: f32) -> Vec2 {
        let picture =
            self.size * self.content_scale.map_or(1.0, |scale| (scale / display_scale).max(1.0));
        if self.is_pair {
            Vec2::new(2.0 * picture.x + GAP, picture.y + LABEL_HEIGHT)
        } else {
            picture
        }
    }
}

/// A scene file that is read again when it or an image changes. It looks at the files' times,
/// which also works where an editor saves by renaming, and on network drives.
pub(super) struct Watched {
    /// The last good scene.
    file: SceneFile,
    registry: Registry,
    /// One stamp for each watched file, starting with the scene file.
    stamps: Vec<Option<Stamp>>,
    looked: Instant,
    failed: Option<Instant>,
}

impl Watched {
    pub(super) fn new(file: SceneFile, registry: Registry) -> Self {
        Self { stamps: stamps(&file), file, registry, looked: Instant::now(), failed: None }
    }

    /// Loads the scene again if a file has changed or a retry is due. It must load and pass `check`.
    pub(super) fn reload(
        &mut self,
        check: impl FnOnce(&SceneFile) -> Result<()>,
    ) -> Result<Option<SceneFile>> {
        if self.looked.elapsed() < LOOK_EVERY {
            return Ok(None);
        }
        self.looked = Instant::now();
        let now = stamps(&self.file);
        let is_time_to_retry = self.failed.is_some_and(|failed| failed.elapsed() >= RETRY_EVERY);
        if now == self.stamps && !is_time_to_retry {
            return Ok(None);
        }

        let loaded = SceneFile::load(&self.file.path, &self.registry);
        let checked = loaded.and_then(|file| check(&file).map(|()| file));
        self.stamps = now;
        self.failed = checked.is_err().then(Instant::now);
        self.file = checked?;

        // The scene's own stamp is from before it was read, so an edit in between is not missed.
        self.stamps.truncate(1);
        self.stamps.extend(&stamps(&self.file)[1..]);
        Ok(Some(self.file.clone()))
    }
}

/// Identifies one version of a file.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    modified: SystemTime,
    length: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok()?, length: metadata.len() })
    }
}

fn stamps(file: &SceneFile) -> Vec<Option<Stamp>> {
    file.files().map(Stamp::of).collect()
}
