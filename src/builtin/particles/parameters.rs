//! All that can be said of an emitter.

use ashfx_shader::Blend;
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::choices::{EmitterShape, InFront, Orient, ParticleSpace, SpreadPattern};
use crate::{
    draw::Cull,
    effect::{Accepts, List, ParameterKind as Kind, Varied, Varies},
    geometry::Rect,
    handle::MeshId,
    limits::{MAX_LIFETIME, MAX_PARTICLES, MAX_TIME},
};

const SECONDS: Accepts = Accepts::number(0.0, MAX_LIFETIME).slider(0.0, 4.0);
const TIME: Accepts = Accepts::number(-MAX_TIME as f32, MAX_TIME as f32).slider(0.0, 4.0);
const LENGTH: Accepts = Accepts::positive(Kind::Number).slider(0.0, 200.0);
const PER_SECOND: Accepts = Accepts::any(Kind::Number).slider(-1000.0, 1000.0);
const SPEED: Accepts = Accepts::positive(Kind::Number).slider(0.0, 1000.0);
const TURNING: Accepts = Accepts::any(Kind::Angle).slider(-720.0, 720.0);
const WAY: Accepts = Accepts::VECTOR.slider(-1.0, 1.0);
const FRAMES: Accepts = Accepts::any(Kind::Number).slider(0.0, 64.0);

