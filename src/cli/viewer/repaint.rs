//! When the window is painted. On a software driver a paint costs more than most scenes do, so the
//! window is seldom painted while nothing in it changes. A tick is a sixtieth of a second.

/// For this many ticks after an input, every tick is painted, so that the panel's animations are smooth.
const LIVELY_TICKS: u32 = 30;
/// Messages and verdicts change by themselves, so there is a paint at least this often.
const MOST_TICKS_UNPAINTED: u32 = 10;

#[derive(Default)]
pub(super) struct Repaint {
    ticks_since_input: u32,
    ticks_since_paint: u32,
    has_new_frame: bool,
}

impl Repaint {
    pub(super) fn note_input(&mut self) {
        self.ticks_since_input = 0;
    }

    pub(super) fn note_ticks(&mut self, ticks: u32, has_new_frame: bool) {
        self.ticks_since_input = self.ticks_since_input.saturating_add(ticks);
        self.ticks_since_paint = self.ticks_since_paint.saturating_add(ticks);
        self.has_new_frame |= has_new_frame;
    }

    pub(super) fn note_paint(&mut self) {
        self.ticks_since_paint = 0;
        self.has_new_frame = false;
    }

    pub(super) fn is_due(&self) -> bool {
        self.has_new_frame
            || self.ticks_since_input <= LIVELY_TICKS
            || self.ticks_since_paint >= MOST_TICKS_UNPAINTED
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paints_in_a_second(repaint: &mut Repaint, has_new_frames: bool) -> u32 {
        let mut paints = 0;
        for _ in 0..60 {
            repaint.note_ticks(1, has_new_frames);
            if repaint.is_due() {
                repaint.note_paint();
                paints += 1;
            }
        }
        paints
    }

    #[test]
    fn a_still_window_is_seldom_painted_and_wakes_at_once() {
        let mut repaint = Repaint::default();
        assert_eq!(paints_in_a_second(&mut repaint, true), 60);
        assert_eq!(paints_in_a_second(&mut repaint, false), 6);
        repaint.note_input();
        assert!(repaint.is_due());
        assert_eq!(paints_in_a_second(&mut repaint, false), 33);
    }
}
