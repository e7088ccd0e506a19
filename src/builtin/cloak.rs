//! A sprite or a mesh that dissolves into a shimmer.

use ashfx_shader::Blend;
use glam::{Mat2, Mat4, Vec2, Vec3, Vec4};

use super::art::Picture;
use super::cloak_look::Look;
use super::cloak_pace::{even_threshold, threshold};
use super::support::{add_shader, phase, screen_unit, texture_info};
use crate::{
    color::decode,
    draw::{Cull, Draw, Effect, Painter, Reads, Shape},
    easing::ease,
    effect::{
        Accepts, Definition, Flipbook, Loader, NOISE_SIZE, Needs,
        ParameterKind::{self, Number},
        ParameterRole, Past, StockTexture, noise_texels,
    },
    error::Result,
    geometry::{Quad, Rect},
    handle::{MeshId, ShaderId},
    resources::ShaderDesc,
    sphere::Sphere,
};

parameters! {
    /// A sprite or a mesh that dissolves into a shimmering view of what is behind it.
    pub struct Cloak {
        /// The centre, in pixels. A mesh ignores it.
        center: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// The width and height, in pixels. A mesh ignores them.
        size: Vec2 = Vec2::new(128.0, 192.0), Accepts::SIZE;
        /// The clockwise turn: radians in the setter, degrees by name. A mesh ignores it.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// From 0, intact with no glow, to 1, with no speck left.
        progress: f32 = 0.5, Accepts::UNIT;
        /// How often the dissolve noise repeats across it.
        noise_scale: f32 = 2.0, Accepts::any(Number).slider(0.0, 8.0);
        /// The width of the glowing edge, in noise values.
        edge_width: f32 = 0.01, Accepts::positive(Number).slider(0.0, 0.25);
        /// The colour of that edge.
        edge_color: Vec3 = Vec3::new(0.2, 0.9, 1.0), Accepts::RGB;
        /// Added to what shows through.
        tint: Vec3 = Vec3::ZERO, Accepts::within(ParameterKind::Rgb, -16.0, 16.0).slider(0.0, 1.0);
        /// How often the distortion noise repeats across it.
        distortion_tiling: Vec2 = Vec2::ONE, Accepts::any(ParameterKind::Vec2).slider(0.0, 8.0);
        /// How fast that noise scrolls, in repeats a second.
        distortion_speed: Vec2 = Vec2::ONE, Accepts::any(ParameterKind::Vec2).slider(-2.0, 2.0);
        /// How far the view is bent. At 0.1 and below nothing moves.
        distortion_strength: f32 = 0.25, Accepts::positive(Number).slider(0.0, 1.0);
        /// Draws only the dissolved part, and leaves the rest and its glow to your own material.
        refraction_only: bool = false, Accepts::TOGGLE;
        /// Mirrors the picture left to right.
        flip_x: bool = false, Accepts::TOGGLE;
        /// Mirrors it top to bottom.
        flip_y: bool = false, Accepts::TOGGLE;
        /// A colour with opacity, which multiplies the picture.
        modulate: Vec4 = Vec4::ONE, Accepts::RGBA;
        /// Whether what is left of a mesh writes depth. What has dissolved never does.
        depth_write: bool = true, Accepts::TOGGLE;
        /// Which of a mesh's faces are left out. As a number: 0 none, 1 back, 2 front.
        cull: Cull = Cull::None, Accepts::CULL;
        /// Above 0 the edge is soft, and this many times as bright as `edge_color` at its core.
        edge_glow: f32 = 0.0, Accepts::number(0.0, 64.0).slider(0.0, 16.0);
        /// How brightly the dissolved part's silhouette glints, in `edge_color`. A mesh needs normals.
        shimmer: f32 = 0.0, Accepts::number(0.0, 64.0).slider(0.0, 8.0);
        /// How far in from the silhouette that reaches.
        shimmer_width: f32 = 0.3, Accepts::UNIT;
        /// Makes `progress` the share of the default noise that is gone.
        even_pace: bool = false, Accepts::TOGGLE;
        /// The columns and rows of a flipbook, into which `cell` or the whole picture is divided.
        grid: [u32; 2] = [1, 1], Flipbook::GRID;
        /// The frame of that flipbook that it starts on, counted from `first_frame`.
        frame: f32 = 0.0, Flipbook::FRAME;
        /// The frames that it moves on in a second.
        frame_rate: f32 = 0.0, Flipbook::RATE;
        /// The first of the grid's cells that it plays, counted from 0 along each row in turn.
        first_frame: u32 = 0, Flipbook::FIRST;
        /// Whether it starts again after its last frame, or holds that.
        frame_loop: bool = true, Accepts::TOGGLE;
    }
    optional {
        /// The noise value below which it is dissolved. If set, it takes the place of `progress`.
        threshold: f32, Accepts::any(Number).slider(0.0, 1.0);
        /// The part of a sprite sheet to show, in texels.
        cell: Rect, Accepts::CELL;
        /// How many frames its flipbook has. If unset, the rest of the grid.
        frame_count: u32, Flipbook::COUNT;
        /// Measures the bend against its own size on screen. If unset, it is on in the 3D world and under a 2D camera.
        relative: bool, Accepts::TOGGLE;
    }
    textures {
        /// The picture, or a mesh's base texture. Without one it is a figure, or panels.
        sprite;
        /// Its red says where it dissolves first.
        dissolve_noise;
        /// Its red and green bend the view.
        distortion_noise;
    }
    other {
        mesh: Option<(MeshId, Mat4)> = None;
    }
}

