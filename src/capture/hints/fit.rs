//! Finding the one or two numbers, or the one colour or point, in which the original differs from
//! the scene.
//!
//! A quantity is one setting or argument, such as a colour, and its parts are its separate numbers.
//! To scan a number is to try a list of values for it. To settle numbers is to refine them, round them to
//! the fewest digits that fit as well, and then check the whole capture with them. All other trials only
//! compare the sample, which is a few of the capture's frames.
//!
//! Call `one_number` first. It ranks the numbers, and the other two searches start from that ranking.

use super::minimise::minimise;
use super::numbers::{Quantity, parts_of, quantities};
use super::trial::{Distance, EditedCapture, Miss, Trials};
use crate::capture::pixels::Pixels;

/// The full scan takes this many steps down to a quarter of the value, and as many up to four times it.
const SCAN_STEPS: i32 = 16;
/// The short scan tries only the full scan's values that are within this fraction of the current value.
const NEAR: f64 = 0.3;
/// The fine scan takes `FINE_STEPS` steps each way from the best value, each `FINE_STEP` times that value.
const FINE_STEPS: i32 = 6;
const FINE_STEP: f64 = 0.015;
/// Of the numbers that help most, `REFINED` are refined, and `PAIRED` constants are paired with others.
const REFINED: usize = 4;
const PAIRED: usize = 2;
/// A fit is worth a check on the whole capture if no more than this fraction of the error is left.
const PROMISING: f64 = 0.3;

/// A value only counts as helping if it leaves at most this fraction of the squared differences.
const HELPS: f64 = 0.97;
/// See [`Fit::is_pinned_down`].
const PINNED_WITHIN: f64 = 0.04;
/// Nudging a wrong number both spoils and mends pixels. The nudge counts as only harmful if it spoils more
/// than `SPOILED_BY_CHANCE` pixels, plus `SPOILED_FOR_EACH_MENDED` for each pixel that it mends.
const SPOILED_BY_CHANCE: u64 = 10;
const SPOILED_FOR_EACH_MENDED: u64 = 3;
/// A match that leaves no more than this fraction of the squared differences ends the search.
const EXACT: f64 = 1e-3;

/// A loose (inexact) match is replaced by one whose `error_left` is less than this fraction of its own.
const CLEARLY_BETTER: f64 = 0.8;
/// Numbers are settled in at most this many rounds, each on a larger sample.
const MOST_ROUNDS: usize = 3;
/// The significant decimal digits of an `f32`.
const MOST_DIGITS: usize = 7;

/// A value for one part of a quantity.
#[derive(Clone, Copy, PartialEq)]
struct Number {
    quantity: usize,
    part: usize,
    value: f64,
}

impl Number {
    /// Whether it differs from `other` by less than the fraction `share` of `other`.
    fn is_within(self, share: f64, other: Self) -> bool {
        (self.value / other.value - 1.0).abs() < share
    }
}

/// A number that was tried, and the squared differences that it leaves.
#[derive(Clone, Copy)]
struct Lead {
    number: Number,
    squared_error: f64,
}

/// Numbers with which the whole capture matches.
pub(super) struct Found {
    pub(super) edited: EditedCapture,
    numbers: Vec<Number>,
    /// The fraction of the squared differences that remains, although the capture is within the limits.
    pub(super) error_left: f64,
}

pub(super) struct Fit<'a> {
    base: &'a EditedCapture,
    /// The wrong pixels before any number is changed. It is `None` if only state is compared.
    wrong_in_base: Option<Pixels>,
    quantities: Vec<Quantity>,
    /// What [`is_pinned_down`](Self::is_pinned_down) has found so far.
    pinned: Vec<(Number, bool)>,
    /// The numbers that help most, each at its best value.
    helpful: Vec<Lead>,
    /// The best match that is not exact. Another number may yet do better.
    pub(super) loose_match: Option<Found>,
    /// The nearest miss.
    pub(super) closest: Option<Miss>,
}

