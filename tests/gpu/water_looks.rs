//! The whirlpool's sun and shore foam, and the trail as water.

use std::rc::Rc;

use ashfx::{
    Brush, BrushPoint, Camera, CanvasDesc, CanvasId, Cloak, CopyMode, Effect, Rect, Trail,
    ViewTransform, Whirlpool,
    ash::vk::Format,
    glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3, vec4},
};
use ashfx_host::Gpu;
use support::{
    Picture, REST, Rig, SIZE,
    busy::{camera, square},
    image_info, on_gpu,
    picture::{BLUE, RED},
    renderer, texture, upload,
};

const BLACK: [u8; 4] = [0, 0, 0, 255];
/// By then paint has reached the bottom.
const TIME: f64 = 1.0;
/// It paints columns 60 to 99, from row 20 down.
const SPOUT: [Brush<'static>; 1] =
    [Brush::along(&[BrushPoint::new(0.0, vec2(80.0, 20.0))]).radius(20.0)];

fn is_white([red, green, blue, _]: [u8; 4]) -> bool {
    red.min(green).min(blue) > 200
}

fn rig_in(gpu: &Rc<Gpu>, format: Format) -> Rig {
    let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(format, SIZE));
    rig.view = rig.view.camera(camera());
    rig
}

fn rig(gpu: &Rc<Gpu>) -> Rig {
    rig_in(gpu, Format::R8G8B8A8_UNORM)
}

fn on_black(rig: &mut Rig, effects: &[&dyn Effect]) -> Picture {
    rig.picture(&Picture::plain(SIZE, BLACK), TIME, effects)
}

/// Open water that fills the picture.
fn sea() -> Whirlpool {
    Whirlpool::new(Vec3::ZERO, Vec2::splat(150.0)).cells(128).center(Vec2::splat(500.0))
}

/// A red wall across the middle of the picture, this far above the water's level.
fn wall(rig: &mut Rig, height: f32) -> Cloak {
    let model = Mat4::from_translation(height * Vec3::Y) * Mat4::from_scale(vec3(6.0, 3.0, 1.0));
    let red = texture(&mut rig.fx, &Picture::plain(SIZE, RED));
    Cloak::on_mesh(square(&mut rig.fx).unwrap(), model).progress(0.0).sprite(red)
}

fn canvas(rig: &mut Rig) -> CanvasId {
    rig.fx.add_canvas(&CanvasDesc::new(SIZE)).unwrap()
}

/// Opaque blue, with straight sides.
fn stream(canvas: CanvasId) -> Trail<'static> {
    let trail = Trail::new(canvas, Rect::from_corners(Vec2::ZERO, SIZE.as_vec2()));
    trail.color(vec4(0.0, 0.0, 1.0, 1.0)).shrink(0.0).brushes(&SPOUT)
}

fn mean(picture: &Picture, channel: usize) -> f32 {
    let sum: f32 = picture.pixels.iter().map(|pixel| f32::from(pixel[channel])).sum();
    sum / picture.pixels.len() as f32
}

/// The most red in a float target.
fn peak(rig: &Rig) -> f32 {
    rig.bytes().chunks(16).map(|it| bytemuck::pod_read_unaligned(&it[..4])).fold(0.0, f32::max)
}

#[test]
fn a_sun_turns_the_bands_into_smooth_shades_that_follow_it() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let shades = |picture: Picture| {
            let mut greens: Vec<_> = picture.pixels.iter().map(|pixel| pixel[1]).collect();
            greens.sort_unstable();
            greens.dedup();
            greens.len()
        };
        let calm = sea().ripples(0.0).highlights(0.0);
        assert!(shades(on_black(&mut rig, &[&calm])) <= 8);
        let noon = on_black(&mut rig, &[&calm.sun(Vec3::Y)]);
        let night = on_black(&mut rig, &[&calm.sun(Vec3::NEG_Y)]);
        assert!(mean(&noon, 1) > mean(&night, 1) + 20.0);
        let rippled = on_black(&mut rig, &[&calm.sun(Vec3::Y).ripples(1.0)]);
        assert!(rippled.differences(&noon, 3) > 3000);
        assert!(shades(noon) > 30);
    });
}

#[test]
fn glints_lie_towards_the_sun_and_pass_white_in_hdr() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let sunny = sea().sun(vec3(0.5, 0.7, -1.0)).highlights(2.0);
        let picture = on_black(&mut rig, &[&sunny]);
        let [left, right] = [0, 80].map(|x| picture.crop(x, 0, 80, 96).count(is_white));
        assert!(right > 50 && left * 10 < right, "{left}, {right}");
        assert_eq!(on_black(&mut rig, &[&sunny.highlights(0.0)]).count(is_white), 0);

        let mut hdr = rig_in(gpu, Format::R32G32B32A32_SFLOAT);
        hdr.draw(TIME, &[&sunny]);
        assert!(peak(&hdr) > 2.0, "{}", peak(&hdr));
        hdr.view = hdr.view.white_level(3.0);
        hdr.draw(TIME, &[&sunny]);
        assert_eq!(hdr.read_with_white(3.0).differences(&picture, 1), 0);
    });
}