impl Cloak {
    /// A cloaked sprite of `size` pixels about `center`.
    pub fn new(center: Vec2, size: Vec2) -> Self {
        Self { center, size, ..Self::DEFAULT }
    }

    /// A cloaked mesh, unlit and depth-tested, placed in the world by `model`. Its
    /// [`View`](crate::View) needs a camera.
    pub fn on_mesh(mesh: MeshId, model: Mat4) -> Self {
        Self { mesh: Some((mesh, model)), ..Self::DEFAULT }
    }

    /// The numbers with which your own material dissolves just as this cloak does.
    pub fn dissolve(&self) -> Dissolve {
        let pace = if self.even_pace { even_threshold } else { threshold };
        Dissolve {
            threshold: self.threshold.unwrap_or(pace(self.progress, self.edge_width)),
            edge_width: self.edge_width,
            noise_scale: self.noise_scale,
            edge_color: self.edge_color,
            edge_glow: self.edge_glow,
        }
    }

    /// The width and height of [`default_noise`](Self::default_noise).
    pub const NOISE_SIZE: u32 = NOISE_SIZE;

    /// The texels of the default `dissolve_noise`, row by row, to upload as `R8G8B8A8_UNORM` for
    /// your own material.
    pub fn default_noise() -> Vec<u8> {
        noise_texels()
    }
}

/// What a material needs to call `ashfx_dissolve.glsl`. It comes from [`Cloak::dissolve`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dissolve {
    /// The noise value below which the surface is gone.
    pub threshold: f32,
    /// The width of the glowing edge, in noise values.
    pub edge_width: f32,
    /// What to multiply the texture coordinate by, to sample the noise.
    pub noise_scale: f32,
    /// The colour of the edge, sRGB-encoded.
    pub edge_color: Vec3,
    /// How bright the soft edge is. At 0 the edge is a flat band.
    pub edge_glow: f32,
}

push_block! {
    "cloak.frag", "cloak_intact.frag", "cloak_shimmer.frag" => struct Push {
        edge_color: Vec3,
        edge_width: f32,
        tint: Vec3,
        threshold: f32,
        edge_light: Vec3,
        shimmer_level: f32,
        distortion_tiling: Vec2,
        distortion_scroll: Vec2,
        ramp_min: Vec2,
        ramp_max: Vec2,
        bend_x: Vec2,
        bend_y: Vec2,
        shimmer_reach: Vec2,
        ramp_gain: f32,
        noise_scale: f32,
        is_one_part: u32,
        edge_glow: f32,
        shimmer: f32,
    }
}

impl Push {
    /// Where it reads with a ramp from `least` up.
    fn reads_from(&self, least: Vec2) -> Reads {
        let [least, most] = [least, self.ramp_max].map(|ramp| ramp.map(ease));
        let [x0, x1] = [least.x, most.x].map(|share| self.bend_x * share);
        let [y0, y1] = [least.y, most.y].map(|share| self.bend_y * share);
        Reads::Offsets(x0.min(x1) + y0.min(y1), x0.max(x1) + y0.max(y1))
    }
}

/// A sprite's widest shimmer, as a share of its shorter side.
const WIDEST_SHIMMER: f32 = 0.2;

