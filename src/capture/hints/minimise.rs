//! Finding a function's minimum near the origin, by Nelder and Mead's simplex method. It needs no
//! derivatives, and follows the narrow valley in which one number makes up for another.
//!
//! The function must not be negative. The method's last resort, which shrinks the whole simplex, is left out.

/// The steps for one dimension. They grow with the square of the dimensions, up to `MOST_STEPS`.
const STEPS: usize = 22;
const MOST_STEPS: usize = 120;
/// A simplex is level if its best corner has at least this fraction of the worst one's height.
const LEVEL: f64 = 0.9995;

/// A point, with the function's height there.
#[derive(Clone)]
struct Corner {
    height: f64,
    point: Vec<f64>,
}

/// Returns the lowest point found. The search starts at the origin, with a step of -1 along each axis.
pub(super) fn minimise(dimensions: usize, mut height: impl FnMut(&[f64]) -> f64) -> Vec<f64> {
    let mut measure = |point: Vec<f64>| Corner { height: height(&point), point };
    let mut simplex = vec![measure(vec![0.0; dimensions])];
    for axis in 0..dimensions {
        let mut point = vec![0.0; dimensions];
        point[axis] = -1.0;
        simplex.push(measure(point));
    }

    for _ in 0..(STEPS * dimensions * dimensions).min(MOST_STEPS) {
        simplex.sort_by(|a, b| a.height.total_cmp(&b.height));
        let best = simplex[0].height;
        let second_worst = simplex[dimensions - 1].height;
        let worst = simplex[dimensions].clone();
        // Stop at a height of zero, or when the simplex is level and so makes no more progress.
        if best == 0.0 || best >= LEVEL * worst.height {
            break;
        }

        // Reflect the worst corner through the centroid of the others.
        let middle = middle_of(&simplex[..dimensions]);
        let mirrored = measure(along(&worst.point, &middle, 2.0));
        simplex[dimensions] = if mirrored.height < best {
            let further = measure(along(&worst.point, &middle, 3.0));
            if further.height < mirrored.height { further } else { mirrored }
        } else if mirrored.height < second_worst {
            mirrored
        } else {
            // The reflection overshot, so contract towards the centroid.
            let outer = if mirrored.height < worst.height { &mirrored } else { &worst };
            measure(along(&outer.point, &middle, 0.5))
        };
    }
    simplex.sort_by(|a, b| a.height.total_cmp(&b.height));
    simplex.swap_remove(0).point
}

fn middle_of(corners: &[Corner]) -> Vec<f64> {
    let mut middle = Vec::new();
    for axis in 0..corners[0].point.len() {
        let sum: f64 = corners.iter().map(|corner| corner.point[axis]).sum();
        middle.push(sum / corners.len() as f64);
    }
    middle
}

/// The point at `share` of the way from `from` to `to`. A share above 1 goes past `to`.
fn along(from: &[f64], to: &[f64], share: f64) -> Vec<f64> {
    from.iter().zip(to).map(|(from, to)| from + share * (to - from)).collect()
}
