//! A draw is cut off at its bounds, so random emitters must look the same with far larger ones.

use std::{cell::Cell, f32::consts::PI};

use ashfx::{
    Clip, CommandKind, Curve, Definition, Effect, EmitterShape, Layer, List, Orient, Painter,
    Parameters, ParticleSpace, Particles, Place, Player, Script, SpreadPattern, Varied,
    glam::{Vec2, Vec3, vec2, vec3},
};

use super::{Bench, Light, MIDDLE, flat, on_gpu, solid};

struct Dice(u32);

impl Dice {
    fn within(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        let bits = (self.0 ^ self.0 >> 16).wrapping_mul(277_803_737);
        low + (high - low) * (bits >> 8) as f32 / (1 << 24) as f32
    }

    fn one_in(&mut self, many: u32) -> bool {
        self.within(0.0, many as f32) < 1.0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.within(0.0, items.len() as f32) as usize]
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.within(-reach, reach)))
    }

    fn varied(&mut self, low: f32, high: f32) -> Varied<f32> {
        let range = Varied::random(self.within(low, high), self.within(low, high));
        let curve =
            Curve::new([0.0, 0.4, 1.0].map(|place| (place, self.within(-0.5, 1.5)))).unwrap();
        if self.one_in(4) { range.over_life(curve) } else { range }
    }
}

fn random_emitter(dice: &mut Dice, emitter: Particles) -> Particles {
    use {EmitterShape as Shape, Orient::*};
    let shapes =
        [Shape::Point, Shape::Line, Shape::Box, Shape::Ring, Shape::Sphere, Shape::SphereSurface];
    let mut emitter = emitter
        .count(150)
        .size(4.0)
        .rate(dice.pick(&[0.0, 200.0]))
        .lifetime(Varied::random(dice.within(0.5, 1.5), 1.0))
        .rotation(dice.within(-PI, PI))
        .shape(dice.pick(&shapes))
        .extents(dice.vector(15.0))
        .radius(dice.within(0.0, 15.0))
        .height(dice.within(0.0, 15.0))
        .axis(dice.vector(1.0))
        .shape_offset(dice.vector(10.0))
        .direction(dice.vector(1.0))
        .spread(dice.within(0.0, 1.0).powi(2) * PI)
        .spread_pattern(dice.pick(&[SpreadPattern::Cone, SpreadPattern::Square]))
        .speed(dice.varied(-20.0, 50.0))
        .orient(dice.pick(&[Camera, Velocity, Plane, Upright, Heading, Tumble]))
        .angle(dice.varied(-PI, PI));
    let options: [fn(Particles, &mut Dice) -> Particles; 18] = [
        |it, dice| it.gravity(dice.vector(60.0)),
        |it, dice| it.gravity(dice.vector(60.0)).gravity_scale(dice.varied(-1.0, 1.0)),
        |it, dice| it.gravity(dice.vector(60.0)).drag(dice.varied(0.0, 5.0)),
        |it, dice| it.damping(dice.varied(0.0, 90.0)),
        |it, dice| it.acceleration(dice.varied(-40.0, 40.0)),
        |it, dice| it.radial_acceleration(dice.varied(-40.0, 40.0)),
        |it, dice| it.tangential_acceleration(dice.varied(-40.0, 40.0)),
        |it, dice| it.orbit(dice.varied(-5.0, 5.0)),
        |it, dice| it.radial_speed(dice.varied(-30.0, 30.0)),
        |it, dice| it.speed_limit(dice.varied(0.0, 60.0)),
        |it, dice| it.turbulence(dice.varied(0.0, 80.0)),
        |it, dice| it.stretch(dice.varied(0.0, 0.4)),
        |it, dice| it.size(dice.varied(2.0, 12.0)),
        |it, dice| it.pivot(dice.vector(2.0).truncate()),
        |it, dice| it.inherit_velocity(dice.within(-1.0, 1.0)),
        |it, dice| it.shape_scale(dice.vector(2.0)).planar(true),
        |it, dice| it.time_scale(dice.within(0.5, 2.0)).prewarm(0.2),
        |it, dice| {
            it.shape(Shape::Points)
                .points(List::new(&[dice.vector(20.0), dice.vector(20.0)]).unwrap())
        },
    ];
    for option in options {
        if dice.one_in(8) {
            emitter = option(emitter, dice);
        }
    }
    emitter
}

/// The same emitter twice. In the second, a step at the very end of life widens only its bounds.
fn with_and_without_bounds(dice: &mut Dice, emitter: Particles) -> [Particles; 2] {
    let reach = dice.pick(&[0.0, 0.0, 2.0]);
    let proportions = Varied::<Vec3>::random(Vec3::ONE, Vec3::ONE + dice.vector(reach));
    let step = Curve::new([(0.0, 1.0), (1.0, 1e4)]).unwrap().stepped();
    let endless = proportions.over_life_by_axis([Curve::ONE, step, Curve::ONE]);
    [proportions, endless].map(|proportions| emitter.proportions(proportions))
}

/// Notes the radius of the sphere that a player would cull it by.
struct Measured<'a>(&'a Particles, &'a Cell<f32>);

impl Effect for Measured<'_> {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        self.1.set(self.0.bounds(painter).unwrap().radius);
        self.0.draw(painter)
    }
}

fn area(bench: &Bench) -> u32 {
    let draws = bench.rig.fx.commands().filter(|it| it.kind() == CommandKind::Draw);
    draws
        .flat_map(|it| it.areas().collect::<Vec<_>>())
        .map(|it| it.extent.width * it.extent.height)
        .sum()
}