impl<'a> Fit<'a> {
    /// `frame` is the first that differs.
    pub(super) fn new(base: &'a EditedCapture, frame: u32, trials: &mut Trials<'_>) -> Self {
        // A node's state depends on no other node.
        let only_node = trials.before.first_differing_array.as_ref().map(|(node, _)| *node);
        let quantities = quantities(&base.capture.scene, frame, only_node);
        Self {
            base,
            wrong_in_base: trials.wrong_pixels(&base.capture),
            quantities,
            pinned: Vec::new(),
            helpful: Vec::new(),
            loose_match: None,
            closest: None,
        }
    }

    pub(super) fn one_number(&mut self, trials: &mut Trials<'_>) -> Option<Found> {
        let all = (0..self.quantities.len()).flat_map(|quantity| self.numbers_of(quantity));
        let (constants, others): (Vec<Number>, Vec<Number>) =
            all.partition(|number| self.quantities[number.quantity].is_constant_of_water);
        self.scan_nearby(&constants, trials)
            .or_else(|| self.scan_nearby(&others, trials))
            .or_else(|| self.scan_widely(&constants, trials))
            .or_else(|| self.scan_widely(&others, trials))
    }

    /// Looks for a match with a short scan of each number, since most wrong numbers are not far off.
    fn scan_nearby(&mut self, numbers: &[Number], trials: &mut Trials<'_>) -> Option<Found> {
        let at_first = self.distance(&[], trials).squared_error;
        for &number in numbers {
            let mut values = self.values_to_try(number, trials);
            values.retain(|other| other.is_within(NEAR, number));
            if let Some((distance, best)) = self.best_of(&[], values, trials)
                && distance.squared_error <= PROMISING * at_first
                && let Some(found) = self.settle(&mut [best], trials)
            {
                return Some(found);
            }
        }
        None
    }

    /// Looks for a match by scanning the whole range of each number, and fills in `helpful`.
    fn scan_widely(&mut self, numbers: &[Number], trials: &mut Trials<'_>) -> Option<Found> {
        // A coarse scan of each number ranks them, and may hit the exact value.
        let mut ranked = Vec::new();
        for &number in numbers {
            let values = self.values_to_try(number, trials);
            let Some((distance, best)) = self.best_of(&[], values, trials) else {
                continue;
            };
            if distance.share_wrong == 0.0
                && let Some(found) = self.settle(&mut [best], trials)
            {
                return Some(found);
            }
            ranked.push(Lead { number: best, squared_error: distance.squared_error });
        }

        // Only the best few are worth a finer scan.
        ranked.sort_by(|a, b| a.squared_error.total_cmp(&b.squared_error));
        let at_first = self.distance(&[], trials).squared_error;
        for lead in ranked.into_iter().take(REFINED) {
            if lead.squared_error > HELPS * at_first {
                self.helpful.push(lead);
                continue;
            }
            let (_, finest) = self.best_of(&[], self.fine_scan(lead.number), trials)?;
            let mut refined = [finest];
            if let Some(found) = self.settle(&mut refined, trials) {
                return Some(found);
            }
            let squared_error = self.distance(&refined, trials).squared_error;
            self.helpful.push(Lead { number: refined[0], squared_error });
        }
        self.helpful.sort_by(|a, b| a.squared_error.total_cmp(&b.squared_error));
        None
    }

    /// The values of a number's scan that could help.
    fn values_to_try(&mut self, number: Number, trials: &mut Trials<'_>) -> Vec<Number> {
        let mut values = self.scan(number);
        if self.is_pinned_down(number, trials) {
            values.retain(|other| other.is_within(PINNED_WITHIN, number));
        } else if !self.matters(number, trials) {
            values.clear();
        }
        values
    }

