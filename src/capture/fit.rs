//! Finding the one or two numbers in which a copy of a class differs from the scene.
//!
//! Each number is scanned over a wide range. The best are then refined, alone and in pairs, and
//! rounded as far as the whole capture still matches.

use super::trial::{Distance, EditedCapture, Trials};
use super::water::waters;
use crate::scene_file::{Data, Key, Kind, Value};

/// The scan takes this many steps to a quarter of the value, and as many to four times it.
const SCAN_STEPS: i32 = 16;
/// Around the best of them, it takes this many steps of 2% each way.
const FINE_STEPS: i32 = 6;
/// Only so many of the numbers that help most are refined, and paired with the others.
const REFINED: usize = 4;
const PAIRED: usize = 2;
/// A fit is worth a check on the whole capture if no more than this share of the error is left.
const PROMISING: f64 = 0.3;

/// A key's number, or one of the numbers in its list.
#[derive(Clone, Copy)]
struct Number<'a> {
    node: usize,
    key: &'a Key,
    place: usize,
    value: f64,
}

fn numbers_in(value: Option<&Value>) -> Vec<f64> {
    match value {
        Some(Value(Data::Number(number))) => vec![*number],
        Some(Value(Data::Numbers(numbers))) => numbers.clone(),
        _ => Vec::new(),
    }
}

impl Number<'_> {
    fn at(&self, value: f64) -> Self {
        let Kind::Number { limit, whole, .. } = self.key.kind else { return *self };
        let value = value.clamp(limit.min().into(), limit.max().into());
        Self { value: if whole { value.round() } else { value }, ..*self }
    }

    fn rounded(&self, digits: usize) -> Self {
        self.at(format!("{:.*e}", digits - 1, self.value).parse().unwrap_or(self.value))
    }

    /// The type's default, steps that are finest near the present value, and the slider's range.
    fn scan(&self) -> Vec<Self> {
        let shares =
            || (-SCAN_STEPS..=SCAN_STEPS).map(|step| f64::from(step) / f64::from(SCAN_STEPS));
        let mut values: Vec<_> =
            numbers_in(self.key.default.as_ref()).get(self.place).copied().into_iter().collect();
        values.extend(shares().map(|share| match self.value {
            0.0 => share.signum() * 0.01 * 1e4_f64.powf(share.abs()),
            value => value * 4_f64.powf(share * share.abs().sqrt()),
        }));
        if let Some([least, most]) = self.key.slider.map(|range| range.map(f64::from)) {
            let along = |share: f64| least + (most - least) * (share + 1.0) / 2.0;
            values.extend(shares().step_by(2).map(along));
        }
        let mut scan: Vec<Self> = Vec::new();
        // People choose round numbers, so a narrow minimum is likeliest to lie on one.
        for number in values.into_iter().map(|value| self.at(value)) {
            let number =
                number.rounded(if (number.value / self.value - 1.0).abs() < 0.1 { 4 } else { 2 });
            if number.value != self.value && scan.iter().all(|known| known.value != number.value) {
                scan.push(number);
            }
        }
        scan
    }
}

pub(super) struct Fit<'a> {
    base: &'a EditedCapture,
    /// Single numbers come before those in lists.
    numbers: Vec<Number<'a>>,
    /// The indices of the numbers that help most, each at its best value.
    helpful: Vec<(usize, Number<'a>)>,
    /// The nearest miss, with the share of the error that it left.
    pub(super) closest: Option<(f64, EditedCapture)>,
}

impl<'a> Fit<'a> {
    /// Searches the keys of `only_node`, or else of every water.
    pub(super) fn new(base: &'a EditedCapture, only_node: Option<usize>) -> Self {
        let mut numbers = Vec::new();
        for (node, keys, args) in waters(&base.capture.scene) {
            for key in keys.iter().filter(|_| only_node.is_none_or(|only| only == node)) {
                let values = numbers_in(args.value(key.name)).into_iter().enumerate();
                numbers.extend(values.map(|(place, value)| Number { node, key, place, value }));
            }
        }
        numbers
            .sort_by_key(|number| matches!(number.key.kind, Kind::Number { length: Some(_), .. }));
        Self { base, numbers, helpful: Vec::new(), closest: None }
    }

    pub(super) fn one_key(&mut self, trials: &mut Trials<'_>) -> Option<EditedCapture> {
        let mut ranked = Vec::new();
        for (index, number) in self.numbers.clone().into_iter().enumerate() {
            let Some((distance, best)) = self.best_of(trials, number.scan()) else { continue };
            if distance.wrong == 0.0
                && let Some(found) = self.settle(trials, &mut [best])
            {
                return Some(found);
            }
            ranked.push((distance.gap, index, best));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, index, best) in ranked.into_iter().take(REFINED) {
            let steps = (-FINE_STEPS..=FINE_STEPS).map(|step| 1.0 + 0.02 * f64::from(step));
            let fine = steps.map(|factor| best.at(factor * best.value));
            let mut numbers = [self.best_of(trials, fine.collect())?.1];
            if let Some(found) = self.settle(trials, &mut numbers) {
                return Some(found);
            }
            let [best] = numbers;
            self.helpful.push((index, best));
        }
        None
    }

    pub(super) fn two_keys(&mut self, trials: &mut Trials<'_>) -> Option<EditedCapture> {
        for (index, first) in self.helpful.clone().into_iter().take(PAIRED) {
            let others: Vec<_> = self.helpful.iter().map(|(other, _)| *other).collect();
            for other in others.into_iter().filter(|&other| other != index) {
                if let Some(found) = self.settle(trials, &mut [first, self.numbers[other]]) {
                    return Some(found);
                }
            }
        }
        None
    }

