//! `AshfxDraw`, and its conversion to a `Draw`.

use std::ffi::c_void;

use ashfx::{
    Art, CanvasId, Cull, Draw, Facing, Generated, MeshId, Quad, Reads, Rect, ShaderId, Shape,
    TextureId,
    glam::{Mat4, Vec2, Vec3, Vec4},
};
use bytemuck::CheckedBitPattern;

use crate::{
    boundary::{array, choice},
    error::{AshfxResult, Failure, Outcome},
    growable::{init, read_array},
    values::{
        AshfxCanvasId, AshfxMeshId, AshfxRect, AshfxShaderId, AshfxTextureId, AshfxVec2, AshfxVec3,
        AshfxVec4, Bool32,
    },
};

/// The pixels that a draw covers.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxShape {
    /// The whole viewport, or the whole canvas in a step.
    Full = 0,
    /// The quad of `center`, `size` and `rotation`.
    Quad = 1,
    /// Only the `parts` of that quad.
    Parts = 2,
    /// At least the part of that quad between `inner_radius` and `outer_radius`.
    Ring = 3,
    /// `mesh`, placed by `model`. By default it is two-sided, and tests and writes depth.
    Mesh = 4,
    /// Triangle strips from the shader's own vertex stage, which gets each strip's number as
    /// `gl_InstanceIndex`. They meet depth as a mesh does.
    Strips = 5,
    /// The quad, in world units about `position`, facing the camera. It is hidden by what is
    /// nearer, and writes no depth. Its reads are in pixels.
    Billboard = 6,
    /// `piece_count` quads, strips or copies of `mesh`, which the shader's own vertex stage places
    /// within `bounds_min` and `bounds_max`.
    Generated = 7,
}

/// `AshfxShape` in the header, before it is checked.
pub type RawShape = u32;

/// Which faces of a mesh or of strips are culled.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxCull {
    /// Both sides are drawn.
    None = 0,
    /// Those whose corners run clockwise on screen.
    Back = 1,
    /// Those whose corners run anticlockwise.
    Front = 2,
}

/// `AshfxCull` in the header, before it is checked.
pub type RawCull = u32;

/// Which way a flat shape is turned, where it stands in the 3D world.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxFacing {
    /// In an effect that a clip draws, the facing of the clip's layer. Elsewhere the shape faces
    /// the camera.
    Default = 0,
    /// It is parallel to the screen.
    Camera = 1,
    /// Its top points along `axis`, and it turns about that axis to face the camera. A zero axis
    /// stands for y.
    Upright = 2,
    /// It lies in the plane whose normal is `axis`. A zero axis stands for z.
    Plane = 3,
}

/// `AshfxFacing` in the header, before it is checked.
pub type RawFacing = u32;

/// `None` for the default.
pub(crate) fn read_facing(facing: RawFacing, axis: AshfxVec3) -> Outcome<Option<Facing>> {
    let axis = Some(Vec3::from(axis)).filter(|axis| *axis != Vec3::ZERO);
    Ok(match choice(facing, "facing")? {
        AshfxFacing::Default => None,
        AshfxFacing::Camera => Some(Facing::Camera),
        AshfxFacing::Upright => Some(Facing::Upright(axis.unwrap_or(Vec3::Y))),
        AshfxFacing::Plane => Some(Facing::Plane(axis.unwrap_or(Vec3::Z))),
    })
}

/// Where a draw may read the screen. Only this much is copied, plus what filtering touches.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxReads {
    /// Nowhere.
    Nothing = 0,
    /// Up to `reach` pixels from the pixel being drawn, along each axis.
    Within = 1,
    /// At the pixel being drawn plus an offset between the two `offsets`.
    Offsets = 2,
    /// Inside `read_rect`.
    Rect = 3,
    /// Anywhere in the viewport.
    Everything = 4,
    /// Wherever the library finds that it can, from the shader's code and the draw's values.
    Inferred = 5,
}

/// `AshfxReads` in the header, before it is checked.
pub type RawReads = u32;

