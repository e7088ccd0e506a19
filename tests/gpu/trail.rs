//! The trail's steps, brushes and canvas.

use std::rc::Rc;

use ashfx::{
    Brush, BrushPoint, CanvasDesc, CanvasId, Rect, Stats, Trail,
    glam::{UVec2, Vec2, Vec4, vec2},
    scene::Scene,
};
use ashfx_host::Gpu;
use support::{
    Picture, RGBA8, Rig, SIZE, image_info, on_gpu, picture::BLUE, renderer, repository, texture,
};

const WHOLE: Rect = Rect::new(0.0, 0.0, 160.0, 96.0);
const WHITE: [u8; 4] = [255; 4];

struct Easel {
    rig: Rig,
    canvas: CanvasId,
    trail: Trail<'static>,
}

impl Easel {
    fn new(gpu: &Rc<Gpu>) -> Self {
        let mut rig = Rig::new(gpu);
        let canvas = rig.fx.add_canvas(&CanvasDesc::new(SIZE)).unwrap();
        Self { rig, canvas, trail: Trail::new(canvas, WHOLE).color(Vec4::ONE).brush_radius(8.0) }
    }

    fn paint(&mut self, time: f64, brushes: &[Brush<'_>]) -> Stats {
        self.rig.draw(time, &[&self.trail.brushes(brushes)])
    }

    fn look(&mut self, time: f64, brushes: &[Brush<'_>]) -> Picture {
        self.rig.picture(&Picture::plain(SIZE, BLUE), time, &[&self.trail.brushes(brushes)])
    }
}

fn wet(picture: &Picture) -> usize {
    picture.count(|pixel| pixel != BLUE)
}

#[test]
fn the_frame_rate_does_not_change_the_picture() {
    on_gpu(|gpu| {
        let at = |time: f64| vec2(20.0 + 120.0 * time as f32, 10.0 + 15.0 * time as f32);
        let mut easel = Easel::new(gpu);
        let path = [0.0, 1.0].map(|time| BrushPoint::new(time, at(time)));
        let in_one_frame = easel.look(1.0, &[Brush::along(&path)]);
        assert!(wet(&in_one_frame) > 500);
        for rate in [30, 60, 240] {
            easel.rig.fx.reset_canvas(easel.canvas).unwrap();
            for time in (0..rate).map(|frame| f64::from(frame) / f64::from(rate)) {
                easel.paint(time, &[Brush::at(at(time))]);
            }
            assert_eq!(easel.look(1.0, &[Brush::at(at(1.0))]), in_one_frame, "{rate} Hz");
        }
    });
}

#[test]
fn the_wet_bands_lose_nothing_of_the_formula() {
    on_gpu(|gpu| {
        let mut easel = Easel::new(gpu);
        let spots = [vec2(3.0, -2.0), vec2(80.5, 30.0), vec2(158.0, 60.0)];
        let paths = spots.map(|spot| [BrushPoint::new(0.0, spot)]);
        let brushes = paths.each_ref().map(|path| Brush::along(path).down(0.0, 0.2));
        for (noise, edges_dry) in [(0, true), (255, false)] {
            let mut expected = Picture::plain(SIZE, BLUE);
            for step in 1..=28 {
                let was_wet =
                    |x: u32, y: u32| y > 0 && expected.at(x.min(SIZE.x - 1), y - 1) == WHITE;
                expected = Picture::new(SIZE, |x, y| {
                    let is_edge = !(was_wet(x.saturating_sub(1), y) && was_wet(x + 1, y));
                    let is_brushed = step <= 25
                        && spots
                            .iter()
                            .any(|spot| spot.distance(vec2(x as f32, y as f32) + 0.5) <= 8.0);
                    if is_brushed || (was_wet(x, y) && !(is_edge && edges_dry)) {
                        WHITE
                    } else {
                        BLUE
                    }
                });
            }
            easel.rig.fx.reset_canvas(easel.canvas).unwrap();
            easel.trail = easel
                .trail
                .noise(texture(&mut easel.rig.fx, &Picture::plain(UVec2::ONE, [noise; 4])));
            assert_eq!(easel.look(28.0 * 0.008, &brushes), expected);
            assert!(wet(&expected) > 100);
        }
    });
}

#[test]
fn any_colour_works() {
    on_gpu(|gpu| {
        let (mut easel, path) = (Easel::new(gpu), [BrushPoint::new(0.0, vec2(80.0, 10.0))]);
        let texels = wet(&easel.look(0.5, &[Brush::along(&path)]));
        for (color, bytes) in [(Vec4::X + Vec4::W, [255, 0, 0, 255]), (Vec4::W, [0, 0, 0, 255])] {
            easel.trail = easel.trail.color(color);
            assert_eq!(
                easel.look(0.5, &[Brush::along(&path)]).count(|pixel| pixel == bytes),
                texels
            );
        }
        assert!(texels > 300);
    });
}

#[test]
fn a_new_resized_or_reset_canvas_is_dry() {
    on_gpu(|gpu| {
        let mut easel = Easel::new(gpu);
        let path = [BrushPoint::new(0.0, vec2(80.0, 20.0))];
        let (small, flood) =
            ([Brush::along(&path).down(0.9, 1.0)], [Brush::along(&path).radius(500.0)]);
        let clean = easel.look(1.0, &small);
        let changes: [fn(&mut Easel); 3] = [
            |easel| easel.rig.fx.reset_canvas(easel.canvas).unwrap(),
            |easel| {
                [UVec2::ONE, SIZE]
                    .into_iter()
                    .for_each(|size| easel.rig.fx.resize_canvas(easel.canvas, size).unwrap())
            },
            |easel| {
                // Once the old one is freed, the new one gets its memory.
                easel.rig.fx.remove_canvas(easel.canvas).unwrap();
                easel.rig.draw(0.0, &[]);
                easel.canvas = easel.rig.fx.add_canvas(&CanvasDesc::new(SIZE)).unwrap();
                easel.trail = Trail::new(easel.canvas, WHOLE).color(Vec4::ONE).brush_radius(8.0);
            },
        ];
        for change in changes {
            assert_eq!(wet(&easel.look(0.5, &flood)), clean.pixels.len());
            change(&mut easel);
            assert_eq!(easel.paint(0.5, &[]).passes, 0);
            assert_eq!(easel.look(1.0, &small), clean);
        }
    });
}

#[test]
fn a_stall_a_pause_or_a_jump_back_takes_bounded_work() {
    on_gpu(|gpu| {
        let (mut easel, path) = (Easel::new(gpu), [BrushPoint::new(0.0, vec2(80.0, 10.0))]);
        let (brushes, month) = ([Brush::along(&path)], 30.0 * 86_400.0);
        let early = easel.look(0.3, &brushes);
        // No more texels of fall than the canvas has rows, and 15 of them in a pass.
        assert_eq!(easel.paint(month, &brushes).steps, SIZE.y.div_ceil(15));
        assert_eq!(easel.paint(month + 0.016, &brushes).steps, 1);
        assert_eq!(easel.paint(month + 0.016, &brushes).steps, 0);
        assert_eq!(easel.look(0.3, &brushes), early);
    });
}

#[test]
fn lifted_paint_runs_off_and_then_costs_nothing() {
    on_gpu(|gpu| {
        let mut easel = Easel::new(gpu);
        easel.trail = easel.trail.shrink(0.0);
        // A tap that falls between two steps, and later one far from it.
        easel.paint(0.001, &[Brush::at(vec2(20.0, 20.0))]);
        easel.paint(0.002, &[Brush::lifted()]);
        let dot = wet(&easel.look(0.1, &[Brush::lifted()]));
        assert!((190..215).contains(&dot), "{dot} texels for a disc of radius 8");
        easel.paint(0.2, &[Brush::at(vec2(140.0, 20.0))]);
        assert_eq!(wet(&easel.look(0.3, &[])), 2 * dot, "nothing joins the two");
        easel.paint(1.0, &[]);
        let stats = easel.paint(1.1, &[]);
        assert_eq!((stats.passes, stats.barriers), (0, 0));
    });
}

#[test]
fn a_coarse_canvas_gives_square_pixels() {
    on_gpu(|gpu| {
        let mut easel = Easel::new(gpu);
        easel.rig.fx.resize_canvas(easel.canvas, SIZE / 4).unwrap();
        let path = [BrushPoint::new(0.0, Vec2::splat(40.0))];
        let drawn = easel.look(0.05, &[Brush::along(&path).radius(3.0)]);
        assert_eq!(drawn, Picture::new(SIZE, |x, y| drawn.at(x / 4 * 4, y / 4 * 4)));
        assert_eq!((drawn.at(40, 40), drawn.at(60, 40)), (WHITE, BLUE));
    });
}

#[test]
fn a_moving_rect_gives_one_line_at_any_frame_rate() {
    on_gpu(|gpu| {
        let mut easel = Easel::new(gpu);
        let brushes = [Brush::at(vec2(150.0, 10.0)).radius(2.0)];
        let [slow, fast] = [8, 128].map(|rate| {
            easel.rig.fx.reset_canvas(easel.canvas).unwrap();
            for time in (0..=rate / 2).map(|frame| f64::from(frame) / f64::from(rate)) {
                let rect = Rect::new(128.0 - 256.0 * time as f32, 0.0, 160.0, 96.0);
                easel.trail = easel.trail.shrink(0.0).rect(rect);
                easel.paint(time, &brushes);
            }
            easel.look(0.5, &brushes)
        });
        assert_eq!(slow, fast);
        assert!((30..150).all(|x| wet(&slow.crop(x, 0, 1, SIZE.y)) > 0), "the line has a gap");
    });
}

#[test]
fn a_keyframed_rect_gives_the_still_at_any_frame_rate() {
    for file in ["scene.toml", "eased.toml"] {
        on_gpu(|gpu| {
            let mut fx = renderer(gpu, 1);
            let path = repository("tests/data/cases/scrolling-trail").join(file);
            let mut scene = Scene::load(&mut fx, &path).unwrap();
            let mut rig = Rig::of(gpu, fx, image_info(RGBA8, scene.size()));
            let blank = rig.scene(&scene);
            scene.set_time(0.4).unwrap();
            scene.restart(&mut rig.fx).unwrap();
            let still = rig.scene(&scene);
            let column = |picture: &Picture, x| picture.crop(x, 0, 1, picture.size.y);
            assert!((320..440).all(|x| column(&still, x) != column(&blank, x)), "{file}");
            for rate in [30, 120] {
                scene.restart(&mut rig.fx).unwrap();
                for time in (0..=rate * 2 / 5).map(|frame| f64::from(frame) / f64::from(rate)) {
                    scene.set_time(time).unwrap();
                    rig.frame(time, |frame| scene.draw(frame).unwrap());
                }
                assert_eq!(rig.scene(&scene), still, "{file} at {rate} Hz");
            }
        });
    }
}

#[test]
fn a_negative_clock_paints_as_a_positive_one_does() {
    on_gpu(|gpu| {
        let mut easel = Easel::new(gpu);
        // The fraying depends on the clock.
        easel.trail = easel.trail.shrink(0.0);
        let at = |age: f64| vec2(20.0 + 200.0 * age as f32, 10.0);
        let [positive, across_zero, negative] = [8.0, -0.2, -8.0].map(|start| {
            easel.rig.fx.reset_canvas(easel.canvas).unwrap();
            for age in (0..15).map(|frame| f64::from(frame) / 30.0) {
                easel.paint(start + age, &[Brush::at(at(age))]);
            }
            easel.look(start + 0.5, &[Brush::at(at(0.5))])
        });
        assert!(wet(&positive) > 500);
        assert_eq!([&across_zero, &negative], [&positive; 2]);

        let path = [0.0, 0.5].map(|age| BrushPoint::new(age - 8.0, at(age)));
        easel.rig.fx.reset_canvas(easel.canvas).unwrap();
        assert_eq!(easel.look(-7.5, &[Brush::along(&path).down(-7.999, 0.0)]), positive);
    });
}
