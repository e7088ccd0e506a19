//! A ring that pushes the picture outwards.

use std::f32::consts::{FRAC_PI_4, SQRT_2};

use ashfx_shader::Blend;
use glam::{Vec2, Vec3, Vec4Swizzles};

use super::{
    shockwave_rim,
    support::{add_shader, screen_unit, texture_info},
};
use crate::{
    color::decode,
    draw::{Draw, Effect, Painter, Reads, Shape, Tilt},
    easing::ease,
    effect::{Accepts, Definition, Loader, Needs, ParameterKind, ParameterRole},
    error::Result,
    geometry::{Quad, Rect},
    handle::{ShaderId, TextureId},
    limits::MAX_COORDINATE,
    resources::ShaderDesc,
    sphere::Sphere,
};

parameters! {
    /// A quad that pushes the picture outwards from its centre, along a ring or a mask.
    pub struct Shockwave {
        /// The centre, in pixels.
        center: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// The width and height, in pixels.
        size: Vec2 = Vec2::splat(256.0), Accepts::SIZE;
        /// The clockwise turn: radians in the setter, degrees by name.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// How hard it pushes.
        strength: f32 = 0.4, Accepts::UNIT;
        /// The ring's radius, in half-sizes.
        radius: f32 = 0.7, Accepts::positive(ParameterKind::Number).slider(0.0, 1.0);
        /// How far the ring reaches to either side of its radius, in half-sizes.
        width: f32 = 0.25, Accepts::positive(ParameterKind::Number).slider(0.0, 1.0);
        /// Measures the push in viewport heights along both axes, so it is no stronger sideways.
        isotropic: bool = false, Accepts::TOGGLE;
        /// The width and height in world units, where it has a `position`.
        diameter: f32 = 4.0, Accepts::positive(ParameterKind::Number).slider(0.0, 20.0);
        /// Splits the colours, as a prism does: red is pushed less than blue by this share.
        fringe: f32 = 0.0, Accepts::UNIT;
        /// How much of a lit crest shows along the ring. It fades with `strength`.
        rim: f32 = 0.0, Accepts::UNIT;
        /// The colour of that crest, which may pass white.
        rim_color: Vec3 = Vec3::new(1.0, 1.1, 1.25), Accepts::RGB.slider(0.0, 2.0);
    }
    optional {
        /// A place in the world, where it faces the camera. It takes the place of `center` and `size`.
        position: Vec3, Accepts::POSITION_3D;
        /// Measures the push against its own size on screen. If unset, it is on in the 3D world and under a 2D camera.
        relative: bool, Accepts::TOGGLE;
        /// In the 3D world, how far in front of geometry it starts to fade. 0 is off. If unset, up to a fifth of its size.
        soft: f32, Accepts::SOFT;
    }
    textures {
        /// Takes the ring's place: red scales the push along x, and green along y.
        mask;
        /// Its alpha blends the pushed picture with the one beneath. Without one it is opaque.
        sprite;
    }
}

impl Shockwave {
    /// A round shockwave, `size` pixels across, about `center`.
    pub fn new(center: Vec2, size: f32) -> Self {
        Self { center, size: Vec2::splat(size), ..Self::DEFAULT }
    }

    /// A shockwave in the world that faces the camera, which its [`View`](crate::View) needs. It is hidden
    /// by what is nearer, and fades as the camera passes through it.
    pub fn in_world(position: Vec3, diameter: f32) -> Self {
        Self { position: Some(position), diameter, ..Self::DEFAULT }
    }

    /// Its quad in pixels and its strength, unless the camera cannot see it.
    fn on_screen(&self, painter: &Painter<'_>) -> Result<Option<(Quad, f32)>> {
        let Some(position) = self.position else {
            let quad = Quad::new(self.center, self.size).rotation(self.rotation);
            let origin =
                painter.is_in_world().then(|| painter.billboard(Vec3::ZERO)).transpose()?;
            let fade = origin.flatten().map_or(1.0, |origin| origin.near_fade(1.0));
            return Ok(Some((painter.transform().quad(quad), self.strength * fade)));
        };
        let quad = Quad::new(Vec2::ZERO, Vec2::splat(self.diameter)).rotation(self.rotation);
        Ok(painter.billboard(position)?.and_then(|billboard| {
            Some((billboard.quad(quad)?, self.strength * billboard.near_fade(0.5 * self.diameter)))
        }))
    }
}

push_block! {
    "shockwave.frag", "shockwave_blended.frag" => struct Push {
        center: Vec2,
        square_gain: Vec2,
        rim_color: Vec3,
        rim: f32,
        cube_gain: Vec2,
        radius: f32,
        inverse_width: f32,
        turn: Vec2,
        side_w: Vec2,
        sides: [f32; 4],
        reads: [f32; 4],
        fringe: f32,
    }
}