    /// Fits all the parts of a colour, a point or a size at once.
    pub(super) fn whole_quantity(&mut self, trials: &mut Trials<'_>) -> Option<Found> {
        for quantity in 0..self.quantities.len() {
            if let Some(mut point) = self.guess_as_point(quantity, trials)
                && self.helps(&point, trials)
                && let Some(found) = self.settle(&mut point, trials)
            {
                return Some(found);
            }
        }

        // No point was found, so these are other places to start from.
        let mut starts: Vec<Vec<Number>> = Vec::new();
        for quantity in 0..self.quantities.len() {
            starts.extend(self.guess_as_size(quantity, trials));
        }
        let mut tried = Vec::new();
        for &Lead { number: best, .. } in self.helpful.iter().take(REFINED) {
            let has_parts = self.quantities[best.quantity].parts.len() > 1;
            if has_parts && !tried.contains(&best.quantity) && self.helps(&[best], trials) {
                tried.push(best.quantity);
                starts.push(self.part_by_part(best, trials));
            }
        }

        starts.retain(|start| self.helps(start, trials));
        let mut ranked = Vec::new();
        for start in starts {
            ranked.push((self.distance(&start, trials).squared_error, start));
        }
        ranked.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        for (_, mut start) in ranked.into_iter().take(REFINED) {
            if let Some(found) = self.settle(&mut start, trials) {
                return Some(found);
            }
        }
        None
    }

    /// Guesses a quantity on the assumption that it is a ripple's centre. If a ripple starts in the wrong
    /// place, the wrong pixels cover both ripples, so their middle is half way to the true place.
    fn guess_as_point(&self, quantity: usize, trials: &mut Trials<'_>) -> Option<Vec<Number>> {
        let [x, y] = self.numbers_of(quantity)[..] else { return None };
        let node = self.quantities[quantity].node_that_it_may_lie_on(&self.base.capture.scene)?;
        let middle = trials.middle_of_wrong_pixels(&self.base.capture, node)?;
        let [middle_x, middle_y] = middle.to_array().map(f64::from);
        Some(vec![
            self.with_value(x, 2.0 * middle_x - x.value),
            self.with_value(y, 2.0 * middle_y - y.value),
        ])
    }

    /// Guesses a size by scaling both its parts together, since changing either alone may not help.
    fn guess_as_size(&self, quantity: usize, trials: &mut Trials<'_>) -> Option<Vec<Number>> {
        let [x, y] = self.numbers_of(quantity)[..] else { return None };
        let mut measured = Vec::new();
        for factor in [0.25, 0.5, 2.0, 4.0] {
            let pair =
                vec![self.with_value(x, factor * x.value), self.with_value(y, factor * y.value)];
            measured.push((self.distance(&pair, trials).squared_error, pair));
        }
        let (_, best) = measured.into_iter().min_by(|(a, _), (b, _)| a.total_cmp(b))?;
        Some(best)
    }

    /// Keeps `best`, and scans each other part of its quantity in turn.
    fn part_by_part(&self, best: Number, trials: &mut Trials<'_>) -> Vec<Number> {
        let mut found = vec![best];
        for other in self.numbers_of(best.quantity) {
            if other.part == best.part {
                continue;
            }
            let values = [vec![other], self.scan(other)].concat();
            if let Some((_, number)) = self.best_of(&found, values, trials) {
                found.push(number);
            }
        }
        found
    }

    pub(super) fn two_numbers(&mut self, trials: &mut Trials<'_>) -> Option<Found> {
        let helpful: Vec<Number> = self.helpful.iter().map(|lead| lead.number).collect();
        // Constants come first, since a copy of a class often changes two of them.
        let (constants, others): (Vec<Number>, Vec<Number>) = helpful
            .into_iter()
            .partition(|number| self.quantities[number.quantity].is_constant_of_water);
        for &first in constants.iter().take(PAIRED).chain(others.first()) {
            if !self.helps(&[first], trials) {
                continue;
            }
            for &other in constants.iter().chain(others.first()).filter(|&&other| other != first) {
                let as_stated = self.numbers_of(other.quantity)[other.part];
                if let Some(found) = self.settle(&mut [first, as_stated], trials) {
                    return Some(found);
                }
            }
        }
        None
    }

