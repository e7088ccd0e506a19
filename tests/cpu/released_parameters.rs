//! Users' scene files rely on the names, defaults and limits that a release gave its parameters.

use ashfx::{
    CanvasId, Cloak, Manga, Parameters, Rect, Shockwave, Sprite, TextureId, Trail, Whirlpool,
    glam::{Vec2, Vec3, vec2},
};

/// The effect as its constructor leaves it, when that is given the defaults.
fn built_in(name: &str) -> Box<dyn Parameters> {
    match name {
        "cloak" => Box::new(Cloak::new(Vec2::ZERO, vec2(128.0, 192.0))),
        "manga" => Box::new(Manga::new(1.0)),
        "shockwave" => Box::new(Shockwave::new(Vec2::ZERO, 256.0)),
        "sprite" => Box::new(Sprite::new(Vec2::ZERO, vec2(128.0, 192.0))),
        "trail" => Box::new(Trail::new(CanvasId::default(), Rect::new(0.0, 0.0, 256.0, 256.0))),
        "whirlpool" => Box::new(Whirlpool::new(Vec3::ZERO, Vec2::splat(10.0))),
        _ => panic!("{name} was not released"),
    }
}

#[test]
fn parameters_keep_their_names_kinds_defaults_and_accepted_values() {
    let numbers = |text: &str| -> Vec<f64> {
        text.split_whitespace().map(|number| number.parse().unwrap()).collect()
    };
    for row in include_str!("../data/release/parameters.txt").lines().skip(1) {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let [effect, name, kind, default, accepted] = cells[..] else { panic!("{row}") };
        let mut effect = built_in(effect);
        let parameter = effect.parameters().into_iter().find(|it| it.name() == name).expect(row);
        assert_eq!(format!("{:?}", parameter.kind()), kind, "{row}");

        let default = Some(numbers(default)).filter(|value| !value.is_empty());
        assert_eq!(parameter.default_value(), default.as_deref(), "{row}");
        assert_eq!(effect.get(name), default, "{row}");
        for number in numbers(accepted) {
            let value = vec![number; parameter.kind().components()];
            effect.set(name, &value).expect(row);
            assert_eq!(effect.get(name), Some(value), "{row}");
        }
        let takes_texture = effect.set_texture(name, TextureId::default()).is_ok();
        assert_eq!(takes_texture, kind == "Texture", "{row}");
    }
}