impl Push {
    /// Has it push within the plane of a tilted `quad`, and returns where it reads. `drawn` is the
    /// quad as it was grown.
    #[cold]
    fn tilt(
        &mut self,
        painter: &Painter<'_>,
        tilt: &Tilt,
        [quad, drawn]: [Quad; 2],
        least_scale: Vec2,
    ) -> Option<Rect> {
        let axes = quad.axes();
        let [x, y] = [axes.x_axis, axes.y_axis].map(|side| tilt.along(side));
        let [across, down] = [x, y].map(|side| (side.xy() + side.w) * 0.5 * painter.size());
        self.side_w = Vec2::new(x.w, y.w);
        self.sides = [across.x, across.y, down.x, down.y];
        // A push past the centre may end beyond the other side.
        let reached = Quad { size: drawn.size * least_scale.abs().max(Vec2::ONE), ..drawn };
        let viewport = Rect::from_corners(Vec2::ZERO, painter.size());
        let reads = painter.tilted_bounds(tilt, &reached)?.grown(1.0).intersection(&viewport);
        self.reads = [reads.min().x, reads.min().y, reads.max().x, reads.max().y];
        Some(reads)
    }
}

// The parts of the variant, as in `shockwave.glsl`.
const HAS_MASK: u32 = 1;
const DEPTH_GUARD: u32 = 2;
const FRINGE_OR_RIM: u32 = 4;

#[derive(Clone, Copy)]
pub struct Assets {
    opaque: ShaderId,
    blended: ShaderId,
    rim: TextureId,
}

impl Definition for Shockwave {
    const NAME: &str = "shockwave";
    const ROLES: &[(&str, ParameterRole)] = &[
        ("center", ParameterRole::Center),
        ("size", ParameterRole::Size),
        ("rotation", ParameterRole::Rotation),
        ("position", ParameterRole::Position),
        ("diameter", ParameterRole::Diameter),
    ];
    type Assets = Assets;

    fn load(loader: &mut Loader<'_>) -> Result<Assets> {
        let desc = |code| {
            ShaderDesc::new("shockwave", code)
                .push_size(size_of::<Push>())
                .variants(2 * FRINGE_OR_RIM)
        };
        Ok(Assets {
            opaque: add_shader(loader, desc(spirv!("shockwave.frag"))),
            blended: add_shader(
                loader,
                desc(spirv!("shockwave_blended.frag"))
                    .blend(Blend::OverColor)
                    .premultiplied_blend(Blend::Replace),
            ),
            rim: shockwave_rim::add_table(loader)?,
        })
    }

    fn needs(&self) -> Needs {
        Needs::default().camera(self.position.is_some())
    }

    fn bounds(&self, _: &Painter<'_>) -> Option<Sphere> {
        // A ring is round, and may reach past its quad. A mask may fill the corners.
        let half_sizes = if self.mask.is_some() { SQRT_2 } else { self.radius + self.width };
        Some(match self.position {
            Some(position) => Sphere::new(position, 0.5 * self.diameter * half_sizes),
            None => {
                Sphere::new(self.center.extend(0.0), 0.5 * self.size.max_element() * half_sizes)
            }
        })
    }
}

impl Effect for Shockwave {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.check()?;
        let mask = self.mask.map(|mask| texture_info(painter, mask, "mask")).transpose()?;
        let sprite =
            self.sprite.map(|sprite| texture_info(painter, sprite, "sprite")).transpose()?;
        // The push is not a length of the 2D camera's world, so all is worked out in pixels.
        let Some((mut quad, strength)) = self.on_screen(painter)? else { return Ok(()) };
        let center = quad.center();
        let size = quad.size();
        let ring = [(self.radius - self.width).max(0.0), self.radius + self.width];
        let [inner, outer] = mask.map_or(ring, |mask| mask.mask_radii);
        // A ring that reaches past the quad is drawn on a larger one, with the same coordinates.
        let growth = match mask {
            None if outer > 1.0 => outer.min(0.99 * MAX_COORDINATE / size.max_element()).max(1.0),
            _ => 1.0,
        };
        let [inner, outer] = [inner / growth, outer / growth];
        let mut part = mask.map_or(Rect::UNIT, |mask| mask.mask_part);
        if let Some(sprite) = sprite.filter(|_| growth == 1.0) {
            part = part.intersection(&sprite.visible_part);
        }
        let viewport = painter.size();
        let is_in_world = self.position.is_some() || painter.is_in_world();
        let (unit, turn) = match screen_unit(painter, self.relative, is_in_world) {
            Some(unit) => (unit, Vec2::X),
            None => (size, quad.turn),
        };
        let unit = if self.isotropic { Vec2::splat(unit.y) } else { unit };
        // A push that is alike along both axes needs no turning.
        let turn = if unit.x == unit.y && mask.is_none() { Vec2::X } else { turn };
        let gain = 2.0 * unit / size.length();
        if strength == 0.0 || inner >= outer.min(SQRT_2) || !gain.is_finite() {
            return Ok(());
        }

