//! The parameters of an emitter that are one of a few names.

choices! {
    /// Whether particles follow their emitter.
    pub enum ParticleSpace {
        /// They stay where they were born.
        World = "world",
        /// They move, turn and scale with it, and so does their gravity.
        Local = "local",
    }
}

choices! {
    /// Where particles are born.
    pub enum EmitterShape {
        /// At the emitter.
        Point = "point",
        /// From minus `extents` to plus `extents`.
        Line = "line",
        /// Within `extents` to either side, along each axis.
        Box = "box",
        /// Between `inner_radius` and `radius` from the `axis`, and along its `height`.
        Ring = "ring",
        /// Between `inner_radius` and `radius` from the emitter.
        Sphere = "sphere",
        /// At `radius` from the emitter.
        SphereSurface = "sphere_surface",
        /// At one of its `points`.
        Points = "points",
    }
}

choices! {
    /// How directions fill their spread.
    pub enum SpreadPattern {
        /// Evenly, within a round cone, or within an angle where the emitter is flat.
        Cone = "cone",
        /// With one angle to the side and another up or down, each within the spread. A flat
        /// emitter shows that from the front.
        Square = "square",
    }
}

choices! {
    /// Which way a particle is turned, and what its angle turns it about.
    pub enum Orient {
        /// It faces the camera.
        Camera = "camera",
        /// It faces the camera, with its top along its velocity.
        Velocity = "velocity",
        /// It lies in the emitter's x and y.
        Plane = "plane",
        /// It lies in the emitter's x and z.
        Ground = "ground",
        /// It stands in the emitter's x and y, and turns about y.
        Upright = "upright",
        /// Its top points along its velocity, and it rolls about that.
        Heading = "heading",
        /// It turns about a random axis.
        Tumble = "tumble",
        /// It lies in the emitter's x and y, and its angle is only for a shader to read.
        Fixed = "fixed",
    }
}

choices! {
    /// Which of an emitter's particles are drawn over the others.
    pub enum InFront {
        /// Those that were born last.
        Newest = "newest",
        /// Those that were born first.
        Oldest = "oldest",
        /// Those that come later in their burst, even if that is the burst before the latest.
        LastOfBurst = "last_of_burst",
    }
}