    /// Finds other numbers that fix the capture as well as `found` does, as `dt` can stand in for a speed.
    /// Such a number is off by about the same factor, or about the same amount.
    pub(super) fn alternatives_to(
        &mut self,
        found: &Found,
        trials: &mut Trials<'_>,
    ) -> Vec<EditedCapture> {
        let [number] = found.numbers[..] else { return Vec::new() };
        let stated = self.numbers_of(number.quantity)[number.part].value;
        let factor = number.value / stated;
        let amount = number.value - stated;

        let mut alternatives = Vec::new();
        let before = self.distance(&[], trials);
        for quantity in (0..self.quantities.len()).filter(|&other| other != number.quantity) {
            for other in self.numbers_of(quantity) {
                if self.is_pinned_down(other, trials) {
                    continue;
                }
                let mut values = vec![other.value * factor, other.value / factor];
                for share in [0.5, 0.75, 1.0, 1.5, 2.0] {
                    values.push(other.value + share * amount);
                }
                values.retain(|value| value.is_finite());

                let tried = values.into_iter().map(|value| self.with_value(other, value)).collect();
                if let Some((distance, best)) = self.best_of(&[], tried, trials)
                    && distance.squared_error <= PROMISING * before.squared_error
                    && let Some(alternative) = self.settle(&mut [best], trials)
                {
                    alternatives.push(alternative.edited);
                }
            }
        }
        alternatives
    }

    /// Refines the numbers, and returns their roundest values if those are an exact match. A match that is
    /// merely within the limits is kept in `loose_match` instead.
    fn settle(&mut self, numbers: &mut [Number], trials: &mut Trials<'_>) -> Option<Found> {
        let sample = trials.sample.clone();
        let found = self.settle_on_growing_sample(numbers, trials);
        trials.sample = sample;
        let found = found?;
        if found.error_left <= EXACT {
            return Some(found);
        }
        if self
            .loose_match
            .as_ref()
            .is_none_or(|best| found.error_left < CLEARLY_BETTER * best.error_left)
        {
            self.loose_match = Some(found);
        }
        None
    }

    /// A failed check adds its frame to the sample, which makes the next round more exact.
    fn settle_on_growing_sample(
        &mut self,
        numbers: &mut [Number],
        trials: &mut Trials<'_>,
    ) -> Option<Found> {
        for _ in 0..MOST_ROUNDS {
            let frames = trials.sample.len();
            let before = self.distance(&[], trials);
            self.refine(numbers, trials);
            let share_left = self.distance(numbers, trials).share_wrong / before.share_wrong;
            if share_left.is_nan() || share_left > PROMISING {
                return None;
            }

            let after = self.polish(numbers, trials);
            let rounded = self.roundest(numbers, after, before, trials);
            if self.closest.as_ref().is_none_or(|closest| share_left < closest.share_left) {
                self.closest = Some(Miss { share_left, edited: self.edited(&rounded) });
            }

            // Round numbers make the better hint, so they are checked first.
            let mut candidates = vec![rounded, numbers.to_vec()];
            candidates.dedup();
            for numbers in candidates {
                let edited = self.edited(&numbers);
                if trials.matches(&edited.capture) {
                    return Some(Found {
                        edited,
                        numbers,
                        error_left: after.squared_error / before.squared_error,
                    });
                }
            }

            // On the same sample, another round would end the same way.
            if trials.sample.len() == frames {
                return None;
            }
        }
        None
    }

    fn refine(&self, numbers: &mut [Number], trials: &mut Trials<'_>) {
        let start = numbers.to_vec();
        let steps = minimise(start.len(), |steps| {
            self.distance(&self.moved(&start, steps), trials).squared_error
        });
        for (number, refined) in numbers.iter_mut().zip(self.moved(&start, &steps)) {
            *number = self.rounded(refined, MOST_DIGITS);
        }
    }

