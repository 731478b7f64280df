//! `compare --out`: an animation of the original beside the port.
//!
//! The scene is played a second time for it, once the verdict has said which frames differ.

use super::summary::Summary;
use crate::base::{Error, Limit, MAX_SIDE, Result, check_memory, check_pixels};
use crate::capture::{Capture, Comparer, FrameDifference, MOST_SLIDES, SECONDS_PER_SLIDE, Screen};
use crate::cli::animation::{self, Format};
use crate::cli::args::CompareOptions;
use crate::cli::console;
use crate::cli::output::{PendingFile, protect_inputs};
use crate::cli::scale::{scaled, size_to_fit};
use crate::platform::Frame;
use crate::scene_file::{Player, Registry, SceneFile};
use ab_glyph::{Font, FontVec, PxScaleFont, ScaleFont, point};
use image::{Pixel, Rgb, RgbImage, imageops};
use indicatif::DecimalBytes;
use std::path::{Path, PathBuf, absolute};

/// The pixels between the two sides.
const GAP: u32 = 4;
/// A narrower side would have no room for its labels.
const NARROWEST_SIDE: u32 = 128;
/// The least height of the label bar, in pixels. A large animation gets a taller bar.
const LOWEST_BAR: u32 = 24;

const GROUND: Rgb<u8> = Rgb([17, 23, 28]);
const RED: Rgb<u8> = Rgb([200, 30, 30]);
const INK: Rgb<u8> = Rgb([255, 255, 255]);

/// An animation that has been asked for, and has a place to go.
pub(super) struct PairAnimation {
    capture: Capture,
    format: Format,
    width: Option<u32>,
    output: PendingFile,
}

impl PairAnimation {
    /// Returns `None` without `--out`. It checks all that it can before anything is compared.
    pub(super) fn prepare(options: &CompareOptions, registry: &Registry) -> Result<Option<Self>> {
        let Some(path) = &options.out else { return Ok(None) };
        let Ok(Some(format)) = Format::of(path) else {
            return Err(invalid!("`--out` takes a .gif, .apng or .mp4 file").at(path.display()));
        };
        if let Some(width) = options.width {
            let narrowest = 2 * NARROWEST_SIDE + GAP;
            Limit::new("--width", narrowest as f32, MAX_SIDE as f32).check(width as f32)?;
        }
        if let Some(report) = &options.report {
            ensure!(
                !is_inside(path, report),
                "`--report` replaces its whole folder, so give `--out` a place outside it"
            );
        }

        let folder = only_capture(&options.captures)?;
        let capture = Capture::open(&folder, registry)?;
        ensure!(
            capture.pictures().next().is_some(),
            "{} has no pictures, so `--out` has nothing to show",
            folder.display()
        );
        if options.width.is_some() {
            // With a width, the size is known already, so one that is too large can be refused now.
            Layout::new(capture.scene(), &[], options.width)?;
        }
        protect_inputs(path, capture.scene().files())?;
        // With `--report`, these notes are printed when the capture is compared.
        if options.report.is_none() {
            console::name_files_from_outside(capture.scene(), &folder);
        }
        let output = PendingFile::create(path)?;
        Ok(Some(Self { capture, format, width: options.width, output }))
    }

    pub(super) fn write(self, summary: &Summary, comparer: &mut Comparer) -> Result<()> {
        let path = &self.output.path;
        let report = summary.captures.first().map(|outcome| &outcome.report);
        let Some(report) = report.filter(|report| !report.frames.is_empty()) else {
            return Err(invalid!("{} was not written: no frame was compared", path.display()));
        };
        let frames = &report.frames;

        let scene = self.capture.scene();
        let layout = Layout::new(scene, frames, self.width)?;
        let seconds = seconds_on_show(scene, frames);
        let mut player = Player::new(scene, comparer.kernel)?;
        let progress = console::progress(frames.len() as u32);
        let mut shots = frames.iter().zip(&seconds).map(|(difference, &seconds)| {
            progress.inc(1);
            let pair = self.pair_at(difference.frame, &mut player, &mut comparer.screen)?;
            // A frame also differs if only its state does.
            let differs = report.differing_frames.contains(&difference.frame);
            Ok((layout.draw(pair, difference.frame, differs)?, seconds))
        });
        animation::write(self.format, &self.output, layout.size(), rate(&seconds), &mut shots)?;
        drop(progress);

        // This goes to standard error, since standard output may be reserved for `--json`.
        let bytes = path.metadata().map_err(Error::io("read", path))?.len();
        console::note(format_args!("wrote {} ({})", path.display(), DecimalBytes(bytes)));
        Ok(())
    }

