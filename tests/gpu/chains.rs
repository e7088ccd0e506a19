//! Effects that cover the viewport take turns with two images, in place of copying it.

use ashfx::{
    Draw, Effect, Frame, Manga, Painter, Quad, Reads, Result, ShaderDesc, ShaderId, Shape,
    Shockwave, Sprite,
    ash::vk::{ImageUsageFlags as Usage, SampleCountFlags},
    glam::{Vec2, vec2},
};
use support::{
    Picture, REST, RGBA8, Rig, SIZE,
    arrangement::{Arrangement, OtherImages},
    on_gpu, rect,
    spy::Spy,
    upload,
};

use crate::{glsl, sources::rig_and_others};

const SCREEN: u64 = (SIZE.x * SIZE.y) as u64;

/// Every pixel has an alpha of its own, which the effects must keep.
fn translucent() -> Picture {
    let busy = Picture::busy(SIZE);
    Picture::new(SIZE, |x, y| {
        let [r, g, b, _] = busy.at(x, y);
        [r, g, b, (3 * x + 5 * y) as u8]
    })
}

/// The picture that `effects` make in one recording, and the pixels that it copies.
fn together(
    rig: &mut Rig,
    others: &OtherImages,
    arrangement: Arrangement,
    effects: &[&dyn Effect],
) -> (Picture, u64) {
    upload(&rig.gpu, &others.source, translucent().pixels.as_flattened(), REST);
    rig.fill(&if arrangement.has_source { Picture::plain(SIZE, [9; 4]) } else { translucent() });
    let draw = |frame: &mut Frame<'_>| effects.iter().for_each(|it| frame.draw(*it).unwrap());
    let stats = others.frame(rig, arrangement, 0.5, |view| view, draw);
    (rig.read(), stats.copied_pixels)
}

/// The same with a recording for each effect, which leaves nothing to take turns.
fn one_by_one(rig: &mut Rig, effects: &[&dyn Effect]) -> Picture {
    effects.iter().fold(translucent(), |so_far, effect| rig.picture(&so_far, 0.5, &[*effect]))
}

#[test]
fn a_chain_copies_at_most_one_screen_and_none_from_a_source() {
    on_gpu(|gpu| {
        let (mut rig, others) = rig_and_others(gpu, RGBA8, RGBA8);
        let frames = [0.2, 0.3, 0.4, 0.5, 0.1].map(Manga::new);
        let frames: Vec<&dyn Effect> = frames.iter().map(|it| it as _).collect();
        for length in 2..=frames.len() {
            let chain = &frames[..length];
            let expected = one_by_one(&mut rig, chain);
            assert_eq!(expected.at(7, 9)[3], translucent().at(7, 9)[3]);
            for arrangement in Arrangement::all(SampleCountFlags::TYPE_1) {
                let (picture, copied) = together(&mut rig, &others, arrangement, chain);
                assert_eq!(picture, expected, "{length} in {arrangement:?}");
                let Arrangement { usage, has_source, lends_copy } = arrangement;
                // A lent copy is the only other image, so the target must be sampled in its turn.
                let screens = match (usage, lends_copy) {
                    (Usage::TRANSFER_SRC, true) => length - usize::from(has_source) * 2,
                    (Usage::TRANSFER_SRC, false) => usize::from(!has_source),
                    (Usage::SAMPLED, true) => length % 2,
                    _ => 0,
                };
                assert_eq!(copied, screens as u64 * SCREEN, "{length} in {arrangement:?}");
            }
        }
    });
}

