//! How a shader's output meets what is there.

/// How a shader's output meets what is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// Replaces colour and alpha.
    Replace,
    /// Replaces colour and leaves alpha.
    #[default]
    ReplaceColor,
    /// Blends colour and alpha "over", by the output's straight alpha.
    Over,
    /// Blends colour by the output's alpha and leaves alpha.
    OverColor,
    /// Adds colour, times the output's alpha, and leaves alpha. HDR10 values cannot be added, so
    /// there each channel becomes the brighter of the two.
    Add,
    /// Subtracts colour, times the output's alpha, and leaves alpha.
    Subtract,
    /// Multiplies colour by the output's and leaves alpha.
    Multiply,
    /// Blends colour and alpha "over", for an output whose alpha is premultiplied.
    Premultiplied,
}