    /// The original's picture of a frame, and the port's.
    fn pair_at(
        &self,
        frame: u32,
        player: &mut Player,
        screen: &mut Screen,
    ) -> Result<[RgbImage; 2]> {
        let path = self.capture.moments.get(&frame).and_then(|moment| moment.picture.as_ref());
        let port = screen.play_to(player, frame, true, &mut || ())?;
        let (Some(path), Some(Frame(port))) = (path, port) else {
            return Err(invalid!("the capture changed while it was being compared"));
        };
        Ok([self.capture.open_picture(path)?, port])
    }
}

fn is_inside(path: &Path, folder: &Path) -> bool {
    match (absolute(path), absolute(folder)) {
        (Ok(path), Ok(folder)) => path.starts_with(folder),
        _ => false,
    }
}

/// The folder of the one capture that the paths stand for.
fn only_capture(paths: &[PathBuf]) -> Result<PathBuf> {
    let mut folders = Vec::new();
    for path in paths {
        folders.extend(Capture::find(path)?);
    }
    ensure!(
        folders.len() == 1,
        "`--out` shows one capture, but there are {}; name just one, such as {}",
        folders.len(),
        folders[0].display()
    );
    Ok(folders.remove(0))
}

/// The seconds for which each picture is shown: until the time of the next, so that the animation runs at the
/// scene's speed. A capture with only a few pictures becomes a slide show instead.
fn seconds_on_show(scene: &SceneFile, frames: &[FrameDifference]) -> Vec<f64> {
    if frames.len() <= MOST_SLIDES {
        return vec![SECONDS_PER_SLIDE; frames.len()];
    }
    let mut seconds = Vec::new();
    for pair in frames.windows(2) {
        seconds.push(scene.seconds(pair[0].frame..pair[1].frame));
    }
    // The last picture lasts as long as the one before it, since the scene may go on long after it.
    seconds.push(seconds[seconds.len() - 1]);
    seconds
}

/// The frames a second, for a format that cannot vary them.
fn rate(seconds: &[f64]) -> f64 {
    let is_even = seconds.iter().all(|&other| other == seconds[0]);
    animation::rate(is_even.then_some(seconds[0]))
}

/// The part of the animation that shows the original, or the port.
struct Side {
    left: u32,
    width: u32,
}

impl Side {
    fn right(&self) -> u32 {
        self.left + self.width
    }
}

/// Two sides, under a bar of labels. The labels are not scaled with the pictures, so they stay sharp.
struct Layout {
    original: Side,
    port: Side,
    bar_height: u32,
    picture_height: u32,
    /// Whether each picture is scaled to fit its side.
    is_scaled: bool,
    font: PxScaleFont<FontVec>,
}

impl Layout {
    fn new(scene: &SceneFile, frames: &[FrameDifference], width: Option<u32>) -> Result<Self> {
        let [port_width, port_height] = scene.stage().size_in_pixels();
        let original;
        let port;
        let picture_height;
        if let Some(width) = width {
            // Each side gets half, and an odd pixel goes to the gap.
            let half = (width - GAP) / 2;
            original = Side { left: 0, width: half };
            port = Side { left: width - half, width: half };
            picture_height = (half * port_height).div_ceil(port_width);
        } else {
            let [widest, tallest] = room_for_originals(frames, [port_width, port_height]);
            original = Side { left: 0, width: widest.max(NARROWEST_SIDE) };
            port = Side { left: original.right() + GAP, width: port_width.max(NARROWEST_SIDE) };
            picture_height = tallest.max(port_height);
        }

        // A large animation is watched at a smaller scale, so its labels grow with it.
        let bar_height = LOWEST_BAR.max(original.width.min(port.width) / 20);
        let font = label_font()?.into_scaled(0.7 * bar_height as f32);
        let is_scaled = width.is_some();
        let layout = Self { original, port, bar_height, picture_height, is_scaled, font };

        let [width, height] = layout.size();
        check_pixels("animation", width, height)?;
        check_memory("the animation", 3 * width as usize * height as usize)?;
        Ok(layout)
    }

