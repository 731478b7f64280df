//! The original's picture and the port's, as the window shows them.

use super::beside::Original;
use super::layout::{LABEL_HEIGHT, Mode, Pane, in_points};
use super::lens::Lens;
use super::upload;
use crate::base::Result;
use crate::capture::Judge;
use crate::cli::scale::scaled;
use egui::{Align2, Color32, FontId, Rect, TextureFilter, TextureHandle, Ui, pos2, vec2};
use image::RgbImage;

/// The texture coordinates of a whole picture.
const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
/// At this magnification and above, the frame's pixels are drawn as sharp squares.
const SQUARE_PIXELS_FROM: f32 = 3.0;
const DIFFERENCE_LEGEND: &str =
    "difference: grey within the limit, red to yellow over it, blue stripes where left out";

/// Both pictures of one frame. They go to the screen in the same way, so that neither looks sharper.
pub(super) struct Pair {
    port: RgbImage,
    /// Scaled to the port's size. It is `None` if the capture has no readable picture of this frame.
    original: Option<RgbImage>,
    label: String,
    judge: Judge,
    uploaded: Option<Textures>,
}

/// The pictures as egui textures, with the mode and filter that they were made for.
#[derive(Clone)]
struct Textures {
    mode: Mode,
    filter: TextureFilter,
    /// The original, or in `Mode::Difference` the difference.
    first: Option<TextureHandle>,
    port: Option<TextureHandle>,
}

impl Pair {
    /// `port` is the picture of `frame`.
    pub(super) fn new(port: RgbImage, frame: u32, original: &Original) -> Self {
        let capture = original.capture();
        let path = capture.moments.get(&frame).and_then(|moment| moment.picture.as_ref());
        let picture: Option<Result<RgbImage>> = path.map(|path| capture.open_picture(path));
        let (picture, label) = match picture {
            None => (None, "original: this frame has no picture".to_owned()),
            Some(Err(_)) => (None, "original: this picture cannot be read".to_owned()),
            Some(Ok(picture)) if picture.dimensions() == port.dimensions() => {
                (Some(picture), "original".to_owned())
            }
            Some(Ok(picture)) => {
                let label =
                    format!("original, scaled from {} x {}", picture.width(), picture.height());
                match scaled(picture, port.dimensions().into()) {
                    Ok(picture) => (Some(picture), label),
                    Err(error) => (None, format!("original: {error}")),
                }
            }
        };
        let judge = Judge::new(&capture.scene, frame, original.comparer.limits);
        Self { port, original: picture, label, judge, uploaded: None }
    }

    /// Paints the pictures and their labels. `is_edited` says whether the user has changed any setting.
    pub(super) fn paint(
        &mut self,
        ui: &Ui,
        panes: &[Pane],
        mode: Mode,
        lens: &Lens,
        is_edited: bool,
    ) {
        let port_label = if is_edited { "port, with your changes" } else { "port" };
        let Textures { first, port, .. } =
            self.textures(ui, mode, lens.enlarge(panes[0].fitted).size.x);
        let everywhere = Rect::EVERYTHING;
        match mode {
            Mode::SideBySide => {
                paint_picture(ui, &panes[0], lens, first.as_ref(), everywhere);
                paint_picture(ui, &panes[1], lens, port.as_ref(), everywhere);
                paint_label(ui, &panes[0], lens, Align2::CENTER_BOTTOM, &self.label);
                paint_label(ui, &panes[1], lens, Align2::CENTER_BOTTOM, port_label);
            }
            Mode::Wipe => {
                let line = lens.wipe_x(panes[0].fitted) / ui.pixels_per_point();
                paint_picture(ui, &panes[0], lens, first.as_ref(), Rect::everything_left_of(line));
                paint_picture(ui, &panes[0], lens, port.as_ref(), Rect::everything_right_of(line));
                paint_label(ui, &panes[0], lens, Align2::LEFT_BOTTOM, &self.label);
                paint_label(ui, &panes[0], lens, Align2::RIGHT_BOTTOM, port_label);
            }
            Mode::Difference => {
                paint_picture(ui, &panes[0], lens, first.as_ref(), everywhere);
                let label = if first.is_some() { DIFFERENCE_LEGEND } else { &self.label };
                paint_label(ui, &panes[0], lens, Align2::CENTER_BOTTOM, label);
            }
        }
    }

    /// The textures for `mode`, which are cached. `width` is the zoomed picture's width in window pixels.
    fn textures(&mut self, ui: &Ui, mode: Mode, width: f32) -> Textures {
        let enlargement = width / self.port.width() as f32;
        let is_square = enlargement >= SQUARE_PIXELS_FROM || enlargement.fract() == 0.0;
        let filter = if is_square { TextureFilter::Nearest } else { TextureFilter::Linear };
        if let Some(textures) = &self.uploaded
            && textures.mode == mode
            && textures.filter == filter
        {
            return textures.clone();
        }

        let mut textures = Textures { mode, filter, first: None, port: None };
        if mode != Mode::Difference {
            textures.first =
                self.original.as_ref().map(|picture| upload(ui.ctx(), picture, filter));
            textures.port = Some(upload(ui.ctx(), &self.port, filter));
        } else if let Some(original) = &self.original {
            let difference = self.judge.amplified(original, &self.port);
            textures.first = Some(upload(ui.ctx(), &difference, filter));
        }
        self.uploaded = Some(textures.clone());
        textures
    }
}

fn paint_picture(ui: &Ui, pane: &Pane, lens: &Lens, picture: Option<&TextureHandle>, within: Rect) {
    let Some(picture) = picture else { return };
    let painter = ui.painter().with_clip_rect(in_points(pane.area, ui).intersect(within));
    painter.image(picture.id(), in_points(lens.enlarge(pane.fitted), ui), WHOLE, Color32::WHITE);
}

fn paint_label(ui: &Ui, pane: &Pane, lens: &Lens, align: Align2, text: &str) {
    // The label sits just above the picture, or above the pane if the zoomed picture overflows it.
    let mut area = in_points(pane.area, ui);
    area.min.y = area.min.y.max(in_points(lens.enlarge(pane.fitted), ui).min.y);
    let strip =
        Rect::from_min_size(area.min - vec2(0.0, LABEL_HEIGHT), vec2(area.width(), LABEL_HEIGHT));
    let place = align.pos_in_rect(&strip.shrink2(vec2(8.0, 3.0)));
    ui.painter().with_clip_rect(strip).text(
        place,
        align,
        text,
        FontId::proportional(15.0),
        Color32::WHITE,
    );
}