parameters! {
    /// An emitter, which is one draw however many particles it has. It keeps none: each is worked out
    /// from its number, the seed and the time. `docs/particles.md` explains it.
    ///
    /// Its lengths are pixels with y down, and the z of each vector is ignored. With a `position`
    /// they are world units with y up. Angles are radians in the setters, and degrees by name.
    ///
    /// ```
    /// use ashfx::{Blend, Particles, Varied, glam::{vec2, vec3}};
    ///
    /// let sparks = Particles::new(vec2(320.0, 180.0))
    ///     .count(40)
    ///     .speed(Varied::random(100.0, 300.0))
    ///     .gravity(vec3(0.0, 600.0, 0.0))
    ///     .blend(Blend::Add);
    /// ```
    pub struct Particles {
        /// Where a flat emitter is, in pixels.
        center: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// The clockwise rotation of the emitter's shape and direction, about z.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// Whether particles stay where they were born, or move with the emitter.
        space: ParticleSpace = ParticleSpace::World, ParticleSpace::ACCEPTS;
        /// If false in world space, the parents' scale acts on birth positions and `speed`, but not on sizes and forces.
        inherit_scale: bool = true, Accepts::TOGGLE;
        /// The seconds over which a burst's births are spread, up to its `period`.
        burst_time: f32 = 0.0, SECONDS;
        /// Delays each birth at random, by up to this share of the gap to the next.
        jitter: f32 = 0.0, Accepts::UNIT;
        /// The fraction of the particles that are really born.
        density: f32 = 1.0, Accepts::UNIT;
        /// The emitter starts as if it had already run for this many seconds.
        prewarm: f32 = 0.0, SECONDS;
        /// Switches births on and off, with keyframes. Each time it comes on, the emitter starts again.
        emitting: bool = true, Accepts::TOGGLE;
        /// How fast the emitter's clock runs.
        time_scale: f32 = 1.0, Accepts::number(0.01, 100.0).slider(0.1, 4.0);
        /// When the emitter starts, on the host's clock. In a clip, the delay before each start.
        start_time: f64 = 0.0, TIME;
        /// Picks the random numbers, together with the playback's seed.
        seed: u32 = 0, Accepts::within(Kind::Whole, 0.0, u32::MAX as f32).slider(0.0, 100.0);
        /// How many seconds a particle lives.
        lifetime: Varied<f32> = Varied::new(1.0), SECONDS.varies(Varies::AtRandom);
        /// Where particles are born.
        shape: EmitterShape = EmitterShape::Point, EmitterShape::ACCEPTS;
        /// Half a box's size, or the vector from a line's middle to its end.
        extents: Vec3 = Vec3::ZERO, Accepts::VECTOR;
        /// The radius of a ring or a sphere.
        radius: f32 = 0.0, LENGTH;
        /// The height of a ring, along its axis.
        height: f32 = 0.0, LENGTH;
        /// 0 fills a ring or a sphere evenly. 1 makes each distance from the middle as likely as any other.
        clustering: f32 = 0.0, Accepts::UNIT;
        /// Moves the shape away from the emitter.
        shape_offset: Vec3 = Vec3::ZERO, Accepts::VECTOR;
        /// How directions fill the spread.
        spread_pattern: SpreadPattern = SpreadPattern::Cone, SpreadPattern::ACCEPTS;
        /// In 3D, 1 flattens the spread into a level fan.
        flatness: f32 = 0.0, Accepts::UNIT;
        /// In 3D, keeps all motion in the emitter's x and y.
        planar: bool = false, Accepts::TOGGLE;
        /// A steady acceleration. It does not turn with the emitter, unless `space` is local.
        gravity: Vec3 = Vec3::ZERO, Accepts::VECTOR.slider(-1000.0, 1000.0);
        /// The point of a particle's picture that is at its position, from (0, 0) at the top left to (1, 1).
        pivot: Vec2 = Vec2::splat(0.5), Accepts::within(Kind::Vec2, -100.0, 100.0).slider(0.0, 1.0);
        /// Multiplies the picture.
        color: Varied<Vec4> = Varied::new(Vec4::ONE), Accepts::RGBA;
        /// Which particles cover the others.
        in_front: InFront = InFront::Newest, InFront::ACCEPTS;
        /// How a particle is blended with the target.
        blend: Blend = Blend::Over, Accepts::BLEND;
        /// If false, an uploaded `sprite` with no `cell` is sampled without mipmaps. That is quicker, but small particles shimmer.
        mipmaps: bool = true, Accepts::TOGGLE;
        /// The frame of the grid that a flipbook begins with, counted row by row from 0.
        first_frame: u32 = 0, Accepts::positive(Kind::Whole).slider(0.0, 64.0);
        /// Whether a flipbook begins again after its last frame, or stays there.
        frame_loop: bool = true, Accepts::TOGGLE;
        /// Above 0, a particle is drawn along its path of the last so many seconds: as a strip `size` wide, or as its `mesh`.
        streak: f32 = 0.0, SECONDS.slider(0.0, 1.0);
        /// How many quads make a streak. A straight one that tapers evenly needs only 1.
        streak_segments: u32 = 8, Accepts::within(Kind::Whole, 1.0, 256.0).slider(1.0, 32.0);
        /// Multiplies a streak's colour, from its head to its tail.
        streak_color: Varied<Vec4> = Varied::new(Vec4::ONE), Accepts::RGBA.varies(Varies::OverLength);
        /// How much a `mesh` darkens where it is turned from a light above the camera.
        shading: f32 = 1.0, Accepts::UNIT;
        /// Whether particles in the 3D world write depth, as opaque meshes may.
        depth_write: bool = false, Accepts::TOGGLE;
    }
    optional {
        /// A place in the 3D world. It takes the place of `center`, and makes the emitter 3D.
        position: Vec3, Accepts::POSITION_3D;
        /// How many are born in a burst, at the start.
        count: u32, Accepts::within(Kind::Whole, 0.0, MAX_PARTICLES as f32).slider(0.0, 200.0);
        /// How many are born each second. With no `count` either, it is 20.
        rate: f64, Accepts::number(0.0, 1.0e9).slider(0.0, 500.0);
        /// The seconds from one burst to the next. If unset, there is one at each start and each lap of a loop.
        period: f64, Accepts::number(0.001, MAX_LIFETIME).slider(0.05, 4.0);
        /// How many bursts there are, with a `period`. If unset, they go on.
        bursts: u32, Accepts::positive(Kind::Whole).slider(1.0, 10.0);
        /// When births end, on the host's clock or its playback's.
        stop_time: f64, TIME;
        /// The radius of the hole in a ring or a sphere. If unset, a ring is a thin line and a sphere is full.
        inner_radius: f32, LENGTH;
        /// The axis of a ring. If unset, z for a flat or planar emitter, and otherwise y.
        axis: Vec3, WAY;
        /// Stretches the shape along each axis.
        shape_scale: Vec3, Accepts::VECTOR.slider(0.0, 4.0);
        /// The birth positions, for the shape `points`.
        points: List<Vec3>, Accepts::VECTOR;
        /// A direction for each of the `points`, in place of `direction`.
        point_directions: List<Vec3>, WAY;
        /// For each of the `points`, a colour up to white that multiplies `color`.
        point_colors: List<Vec4>, Accepts::within(Kind::Rgba, 0.0, 1.0);
        /// The direction of the initial velocity, of any length. If unset, up.
        direction: Vec3, WAY;
        /// The angle to either side of `direction`. If unset, 0 with a `direction` and 180 degrees without.
        spread: f32, Accepts::within(Kind::Angle, 0.0, 180.0);
        /// The initial speed, in pixels or world units a second.
        speed: Varied<f32>, PER_SECOND.slider(0.0, 1000.0);
        /// The fraction of the emitter's velocity that particles start with, in world space.
        inherit_velocity: Varied<f32>, Accepts::number(-100.0, 100.0).slider(0.0, 1.0).varies(Varies::AtRandom);
        /// Multiplies `gravity`.
        gravity_scale: Varied<f32>, Accepts::number(-1000.0, 1000.0).slider(-2.0, 2.0);
        /// Slows particles in proportion to their speed. At 1, 37% of the speed is left after a second.
        drag: Varied<f32>, Accepts::number(0.0, 1000.0).slider(0.0, 10.0).restraining();
        /// Slows particles in proportion to their speed squared, as air does. At 1, 37% is left after a distance of 1.
        quadratic_drag: Varied<f32>, Accepts::number(0.0, 1.0e6).slider(0.0, 1.0).restraining();
        /// The speed that a particle loses each second, until it stops.
        damping: Varied<f32>, SPEED;
        /// The speed that a particle gains each second, along its velocity.
        acceleration: Varied<f32>, PER_SECOND;
        /// An acceleration away from the emitter.
        radial_acceleration: Varied<f32>, PER_SECOND;
        /// An acceleration round the `tangential_axis`: clockwise, when flat.
        tangential_acceleration: Varied<f32>, PER_SECOND;
        /// The axis of `tangential_acceleration`. Like `gravity`, it does not turn with the emitter. If unset, the `orbit_axis`.
        tangential_axis: Vec3, WAY;
        /// The angle by which particles circle the `orbit_axis` each second.
        orbit: Varied<f32>, TURNING;
        /// In 3D, the axis of `orbit`, by the right-hand rule. If unset, the `axis`.
        orbit_axis: Varied<Vec3>, WAY;
        /// A speed away from the emitter. Below 0, particles move towards the emitter and stop there.
        radial_speed: Varied<f32>, PER_SECOND;
        /// The greatest speed of a particle.
        speed_limit: Varied<f32>, SPEED;
        /// The greatest acceleration by eddies.
        turbulence: Varied<f32>, SPEED;
        /// How wide an eddy is. If unset, 100 pixels or 1 unit.
        turbulence_size: f32, Accepts::number(0.001, 1.0e6).slider(1.0, 400.0);
        /// A particle's width. If unset, 16 pixels or 0.16 units.
        size: Varied<f32>, LENGTH;
        /// A particle's width, height and depth as multiples of `size`. If unset, those of the sprite.
        proportions: Varied<Vec3>, Accepts::within(Kind::Vec3, -1000.0, 1000.0).slider(0.0, 4.0);
        /// Multiplies a particle's width, height and depth by a curve that runs from rest to `full_speed`.
        scale_by_speed: Varied<Vec3>, Accepts::within(Kind::Vec3, -1000.0, 1000.0).slider(0.0, 4.0).varies(Varies::OverSpeed);
        /// The speed at the end of the `scale_by_speed` curve. If unset, 100 pixels or 1 unit a second.
        full_speed: f32, Accepts::number(0.001, 1.0e9).slider(1.0, 1000.0);
        /// A particle's clockwise rotation.
        angle: Varied<f32>, TURNING.slider(-180.0, 180.0);
        /// How much `angle` grows each second.
        spin: Varied<f32>, TURNING;
        /// Lengthens a particle along its velocity, by the distance that it travels in this many seconds.
        stretch: Varied<f32>, Accepts::number(0.0, 100.0).slider(0.0, 0.2);
        /// Which way a particle faces. If unset, `velocity` with a `stretch`, and otherwise `camera`.
        orient: Orient, Orient::ACCEPTS;
        /// Multiplies the alpha of `color`.
        alpha: Varied<f32>, Accepts::UNIT;
        /// Multiplies the red, green and blue of `color`.
        brightness: Varied<f32>, Accepts::number(0.0, 16.0).slider(0.0, 4.0);
        /// Turns the hue of `color`, from red towards green.
        hue: Varied<f32>, TURNING.slider(-180.0, 180.0);
        /// The part of a sprite sheet to show, in texels.
        cell: Rect, Accepts::CELL;
        /// The columns and rows of a flipbook, which fill the sprite or its `cell`.
        grid: [u32; 2], Accepts::within(Kind::Whole, 1.0, 1024.0).slider(1.0, 16.0);
        /// How many frames the flipbook has. If unset, the rest of the grid.
        frame_count: u32, Accepts::within(Kind::Whole, 1.0, 1.0e6).slider(1.0, 64.0);
        /// The frame of the flipbook that a particle starts on. A fraction is dropped.
        frame: Varied<f32>, FRAMES;
        /// Frames a second.
        frame_rate: Varied<f32>, FRAMES;
        /// How often the flipbook plays in a life. If unset, once, unless `frame` or `frame_rate` is given.
        cycles: Varied<f32>, FRAMES.slider(0.0, 4.0);
        /// Multiplies a streak's width, from its head to its tail. If unset, it tapers to a point.
        streak_width: Varied<f32>, Accepts::number(0.0, 1000.0).slider(0.0, 2.0).varies(Varies::OverLength);
        /// Which faces are culled. If unset, the inner faces of a closed `mesh`.
        cull: Cull, Accepts::CULL;
        /// In the 3D world, how far in front of geometry a particle starts to fade. 0 is off. If unset, up to a fifth of its size.
        soft: f32, Accepts::SOFT;
    }
    textures {
        /// The picture. Without one it is a soft dot.
        sprite;
    }
    other {
        mesh: Option<(MeshId, Mat4)> = None;
    }
}

impl Particles {
    /// A flat emitter at `center`, in pixels.
    pub fn new(center: Vec2) -> Self {
        Self { center, ..Self::DEFAULT }
    }

    /// One at `position` in the 3D world, so its [`View`](crate::View) needs a camera.
    pub fn in_world(position: Vec3) -> Self {
        Self { position: Some(position), ..Self::DEFAULT }
    }
}
