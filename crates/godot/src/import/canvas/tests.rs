//! Tests of 2D nodes.
