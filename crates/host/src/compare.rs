//! Comparisons of RGBA pictures of one size, which `ashfx check` and the tests both make.

/// Each pixel's largest channel difference.
pub fn pixel_errors(one: &[[u8; 4]], other: &[[u8; 4]]) -> impl Iterator<Item = u8> {
    let error = |(a, b): (&[u8; 4], &[u8; 4])| (0..4).fold(0, |it, i| a[i].abs_diff(b[i]).max(it));
    one.iter().zip(other).map(error)
}

/// How near a picture is to a reference frame, by the rule in `tests/data/reference/README.md`.
#[derive(Debug)]
pub struct ReferenceMatch {
    /// A pixel is bad if its error is above this.
    pub tolerance: u8,
    /// How many are.
    pub bad: usize,
    /// How many may be.
    pub allowed: usize,
}

impl ReferenceMatch {
    /// `expected` is the frame called `name`, whose effects are drawn over `backdrop`.
    pub fn new(name: &str, drawn: &[[u8; 4]], expected: &[[u8; 4]], backdrop: &[[u8; 4]]) -> Self {
        let is_exact = name.starts_with("manga") || name.starts_with("whirlpool");
        let (tolerance, share) = if is_exact { (3, 0.01) } else { (16, 0.025) };
        let count = |other, above| pixel_errors(expected, other).filter(|&it| it > above).count();
        let changed = count(backdrop, 3);
        Self { tolerance, bad: count(drawn, tolerance), allowed: (share * changed as f64) as usize }
    }

    /// Whether it is near enough.
    pub fn holds(&self) -> bool {
        self.bad <= self.allowed
    }
}