    fn moved(&self, numbers: &[Number], steps: &[f64]) -> Vec<Number> {
        numbers.iter().zip(steps).map(|(&number, &steps)| self.stepped(number, steps)).collect()
    }

    /// The number, moved by `steps` times its [`first_step`](Self::first_step).
    fn stepped(&self, number: Number, steps: f64) -> Number {
        self.with_value(number, number.value + steps * self.first_step(number))
    }

    /// Nudges each number in turn, by smaller and smaller steps, and returns the distance that is left. This
    /// helps where the simplex of [`minimise`] can stall: at the end of a range, and on whole numbers.
    fn polish(&self, numbers: &mut [Number], trials: &mut Trials<'_>) -> Distance {
        let mut least = self.distance(numbers, trials);
        for share in [1.0, 1.0, 0.4, 0.4, 0.15, 0.05] {
            for index in 0..numbers.len() {
                for steps in [share, -share] {
                    if least.squared_error == 0.0 {
                        return least;
                    }
                    let mut nudged = numbers.to_vec();
                    nudged[index] = self.rounded(self.stepped(numbers[index], steps), MOST_DIGITS);
                    let distance = self.distance(&nudged, trials);
                    if distance.squared_error < least.squared_error {
                        least = distance;
                        numbers.copy_from_slice(&nudged);
                    }
                }
            }
        }
        least
    }

    fn first_step(&self, number: Number) -> f64 {
        let step = 0.02 * number.value.abs();
        if step == 0.0 || self.quantities[number.quantity].key.is_whole() {
            step.max(1.0)
        } else {
            step
        }
    }

    /// Rounds `numbers` to the fewest digits that fit about as well. `exact` is their distance before
    /// rounding, and `before` is the distance with no number changed.
    fn roundest(
        &self,
        numbers: &[Number],
        exact: Distance,
        before: Distance,
        trials: &mut Trials<'_>,
    ) -> Vec<Number> {
        let good_enough = 1.05 * exact.squared_error + 1e-6 * before.squared_error.min(1.0);
        // Round all the numbers together, since one may be making up for another's error.
        for digits in 1..MOST_DIGITS {
            let rounded: Vec<Number> =
                numbers.iter().map(|&number| self.rounded(number, digits)).collect();
            if self.distance(&rounded, trials).squared_error <= good_enough {
                return rounded;
            }
        }
        numbers.to_vec()
    }

    fn helps(&self, numbers: &[Number], trials: &mut Trials<'_>) -> bool {
        self.distance(numbers, trials).squared_error
            <= HELPS * self.distance(&[], trials).squared_error
    }

    /// Whether the number changes anything that is being compared.
    fn matters(&self, number: Number, trials: &mut Trials<'_>) -> bool {
        let now = self.distance(&[], trials);
        let others = [0.5 * number.value - 1.0, 2.0 * number.value + 1.0];
        others
            .into_iter()
            .any(|value| self.distance(&[self.with_value(number, value)], trials) != now)
    }

    /// Whether the number is already about right, so that most of its scan can be skipped. The test is that
    /// changing it by `PINNED_WITHIN` either way only spoils pixels, as moving a well-placed node would.
    fn is_pinned_down(&mut self, number: Number, trials: &mut Trials<'_>) -> bool {
        if let Some(&(_, is_pinned)) = self.pinned.iter().find(|(known, _)| *known == number) {
            return is_pinned;
        }
        let step = if number.value == 0.0 { 1.0 } else { PINNED_WITHIN * number.value };
        let is_pinned = self.only_spoils(self.with_value(number, number.value + step), trials)
            && self.only_spoils(self.with_value(number, number.value - step), trials);
        self.pinned.push((number, is_pinned));
        is_pinned
    }