/// The longest that a texel may be where the shimmer looks for the silhouette, as a share of its reach.
const SHIMMER_TEXEL: f32 = 0.2;

#[derive(Clone, Copy)]
pub struct Shaders {
    flat: ShaderPair,
    mesh: ShaderPair,
    /// It reads normals.
    shimmering_mesh: ShaderId,
}

/// One shader for what is left of it, and one that can also draw what has dissolved.
#[derive(Clone, Copy)]
struct ShaderPair {
    intact: ShaderId,
    see_through: ShaderId,
}

impl Definition for Cloak {
    const NAME: &str = "cloak";
    const ROLES: &[(&str, ParameterRole)] = &[
        ("center", ParameterRole::Center),
        ("size", ParameterRole::Size),
        ("rotation", ParameterRole::Rotation),
        ("threshold", ParameterRole::Overrides("progress")),
    ];
    type Assets = Shaders;

    fn load(loader: &mut Loader<'_>) -> Result<Shaders> {
        let desc = |code| {
            let desc = ShaderDesc::new("cloak", code).push_size(size_of::<Push>());
            desc.blend(Blend::Over)
        };
        let intact = desc(spirv!("cloak_intact.frag"));
        let see_through = desc(spirv!("cloak.frag")).premultiplied_blend(Blend::Replace);
        let flat = ShaderPair {
            intact: add_shader(loader, intact.variants(Look::COUNT_INTACT)),
            see_through: add_shader(loader, see_through.variants(2 * Look::COUNT)),
        };
        let mesh = ShaderPair {
            intact: add_shader(loader, intact.variants(Look::COUNT_ON_MESH).for_meshes()),
            see_through: add_shader(
                loader,
                see_through.variants(2 * Look::COUNT_ON_MESH).for_meshes(),
            ),
        };
        let shimmering = desc(spirv!("cloak_shimmer.frag")).premultiplied_blend(Blend::Replace);
        let shimmering_mesh = add_shader(loader, shimmering.variants(4).for_meshes());
        Ok(Shaders { flat, mesh, shimmering_mesh })
    }

    #[inline]
    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        self.paint(painter, past)
    }

    fn needs(&self) -> Needs {
        Needs::default().camera(self.mesh.is_some()).accepts_mesh(true)
    }

    fn set_mesh(&mut self, mesh: MeshId, model: Mat4) -> Result<()> {
        self.mesh = Some((mesh, model));
        Ok(())
    }

    fn bounds(&self, painter: &Painter<'_>) -> Option<Sphere> {
        match self.mesh {
            Some((mesh, model)) => painter.mesh_bounds(mesh, model).ok(),
            None => Some(Sphere::of_quad(self.center, self.size)),
        }
    }
}

impl Effect for Cloak {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.paint(painter, &Past::default())
    }
}

