//! A host's effect whose shader and texture are made when they are first needed.

use std::cell::Cell;

use ashfx::{
    Accepts, Definition, Draw, Effect, Error, Loader, Painter, Result, ShaderDesc, ShaderId, Shape,
    TextureDesc, TextureId, glam::UVec2, parameters,
};

use crate::{Planner, disc_shader};

thread_local! {
    static GENERATED: Cell<u32> = const { Cell::new(0) };
}

fn one_texel() -> Vec<u8> {
    GENERATED.set(GENERATED.get() + 1);
    vec![255; 4]
}

parameters! {
    /// It has a sound shader, and one that is no SPIR-V.
    pub struct Rare {
        /// Whether it draws with the second, after the first.
        is_broken: bool = false, Accepts::TOGGLE;
    }
}

impl Definition for Rare {
    const NAME: &str = "rare";
    type Assets = ([ShaderId; 2], TextureId);

    fn load(loader: &mut Loader<'_>) -> Result<Self::Assets> {
        let shaders = [disc_shader().leak(), &mut []].map(|code| {
            // SAFETY: one is a compiler's output, and the other is refused before a driver sees it.
            unsafe { loader.add_shader_on_demand(ShaderDesc::new("rare", code).push_size(12)) }
        });
        Ok((shaders, loader.add_texture(&TextureDesc::rgba8_on_demand(UVec2::ONE, one_texel))?))
    }
}

impl Effect for Rare {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        let ([sound, broken], texture) = painter.assets::<Self>()?;
        let draw = |shader| Draw::new(shader, Shape::Full).push(&[0.0f32; 3]).texture(0, texture);
        painter.draw(draw(sound))?;
        if self.is_broken { painter.draw(draw(broken)) } else { Ok(()) }
    }
}

#[test]
fn assets_are_made_once_by_the_first_draw_even_if_it_fails() {
    let mut planner = Planner::new();
    planner.fx.add_effect::<Rare>().unwrap();
    assert_eq!(GENERATED.get(), 0);
    for _ in 0..2 {
        let broken = planner.plan(0.0, &Rare::DEFAULT.is_broken(true));
        assert!(matches!(broken, Err(Error::NotSpirv { .. })), "{broken:?}");
        assert_eq!(planner.plan(0.0, &Rare::DEFAULT).unwrap().draws, 1);
        assert_eq!(GENERATED.get(), 1);
    }
}

#[test]
fn prepare_reports_a_mistake_until_it_is_removed() {
    let Planner { mut fx, target } = Planner::new();
    fx.add_effect::<Rare>().unwrap();
    assert!(matches!(fx.prepare(target), Err(Error::NotSpirv { .. })));
    fx.remove_effect("rare").unwrap();
    fx.prepare(target).unwrap();
    assert_eq!(GENERATED.get(), 0);

    let short = fx.add_texture(&TextureDesc::rgba8_on_demand(UVec2::splat(2), one_texel)).unwrap();
    let message = fx.prepare(target).unwrap_err().to_string();
    assert_eq!(message, "`pixels` must be 16 bytes, not 4");
    fx.remove_texture(short).and(fx.prepare(target)).unwrap();
}