    /// Whether the value spoils many pixels that were right, and mends few of those that were wrong.
    fn only_spoils(&self, number: Number, trials: &mut Trials<'_>) -> bool {
        let Some(before) = &self.wrong_in_base else { return false };
        let Some(after) = trials.wrong_pixels(&self.edited(&[number]).capture) else { return true };
        let still_wrong = after.within(before).count();
        let spoiled = after.count() - still_wrong;
        let mended = before.count() - still_wrong;
        spoiled > SPOILED_BY_CHANCE + SPOILED_FOR_EACH_MENDED * mended
    }

    /// The values to try for a number: its key's default, steps that are finest near the current value, and
    /// even steps across its slider's range.
    fn scan(&self, number: Number) -> Vec<Number> {
        let key = &self.quantities[number.quantity].key;
        let mut values = Vec::new();
        if let Some(&default) = parts_of(key.default.as_ref()).get(number.part) {
            values.push(default);
        }
        for step in -SCAN_STEPS..=SCAN_STEPS {
            let share = f64::from(step) / f64::from(SCAN_STEPS);
            values.push(if number.value == 0.0 {
                // No multiple of zero is any use, so this goes out to 100 each way.
                share.signum() * 0.1 * 1e3_f64.powf(share.abs())
            } else {
                number.value * 4_f64.powf(share * share.abs().sqrt())
            });
            if let Some([least, most]) = key.slider.map(|range| range.map(f64::from))
                && step % 2 == 0
            {
                values.push(least + (most - least) * (share + 1.0) / 2.0);
            }
        }

        let mut scan = Vec::new();
        for value in values {
            // People choose round numbers, so a narrow minimum is likeliest to lie on one.
            let is_near = Number { value, ..number }.is_within(0.1, number);
            let tried = self.rounded(self.with_value(number, value), if is_near { 4 } else { 2 });
            if tried != number && !scan.contains(&tried) {
                scan.push(tried);
            }
        }
        scan
    }

    fn fine_scan(&self, number: Number) -> Vec<Number> {
        let mut scan = Vec::new();
        for step in -FINE_STEPS..=FINE_STEPS {
            let factor = 1.0 + FINE_STEP * f64::from(step);
            scan.push(self.with_value(number, factor * number.value));
        }
        scan
    }

    /// The best of `values` when each is tried together with the `fixed` numbers, and its distance.
    fn best_of(
        &self,
        fixed: &[Number],
        mut values: Vec<Number>,
        trials: &mut Trials<'_>,
    ) -> Option<(Distance, Number)> {
        values.dedup();
        let mut tried = Vec::new();
        for number in values {
            let numbers = [fixed, &[number]].concat();
            tried.push((self.distance(&numbers, trials), number));
        }
        tried.into_iter().min_by(|(a, _), (b, _)| a.squared_error.total_cmp(&b.squared_error))
    }

    /// Each part of the quantity, as the scene has it.
    fn numbers_of(&self, quantity: usize) -> Vec<Number> {
        let parts = self.quantities[quantity].parts.iter().enumerate();
        parts.map(|(part, &value)| Number { quantity, part, value }).collect()
    }

    /// `number` with the nearest value to `value` that its key allows.
    fn with_value(&self, number: Number, value: f64) -> Number {
        Number { value: self.quantities[number.quantity].allowed(value), ..number }
    }

    fn rounded(&self, number: Number, digits: usize) -> Number {
        let text = format!("{:.*e}", digits - 1, number.value);
        self.with_value(number, text.parse().unwrap_or(number.value))
    }

    fn distance(&self, numbers: &[Number], trials: &mut Trials<'_>) -> Distance {
        trials.distance(&self.edited(numbers))
    }

    fn edited(&self, numbers: &[Number]) -> EditedCapture {
        let mut edited = self.base.clone();
        for (index, quantity) in self.quantities.iter().enumerate() {
            let mut parts = quantity.parts.clone();
            for number in numbers.iter().filter(|number| number.quantity == index) {
                parts[number.part] = number.value;
            }
            if parts != quantity.parts {
                edited = quantity.changed_to(&parts, &edited);
            }
        }
        edited
    }
}