/// One draw call: a shader of your own over a shape.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxDraw {
    struct_size: u32,
    /// Says which of the fields up to `bounds_max` are used.
    shape: RawShape,
    /// The quad's centre, in pixels.
    center: AshfxVec2,
    /// Its width and height.
    size: AshfxVec2,
    /// Its clockwise turn, in radians.
    rotation: f32,
    /// The length of `parts`.
    part_count: u32,
    /// Rectangles in the quad's own coordinates, from (0,0), top left, to (1,1).
    parts: *const AshfxRect,
    /// The ring's inner radius, where 1 is half the quad's size.
    inner_radius: f32,
    /// The ring's outer radius, in the same unit.
    outer_radius: f32,
    /// The mesh.
    mesh: AshfxMeshId,
    /// Its matrix, column by column. The default is the identity.
    model: [f32; 16],
    /// How many strips.
    strip_count: u32,
    /// How many vertices each strip has.
    strip_vertices: u32,
    /// The least corner of a box that holds all the strips, or all the pieces of a generated shape.
    bounds_min: AshfxVec3,
    /// Its greatest corner.
    bounds_max: AshfxVec3,
    /// Where the shader reads the screen. It says which of the next three fields is used.
    reads: RawReads,
    /// In pixels.
    reach: f32,
    /// In pixels.
    offsets: [AshfxVec2; 2],
    /// In pixels.
    read_rect: AshfxRect,
    /// Whether the shader also reads depth there. See `ashfx_has_readable_depth`.
    reads_depth: Bool32,
    /// The value of `ashfx_variant`.
    variant: u32,
    /// The length of `textures`.
    texture_count: u32,
    /// The length of `canvases`.
    canvas_count: u32,
    /// The texture in each slot of `ASHFX_TEXTURE`, or 0. An empty slot is opaque white.
    textures: *const AshfxTextureId,
    /// The canvas in each slot, or 0. A step sees it as earlier steps left it, and a draw on the
    /// target as all the steps of the recording did.
    canvases: *const AshfxCanvasId,
    /// The push constants, laid out like the shader's block.
    push: *const c_void,
    /// Their size in bytes.
    push_size: u32,
    /// Required.
    shader: AshfxShaderId,
    /// The range of `ashfx_uv` across a flat shape's quad. The default is (0,0) to (1,1).
    uv: AshfxRect,
    /// The part of a sheet that `ashfx_sprite` shows, in texels. With a size of 0 it is all of it.
    cell: AshfxRect,
    /// A colour with opacity, which multiplies what `ashfx_sprite` gives. The default is white.
    modulate: AshfxVec4,
    /// Mirrors `ashfx_uv` left to right.
    flip_x: Bool32,
    /// Mirrors it top to bottom.
    flip_y: Bool32,
    /// The standard deviation of `ashfx_screen_blurred`, in the units of its shape. The default,
    /// -1, is none.
    blur: f32,
    /// The highest mip level that `ashfx_screen_level` reads. The default, -1, is none.
    levels: f32,
    /// The length of `scratch`.
    scratch_count: u32,
    /// Where each of `scratch` goes: the first in this slot, and the others in those after it.
    first_scratch_slot: u32,
    /// The numbers of the earlier passes whose images it samples. See `ashfx_draw_with_passes`.
    scratch: *const u32,
    /// Says that its shape and its reads are in the viewport's pixels, whatever the 2D camera does.
    in_pixels: Bool32,
    /// Whether a mesh or strips write depth. The default is true.
    depth_write: Bool32,
    /// Which faces of a mesh, of strips or of a generated shape are culled.
    cull: RawCull,
    /// Where a billboard is in the world. Its quad is in world units about this.
    position: AshfxVec3,
    /// Which way a billboard is turned, or any flat shape of a clip in the world.
    facing: RawFacing,
    /// The axis of that facing.
    axis: AshfxVec3,
    /// How far in front of geometry a billboard starts to fade, in world units, where depth can be
    /// read. 0 is off. The default, -1, is up to a fifth of its shorter side.
    soft: f32,
    /// How far from the camera's near plane a billboard starts to fade, in world units. 0 is off. The
    /// default, -1, is half its longer side.
    near_fade: f32,
    /// How many pieces a generated shape has. They are copies of `mesh`, unless that is 0.
    piece_count: u32,
    /// How many quads each piece has in a row. The default is 1.
    piece_segments: u32,
    /// How wide a piece is. The defaults of `soft` and `near_fade` are worked out from it, and 0
    /// turns both off.
    piece_size: f32,
    /// Whether the pieces are in the 3D world. If not they are flat: x is right, y is down and z is
    /// away.
    pieces_in_world: Bool32,
    /// Whether pieces in the 3D world write depth. They ignore `depth_write`.
    pieces_write_depth: Bool32,
    /// The size of `data` in bytes.
    data_size: u32,
    /// The contents of the `ASHFX_GENERATED_DATA` block in a generated shape's vertex shader.
    data: *const c_void,
}

