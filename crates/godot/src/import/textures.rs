//! Pictures, curves and gradients.
