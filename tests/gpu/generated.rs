//! Many quads, strips or meshes in one draw, in each space.

use std::f32::consts::FRAC_PI_2;

use ashfx::{
    Blend, Camera, Cloak, CopyMode, Cull, Draw, Effect, Error, Facing, Generated, Painter,
    ShaderDesc, ShaderId, Shape, Sprite, ViewTransform, WarmUpDesc,
    glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3, vec4},
    limits::{MAX_GENERATED_BYTES, MAX_PIECES, MAX_SEGMENTS},
};
use bytemuck::cast_slice;
use support::{Picture, Rig, SIZE, busy::square, on_gpu, texture};

use crate::glsl;

const BLACK: [u8; 4] = [0, 0, 0, 255];
/// What one piece adds to red.
const ONCE: u8 = 100;

/// Pieces in rows. Each has the size of a cell, less a gap.
const GRID: &str = r#"
#include "ashfx_generated.glsl"
#include "ashfx_mesh_vertex.glsl"
ASHFX_GENERATED_DATA Grid { vec3 origin; float columns; vec2 cell; vec2 size; } grid;
void main() {
    ashfx_uv = ashfx_is_mesh() ? ashfx_vertex_uv : ashfx_corner();
    uint columns = uint(grid.columns);
    vec2 place = vec2(ashfx_piece() % columns, ashfx_piece() / columns) * grid.cell + ashfx_uv * grid.size;
    gl_Position = ashfx_to_clip(grid.origin + place.x * ashfx_right() + place.y * ashfx_down());
}"#;

#[derive(Clone, Copy)]
struct Grid {
    shader: ShaderId,
    pieces: Generated<'static>,
    data: [Vec4; 2],
    change: fn(Draw<'_>) -> Draw<'_>,
}

impl Grid {
    fn new(rig: &mut Rig) -> Self {
        let main = "void main() { ashfx_color = vec4(100.0 / 255.0, 0, 0, 1); }";
        let fragment = glsl::fragment(&format!("#include \"ashfx.glsl\"\n{main}"));
        let vertex = glsl::vertex(GRID);
        let desc = ShaderDesc::new("grid", cast_slice(&fragment)).blend(Blend::Add);
        // SAFETY: the SPIR-V is a compiler's output.
        let shader =
            unsafe { rig.fx.add_shader(&desc.for_generated(cast_slice(&vertex))) }.unwrap();
        Self { shader, pieces: Generated::quads(1), data: [Vec4::ONE; 2], change: |draw| draw }
    }

    /// One piece, with its top left at `origin`.
    fn single(self, pieces: Generated<'static>, origin: Vec3, size: Vec2) -> Self {
        Self { pieces, data: [origin.extend(1.0), (size, size).into()], ..self }
    }
}

impl Effect for Grid {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        let pieces = self.pieces.data(&self.data);
        painter.draw((self.change)(Draw::new(self.shader, Shape::Generated(&pieces))))
    }
}

fn over_black(rig: &mut Rig, effects: &[&dyn Effect]) -> Picture {
    rig.picture(&Picture::plain(SIZE, BLACK), 0.0, effects)
}

/// It looks along -z, and a unit at z = 0 is 8 pixels.
fn camera() -> Camera {
    Camera::look_at(6.0 * Vec3::Z, Vec3::ZERO, FRAC_PI_2, 160.0 / 96.0)
}

#[test]
fn each_piece_is_drawn_once_whatever_the_count_and_the_segments() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let (grid, mesh) = (Grid::new(rig), square(&mut rig.fx).unwrap());
        let data = [vec4(0.0, 0.0, 0.0, 40.0), vec4(4.0, 1.0, 3.0, 1.0)];
        let strips =
            [(1, 1), (1024, 1), (1025, 1), (3001, 1), (700, 3), (77, 16), (3, MAX_SEGMENTS)];
        let strips = strips.map(|(count, segments)| (count, Generated::strips(count, segments)));
        for (count, pieces) in strips.into_iter().chain([(90, Generated::meshes(90, mesh))]) {
            let expected = Picture::new(SIZE, |x, y| {
                let is_covered = x % 4 < 3 && y * 40 + x / 4 < count;
                [if is_covered { ONCE } else { 0 }, 0, 0, 255]
            });
            assert_eq!(over_black(rig, &[&Grid { pieces, data, ..grid }]), expected, "{pieces:?}");
        }
    });
}

