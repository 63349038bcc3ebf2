//! One quantity, measured in several runs.

/// At least one value, in order.
#[derive(Clone, Debug)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn new(first: f64) -> Self {
        Self(vec![first])
    }

    pub fn add(&mut self, value: f64) {
        self.0.insert(self.0.partition_point(|&it| it < value), value);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn sum(&self) -> f64 {
        self.0.iter().sum()
    }

    /// The value that this share of the runs stayed under, interpolated between the nearest two.
    pub fn quantile(&self, share: f64) -> f64 {
        let place = share * (self.0.len() - 1) as f64;
        let (below, above) = (self.0[place as usize], self.0[place.ceil() as usize]);
        below + (above - below) * place.fract()
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The range of the middle half of the runs, as a share of the median.
    pub fn spread(&self) -> Option<f64> {
        let range = self.quantile(0.75) - self.quantile(0.25);
        (self.count() > 1 && self.median() > 0.0).then(|| range / self.median())
    }

    pub fn spread_in_words(&self) -> String {
        self.spread().map_or("-".into(), |spread| format!("{:.0}%", 100.0 * spread))
    }
}

#[test]
fn the_median_and_the_spread_pass_over_an_outlier() {
    let mut samples = Samples::new(4.0);
    assert_eq!((samples.median(), samples.spread()), (4.0, None));
    [100.0, 3.0, 5.0, 1.0].into_iter().for_each(|value| samples.add(value));
    assert_eq!((samples.median(), samples.spread()), (4.0, Some(0.5)));
}