#[test]
fn sunlit_water_does_not_jump_where_its_scroll_wraps() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        // The sway is 0 at a multiple of π, so this is where the waves have gone 1024 units.
        let wrap = 200.0 * std::f64::consts::PI;
        let water = sea().wave_speed((1024.0 / wrap) as f32).sun(Vec3::Y).highlights(0.0);
        let [before, after] = [-2e-4, 2e-4].map(|step| {
            rig.draw(wrap + step, &[&water]);
            rig.read()
        });
        assert_eq!(before.differences(&after, 4), 0);
    });
}

#[test]
fn foam_gathers_only_where_the_water_meets_something() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let (standing, hovering) = (wall(&mut rig, 0.5), wall(&mut rig, 5.0));
        for water in [sea(), sea().sun(Vec3::Y).highlights(0.0)] {
            let mut foam =
                |wall: &Cloak, width: f32| on_black(&mut rig, &[wall, &water.shore_foam(width)]);
            let [none, narrow, wide] = [0.0, 0.5, 1.0].map(|width| foam(&standing, width));
            assert_eq!(none.count(is_white), 0);
            assert!(narrow.count(is_white) > 30, "{}", narrow.count(is_white));
            assert!(2 * wide.count(is_white) > 3 * narrow.count(is_white));
            assert_eq!(wide.crop(45, 36, 70, 22).count(is_white), wide.count(is_white));
            assert_eq!(foam(&hovering, 0.5).count(is_white), 0, "it only hides the water");
            // With no depth to read there is no shore, and no copy.
            assert_eq!(rig.draw(TIME, &[&water.shore_foam(1.0)]).copied_pixels, 0);
        }
    });
}

#[test]
fn a_soft_trail_fades_at_its_edges_and_is_not_cut_off() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let trail = stream(canvas(&mut rig));
        let is_partial = |[_, _, blue, _]: [u8; 4]| (8..248).contains(&blue);
        let [hard, soft, softer] =
            [0.0, 3.0, 8.0].map(|softness| on_black(&mut rig, &[&trail.softness(softness)]));
        assert_eq!(hard.count(is_partial), 0);
        assert!(soft.count(is_partial) > 250, "{}", soft.count(is_partial));
        assert!(softer.count(is_partial) > 2 * soft.count(is_partial));
        assert_eq!((softer.at(80, 60), softer.at(30, 60)), (BLUE, BLACK));
        let steepest = softer.pixels.windows(2).map(|pair| pair[0][2].abs_diff(pair[1][2])).max();
        assert!(steepest < Some(128), "{steepest:?}");
    });
}

#[test]
fn the_core_is_in_the_middle_and_the_foam_at_the_edges() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let trail = stream(canvas(&mut rig));
        let mut edge_and_middle = |trail: Trail<'_>| {
            let picture = on_black(&mut rig, &[&trail]);
            assert_eq!(picture.crop(0, 0, 58, 96), Picture::plain((58, 96).into(), BLACK));
            let red = |x| mean(&picture.crop(x, 40, 2, 56), 0);
            (0.5 * (red(60) + red(98)), red(79))
        };
        let (edge, middle) = edge_and_middle(trail.core(1.0));
        assert!(middle > 90.0 && edge < 15.0, "{edge}, {middle}");
        let (edge, middle) = edge_and_middle(trail.foam(0.8));
        assert!(edge > 100.0 && edge > 2.0 * middle, "{edge}, {middle}");

        let mut hdr = rig_in(gpu, Format::R32G32B32A32_SFLOAT);
        let glowing = stream(canvas(&mut hdr)).core(1.0).core_color(Vec3::splat(2.0));
        upload(gpu, &hdr.image, &[0; 160 * 96 * 16], REST);
        hdr.draw(TIME, &[&glowing]);
        assert!(peak(&hdr) > 2.0, "{}", peak(&hdr));
    });
}

#[test]
fn an_inverted_trail_is_wet_wherever_the_plain_one_is_dry() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let trail = stream(canvas(&mut rig)).shrink(0.3);
        let plain = on_black(&mut rig, &[&trail]);
        let opposite = Picture::new(SIZE, |x, y| if plain.at(x, y) == BLUE { BLACK } else { BLUE });
        assert!(plain.count(|pixel| pixel == BLUE) > 1000);
        assert_eq!(on_black(&mut rig, &[&trail.inverted(true)]), opposite);

        // The clock goes back, so the paint that the canvas still holds no longer counts.
        let closed = rig.picture(&plain, 0.5, &[&trail.inverted(true).brushes(&[])]);
        assert_eq!(closed, Picture::plain(SIZE, BLUE));
    });
}

