//! What can be said of a difference without knowing its cause.

use crate::base::{decode, files};
use crate::capture::judge::levels_between;
use crate::capture::{Capture, Report};
use image::{ImageFormat, RgbImage};

/// The side, in pixels, of the squares that video and JPEG are coded in.
const BLOCK: u32 = 8;
/// Lossy coding keeps the mean brightness of a square to within this many levels.
const BRIGHTNESS_KEPT: f32 = 3.0;
/// Enough of a file to tell its format, and the kind of a WebP.
const HEADER_BYTES: u64 = 64;

const ONLY_LOOK: &str =
    "so they cannot match, whatever the constants are; look at them with `--window`";

/// Says why the capture's pictures can never match, if they are of another size or look lossy.
pub(crate) fn about_the_pictures(capture: &Capture, report: &Report) -> Option<String> {
    let worst = report.worst_frame().filter(|worst| worst.differs)?;
    if let Some([[width, height], [our_width, our_height]]) = worst.wrong_size {
        return Some(format!(
            "the frames are of another size, {width} x {height} for the scene's {our_width} x {our_height}, {ONLY_LOOK}"
        ));
    }
    if has_lossy_format(capture, worst.frame) {
        return Some(format!("the frames are in a lossy format, such as JPEG, {ONLY_LOOK}"));
    }
    let [original, port, _] = report.images.as_ref()?;
    let is_explained =
        report.first_differing_array.is_some() || capture.scene.color_bits().is_some();
    if is_explained || !has_noise_all_over(original, port) {
        return None;
    }
    Some(format!("the frames look lossy, like those of a video, {ONLY_LOOK}"))
}

/// Whether the capture shows the same scene as the port, but with all its water at rest.
pub(super) fn moves_only_in_the_port(report: &Report) -> bool {
    let has_state_to_go_by =
        report.first_differing_array.is_some() || report.water.arrays_moved > 0;
    report.water.frames_moved > 0 && !report.has_movement_in_capture && !has_state_to_go_by
}

pub(super) fn has_lossy_format(capture: &Capture, frame: u32) -> bool {
    let picture = capture.moments.get(&frame).and_then(|moment| moment.picture.as_ref());
    let Some(files::Peeked { start, .. }) =
        picture.and_then(|path| files::peek(path, HEADER_BYTES).ok())
    else {
        return false;
    };
    match decode::format_of(&start) {
        Ok(ImageFormat::Jpeg) => true,
        // A lossless WebP has a chunk named `VP8L` instead.
        Ok(ImageFormat::WebP) => start.windows(4).any(|name| name == b"VP8 "),
        _ => false,
    }
}

/// Whether the difference looks like lossy coding, which changes nearly every square but keeps its mean
/// brightness. A wrong constant only shows where the water is, or shifts a colour one way.
fn has_noise_all_over(original: &RgbImage, port: &RgbImage) -> bool {
    let mut squares = 0;
    let mut noisy = 0;
    for row in 0..port.height() / BLOCK {
        for column in 0..port.width() / BLOCK {
            squares += 1;
            if is_noisy(original, port, column * BLOCK, row * BLOCK) {
                noisy += 1;
            }
        }
    }
    2 * noisy > squares
}

/// Whether the square with this corner differs, and yet keeps its brightness.
fn is_noisy(original: &RgbImage, port: &RgbImage, left: u32, top: u32) -> bool {
    let mut is_touched = false;
    let mut brightness_gap = 0.0;
    for y in top..top + BLOCK {
        for x in left..left + BLOCK {
            is_touched |= levels_between(original[(x, y)].0, port[(x, y)].0) > 1;
            brightness_gap += brightness(original[(x, y)].0) - brightness(port[(x, y)].0);
        }
    }
    let mean_gap = brightness_gap / (BLOCK * BLOCK) as f32;
    is_touched && mean_gap.abs() <= BRIGHTNESS_KEPT
}

fn brightness([red, green, blue]: [u8; 3]) -> f32 {
    0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)
}

/// Describes in one line what differs first, for when no cause was found.
pub(super) fn what_differs(capture: &Capture, report: &Report) -> String {
    if let Some((_, array)) = &report.first_differing_array {
        let node = array.node.escape_debug();
        return format!(
            "`{node}.{}` is the first array to differ, in frame {}",
            array.array, array.frame
        );
    }
    let state = if report.water.arrays_moved > 0 {
        "the state matches and only the pictures differ"
    } else {
        "no state shows the water moving, and the pictures differ"
    };
    let Some(first) = report.frames.iter().find(|frame| frame.differs) else {
        return state.to_owned();
    };

    let scene = &capture.scene;
    let is_self_moving = scene
        .nodes
        .iter()
        .any(|node| node.description.is_water && node.description.moves_by_itself);
    let first_call = scene.events.iter().find(|event| !scene.only_arranges(event));
    if !is_self_moving && first_call.is_none_or(|call| first.frame < call.frame) {
        format!("{state}, from frame {}, before anything has disturbed the water", first.frame)
    } else {
        format!("{state}, from frame {}", first.frame)
    }
}
