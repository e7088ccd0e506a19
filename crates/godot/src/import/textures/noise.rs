//! `NoiseTexture2D` with a `FastNoiseLite`. Godot's defaults are not those of a clip.

use super::{Texture, choice, gradient};
use crate::import::{Object, numbers, table};

type Keys = Vec<(&'static str, toml::Value)>;

const KINDS: [&str; 6] =
    ["simplex", "simplex_smooth", "cellular", "perlin", "value_cubic", "value"];
const FRACTALS: [&str; 4] = ["none", "fbm", "ridged", "ping_pong"];
const DISTANCES: [&str; 4] = ["euclidean", "squared", "manhattan", "hybrid"];
const CELL_VALUES: [&str; 7] =
    ["cell", "nearest", "second", "sum", "difference", "product", "ratio"];
const WARPS: [&str; 3] = ["simplex", "simplex_reduced", "grid"];
const WARP_FRACTALS: [&str; 3] = ["none", "progressive", "independent"];

/// A clip's seeds stop a little short of the greatest number.
const MAX_SEED: i64 = (i32::MAX - (1 << 21)) as i64;

/// `None` if it has no noise.
pub(super) fn texture(texture: &Object, size: [f64; 2]) -> Option<Texture> {
    let noise = texture.resource("noise")?;
    let mut keys = generator(noise);
    keys.push(("size", numbers(&size)));
    let offset = noise.vector("offset", [0.0; 3]);
    if texture.flag("in_3d_space", false) {
        keys.push(("offset", numbers(&offset)));
    } else if offset[..2] != [0.0; 2] {
        keys.push(("offset", numbers(&offset[..2])));
    }
    let skirt = texture.number("seamless_blend_skirt", 0.1).clamp(0.0, 1.0);
    let is_seamless = texture.flag("seamless", false);
    keys.push(("seamless", if is_seamless { skirt.into() } else { false.into() }));
    keys.extend(texture.flag("invert", false).then(|| ("invert", true.into())));
    keys.extend((!texture.flag("normalize", true)).then(|| ("normalize", false.into())));
    keys.extend(texture.resource("color_ramp").map(|it| ("colors", gradient(it).to_toml())));
    if texture.flag("as_normal_map", false) {
        keys.push(("normal_map", texture.number("bump_strength", 8.0).into()));
    }
    Some(Texture::whole(table(keys), size))
}

fn generator(noise: &Object) -> Keys {
    let kind = choice(noise, "noise_type", 1, &KINDS);
    let fractal = choice(noise, "fractal_type", 1, &FRACTALS);
    let mut keys = octaves(noise, "", fractal, [0.01, 2.0]);
    keys.push(("noise", kind.into()));
    let seed = noise.whole("seed", 0).min(MAX_SEED);
    keys.extend((seed != 0).then(|| ("seed", seed.into())));
    let weighting = noise.number("fractal_weighted_strength", 0.0).clamp(0.0, 1.0);
    keys.extend((weighting != 0.0).then(|| ("weighting", weighting.into())));
    if fractal == "ping_pong" {
        let strength = noise.number("fractal_ping_pong_strength", 2.0);
        keys.push(("ping_pong", strength.clamp(0.0, 64.0).into()));
    }
    if kind == "cellular" {
        let cells = [
            ("distance", choice(noise, "cellular_distance_function", 0, &DISTANCES).into()),
            ("value", choice(noise, "cellular_return_type", 1, &CELL_VALUES).into()),
            ("jitter", noise.number("cellular_jitter", 1.0).clamp(-16.0, 16.0).into()),
        ];
        keys.push(("cells", table(cells)));
    }
    if noise.flag("domain_warp_enabled", false) {
        let fractal = choice(noise, "domain_warp_fractal_type", 1, &WARP_FRACTALS);
        let mut warp = octaves(noise, "domain_warp_", fractal, [0.05, 6.0]);
        warp.push(("kind", choice(noise, "domain_warp_type", 0, &WARPS).into()));
        warp.push(("amplitude", noise.number("domain_warp_amplitude", 30.0).into()));
        keys.push(("warp", table(warp)));
    }
    keys
}

/// The keys that a noise and its warp share. The warp's properties have a `prefix`.
fn octaves(noise: &Object, prefix: &str, fractal: &str, [frequency, lacunarity]: [f64; 2]) -> Keys {
    let number = |name: &str, default| noise.number(&format!("{prefix}{name}"), default);
    let frequency = number("frequency", frequency).clamp(0.0, 16.0);
    let mut keys = vec![("frequency", frequency.into()), ("fractal", fractal.into())];
    if fractal != "none" {
        keys.extend([
            ("octaves", number("fractal_octaves", 5.0).round().clamp(1.0, 16.0).into()),
            ("lacunarity", number("fractal_lacunarity", lacunarity).clamp(-16.0, 16.0).into()),
            ("gain", number("fractal_gain", 0.5).clamp(-16.0, 16.0).into()),
        ]);
    }
    keys
}
