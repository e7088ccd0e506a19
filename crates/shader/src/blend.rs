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
    /// Adds colour, times the output's alpha, and leaves alpha.
    Add,
    /// Subtracts colour, times the output's alpha, as far as black, and leaves alpha.
    Subtract,
    /// Multiplies colour by the output's, whose paper white counts as 1, and leaves alpha.
    Multiply,
    /// Blends colour and alpha "over", for an output whose alpha is premultiplied.
    Premultiplied,
}

impl Blend {
    /// Whether the result takes nothing from the colour that is there.
    #[doc(hidden)]
    pub fn replaces_color(self) -> bool {
        matches!(self, Self::Replace | Self::ReplaceColor)
    }
}