impl Cloak {
    fn paint(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        self.check()?;
        let shaders = painter.assets::<Self>()?;
        let stock_sprite = self.mesh.map_or(StockTexture::Figure, |_| StockTexture::Panels);
        let stock_noise = painter.stock_texture(StockTexture::Noise);
        let sprite = self.sprite.unwrap_or(painter.stock_texture(stock_sprite));
        let dissolve = self.dissolve_noise.unwrap_or(stock_noise);
        let distortion = self.distortion_noise.unwrap_or(stock_noise);
        let sprite_info = texture_info(painter, sprite, "sprite")?;
        let bend = texture_info(painter, distortion, "distortion_noise")?;

        let threshold = self.dissolve().threshold;
        let ramp_gain = self.distortion_strength / 0.9;
        let ramp = |noise: Vec4| {
            (Vec2::new(noise.x, noise.y) * ramp_gain - 0.1 / 0.9).clamp(Vec2::ZERO, Vec2::ONE)
        };
        // The bend is not a length of the 2D camera's world, so the draw is in pixels.
        let quad =
            painter.transform().quad(Quad::new(self.center, self.size).rotation(self.rotation));
        let is_in_3d = self.mesh.is_some() || painter.is_in_world();
        let bend_axes = match (screen_unit(painter, self.relative, is_in_3d), self.mesh) {
            (Some(unit), _) => Mat2::from_diagonal(unit),
            (None, Some((mesh, model))) => Mat2::IDENTITY * painter.size_on_screen(mesh, model)?,
            (None, None) => quad.axes(),
        };
        let dissolve_info = texture_info(painter, dissolve, "dissolve_noise")?;
        let is_intact = threshold <= dissolve_info.min.x;
        let has_part_left = threshold <= dissolve_info.max.x.max(0.0) && !self.refraction_only;
        // One draw writes depth for all of its pixels or for none.
        let is_split = self.mesh.is_some() && self.depth_write && !is_intact && has_part_left;
        let shimmer_reach = match self.mesh {
            // The square root keeps it in sight on thin limbs.
            Some(_) => Vec2::splat(self.shimmer_width.sqrt()),
            None => {
                self.shimmer_width * WIDEST_SHIMMER * self.size.min_element()
                    / self.size.max(Vec2::splat(1e-9))
            }
        };
        let mut picture = Picture {
            texture: sprite_info,
            cell: self.cell,
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            modulate: self.modulate,
        };
        picture.check_cell()?;
        let sheet = || picture.texture.size;
        picture.cell = flipbook_of!(self).cell_at(painter.time(), past, self.cell, sheet)?;
        let (is_soft, shimmers) = (self.edge_glow > 0.0, self.shimmer > 0.0);
        let glows = is_soft || shimmers;
        let push = Push {
            edge_light: if glows { decode(self.edge_color) } else { Vec3::ZERO },
            shimmer_level: picture.level_within(SHIMMER_TEXEL * shimmer_reach) as f32,
            bend_x: bend_axes.x_axis,
            bend_y: -bend_axes.y_axis,
            edge_color: painter.target_color(self.edge_color),
            edge_width: self.edge_width,
            tint: self.tint,
            threshold,
            distortion_tiling: self.distortion_tiling,
            distortion_scroll: self.distortion_speed.map(|speed| phase(painter.time(), speed)),
            ramp_min: ramp(bend.min),
            ramp_max: ramp(bend.max),
            ramp_gain,
            noise_scale: self.noise_scale,
            is_one_part: (self.refraction_only || is_split).into(),
            edge_glow: self.edge_glow,
            shimmer: self.shimmer,
            shimmer_reach,
        };

        let guards_depth = !is_intact && is_in_3d && painter.has_readable_depth();
        let reads = if is_intact {
            Reads::Nothing
        } else if guards_depth || painter.is_premultiplied() {
            // It reads its own pixel too: where something is in the way, or to blend with it.
            push.reads_from(Vec2::ZERO)
        } else {
            push.reads_from(push.ramp_min)
        };

        if is_intact && self.refraction_only {
            return Ok(());
        }
        let pixels = (self.mesh.is_none() && !painter.is_tilted(None)).then(|| quad.size());
        let parts = [picture.visible_part(pixels)];
        let shape =
            self.mesh.map_or(Shape::Parts(quad, &parts), |(mesh, model)| Shape::Mesh(mesh, model));
        let pair = if self.mesh.is_some() { shaders.mesh } else { shaders.flat };
        let is_opaque = sprite_info.min.w >= 1.0 && self.modulate.w >= 1.0;
        let cull = match self.mesh {
            // With no depth from its near side, its far side would show through that.
            Some((mesh, model)) if self.cull == Cull::None && !is_intact && is_opaque => {
                painter.hidden_faces(mesh, model)?
            }
            _ => self.cull,
        };
        let art = picture.art();
        let draw = |shader| {
            let draw = Draw::new(shader, shape).push(&push).art(&art).in_pixels().cull(cull);
            draw.texture(0, sprite).texture(1, dissolve).texture(2, distortion)
        };
        let sampled = picture.sampled(painter, pixels);
        if !is_intact {
            let look = Look::new(sampled, glows, self.mesh.is_some());
            let dissolved = if shimmers && self.mesh.is_some() {
                draw(shaders.shimmering_mesh).variant(look.shimmering_mesh_variant(guards_depth))
            } else {
                draw(pair.see_through).variant(look.see_through_variant(guards_depth))
            };
            let dissolved = dissolved.depth_write(false).back_faces_first();
            painter.draw(dissolved.reads(reads).reads_depth(guards_depth))?;
        }
        // It comes second, so that the dissolved part does not refract it.
        if is_intact || is_split {
            let look = Look::intact(sampled, is_soft, self.mesh.is_some());
            painter.draw(draw(pair.intact).variant(look as u32).depth_write(self.depth_write))?;
        }
        Ok(())
    }
}
