//! MP4, through the `ffmpeg` on the PATH. Its rate is constant, so frames are repeated or dropped
//! to keep an uneven scene's time.

use super::Encoder;
use crate::platform::Frame;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

/// An hour at 60 frames a second.
const MOST_REPEATS: u64 = 216_000;

pub(super) struct Mp4 {
    ffmpeg: Child,
    /// A thread drains its messages, or a full pipe would stall both sides.
    log: Option<JoinHandle<Vec<u8>>>,
    rate: f64,
    written: u64,
}

impl Mp4 {
    pub(super) fn start(path: &Path, [width, height]: [u32; 2], rate: f64) -> io::Result<Self> {
        // The prefix keeps a name with a colon or a leading dash from being a protocol or an option.
        let mut output = OsString::from("file:");
        output.push(path);

        // Players want 4:2:0, which needs even sides, and must be told what the colours mean.
        let (right, bottom) = (width % 2, height % 2);
        let filters = format!(
            "pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,\
             scale=out_color_matrix=bt709,setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
        );
        let spawned = Command::new("ffmpeg")
            // Without -xerror, it reports success after failing to write the end of the file.
            .args(["-v", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format", "rgb24"])
            .args([
                "-video_size",
                &format!("{width}x{height}"),
                "-framerate",
                &format!("{:.4}", rate),
                "-i",
                "-",
            ])
            .args(["-vf", &filters, "-c:v", "libx264", "-colorspace", "bt709"])
            .args(["-color_primaries", "bt709", "-color_trc", "iec61966-2-1"])
            .args(["-pix_fmt", "yuv420p", "-crf", "18", "-preset", "veryfast"])
            // Few frames in flight keep the encoder's memory small; with none, files are thrice the size.
            .args(["-threads", "4", "-tune", "zerolatency"])
            .args(["-bf", "1", "-mbtree", "1", "-rc-lookahead", "2"])
            .args(["-movflags", "+faststart", "-f", "mp4"])
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn();
        let mut ffmpeg = spawned.map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::other(format!(
                "an .mp4 needs `ffmpeg` on the PATH. Install it{}, or write a .gif or an .apng",
                if cfg!(target_os = "linux") {
                    " (on Debian or Ubuntu: sudo apt install ffmpeg)"
                } else {
                    ""
                }
            )),
            _ => io::Error::other(format!("cannot run ffmpeg: {error}")),
        })?;
        let log = ffmpeg.stderr.take().map(|mut messages| {
            std::thread::spawn(move || {
                let mut start = Vec::new();
                // An error only shortens the message.
                let _ = (&mut messages)
                    .take(2000)
                    .read_to_end(&mut start)
                    .and_then(|_| io::copy(&mut messages, &mut io::sink()));
                start
            })
        });
        Ok(Self { ffmpeg, log, rate, written: 0 })
    }

    fn wait(&mut self) -> io::Result<()> {
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let log = self.log.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        // An ffmpeg without libx264 first trips over that encoder's options.
        if log.contains("Unrecognized option") || log.contains("Unknown encoder") {
            return Err(io::Error::other(
                "this ffmpeg has no libx264 encoder. Install one that has, or write a .gif or an .apng",
            ));
        }
        Err(io::Error::other(format!("ffmpeg failed ({status}): {}", log.trim())))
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
        // It may have ended already.
        let _ = self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait());
    }
}