    /// Refines the numbers, and returns their roundest values that match the whole capture.
    fn settle(
        &mut self,
        trials: &mut Trials<'_>,
        numbers: &mut [Number<'a>],
    ) -> Option<EditedCapture> {
        let sample = trials.sample.clone();
        // A failed check adds its frame to the sample, which makes the next round more exact.
        for _ in 0..3 {
            let (frames, before) = (trials.sample.len(), trials.distance(&self.base.capture));
            let moved = |steps: &[f64]| -> Vec<_> {
                let step = |(it, step): (&Number<'a>, &f64)| it.at(it.value * step.exp());
                numbers.iter().zip(steps).map(step).collect()
            };
            let steps = minimise(numbers.len(), |steps| self.distance(trials, &moved(steps)).gap);
            let refined = moved(&steps);
            numbers.copy_from_slice(&refined);
            let left = self.distance(trials, numbers).wrong / before.wrong;
            if left.is_nan() || left > PROMISING {
                break;
            }
            if self.closest.as_ref().is_none_or(|(least, _)| left < *least) {
                let short: Vec<_> = numbers.iter().map(|number| number.rounded(3)).collect();
                self.closest = Some((left, self.edited(&short)));
            }
            for edited in roundings(numbers).iter().map(|numbers| self.edited(numbers)) {
                let is_as_good =
                    trials.distance(&edited.capture).wrong <= (1.5 * left + 0.02) * before.wrong;
                if is_as_good && trials.matches(&edited.capture) {
                    return Some(edited);
                }
            }
            if trials.sample.len() == frames {
                break;
            }
        }
        trials.sample = sample;
        None
    }

    fn best_of(
        &self,
        trials: &mut Trials<'_>,
        mut values: Vec<Number<'a>>,
    ) -> Option<(Distance, Number<'a>)> {
        values.dedup_by_key(|number| number.value);
        let tried = values.into_iter().map(|number| (self.distance(trials, &[number]), number));
        tried.min_by(|a, b| a.0.gap.total_cmp(&b.0.gap))
    }

    fn distance(&self, trials: &mut Trials<'_>, numbers: &[Number<'_>]) -> Distance {
        trials.distance(&self.edited(numbers).capture)
    }

    fn edited(&self, numbers: &[Number<'_>]) -> EditedCapture {
        let mut edited = self.base.clone();
        for changed in numbers {
            let is_sibling =
                |it: &&Number<'_>| it.node == changed.node && it.key.name == changed.key.name;
            let mut list: Vec<_> =
                self.numbers.iter().filter(is_sibling).map(|it| it.value).collect();
            if list[changed.place] == changed.value {
                continue;
            }
            for number in numbers.iter().filter(is_sibling) {
                list[number.place] = number.value;
            }
            let data = match changed.key.kind {
                Kind::Number { length: None, .. } => Data::Number(changed.value),
                _ => Data::Numbers(list),
            };
            edited = edited.with_key(changed.node, changed.key, Value(data));
        }
        edited
    }
}

/// Every way to round the numbers, with the fewest digits first.
fn roundings<'a>(numbers: &[Number<'a>]) -> Vec<Vec<Number<'a>>> {
    let mut ways = vec![(0, Vec::new())];
    for number in numbers {
        let mut rounded: Vec<_> = (1..=7).map(|digits| (digits, number.rounded(digits))).collect();
        rounded.dedup_by_key(|(_, number)| number.value);
        for (total, way) in std::mem::take(&mut ways) {
            let longer = |(digits, number): &(usize, Number<'a>)| {
                (total + digits, [&way[..], &[*number]].concat())
            };
            ways.extend(rounded.iter().map(longer));
        }
    }
    ways.sort_by_key(|(digits, _)| *digits);
    ways.into_iter().map(|(_, way)| way).collect()
}

/// The lowest point of `height` near the origin, by Nelder and Mead's method. It needs no slopes,
/// and follows the narrow valley in which one key makes up for another.
fn minimise(dimensions: usize, mut height: impl FnMut(&[f64]) -> f64) -> Vec<f64> {
    const FIRST_STEP: f64 = 0.04;
    let mut measure = |point: Vec<f64>| (height(&point), point);
    let corner = |corner| {
        (0..dimensions).map(|axis| if axis == corner { -FIRST_STEP } else { 0.0 }).collect()
    };
    let mut simplex: Vec<_> = (0..=dimensions).rev().map(corner).map(&mut measure).collect();
    let between = |from: &[f64], to: &[f64], share: f64| -> Vec<f64> {
        from.iter().zip(to).map(|(from, to)| from + share * (to - from)).collect()
    };
    for _ in 0..22 * dimensions * dimensions {
        simplex.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (best, worst) = (simplex[0].clone(), simplex[dimensions].clone());
        // It has reached the floor, or is too high up a level valley to get there.
        if best.0 == 0.0 || best.0 >= 0.9995 * worst.0 {
            break;
        }
        let middle = between(&best.1, &simplex[dimensions - 1].1, 0.5);
        let mirrored = measure(between(&worst.1, &middle, 2.0));
        simplex[dimensions] = if mirrored.0 < best.0 {
            let further = measure(between(&worst.1, &middle, 3.0));
            if further.0 < mirrored.0 { further } else { mirrored }
        } else if mirrored.0 < simplex[dimensions - 1].0 {
            mirrored
        } else {
            let outer = if mirrored.0 < worst.0 { &mirrored.1 } else { &worst.1 };
            measure(between(outer, &middle, 0.5))
        };
    }
    simplex.sort_by(|a, b| a.0.total_cmp(&b.0));
    simplex.swap_remove(0).1
}