#[test]
fn refraction_moves_what_is_behind_by_no_more_than_it_says() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let clear = stream(canvas(&mut rig)).color(Vec4::ZERO);
        let ramp = Picture::new(SIZE, |x, y| [x as u8, y as u8, 0, 255]);
        let bent = rig.picture(&ramp, TIME, &[&clear.refraction(6.0)]);
        assert!((4..=6).contains(&bent.errors(&ramp).max().unwrap()));
        assert_eq!(bent.crop(0, 0, 59, 96), ramp.crop(0, 0, 59, 96));
        assert_eq!(rig.draw(TIME, &[&clear.softness(3.0).core(1.0).foam(1.0)]).copied_pixels, 0);

        rig.view = rig.view.transform(ViewTransform::IDENTITY.with_scale(2.0));
        let zoomed = rig.picture(&ramp, TIME, &[&clear.refraction(6.0)]);
        assert!((8..=12).contains(&zoomed.errors(&ramp).max().unwrap()));
    });
}

#[test]
fn water_on_a_clear_layer_keeps_colour_and_alpha_together() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        rig.retarget(|target| target.premultiplied(true));
        let bars = Picture::new(SIZE, |x, _| [if x / 8 % 2 == 0 { 255 } else { 0 }; 4]);
        let milk = stream(canvas(&mut rig)).color(vec4(1.0, 1.0, 1.0, 0.3)).softness(3.0).foam(0.5);
        for trail in [milk, milk.refraction(6.0)] {
            let drawn = rig.picture(&bars, TIME, &[&trail]);
            assert_eq!(drawn.count(|[red, .., alpha]| red.abs_diff(alpha) > 1), 0);
            assert!(drawn.count(|[.., alpha]| (70..200).contains(&alpha)) > 500);
        }
    });
}

#[test]
fn water_reads_only_what_it_declares() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let wall = wall(&mut rig, 0.5);
        // So wide that its probes would go past their reach.
        let pool =
            Whirlpool::new(Vec3::ZERO, vec2(4.0, 6.0)).depth(0.5).sun(Vec3::Y).shore_foam(4.0);
        let trail = stream(canvas(&mut rig)).color(Vec4::splat(0.3)).softness(2.0).refraction(9.0);
        let turned = ViewTransform::IDENTITY.with_scale(1.3).with_rotation(0.4);
        for transform in [ViewTransform::IDENTITY, turned] {
            rig.view = rig.view.transform(transform);
            let [oracle, planned, poisoned] =
                [CopyMode::EveryDraw, CopyMode::Planned, CopyMode::ShowReach].map(|mode| {
                    rig.fx.set_copy_mode(mode);
                    rig.picture(&Picture::busy(SIZE), TIME, &[&wall, &pool, &trail])
                });
            assert_eq!((&planned, &poisoned), (&oracle, &oracle));
        }
    });
}

#[test]
fn a_trail_keeps_its_paint_when_it_turns_into_water_and_back() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let background = Picture::plain(SIZE, BLACK);
        // Plain paint is kept four texels to a pixel. These widths leave the last pixel partly empty.
        for width in [1, 37, 38, 139] {
            let canvas = rig.fx.add_canvas(&CanvasDesc::new((width, SIZE.y).into())).unwrap();
            let size = vec2(width as f32, SIZE.y as f32);
            let sides = [3.0, size.x - 3.0].map(|x| [BrushPoint::new(0.0, vec2(x, 5.0))]);
            let brushes = sides.each_ref().map(|path| Brush::along(path));
            let plain = Trail::new(canvas, Rect::from_corners(Vec2::ZERO, size)).brushes(&brushes);
            let water = plain.softness(1.0);
            let mut last_of = |trails: [Trail<'_>; 3]| {
                rig.fx.reset_canvas(canvas).unwrap();
                rig.draw(0.3, &[&trails[0]]);
                rig.draw(0.5, &[&trails[1]]);
                rig.picture(&background, 0.6, &[&trails[2]])
            };
            let always_plain = last_of([plain; 3]);
            assert!(always_plain.differences(&background, 0) > 60, "{width}");
            assert_eq!(last_of([plain, water, plain]), always_plain, "{width}");
            assert_eq!(last_of([water, plain, plain]), always_plain, "{width}");
            assert_eq!(last_of([plain, plain, water]), last_of([water; 3]), "{width}");
        }
    });
}

#[test]
fn bands_from_the_vertices_lie_where_those_of_each_pixel_do() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        // From straight above, the triangles' heights do not move the picture.
        let (x, y, z) = (0.125 * Vec4::X, -0.01 * Vec4::Z, 0.125 * Vec4::Y);
        rig.view = rig.view.camera(Camera::new(Mat4::from_cols(x, y, z, Vec4::W + 0.5 * Vec4::Z)));
        let water = sea().extent(Vec2::splat(16.0));
        // 41 cells are the largest that are interpolated, and 39 the smallest that are not.
        let [exact, coarse, fine] =
            [1, 39, 41].map(|cells| on_black(&mut rig, &[&water.cells(cells)]));
        assert!(exact.differences(&Picture::plain(SIZE, exact.at(0, 0)), 0) > 5000);
        assert!(coarse.differences(&exact, 0) < 5, "{}", coarse.differences(&exact, 0));
        assert!(fine.differences(&exact, 0) < 150, "{}", fine.differences(&exact, 0));
    });
}
