//! The figures that are drawn from a run's frames.

use crate::run::Record;

/// The fewest frames whose 99th percentile is not simply the slowest of them.
pub const LEAST_FOR_P99: usize = 100;

/// The least value that this share of them do not exceed. There must be at least one.
pub fn percentile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).max(1) - 1]
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    percentile(values, 0.5)
}

impl Record {
    pub fn median_ms(&self) -> f64 {
        median(self.rounds.concat())
    }

    /// `None` if too few frames were timed.
    pub fn p99_ms(&self) -> Option<f64> {
        let frames = self.rounds.concat();
        (frames.len() >= LEAST_FOR_P99).then(|| percentile(frames, 0.99))
    }

    /// How many times as long as `other` this takes: the median over the rounds of the ratio within each.
    pub fn ratio_to(&self, other: &Self) -> f64 {
        let of_round = |round: &Vec<f64>| median(round.iter().copied()).max(1e-6);
        median(self.rounds.iter().zip(&other.rounds).map(|(mine, theirs)| of_round(mine) / of_round(theirs)))
    }

    pub fn bytes_per_actor(&self) -> f64 {
        self.bytes as f64 / self.actors.max(1) as f64
    }

    /// The mean over the second half of the frames, by when sizes have settled.
    pub fn allocations_per_step(&self) -> f64 {
        let settled = &self.allocations[self.allocations.len() / 2..];
        settled.iter().sum::<u64>() as f64 / settled.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_the_value_of_nearest_rank() {
        let values = || (1..=200).rev().map(f64::from);
        assert_eq!([median(values()), percentile(values(), 0.99), percentile([7.0], 0.99)], [100.0, 198.0, 7.0]);
    }
}
