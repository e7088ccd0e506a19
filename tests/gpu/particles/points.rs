//! Small flat particles as points, which must look as their quads do.

use std::rc::Rc;

use ashfx::{
    Blend, Particles, Renderer, Varied, View, ViewTransform, WarmUpDesc,
    ash::vk,
    glam::{UVec2, Vec2, vec2, vec4},
};
use ashfx_host::Gpu;
use support::{GpuExt, Picture, RGBA8, Rig, image_info, renderer, texture};

use super::{MIDDLE, SIZE, flat};

const GREY: [u8; 4] = [90, 90, 90, 255];

/// Gives a rig that draws quads, and one that may draw points.
fn with_and_without_points(test: impl FnOnce([Rig; 2]) + Send + 'static) {
    let rigs = |gpu: &Rc<Gpu>| {
        assert_eq!(gpu.features.large_points, vk::TRUE);
        // SAFETY: the device outlives the renderer, and each frame is waited for.
        let with = unsafe { Renderer::new(gpu.renderer_desc(1).enabled_features(&gpu.features)) };
        test([renderer(gpu, 1), with.unwrap()].map(|fx| Rig::of(gpu, fx, image_info(RGBA8, SIZE))));
    };
    let thread = std::thread::Builder::new().stack_size(32 << 20);
    thread.spawn(|| support::on_modern_gpu(rigs)).unwrap().join().unwrap();
}

/// Many of them cross the viewport's edges. There are too many for one batch.
fn spray() -> Particles {
    flat().count(1501).speed(Varied::random(0.0, 300.0)).size(Varied::random(0.5, 9.0))
}

#[test]
fn points_look_as_quads_do() {
    with_and_without_points(|rigs| {
        let [quads, points] = rigs.map(|mut rig| {
            let colors = |x, y| [(x * 16) as u8, (y * 16) as u8, 200, 255 - (x * y) as u8];
            let sprite = texture(&mut rig.fx, &Picture::new(UVec2::splat(16), colors));
            let turned = spray().sprite(sprite).angle(Varied::random(0.0, 6.0));
            let viewport = vk::Rect2D {
                offset: vk::Offset2D { x: 31, y: 17 },
                extent: vk::Extent2D { width: 150, height: 160 },
            };
            let camera = ViewTransform::IDENTITY.with_scale(1.4).with_rotation(0.3);
            let view = View::new(rig.target);
            [
                (view, spray().blend(Blend::Add).color(vec4(1.0, 0.5, 0.2, 0.6))),
                (view, turned.pivot(vec2(0.0, 2.0))),
                (view, turned.grid([2, 2]).frame(Varied::random(0.0, 4.0)).blend(Blend::Multiply)),
                (view.viewport(viewport).transform(camera), turned.mipmaps(false)),
            ]
            .map(|(view, emitter)| {
                rig.view = view;
                rig.picture(&Picture::plain(SIZE, GREY), 0.5, &[&emitter])
            })
        });
        for (case, (quads, points)) in quads.iter().zip(&points).enumerate() {
            let drawn = quads.count(|pixel| pixel != GREY);
            // A triangle's corners are rounded, so a pixel on a hard edge can fall either way.
            let differing = quads.differences(points, 8);
            assert!(drawn > 5000 && differing * 50 < drawn, "{case}: {differing} of {drawn}");
        }
    });
}

#[test]
fn a_point_covers_exactly_its_quads_pixels_on_edges_and_centres() {
    with_and_without_points(|rigs| {
        let [quads, points] = rigs.map(|mut rig| {
            let white = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, [255; 4]));
            let outside = [vec2(-2.0, 50.0), vec2(202.0, 201.0)];
            let centers = [MIDDLE, MIDDLE + 0.5, Vec2::ZERO].into_iter().chain(outside);
            let cases = centers.flat_map(|center| [1.0, 2.0, 7.0].map(|size| (center, size)));
            let draw = |(center, size): (Vec2, f32)| {
                let one = Particles::new(center).count(1).size(size).sprite(white);
                rig.picture(&Picture::plain(SIZE, GREY), 0.5, &[&one])
            };
            cases.map(draw).collect::<Vec<_>>()
        });
        assert_eq!(points[0].count(|pixel| pixel != GREY), 1);
        for (case, (quads, points)) in quads.iter().zip(&points).enumerate() {
            assert_eq!(quads.differences(points, 0), 0, "{case}");
        }
    });
}

#[test]
fn only_small_ones_are_points_and_a_warm_up_covers_both() {
    with_and_without_points(|[mut quads, mut points]| {
        let built_when_zoomed = |rig: &mut Rig, emitter: &Particles| {
            [1.0, 4.0].map(|scale| {
                let camera = ViewTransform::IDENTITY.with_scale(scale);
                rig.view = View::new(rig.target).transform(camera);
                rig.draw(0.5, &[emitter]).built_pipelines
            })
        };
        assert_eq!(built_when_zoomed(&mut quads, &spray()), [1, 0]);
        assert_eq!(built_when_zoomed(&mut points, &spray()), [1, 1]);

        let added = spray().blend(Blend::Add);
        let desc = WarmUpDesc::new(points.view).effect(&added);
        points.fx.warm_up(&desc).unwrap().build(usize::MAX).unwrap();
        assert_eq!(built_when_zoomed(&mut points, &added), [0, 0]);
    });
}