#[test]
fn small_effects_between_the_links_copy_only_their_regions() {
    on_gpu(|gpu| {
        let (mut rig, others) = rig_and_others(gpu, RGBA8, RGBA8);
        let manga = Manga::new(0.3);
        let wave = Shockwave::new(vec2(50.0, 40.0), 30.0).strength(0.3);
        let sprite = Sprite::new(vec2(60.0, 40.0), Vec2::splat(30.0));
        let chain: [&dyn Effect; 8] =
            [&wave, &manga, &sprite, &wave, &manga, &manga, &manga, &wave];
        let expected = one_by_one(&mut rig, &chain);
        for arrangement in Arrangement::all(SampleCountFlags::TYPE_1) {
            let (picture, copied) = together(&mut rig, &others, arrangement, &chain);
            assert_eq!(picture, expected, "{arrangement:?}");
            if arrangement.has_source && !arrangement.lends_copy {
                // A link before a region's copy must leave the screen copy free, and so needs the target.
                let screens = match arrangement.usage {
                    Usage::SAMPLED => 0,
                    Usage::TRANSFER_SRC => 1,
                    _ => 2,
                };
                assert!(copied < screens * SCREEN + SCREEN / 2, "{copied} in {arrangement:?}");
            }
        }
    });
}

/// An effect of a user's, which moves the picture.
struct Shift(ShaderId, Shape<'static>);

impl Shift {
    fn new(rig: &mut Rig, first: &str, shape: Shape<'static>) -> Self {
        let code = glsl::fragment(&format!(
            "#include \"ashfx.glsl\"
            void main() {{
                {first}
                ashfx_color = vec4(ashfx_screen(ashfx_pixel() + 2.0).gbr, 0.5);
            }}"
        ));
        let desc = ShaderDesc::new("shift", ashfx::bytemuck::cast_slice(&code));
        // SAFETY: the compiler made the code.
        Self(unsafe { rig.fx.add_shader(&desc) }.unwrap(), shape)
    }
}

impl Effect for Shift {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        painter.draw(Draw::new(self.0, self.1).reads(Reads::Within(3.0)))
    }
}

#[test]
fn a_users_effect_takes_turns_only_if_it_writes_every_pixel() {
    on_gpu(|gpu| {
        let (mut rig, others) = rig_and_others(gpu, RGBA8, RGBA8);
        let size = SIZE.as_vec2();
        let quad = |size: Vec2| Quad::new(0.5 * SIZE.as_vec2(), size);
        let early_return = "if (ashfx_uv.x < 0.3) { ashfx_color = vec4(0.2); return; }";
        for (first, shape, covers) in [
            ("", Shape::Full, true),
            ("", Shape::Quad(quad(2.0 * size)), true),
            (early_return, Shape::Full, true),
            ("if (ashfx_uv.x < 0.3) discard;", Shape::Full, false),
            ("", Shape::Quad(quad(size - 1.5)), false),
            ("", Shape::Quad(quad(size).rotation(0.3)), false),
            ("", Shape::Ring(quad(3.0 * size), [0.1, 1.0]), false),
        ] {
            let shift = Shift::new(&mut rig, first, shape);
            let chain: [&dyn Effect; 3] = [&shift; 3];
            let (picture, copied) = together(&mut rig, &others, Arrangement::SEPARATE, &chain);
            assert_eq!(picture, one_by_one(&mut rig, &chain), "{first} {shape:?}");
            assert_eq!(copied == 0, covers, "{first} {shape:?}");
        }
    });
}

#[test]
fn a_prepared_chain_creates_nothing() {
    on_gpu(|gpu| {
        // Preparing is slow under validation. These take turns with each pair of images.
        for (usage, has_source, lends_copy) in
            [(Usage::TRANSFER_SRC, false, false), (Usage::SAMPLED, true, true)]
        {
            let arrangement = Arrangement { usage, has_source, lends_copy };
            let (mut rig, others) = rig_and_others(gpu, RGBA8, RGBA8);
            let (view, _) = others.register(&mut rig, arrangement);
            let view = view.viewport(rect(0, 0, 150, 90));
            rig.fx.prepare(view).unwrap();
            let prepared = Spy::calls(&["Create", "Allocate"]);
            OtherImages::record(&mut rig, view, 0.0, |frame| {
                (0..4).for_each(|_| frame.draw(&Manga::new(0.5)).unwrap());
            });
            assert_eq!(Spy::calls(&["Create", "Allocate"]), prepared, "{arrangement:?}");
        }
    });
}
