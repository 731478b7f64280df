//! glibc's `random()`, so that a seed gives the original's splashes on every platform.

/// Each number is the sum of those that came `DEGREE` and `LAG` places before it.
const DEGREE: usize = 31;
const LAG: usize = 3;
/// How many numbers are thrown away after seeding.
const WARM_UP: usize = 310;

/// The constants of Park and Miller's generator, which fills the ring buffer from the seed.
const SEED_MULTIPLIER: i64 = 16_807;
const SEED_MODULUS: i64 = 2_147_483_647;

const TWO_TO_THE_30: f32 = 1_073_741_824.0;
const TWO_TO_THE_31: f32 = 2_147_483_648.0;

/// The additive-feedback generator behind `CCRANDOM_MINUS1_1`.
#[derive(Clone, Debug)]
pub struct Random {
    ring: [u32; DEGREE],
    front: usize,
}

/// Seed 1, which is what glibc uses if a program never calls `srandom`.
impl Default for Random {
    fn default() -> Self {
        Self::new(1)
    }
}

impl Random {
    /// The sequence that follows `srandom(seed)`.
    pub fn new(seed: u32) -> Self {
        let mut ring = [seed.max(1); DEGREE];
        for i in 1..DEGREE {
            let previous = i64::from(ring[i - 1].cast_signed());
            ring[i] = (SEED_MULTIPLIER * previous).rem_euclid(SEED_MODULUS) as u32;
        }
        let mut random = Self { ring, front: LAG };
        for _ in 0..WARM_UP {
            random.integer();
        }
        random
    }

    /// A number from -1 to 1: cocos2d-iphone's `CCRANDOM_MINUS1_1()`.
    pub fn minus1_1(&mut self) -> f32 {
        self.integer() as f32 / TWO_TO_THE_30 - 1.0
    }

    /// A number from 0 to 1: `CCRANDOM_0_1()`.
    pub fn zero_1(&mut self) -> f32 {
        self.integer() as f32 / TWO_TO_THE_31
    }

    /// A whole number below 2^31: `random()`, which in glibc is also `rand()`.
    pub fn integer(&mut self) -> u32 {
        let lagged = self.ring[(self.front + DEGREE - LAG) % DEGREE];
        let sum = self.ring[self.front].wrapping_add(lagged);
        self.ring[self.front] = sum;
        self.front = (self.front + 1) % DEGREE;
        // The lowest bit is the least random.
        sum >> 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_four(seed: u32) -> [u32; 4] {
        let mut random = Random::new(seed);
        std::array::from_fn(|_| random.integer())
    }

    #[test]
    fn the_sequence_is_glibcs() {
        assert_eq!(first_four(1), [1804289383, 846930886, 1681692777, 1714636915]);
        assert_eq!(first_four(7), [1045618677, 1863967299, 1272579899, 461085871]);
        assert_eq!(first_four(0), first_four(1));
        assert_eq!(Random::new(1).zero_1(), 0.840_187_7);
    }
}
