//! Effects as descriptions: an outsider's, a shader's, and the built-in ones by name.

use ashfx::{
    Accepts, Definition, Draw, Effect, EffectInstance, Error, Loader, Manga, Painter,
    ParameterKind, Parameters, Rect, Result, ShaderDesc, ShaderId, Shape, Shockwave,
    glam::{Mat2, Vec2, Vec3},
    parameters,
    scene::Scene,
};

use crate::{Planner, REST, disc_shader};

parameters! {
    /// Written as any other crate would.
    pub struct Dot {
        /// Where.
        rect: Rect = Rect::new(0.0, 0.0, 10.0, 10.0), Accepts::RECT;
        /// Its turn.
        turn: f32 = 0.0, Accepts::ANGLE;
        /// It has a billboard's name for it, and is no billboard.
        diameter: f32 = 1.0, Accepts::UNIT;
        /// A matrix.
        shear: Mat2 = Mat2::IDENTITY, Accepts::any(ParameterKind::Vec2);
        /// An array.
        colors: [Vec3; 2] = [Vec3::ZERO, Vec3::ONE], Accepts::RGB;
    }
    optional {
        /// An option.
        radius: f32, Accepts::UNIT;
    }
    textures {
        /// A texture.
        paper;
    }
}

impl Definition for Dot {
    const NAME: &str = "dot";
    type Assets = ShaderId;

    fn load(loader: &mut Loader<'_>) -> Result<ShaderId> {
        // SAFETY: the SPIR-V is a compiler's output.
        unsafe { loader.add_shader(&ShaderDesc::new("dot", &disc_shader()).push_size(12)) }
    }
}

impl Effect for Dot {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.check()?;
        let draw = Draw::new(painter.assets::<Self>()?, Shape::Quad(self.rect.into()));
        painter.draw(draw.push(&self.colors[0]))
    }
}

#[test]
fn an_outsiders_effect_is_drawn_made_by_name_and_removed() {
    let mut planner = Planner::new();
    assert!(matches!(planner.plan(0.0, &Dot::DEFAULT), Err(Error::EffectNotAdded { .. })));
    planner.fx.add_effect::<Dot>().and(planner.fx.add_effect::<Dot>()).unwrap();
    assert_eq!(planner.fx.effects().filter(|&name| name == "dot").count(), 1);

    let mut dot = planner.fx.instance("dot").unwrap();
    let counts: Vec<_> = dot.parameters().iter().map(|it| it.count()).collect();
    assert_eq!(counts, [1, 1, 1, 2, 2, 1, 1]);
    dot.set("turn", &[180.0]).and(dot.set("shear", &[1.0, 2.0, 3.0, 4.0])).unwrap();
    dot.set_at(dot.find("radius").unwrap(), &[0.5]).unwrap();
    let shear = Mat2::from_cols(Vec2::new(1.0, 2.0), Vec2::new(3.0, 4.0));
    let typed = Dot::DEFAULT.turn(std::f32::consts::PI).shear(shear);
    assert_eq!((dot.typed(), dot.typed::<Manga>()), (Some(typed.radius(0.5)), None));
    dot.reset_at(dot.find("radius").unwrap()).unwrap();
    assert_eq!(dot.typed(), Some(typed));
    assert_eq!(planner.plan(0.0, &dot).unwrap().draws, 1);

    let message = |result: Result<()>| result.unwrap_err().to_string();
    assert_eq!(message(dot.set("colors", &[0.0; 3])), "`colors` must be 2 values, each a colour");
    assert!(message(dot.set_at(7, &[0.0])).starts_with("`index` is 7"));
    let too_bright = Dot::DEFAULT.colors([Vec3::ZERO, Vec3::splat(255.0)]);
    assert!(message(planner.plan(0.0, &too_bright).map(drop)).starts_with("`colors` is 255"));

    planner.fx.remove_effect("dot").unwrap();
    assert!(matches!(planner.plan(0.0, &dot), Err(Error::EffectNotAdded { .. })));
    assert!(matches!(planner.fx.instance("dot"), Err(Error::UnknownEffect { .. })));
}

#[test]
fn a_scene_takes_an_outsiders_effect_with_its_matrices_and_arrays() {
    let Planner { mut fx, target } = Planner::new();
    fx.add_effect::<Dot>().unwrap();
    let text = "version = 1\ntime = 1\n[[effect]]\nkind = 'dot'\ncolors = ['#ff0000', [0, 1, 0]]\n\
        shear = { keys = [[0, [[0, 0], [0, 0]]], [2, [2, 4, 6, 8]]] }";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dot.toml");
    Scene::parse(&mut fx, text, &path).unwrap().save(&path).unwrap();
    let scene = Scene::load(&mut fx, &path).unwrap();
    assert_eq!(scene.layers()[0].value_at("shear", 1.0).unwrap(), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(scene.layers()[0].get("colors").unwrap(), [1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    let mut frame = fx.begin_frame(target, 1.0).unwrap();
    scene.draw(&mut frame).unwrap();
    assert_eq!(frame.plan(REST, REST).unwrap().draws, 1);
}

#[test]
fn an_outsiders_diameter_needs_no_position_and_is_saved() {
    let fx = &mut Planner::new().fx;
    fx.add_effect::<Dot>().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dot.toml");
    let text = "version = 1\n[[effect]]\nkind = 'dot'\ndiameter = 0.5";
    Scene::parse(fx, text, &path).unwrap().save(&path).unwrap();
    assert_eq!(Scene::load(fx, &path).unwrap().layers()[0].get("diameter").unwrap(), [0.5]);
}

#[test]
fn an_instance_of_a_built_in_effect_is_its_typed_struct() {
    let mut wave = Planner::new().fx.instance("shockwave").unwrap();
    wave.set("center", &[3.0, 4.0]).and(wave.set("size", &[9.0, 9.0])).unwrap();
    let typed = Shockwave::new(Vec2::new(3.0, 4.0), 9.0);
    assert_eq!(wave.typed(), Some(typed));
    assert_eq!(EffectInstance::from(typed).parameters(), typed.parameters());
}

#[test]
fn spirv_becomes_an_effect_that_hides_a_built_in_one_until_it_is_removed() {
    let mut planner = Planner::new();
    let code = disc_shader();
    // SAFETY: the SPIR-V is a compiler's output.
    let mut add = |pragmas| unsafe {
        planner.fx.add_shader_effect(&ShaderDesc::new("manga", &code), pragmas)
    };
    assert!(
        add("\n#pragma ashfx param size default 1")
            .unwrap_err()
            .to_string()
            .starts_with("manga:2: ")
    );
    add("#pragma ashfx param radius_squared default 4 range 0 9").unwrap();

    let mut brush = planner.fx.instance("manga").unwrap();
    assert_eq!(brush.get("params.radius_squared"), Some(vec![4.0]));
    // The quad has a `center` too.
    brush.set("params.center", &[1.0, 2.0]).unwrap();
    assert_eq!(brush.get("center"), Some(vec![0.0, 0.0]));
    assert_eq!(planner.plan(0.0, &brush).unwrap().draws, 1);

    planner.fx.remove_effect("manga").unwrap();
    assert!(planner.fx.instance("manga").unwrap().typed::<Manga>().is_some());
    assert!(matches!(planner.fx.remove_effect("manga"), Err(Error::InvalidValue { .. })));
}