        quad.size *= growth;
        let parts = [part];
        let ring_area = FRAC_PI_4 * (outer * outer - inner * inner);
        let (shape, bounds) = if outer <= 1.0 && ring_area < part.size.element_product() {
            (Shape::Ring(quad, [inner, outer]), quad.ellipse_bounds(outer))
        } else {
            (Shape::Parts(quad, &parts), quad.part_bounds(&part))
        };

        let ramp = strength / 5.0;
        let peak = mask.map_or(Vec2::ONE, |mask| Vec2::new(mask.max.x, mask.max.y));
        let least_scale = 1.0 - (peak * ramp).map(ease) * gain;
        let drawn = bounds.grown(1.0).intersection(&Rect::from_corners(Vec2::ZERO, viewport));
        let mut reads = match turn == Vec2::X {
            true => pulled_bounds(drawn, center, least_scale, viewport),
            false => turned_pulled_bounds(drawn, center, least_scale, turn, viewport),
        };

        let inverse_width = self.width.max(1e-9).recip();
        let mut push = Push {
            center,
            // Together they are `gain * ease(ramp * weight)`.
            square_gain: 3.0 * ramp * ramp * gain,
            cube_gain: -2.0 * ramp * ramp * ramp * gain,
            rim_color: if self.rim > 0.0 { decode(self.rim_color) } else { Vec3::ZERO },
            rim: self.rim * strength,
            fringe: self.fringe,
            radius: self.radius,
            inverse_width,
            turn,
            side_w: Vec2::ZERO,
            sides: [0.0; 4],
            reads: [0.0; 4],
        };
        if let Some(tilt) = painter.tilt(self.position)? {
            let quads = [Quad { size, ..quad }, quad];
            let Some(tilted) = push.tilt(painter, &tilt, quads, least_scale) else { return Ok(()) };
            reads = tilted;
        }
        let assets = painter.assets::<Self>()?;
        let mut draw = match self.sprite.zip(sprite) {
            Some((sprite, info)) if info.min.w < 1.0 => {
                Draw::new(assets.blended, shape).texture(1, sprite)
            }
            _ => Draw::new(assets.opaque, shape),
        };
        if let Some(mask) = self.mask {
            draw = draw.texture(0, mask);
        }
        if let Some(position) = self.position {
            draw = draw.at_depth_of(position);
        }
        let guards_depth = is_in_world && painter.has_readable_depth();
        let mut variant = if self.mask.is_some() { HAS_MASK } else { 0 };
        if guards_depth {
            variant += DEPTH_GUARD;
        }
        if self.fringe > 0.0 || self.rim > 0.0 {
            variant += FRINGE_OR_RIM;
            draw = draw.texture(2, assets.rim);
        }
        // Near the camera its strength falls, which leaves no double picture.
        let draw = draw.variant(variant).reads_depth(guards_depth).near_fade(0.0);
        let draw = self.soft.map_or(draw, |distance| draw.soft(distance));
        let uv = Rect::around(Vec2::splat(0.5), Vec2::splat(0.5 * growth));
        painter
            .draw(draw.uv(uv).push(&push).in_pixels().reads(Reads::Rect(reads)).with_tilted_reads())
    }
}

/// Where the pixels of `drawn` read. Each is pulled towards `center`, or past it, until
/// `least_scale` of its offset is left along each axis.
#[inline]
fn pulled_bounds(drawn: Rect, center: Vec2, least_scale: Vec2, viewport: Vec2) -> Rect {
    let pulled = [drawn.min(), drawn.max()]
        .map(|corner| (center + (corner - center) * least_scale).clamp(Vec2::ZERO, viewport));
    Rect::from_corners(
        drawn.min().min(pulled[0]).min(pulled[1]),
        drawn.max().max(pulled[0]).max(pulled[1]),
    )
}

/// The same along axes that are turned by the cosine and sine in `turn`.
fn turned_pulled_bounds(
    drawn: Rect,
    center: Vec2,
    least_scale: Vec2,
    turn: Vec2,
    viewport: Vec2,
) -> Rect {
    let corners = |min: Vec2, max: Vec2| [min, max, min.with_x(max.x), max.with_x(min.x)];
    let (mut min, mut max) = (drawn.min(), drawn.max());
    for corner in corners(drawn.min(), drawn.max()) {
        let offset = turn.with_y(-turn.y).rotate(corner - center);
        for scale in corners(least_scale, Vec2::ONE) {
            let pulled = (center + turn.rotate(offset * scale)).clamp(Vec2::ZERO, viewport);
            (min, max) = (min.min(pulled), max.max(pulled));
        }
    }
    Rect::from_corners(min, max)
}