growable!(AshfxDraw ends with position, data);

/// The `blur`, `levels`, `soft` or `near_fade` of a draw that declares none.
const UNDECLARED: f32 = -1.0;

impl Default for AshfxDraw {
    fn default() -> Self {
        let uv = Rect::new(0.0, 0.0, 1.0, 1.0).into();
        // SAFETY: a growable struct is valid whatever its bytes are.
        Self {
            model: Mat4::IDENTITY.to_cols_array(),
            uv,
            modulate: Vec4::ONE.into(),
            blur: UNDECLARED,
            levels: UNDECLARED,
            soft: UNDECLARED,
            near_fade: UNDECLARED,
            depth_write: true.into(),
            piece_segments: 1,
            ..unsafe { std::mem::zeroed() }
        }
    }
}

impl AshfxDraw {
    /// # Safety
    ///
    /// Its pointers follow the pointer rules during `'a`.
    unsafe fn to_generated<'a>(self) -> Outcome<Generated<'a>> {
        // SAFETY: the caller's promise.
        let data = unsafe { array(self.data.cast(), self.data_size as usize, "data") }?;
        let pieces = match self.mesh {
            0 => Generated::strips(self.piece_count, self.piece_segments),
            mesh => Generated::meshes(self.piece_count, MeshId::from_bits(mesh)),
        };
        let pieces = pieces.piece_size(self.piece_size).data_bytes(data);
        let bounds = [self.bounds_min.into(), self.bounds_max.into()];
        Ok(if self.pieces_in_world.get() { pieces.in_world(bounds) } else { pieces.flat(bounds) })
    }

