//! MP4, through the `ffmpeg` on the PATH. Its rate is constant, so frames are repeated or dropped
//! to keep an uneven scene's time.

use super::{Encoder, Plan};
use crate::Frame;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// An hour at 60 frames a second.
const MOST_REPEATS: u64 = 216_000;

pub(super) struct Mp4 {
    ffmpeg: Child,
    /// A file, where a pipe could fill up and stall both sides.
    log: File,
    rate: f64,
    written: u64,
}

impl Mp4 {
    pub(super) fn start(path: &Path, plan: &Plan) -> io::Result<Self> {
        // The prefix keeps a name with a colon or a leading dash from being a protocol or an option.
        let mut output = OsString::from("file:");
        output.push(path);
        let log = tempfile::tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
        let [width, height] = plan.size;
        let spawned = Command::new("ffmpeg")
            .args(["-v", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgb24"])
            .args([
                "-video_size",
                &format!("{width}x{height}"),
                "-framerate",
                &format!("{:.4}", plan.rate),
                "-i",
                "-",
            ])
            // Players want 4:2:0, which needs even sides, and must be told the colour matrix.
            .args([
                "-vf",
                "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
                "-colorspace",
                "bt709",
            ])
            // Few threads and a short look-ahead keep the encoder's memory small.
            .args(["-pix_fmt", "yuv420p", "-crf", "18", "-preset", "veryfast", "-threads", "4"])
            .args(["-movflags", "+faststart", "-f", "mp4"])
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone()?)
            .spawn();
        let ffmpeg = spawned.map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::other(
                "an .mp4 needs `ffmpeg` on the PATH. Install it (sudo apt install ffmpeg), or write a .gif or an .apng",
            ),
            _ => io::Error::other(format!("cannot run ffmpeg: {error}")),
        })?;
        Ok(Self { ffmpeg, log, rate: plan.rate, written: 0 })
    }

    fn wait(&mut self) -> io::Result<()> {
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut log = Vec::new();
        self.log.rewind()?;
        (&self.log).take(2000).read_to_end(&mut log)?;
        Err(io::Error::other(format!(
            "ffmpeg failed ({status}): {}",
            String::from_utf8_lossy(&log).trim()
        )))
    }
}

impl Encoder for Mp4 {
    fn add(&mut self, frame: Frame, end: f64) -> io::Result<()> {
        let due = ((end * self.rate).round() as u64).max(1);
        if due - self.written > MOST_REPEATS {
            return Err(io::Error::other(format!(
                "one frame would be repeated more than {MOST_REPEATS} times"
            )));
        }
        for _ in std::mem::replace(&mut self.written, due)..due {
            if let Some(Err(closed)) =
                self.ffmpeg.stdin.as_mut().map(|input| input.write_all(frame.pixels()))
            {
                return self.wait().and(Err(closed));
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.wait()
    }
}

impl Drop for Mp4 {
    fn drop(&mut self) {
        let _it_may_have_ended = self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait());
    }
}