    fn size(&self) -> [u32; 2] {
        [self.port.right(), self.bar_height + self.picture_height]
    }

    fn draw(&self, [original, port]: [RgbImage; 2], frame: u32, differs: bool) -> Result<Frame> {
        let [width, height] = self.size();
        let mut canvas = RgbImage::from_pixel(width, height, GROUND);
        self.draw_picture(&mut canvas, original, &self.original)?;
        self.draw_picture(&mut canvas, port, &self.port)?;

        let margin = self.bar_height / 4;
        if differs {
            // The mark is in the bar, where it hides no pixel of either side.
            let mark = RgbImage::from_pixel(self.port.width, self.bar_height, RED);
            imageops::replace(&mut canvas, &mark, self.port.left.into(), 0);
            let left = self.port.right() - margin - self.width_of("differs");
            self.draw_label(&mut canvas, "differs", left);
        }
        self.draw_label(&mut canvas, "original", self.original.left + margin);
        self.draw_label(&mut canvas, "port", self.port.left + margin);

        // A narrow side has room for the number alone.
        let mut number = format!("frame {frame}");
        if self.width_of("original frame 00000") + 2 * margin > self.original.width {
            number = frame.to_string();
        }
        let left = self.original.right() - margin - self.width_of(&number);
        self.draw_label(&mut canvas, &number, left);
        Ok(Frame(canvas))
    }

    /// A picture that does not fill its side goes in the middle of it.
    fn draw_picture(
        &self,
        canvas: &mut RgbImage,
        mut picture: RgbImage,
        side: &Side,
    ) -> Result<()> {
        if self.is_scaled {
            let size = size_to_fit(&picture, [side.width, self.picture_height]);
            picture = scaled(picture, size)?;
        }
        let left = side.left + side.width.saturating_sub(picture.width()) / 2;
        let top = self.bar_height + self.picture_height.saturating_sub(picture.height()) / 2;
        imageops::replace(canvas, &picture, left.into(), top.into());
        Ok(())
    }

    fn width_of(&self, text: &str) -> u32 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    /// A letter's width, rounded to whole pixels so that the letter looks the same at any position.
    fn advance(&self, letter: char) -> u32 {
        self.font.h_advance(self.font.glyph_id(letter)).round() as u32
    }

    fn draw_label(&self, canvas: &mut RgbImage, text: &str, mut left: u32) {
        let baseline = (self.bar_height as f32 - self.font.height()) / 2.0 + self.font.ascent();
        for letter in text.chars() {
            let mut glyph = self.font.scaled_glyph(letter);
            glyph.position = point(left as f32, baseline.round());
            left += self.advance(letter);

            // A space has no outline.
            let Some(outline) = self.font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let x = corner.x as u32 + x;
                let y = corner.y as u32 + y;
                if let Some(pixel) = canvas.get_pixel_mut_checked(x, y) {
                    pixel.apply2(&INK, |ground, ink| mix(ground, ink, coverage));
                }
            });
        }
    }
}

/// The size that holds each of the original's pictures, which need not all be of one size.
fn room_for_originals(frames: &[FrameDifference], port: [u32; 2]) -> [u32; 2] {
    let mut widest = 0;
    let mut tallest = 0;
    for difference in frames {
        let [width, height] = difference.wrong_size.map_or(port, |[original, _]| original);
        widest = widest.max(width);
        tallest = tallest.max(height);
    }
    [widest, tallest]
}

/// The viewer's monospace font, so that the frame number does not shift as it counts up.
fn label_font() -> Result<FontVec> {
    let fonts = egui::FontDefinitions::default();
    let name = &fonts.families[&egui::FontFamily::Monospace][0];
    FontVec::try_from_vec(fonts.font_data[name].font.to_vec()).map_err(Error::invalid)
}

fn mix(from: u8, to: u8, share: f32) -> u8 {
    (f32::from(from) * (1.0 - share) + f32::from(to) * share).round() as u8
}