#[test]
fn a_piece_lands_where_a_sprite_does_in_each_space() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let grid = Grid::new(rig);
        let paint = texture(&mut rig.fx, &Picture::plain(SIZE, [ONCE, 0, 0, 255]));
        let assert_alike = |rig: &mut Rig, piece: &dyn Effect, sprite: &dyn Effect| {
            let [piece, sprite] = [piece, sprite].map(|it| over_black(rig, &[it]));
            assert!(sprite.count(|pixel| pixel != BLACK) > 100);
            assert!(piece.differences(&sprite, 1) <= 2, "{}", piece.differences(&sprite, 1));
        };

        let zoomed = ViewTransform::IDENTITY.with_scale(1.5).with_rotation(0.4);
        rig.view = rig.view.transform(zoomed);
        let (corner, size) = (vec3(40.0, 5.0, 0.0), vec2(30.0, 20.0));
        let flat = Generated::quads(1).flat([corner, corner + size.extend(0.0)]);
        let sprite = Sprite::new(corner.truncate() + 0.5 * size, size).sprite(paint);
        assert_alike(rig, &grid.single(flat, corner, size), &sprite);

        let (eye, size) = (vec3(3.0, 2.0, 5.0), vec2(4.0, 3.0));
        let cameras = [
            Camera::look_at(eye, Vec3::ZERO, 1.2, 160.0 / 96.0),
            Camera::orthographic(eye, Vec3::ZERO, 9.0, 160.0 / 96.0),
        ];
        for camera in cameras {
            rig.view = ashfx::View::new(rig.target).camera(camera);
            for facing in [Facing::Camera, Facing::Upright(Vec3::Y), Facing::Plane(Vec3::Z)] {
                // With no bounds, an upright piece turns about the origin.
                let pieces = Generated::quads(1).in_world([Vec3::NEG_INFINITY, Vec3::INFINITY]);
                let piece = grid.single(pieces, Vec3::ZERO, size);
                let whole = Sprite::in_world(Vec3::ZERO, 2.0 * size).sprite(paint);
                let mirrored = [vec2(-1.0, 1.0), vec2(1.0, -1.0), Vec2::NEG_ONE]
                    .map(|sign| facing.of(grid.single(pieces, Vec3::ZERO, sign * size)));
                let [a, b, c] = &mirrored;
                let quarters = over_black(rig, &[&facing.of(piece), a, b, c]);
                let whole = over_black(rig, &[&facing.of(whole)]);
                assert!(whole.count(|pixel| pixel != BLACK) > 1000);
                assert!(quarters.differences(&whole, 1) <= 4, "{facing:?}");
            }
        }
    });
}