    fn to_shape<'a>(self, parts: &'a [Rect], pieces: &'a Generated<'a>) -> Outcome<Shape<'a>> {
        let quad = Quad::new(self.center.into(), self.size.into()).rotation(self.rotation);
        Ok(match choice(self.shape, "shape")? {
            AshfxShape::Full => Shape::Full,
            AshfxShape::Quad => Shape::Quad(quad),
            AshfxShape::Parts => Shape::Parts(quad, parts),
            AshfxShape::Ring => Shape::Ring(quad, [self.inner_radius, self.outer_radius]),
            AshfxShape::Billboard => Shape::Billboard(self.position.into(), quad),
            AshfxShape::Generated => Shape::Generated(pieces),
            AshfxShape::Mesh => {
                Shape::Mesh(MeshId::from_bits(self.mesh), Mat4::from_cols_array(&self.model))
            }
            AshfxShape::Strips => Shape::Strips {
                count: self.strip_count,
                vertices: self.strip_vertices,
                bounds: [self.bounds_min.into(), self.bounds_max.into()],
            },
        })
    }

    fn to_art(self) -> Art {
        let art = Art::default()
            .modulate(self.modulate.into())
            .flip_x(self.flip_x.get())
            .flip_y(self.flip_y.get());
        let cell = Rect::from(self.cell);
        if cell.size() == Vec2::ZERO { art } else { art.cell(cell) }
    }

    fn to_reads(self) -> Outcome<Reads> {
        Ok(match choice(self.reads, "reads")? {
            AshfxReads::Nothing => Reads::Nothing,
            AshfxReads::Within => Reads::Within(self.reach),
            AshfxReads::Offsets => Reads::Offsets(self.offsets[0].into(), self.offsets[1].into()),
            AshfxReads::Rect => Reads::Rect(self.read_rect.into()),
            AshfxReads::Everything => Reads::Everything,
            AshfxReads::Inferred => Reads::Inferred,
        })
    }

    /// # Safety
    ///
    /// Its pointers follow the pointer rules during `'a`.
    unsafe fn to_draw<'a>(self, parts: &'a [Rect], pieces: &'a Generated<'a>) -> Outcome<Draw<'a>> {
        // SAFETY: the caller's promise.
        let push = unsafe { array(self.push.cast(), self.push_size as usize, "push") }?;
        // SAFETY: the caller's promise.
        let textures = unsafe { array(self.textures, self.texture_count as usize, "textures") }?;
        // SAFETY: the caller's promise.
        let canvases = unsafe { array(self.canvases, self.canvas_count as usize, "canvases") }?;
        // SAFETY: the caller's promise.
        let scratch = unsafe { array(self.scratch, self.scratch_count as usize, "scratch") }?;
        if textures.iter().zip(canvases).any(|(&texture, &canvas)| texture != 0 && canvas != 0) {
            return Err(Failure::invalid("canvases", "0 in each slot that has a texture"));
        }
        let shape = self.to_shape(parts, pieces)?;
        let mut draw = Draw::new(ShaderId::from_bits(self.shader), shape)
            .push_bytes(push)
            .reads(self.to_reads()?)
            .reads_depth(self.reads_depth.get())
            .uv(self.uv.into())
            .variant(self.variant);
        for (slot, &texture) in (0..).zip(textures).filter(|(_, bits)| **bits != 0) {
            draw = draw.texture(slot, TextureId::from_bits(texture));
        }
        for (slot, &canvas) in (0..).zip(canvases).filter(|(_, bits)| **bits != 0) {
            draw = draw.canvas(slot, CanvasId::from_bits(canvas));
        }
        for (index, &pass) in (0..).zip(scratch) {
            draw = draw.scratch(self.first_scratch_slot.saturating_add(index), pass);
        }
        draw = draw.cull(match choice(self.cull, "cull")? {
            AshfxCull::None => Cull::None,
            AshfxCull::Back => Cull::Back,
            AshfxCull::Front => Cull::Front,
        });
        draw = draw.depth_write(match shape {
            Shape::Generated(_) => self.pieces_write_depth.get(),
            _ => self.depth_write.get(),
        });
        if let Some(facing) = read_facing(self.facing, self.axis)? {
            draw = draw.facing(facing);
        }
        if self.in_pixels.get() {
            draw = draw.in_pixels();
        }
        if self.blur != UNDECLARED {
            draw = draw.blur(self.blur);
        }
        if self.soft != UNDECLARED {
            draw = draw.soft(self.soft);
        }
        if self.near_fade != UNDECLARED {
            draw = draw.near_fade(self.near_fade);
        }
        if self.levels != UNDECLARED {
            draw = draw.levels(self.levels);
        }
        Ok(draw)
    }
}

/// Converts the draws of a call. It keeps its memory, so that a steady frame does not allocate.
#[derive(Default)]
pub(crate) struct DrawReader {
    draws: Vec<AshfxDraw>,
    /// All their parts, one after another.
    parts: Vec<Rect>,
    /// One for each draw. The data of its pieces is the host's, and is only read during the call.
    borrowed: Vec<(Art, Generated<'static>)>,
}

impl DrawReader {
    /// # Safety
    ///
    /// `draws` and the pointers in them follow the pointer rules while the result is used.
    pub unsafe fn read(
        &mut self,
        draws: *const AshfxDraw,
        count: u32,
    ) -> Outcome<impl Iterator<Item = Draw<'_>> + Clone> {
        self.parts.clear();
        self.borrowed.clear();
        // SAFETY: the caller's promise.
        unsafe {
            read_array(draws, count, "draws", &mut self.draws)?;
            for draw in &self.draws {
                let parts = array(draw.parts, draw.part_count as usize, "parts")?;
                self.parts.extend(parts.iter().copied().map(Rect::from));
                self.borrowed.push((draw.to_art(), draw.to_generated()?));
            }
            let mut later_parts = self.parts.as_slice();
            let draws = self.draws.iter().zip(&self.borrowed).map(move |(draw, (art, pieces))| {
                let parts = later_parts.split_off(..draw.part_count as usize).unwrap_or_default();
                draw.to_draw(parts, pieces).map(|draw| draw.art(art))
            });
            // Check them all first. They borrow, so they cannot be stored, and are converted again.
            draws.clone().try_for_each(|draw| draw.map(drop))?;
            Ok(draws.flatten())
        }
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_init(out: *mut AshfxDraw, struct_size: usize) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_draw_init", out, struct_size) }
}