#[test]
fn no_particle_of_a_random_emitter_is_outside_its_bounds() {
    on_gpu(|gpu| {
        let (mut bench, mut dice) = (Bench::new(gpu), Dice(1));
        let (mut lit, mut tight) = (0, 0);
        for case in 0..200 {
            let emitter = random_emitter(&mut dice, if case % 2 == 0 { flat() } else { solid() });
            let [emitter, free] = with_and_without_bounds(&mut dice, emitter.sprite(bench.white));
            let time = dice.within(0.0, 1.2).into();
            let radius = Cell::new(0.0);
            let picture = bench.draw(time, &Measured(&emitter, &radius));
            let bounded_area = area(&bench);
            assert!(picture == bench.draw(time, &free), "case {case}: {emitter:?}");
            let Light(pixels) = Light::of(&picture);
            assert!(pixels.iter().all(|(at, _)| at.length() <= radius.get() + 0.1), "case {case}");
            lit += u32::from(!pixels.is_empty());
            tight += u32::from(2 * bounded_area < area(&bench));
        }
        assert!(lit > 160 && tight > 120, "{lit} showed, and {tight} had bounds that could cut");
    });
}

#[test]
fn nor_is_one_of_an_emitter_that_moves_turns_and_grows() {
    on_gpu(|gpu| {
        let (mut bench, mut dice) = (Bench::new(gpu), Dice(2));
        let mut lit = 0;
        for case in 0..60 {
            let is_flat = case % 2 == 0;
            let emitter = random_emitter(
                &mut dice,
                if is_flat { Particles::new(Vec2::ZERO) } else { solid() },
            );
            let emitters = with_and_without_bounds(&mut dice, emitter.sprite(bench.white));
            let way = dice.vector(40.0);
            let place = |t: f32| match is_flat {
                true => Place::at(MIDDLE + way.truncate() * t * t).rotation(2.0 * t),
                false => Place::in_world(way * t * t)
                    .orientation(ashfx::glam::Quat::from_scaled_axis(way * 0.05 * t)),
            };
            let [bounded, free] = emitters.map(|emitter| {
                let script = Script::new(2.0).layer(Layer::new(emitter));
                let (clip, mut player) = (Clip::new(script).unwrap(), Player::new());
                let playback = player.fire_clip(0.0, &clip, place(0.0)).unwrap();
                player.set_seed(playback, 1);
                for t in [0.0, 0.3, 0.6, 0.9] {
                    player.move_clip(playback, place(t).scale(1.2 - 0.5 * t)).unwrap();
                    bench.rig.draw(t.into(), &[&player]);
                }
                bench.draw(0.9f32.into(), &player)
            });
            assert!(bounded == free, "case {case}: {emitter:?}");
            lit += u32::from(Light::of(&free).total() > 0.0);
        }
        assert!(lit > 45, "{lit}");
    });
}

#[test]
fn nor_is_one_under_a_parent_that_is_scaled_unevenly() {
    on_gpu(|gpu| {
        let (mut bench, mut dice) = (Bench::new(gpu), Dice(3));
        let mut lit = 0;
        for case in 0..80 {
            let is_flat = case % 2 == 0;
            let emitter = if is_flat { Particles::new(Vec2::ZERO) } else { solid() };
            let mut emitter = random_emitter(&mut dice, emitter.sprite(bench.white))
                .space(dice.pick(&[ParticleSpace::World, ParticleSpace::Local]))
                .inherit_scale(dice.one_in(3))
                .orbit_axis(dice.vector(1.0))
                .tangential_axis(dice.vector(1.0));
            if dice.one_in(3) {
                emitter =
                    emitter.quadratic_drag(dice.varied(0.0, 0.1)).scale_by_speed(dice.vector(2.0));
            }
            let scale = dice.vector(1.5).to_array().map(f64::from);
            let [bounded, free] = with_and_without_bounds(&mut dice, emitter).map(|emitter| {
                let (mut parent, mut child) = (Layer::group(), Layer::new(emitter));
                parent.set_name("parent");
                parent.set("scale", &scale[..if is_flat { 2 } else { 3 }]).unwrap();
                child.set_parent(Some("parent"));
                let clip = Clip::new(Script::new(2.0).layer(parent).layer(child)).unwrap();
                let place = if is_flat { Place::at(MIDDLE) } else { Place::in_world(Vec3::ZERO) };
                let mut player = Player::new();
                let playback = player.fire_clip(0.0, &clip, place).unwrap();
                player.set_seed(playback, 1);
                bench.draw(0.7, &player)
            });
            assert!(bounded == free, "case {case}, at {scale:?}: {emitter:?}");
            lit += u32::from(Light::of(&free).total() > 0.0);
        }
        assert!(lit > 60, "{lit}");
    });
}

#[test]
fn a_fountains_bounds_are_little_more_than_its_spray() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let fountain = flat()
            .rate(3000.0)
            .direction(Vec3::NEG_Y)
            .spread(0.4)
            .speed(Varied::random(60.0, 150.0));
        let fountain = fountain.gravity(vec3(0.0, 250.0, 0.0)).size(3.0).sprite(bench.white);
        let Light(pixels) = Light::of(&bench.draw(2.0, &fountain));
        let widen = |[min, max]: [Vec2; 2], (at, _): &(Vec2, f64)| [min.min(*at), max.max(*at)];
        let [min, max] = pixels.iter().fold([vec2(0.0, 0.0); 2], widen);
        assert!(
            (area(&bench) as f32) < 1.4 * (max - min).element_product(),
            "{}, {min}, {max}",
            area(&bench)
        );
    });
}