#[test]
fn pieces_in_the_world_are_hidden_fade_and_are_culled() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        rig.view = rig.view.camera(camera());
        let grid = Grid::new(rig);
        let left =
            Mat4::from_translation(vec3(-10.0, 0.0, 0.0)) * Mat4::from_scale(Vec3::splat(20.0));
        let black = texture(&mut rig.fx, &Picture::plain(SIZE, BLACK));
        let wall = Cloak::on_mesh(square(&mut rig.fx).unwrap(), left).progress(0.0).sprite(black);
        let at = |z: f32| {
            let bounds = [vec3(-2.0, -2.0, z), vec3(2.0, 2.0, z)];
            grid.single(Generated::quads(1).in_world(bounds), vec3(-2.0, 2.0, z), Vec2::splat(4.0))
        };
        // On the wall, and beside it.
        let reds = |rig: &mut Rig, grid: Grid| {
            let picture = over_black(rig, &[&wall, &grid]);
            rig.fx.set_copy_mode(CopyMode::EveryDraw);
            assert_eq!(over_black(rig, &[&wall, &grid]), picture);
            rig.fx.set_copy_mode(CopyMode::Planned);
            [75, 85].map(|x| picture.at(x, 48)[0])
        };
        let sized = |grid: Grid, size| Grid { pieces: grid.pieces.piece_size(size), ..grid };
        assert_eq!(reds(rig, at(0.5)), [ONCE, ONCE]);
        assert_eq!(reds(rig, at(-0.5)), [0, ONCE]);
        assert_eq!(reds(rig, Grid { change: |it| it.soft(1.0), ..at(0.5) }), [ONCE / 2, ONCE]);
        assert_eq!(reds(rig, sized(at(0.5), 5.0)), [ONCE / 2, ONCE]);
        // Half a unit beyond the near plane.
        assert_eq!(reds(rig, sized(at(5.4), 2.0)), [ONCE / 2; 2]);
        assert_eq!(reds(rig, Grid { change: |it| it.cull(Cull::Back), ..at(0.5) }), [ONCE; 2]);
        assert_eq!(reds(rig, Grid { change: |it| it.cull(Cull::Front), ..at(0.5) }), [0; 2]);

        let solid = Grid { change: |it| it.depth_write(true), ..at(1.0) };
        assert_eq!(over_black(rig, &[&at(1.0), &at(0.5)]).at(85, 48)[0], 2 * ONCE);
        assert_eq!(over_black(rig, &[&solid, &at(0.5)]).at(85, 48)[0], ONCE);
        assert_eq!(rig.draw(0.0, &[&at(7.0)]).draws, 0);
    });
}

#[test]
fn a_warm_up_builds_what_pieces_need_near_and_far() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        rig.view = rig.view.camera(camera());
        let grid = Grid::new(rig);
        let at = |z: f32| {
            let pieces =
                Generated::quads(1).in_world([Vec3::NEG_ONE.with_z(z), Vec3::ONE.with_z(z)]);
            grid.single(pieces.piece_size(2.0), vec3(-1.0, 1.0, z), Vec2::splat(2.0))
        };
        let far = at(0.0);
        rig.fx.warm_up(&WarmUpDesc::new(rig.view).effect(&far)).unwrap().build(usize::MAX).unwrap();
        let stats = rig.draw(0.0, &[&far, &at(5.4)]);
        assert_eq!((stats.draws, stats.built_pipelines), (2, 0));
    });
}

#[test]
fn a_shape_past_a_limit_is_refused_by_name() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let shader = Grid::new(rig).shader;
        let bytes = [0; MAX_GENERATED_BYTES as usize + 1];
        let one = Generated::quads(1);
        let mut refusal = |pieces: Generated<'_>| {
            struct One<'a>(Draw<'a>);
            impl Effect for One<'_> {
                fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
                    painter.draw(self.0)
                }
            }
            let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
            frame.draw(&One(Draw::new(shader, Shape::Generated(&pieces)))).unwrap_err()
        };
        for (pieces, name) in [
            (Generated::quads(MAX_PIECES + 1), "pieces"),
            (Generated::strips(1, 0), "segments"),
            (Generated::strips(1, MAX_SEGMENTS + 1), "segments"),
            (one.data_bytes(&bytes), "data"),
            (one.flat([Vec3::ONE, Vec3::ZERO]), "bounds"),
            (one.flat([Vec3::NAN; 2]), "bounds"),
            (one.piece_size(-1.0), "piece_size"),
        ] {
            assert!(refusal(pieces).to_string().contains(name), "{name}");
        }
        assert!(matches!(refusal(one.in_world([Vec3::ZERO; 2])), Error::MissingCamera));
    });
}
