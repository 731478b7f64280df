//! MP4, through the `ffmpeg` on the PATH. Its rate is constant, so frames are repeated or dropped
//! to keep an uneven scene's time.

use super::Shot;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};

/// An hour at 60 frames a second.
const MOST_REPEATS: u64 = 216_000;
const NO_FFMPEG: &str = "an .mp4 needs `ffmpeg` on the PATH. Install it (on Debian or Ubuntu: sudo apt \
    install ffmpeg), or write a .gif or an .apng";

pub(super) fn write(
    path: &Path,
    size: [u32; 2],
    rate: f64,
    shots: impl Iterator<Item = io::Result<Shot>>,
) -> io::Result<()> {
    let mut ffmpeg = start(path, size, rate)?;
    let input = ffmpeg.stdin.take().ok_or(ErrorKind::BrokenPipe)?;
    // A thread reads ffmpeg's messages, or a full pipe would stall both processes.
    let waiter = std::thread::Builder::new().spawn(|| ffmpeg.wait_with_output())?;
    let fed = feed(input, rate, shots);
    let ended = waiter.join().map_err(|_| ErrorKind::Other)??;

    // A broken pipe only says that ffmpeg has gone. Its log says why.
    let is_our_failure = fed.as_ref().is_err_and(|error| error.kind() != ErrorKind::BrokenPipe);
    if ended.status.success() || is_our_failure {
        return fed;
    }
    let log = String::from_utf8_lossy(&ended.stderr);
    // An ffmpeg without libx264 may reject that encoder's options before it reports the missing encoder.
    if log.contains("Unrecognized option") || log.contains("Unknown encoder") {
        return Err(io::Error::other(
            "this ffmpeg has no libx264 encoder. Install one that has, or write a .gif or an .apng",
        ));
    }
    Err(io::Error::other(format!("ffmpeg failed ({}): {:.2000}", ended.status, log.trim())))
}

fn feed(
    mut input: ChildStdin,
    rate: f64,
    shots: impl Iterator<Item = io::Result<Shot>>,
) -> io::Result<()> {
    let mut written = 0;
    for shot in shots {
        let Shot { frame, end } = shot?;
        let due = ((end * rate).round() as u64).max(1);
        if due - written > MOST_REPEATS {
            return Err(io::Error::other(format!(
                "one frame would be repeated more than {MOST_REPEATS} times"
            )));
        }
        for _ in written..due {
            input.write_all(frame.pixels())?;
        }
        written = due;
    }
    Ok(())
}

fn start(path: &Path, [width, height]: [u32; 2], rate: f64) -> io::Result<Child> {
    // The prefix keeps a name with a colon or a leading dash from being a protocol or an option.
    let mut output = OsString::from("file:");
    output.push(path);

    // Players want 4:2:0, which needs even sides, and must be told what the colours mean.
    let right = width % 2;
    let bottom = height % 2;
    let filters = format!(
        "pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,\
         scale=out_color_matrix=bt709,setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
    );
    let spawned = Command::new("ffmpeg")
        // Without -xerror, it reports success after failing to write the end of the file.
        .args(["-v", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format", "rgb24"])
        .args(["-video_size", &format!("{width}x{height}")])
        .args(["-framerate", &format!("{rate:.4}"), "-i", "-"])
        .args(["-vf", &filters, "-c:v", "libx264", "-colorspace", "bt709"])
        .args(["-color_primaries", "bt709", "-color_trc", "iec61966-2-1"])
        .args(["-pix_fmt", "yuv420p", "-crf", "18", "-preset", "veryfast"])
        // A short lookahead keeps the encoder's memory small. With none, files are three times the size.
        .args(["-threads", "4", "-tune", "zerolatency"])
        .args(["-bf", "1", "-mbtree", "1", "-rc-lookahead", "2"])
        .args(["-movflags", "+faststart", "-f", "mp4"])
        .arg(output)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn();
    spawned.map_err(|error| match error.kind() {
        ErrorKind::NotFound => io::Error::other(NO_FFMPEG),
        _ => io::Error::other(format!("cannot run ffmpeg: {error}")),
    })
}
