//! The frames in `tests/data/reference`, within the tolerance that its README gives.

use ashfx::ash::vk::{Format, SampleCountFlags};
use ashfx_host::ReferenceMatch;
use support::{Picture, on_gpu, render, repository};

fn reference(file: &str) -> std::path::PathBuf {
    repository("tests/data/reference").join(file)
}

fn check(name: &str) {
    let expected = Picture::open(&reference(&format!("{name}.expected.png")));
    let backdrop = Picture::open(&reference("backdrop.png"));
    on_gpu(|gpu| {
        let drawn = render(gpu, &reference(&format!("{name}.toml")), |info| info);
        assert_eq!(drawn.size, expected.size);
        let found = ReferenceMatch::new(name, &drawn.pixels, &expected.pixels, &backdrop.pixels);
        assert!(found.holds(), "{found:?}");
    });
}

macro_rules! scenes {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(&stringify!($name).replace('_', "-"));
        }
    )*};
}

scenes!(cloak cloak_turned manga manga_panel shockwave shockwave_wide stack trail whirlpool whirlpool_offset);

/// Compares each effect on another target with RGBA8, where the picture has no edge. The edges are
/// those of the reference frame, so that every driver is judged on the same pixels.
fn same_picture_on(format: Format, samples: SampleCountFlags, tolerance: u8, scenes: &[&str]) {
    on_gpu(|gpu| {
        for name in scenes {
            let path = reference(&format!("{name}.toml"));
            let expected = render(gpu, &path, |info| info);
            let drawn = render(gpu, &path, |info| info.format(format).samples(samples));
            let frame = Picture::open(&reference(&format!("{name}.expected.png")));
            let errors = drawn.errors(&expected).enumerate();
            let flat: Vec<_> = errors
                .filter(|(at, _)| frame.is_flat_at(*at, 2, 3))
                .map(|(_, error)| error)
                .collect();
            assert!(flat.len() > 2000, "{name}: only {} pixels are away from edges", flat.len());
            let bad = flat.iter().filter(|&&error| error > tolerance).count();
            assert_eq!(bad, 0, "{name} on {format:?}: up to {:?}", flat.iter().max());
        }
    });
}

/// The trail is left out: it is translucent, and so blended all over.
const OPAQUE: [&str; 3] = ["stack", "manga-panel", "whirlpool"];
const ONE: SampleCountFlags = SampleCountFlags::TYPE_1;

#[test]
fn bgra_gives_the_same_picture() {
    same_picture_on(
        Format::B8G8R8A8_UNORM,
        ONE,
        0,
        &["stack", "manga-panel", "whirlpool", "trail"],
    );
}

#[test]
fn srgb_gives_the_same_picture() {
    same_picture_on(Format::R8G8B8A8_SRGB, ONE, 2, &OPAQUE);
    same_picture_on(Format::B8G8R8A8_SRGB, ONE, 2, &OPAQUE[..1]);
}

#[test]
fn ten_bits_and_half_floats_give_the_same_picture() {
    same_picture_on(Format::A2B10G10R10_UNORM_PACK32, ONE, 2, &OPAQUE);
    same_picture_on(Format::R16G16B16A16_SFLOAT, ONE, 2, &OPAQUE);
    same_picture_on(Format::R16G16B16A16_UNORM, ONE, 2, &OPAQUE);
    same_picture_on(Format::R32G32B32A32_SFLOAT, ONE, 2, &OPAQUE);
}

#[test]
fn packed_floats_give_the_same_picture() {
    // Blue has 5 bits of mantissa, so one step is up to 3/255, and a copy of a copy takes two.
    same_picture_on(Format::B10G11R11_UFLOAT_PACK32, ONE, 6, &["shockwave", "cloak", "whirlpool"]);
}

#[test]
fn four_samples_give_the_same_picture() {
    same_picture_on(
        Format::R8G8B8A8_UNORM,
        SampleCountFlags::TYPE_4,
        2,
        &["stack", "manga-panel", "whirlpool", "trail"],
    );
}
