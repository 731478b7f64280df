//! Where the viewer's scene comes from.

use crate::base::{Result, Vec2};
use crate::cli::args::DemoName;
use crate::cli::demos::Demo;
use crate::scene_file::{Registry, SceneFile};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A broken scene may name an image that is not there yet, and so is not being watched.
const RETRY_EVERY: Duration = Duration::from_secs(1);

pub(super) enum Source {
    Demo(Demo),
    File(Box<Watched>),
}

impl Source {
    pub(super) fn scene(&self, display_scale: f32) -> Result<SceneFile> {
        match self {
            Self::Demo(demo) => {
                Ok(SceneFile { events: Default::default(), ..demo.scene(display_scale)? })
            }
            Self::File(watched) => Ok(watched.file.clone()),
        }
    }

    pub(super) fn demo(&self) -> Option<DemoName> {
        if let Self::Demo(demo) = self { Some(demo.name) } else { None }
    }

    pub(super) fn title(&self) -> String {
        match self {
            Self::Demo(_) => "cocos-water".to_owned(),
            Self::File(watched) => format!("cocos-water: {}", watched.file.path.display()),
        }
    }

    /// The files that are being read.
    pub(super) fn files(&self) -> Vec<&Path> {
        match self {
            Self::Demo(demo) => demo.own_picture.iter().map(|(path, _)| path.as_path()).collect(),
            Self::File(watched) => watched.file.files().collect(),
        }
    }

    /// The scene's size in a display's points, for that display's scale: pixel for pixel, or
    /// enlarged where the scene's own scale is the lower.
    pub(super) fn size_on_display(&self) -> impl Fn(f32) -> Vec2 + use<> {
        let (size, content_scale) = match self {
            Self::Demo(demo) => (demo.size(), demo.content_scale),
            Self::File(watched) => {
                let stage = watched.file.stage();
                let frame = Vec2::from(stage.size_in_pixels().map(|side| side as f32));
                (frame / stage.content_scale(), Some(stage.content_scale()))
            }
        };
        move |display_scale| {
            size * content_scale.map_or(1.0, |scale| (scale / display_scale).max(1.0))
        }
    }
}

/// A scene file that is read again when it or an image changes. It looks at the files' times,
/// which also works where an editor saves by renaming, and on network drives.
pub(super) struct Watched {
    /// The last good scene.
    file: SceneFile,
    registry: Registry,
    stamps: Vec<Option<(SystemTime, u64)>>,
    looked: Instant,
    failed: Option<Instant>,
}

impl Watched {
    pub(super) fn new(file: SceneFile, registry: Registry) -> Self {
        Self { stamps: stamps(&file), file, registry, looked: Instant::now(), failed: None }
    }

    /// The scene as it now is on disk, if it is time to try it. It must load and pass `check`.
    pub(super) fn reload(
        &mut self,
        check: impl FnOnce(&SceneFile) -> Result<()>,
    ) -> Result<Option<SceneFile>> {
        if self.looked.elapsed() < LOOK_EVERY {
            return Ok(None);
        }
        self.looked = Instant::now();
        let now = stamps(&self.file);
        if now == self.stamps && self.failed.is_none_or(|failed| failed.elapsed() < RETRY_EVERY) {
            return Ok(None);
        }
        let loaded = SceneFile::load(&self.file.path, &self.registry);
        let checked = loaded.and_then(|file| check(&file).map(|()| file));
        (self.stamps, self.failed) = (now, checked.is_err().then(Instant::now));
        self.file = checked?;
        // The scene's own stamp is from before it was read, so an edit in between is not missed.
        self.stamps.truncate(1);
        self.stamps.extend(&stamps(&self.file)[1..]);
        Ok(Some(self.file.clone()))
    }
}

fn stamps(file: &SceneFile) -> Vec<Option<(SystemTime, u64)>> {
    file.files()
        .map(|path| path.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok())
        .collect()
}
