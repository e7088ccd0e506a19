//! A frame with every kind of work in it.

use ashfx::{
    Brush, Camera, CanvasDesc, CanvasId, Cloak, Frame, Manga, MeshDesc, MeshId, Rect, Renderer,
    Result, Shockwave, Sprite, TextureDesc, TextureId, Trail, Whirlpool,
    glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3},
};

pub const SQUARE_UVS: [Vec2; 4] = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0)];
pub const SQUARE_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// A square of side 1 about the origin, facing +z, with the top of its texture at +y.
pub fn square(fx: &mut Renderer) -> Result<MeshId> {
    let positions = SQUARE_UVS.map(|uv| vec3(uv.x - 0.5, 0.5 - uv.y, 0.0));
    fx.add_mesh(&MeshDesc::new(&positions, &SQUARE_UVS, &SQUARE_INDICES))
}

pub fn camera() -> Camera {
    Camera::look_at(vec3(0.0, 8.0, 9.0), Vec3::ZERO, 0.9, 160.0 / 96.0)
}

#[derive(Clone, Copy)]
pub struct Busy {
    pub canvas: CanvasId,
    pub mesh: MeshId,
    pub texture: TextureId,
}

impl Busy {
    pub fn new(fx: &mut Renderer) -> Result<Self> {
        Ok(Self {
            canvas: fx.add_canvas(&CanvasDesc::new(UVec2::new(48, 40)))?,
            mesh: square(fx)?,
            texture: fx.add_texture(&TextureDesc::rgba8(UVec2::ONE, &[250, 240, 20, 255]))?,
        })
    }

    /// Its view needs `camera()`.
    pub fn draw(&self, frame: &mut Frame<'_>) -> Result<()> {
        let sway = 10.0 * frame.time().sin() as f32;
        let brushes = [Brush::at(vec2(30.0 + sway, 12.0))];
        let model = Mat4::from_translation(Vec3::Y * 2.0) * Mat4::from_scale(Vec3::splat(4.0));
        frame.draw(&Whirlpool::new(Vec3::ZERO, Vec2::splat(8.0)).cells(12).scale(0.5))?;
        frame.draw(&Cloak::on_mesh(self.mesh, model))?;
        frame
            .draw(&Sprite::new(vec2(140.0 + sway, 20.0), Vec2::splat(12.0)).sprite(self.texture))?;
        frame.draw(
            &Trail::new(self.canvas, Rect::new(4.0, 0.0, 48.0, 40.0))
                .brush_radius(5.0)
                .brushes(&brushes),
        )?;
        frame.draw_named("hit", &Shockwave::new(vec2(70.0 + sway, 50.0), 80.0).strength(0.9))?;
        frame.draw(&Cloak::new(vec2(110.0, 60.0), vec2(40.0, 60.0)))?;
        frame.draw(&Manga::new(0.7).rect(Rect::new(0.0, 70.0, 160.0, 26.0)))
    }
}
