//! Plans that the host holds. Random scenes are in `planner`.

use std::rc::Rc;

use ashfx::{
    Barriers, Blend, Blur, Brush, CanvasId, Effect, Error, ImageRole, ImageState, PassKind, Plan,
    Rect, Renderer, RendererDesc, Shape, Shockwave, Sprite, Trail, TransientId, View,
    ash::vk::{self, ImageUsageFlags as Usage},
    glam::{UVec2, Vec2, vec2},
};
use ashfx_host::{Gpu, Image};
use support::{
    ImageExt, Picture, REST, RGBA8, Rig, SIZE,
    arrangement::versatile,
    busy::{Busy, camera},
    image, image_info, on_gpu, read, run,
    spy::{Spy, heap_allocations, watched_device, watched_instance},
    texture, upload,
};

use crate::{
    filtered::Filtered,
    graph::{self, States, Way},
};

fn busy_rig(gpu: &Rc<Gpu>, fx: Renderer) -> (Rig, Busy) {
    let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
    rig.view = rig.view.camera(camera());
    rig.fill(&Picture::busy(SIZE));
    let busy = Busy::new(&mut rig.fx).unwrap();
    (rig, busy)
}

fn watched_renderer(gpu: &Gpu) -> Renderer {
    let (device, instance) = (watched_device(gpu), watched_instance(gpu));
    let desc = RendererDesc::new(&instance, gpu.physical.handle, &device, 1);
    // SAFETY: the device outlives the renderer, and each frame is waited for.
    let mut fx = unsafe { Renderer::new(desc.debug_utils(true)) }.unwrap();
    fx.enable_timing(gpu.queue_family).unwrap();
    fx
}

fn busy_plan(rig: &mut Rig, busy: &Busy, time: f64) -> Plan {
    let mut frame = rig.fx.begin_frame(rig.view, time).unwrap();
    busy.draw(&mut frame).unwrap();
    frame.finish(REST, REST).unwrap()
}

/// The plan of a new frame at `time`, or with no time the next plan of the current frame.
fn plan_of(fx: &mut Renderer, view: View, time: Option<f64>, effects: &[&dyn Effect]) -> Plan {
    let frame = match time {
        Some(time) => fx.begin_frame(view, time),
        None => fx.continue_frame(view),
    };
    let mut frame = frame.unwrap();
    effects.iter().for_each(|effect| frame.draw(*effect).unwrap());
    frame.finish(REST, REST).unwrap()
}

fn wave() -> Shockwave {
    Shockwave::new(vec2(70.0, 50.0), 80.0).strength(0.9)
}

fn trail<'a>(canvas: CanvasId, brushes: &'a [Brush<'a>]) -> Trail<'a> {
    Trail::new(canvas, Rect::new(4.0, 0.0, 48.0, 40.0)).brush_radius(5.0).brushes(brushes)
}

fn record(rig: &Rig, plan: &Plan) -> ashfx::Result<()> {
    // SAFETY: `run` is recording and submits at once, and the target rests in `REST`.
    run(&rig.gpu, |commands| unsafe { plan.record(commands) })
}

fn timings(fx: &Renderer) -> Vec<String> {
    fx.timings().map(|it| format!("{:?} {} {}", it.kind, it.label, it.recording)).collect()
}

#[test]
fn uploads_steps_and_timings_are_those_of_record_in_every_way() {
    on_gpu(|gpu| {
        let [(mut whole, whole_busy), (mut rig, busy)] = [(); 2].map(|()| {
            let (mut rig, busy) = busy_rig(gpu, support::renderer(gpu, 1));
            rig.fx.enable_timing(gpu.queue_family).unwrap();
            (rig, busy)
        });
        for (index, way) in (0..).zip(Way::all()) {
            let time = 0.05 * f64::from(index);
            // Each frame uploads a texture that it samples, and one that it does not.
            let picture = Picture::busy(UVec2::splat(8 + index));
            let with_new_texture = |rig: &mut Rig, busy: Busy| {
                texture(&mut rig.fx, &picture);
                Busy { texture: texture(&mut rig.fx, &picture), ..busy }
            };
            let drawn = with_new_texture(&mut whole, whole_busy);
            let stats = whole.frame(time, |frame| drawn.draw(frame).unwrap());

            let drawn = with_new_texture(&mut rig, busy);
            let plan = busy_plan(&mut rig, &drawn, time);
            let kinds: Vec<_> = plan.passes().map(|pass| pass.kind()).collect();
            assert_eq!(kinds[..2], [PassKind::Upload, PassKind::ResetTimestamps]);
            let passes = kinds.iter().filter(|&&kind| kind == PassKind::Render).count() as u32;
            assert_eq!((passes, plan.stats().barriers), (stats.passes, stats.barriers));
            graph::submit(gpu, &mut rig.fx, plan, way);
            assert_eq!(rig.read(), whole.read(), "{way:?}");
            assert_eq!(timings(&rig.fx), timings(&whole.fx));
        }
        assert!(timings(&rig.fx).len() > 8);
    });
}

#[test]
fn a_reactive_mask_and_a_blend_image_are_described_too() {
    on_gpu(|gpu| {
        let info = image_info(vk::Format::R16G16B16A16_SFLOAT, SIZE);
        let mut rig =
            Rig::of(gpu, support::renderer(gpu, 1), info.samples(vk::SampleCountFlags::TYPE_4));
        let mask = image(gpu, image_info(vk::Format::R8_UNORM, SIZE));
        // SAFETY: the image outlives its recordings.
        let lent = unsafe { rig.fx.add_target(&mask.target_desc()) }.unwrap();
        rig.view = rig.view.camera(camera()).reactive_mask(lent, ImageState::UNDEFINED, REST);
        let opaque = texture(&mut rig.fx, &Picture::busy(SIZE));
        let background = Sprite::new(0.5 * SIZE.as_vec2(), SIZE.as_vec2()).sprite(opaque);
        let shade = Sprite::new(vec2(60.0, 40.0), Vec2::splat(30.0)).blend(Blend::Subtract);
        let in_world = Sprite::in_world(Default::default(), Vec2::splat(3.0));
        let effects: [&dyn Effect; 3] = [&shade, &in_world, &wave()];
        let mut pictures = |way: Option<Way>| {
            rig.draw(0.0, &[&background]);
            if let Some(way) = way {
                let plan = plan_of(&mut rig.fx, rig.view, Some(0.0), &effects);
                assert!(plan.images().iter().any(|image| image.name() == "blend image"));
                graph::submit(gpu, &mut rig.fx, plan, way);
            } else {
                rig.draw(0.0, &effects);
            }
            // SAFETY: the mask rests in `REST`.
            (rig.bytes(), unsafe { mask.read(0) }.unwrap())
        };
        let whole = pictures(None);
        assert!(whole.1.contains(&0) && whole.1.iter().any(|&mark| mark > 100));
        for way in [None].into_iter().chain(Way::all().map(Some)) {
            let (picture, marks) = pictures(way);
            assert!(picture == whole.0, "the picture, {way:?}");
            assert!(marks == whole.1, "the mask, {way:?}");
        }
    });
}

#[test]
fn a_pass_is_described_and_has_the_labels_that_it_has_in_the_whole() {
    on_gpu(|gpu| {
        let (mut rig, _) = busy_rig(gpu, watched_renderer(gpu));
        rig.draw(0.0, &[&wave()]);
        let view = rig.view.viewport(support::rect(10, 6, 140, 80));
        let small = Shockwave::new(vec2(40.0, 40.0), 20.0).strength(0.1);
        let mut plan = plan_of(&mut rig.fx, view, Some(0.0), &[&small]);
        let described: Vec<_> = (plan.passes())
            .map(|pass| {
                let uses = pass.uses().iter().map(|it| {
                    let access = [("r", it.reads), ("w", it.writes), ("k", it.needs_contents)];
                    let access: String = access.iter().filter(|it| it.1).map(|it| it.0).collect();
                    format!("{} {access}", plan.images()[it.image].name())
                });
                let uses: Vec<_> = uses.filter(|it| !it.starts_with("texture")).collect();
                format!("{}: {}", pass.name(), uses.join(", "))
            })
            .collect();
        let expected = [
            "reset timestamps: ",
            "wave 0 copy: target rk, screen copy w",
            "wave 0: target rwk, screen copy rk",
            "exit: target k",
        ];
        assert_eq!(described, expected);
        let vk::Rect2D { offset, extent } = plan.pass(2).unwrap().area();
        let middle = [offset.x + extent.width as i32 / 2, offset.y + extent.height as i32 / 2];
        assert_eq!(middle, [50, 46], "it is in the target's pixels");

        rig.fx.bind_plan(&mut plan, &[]).unwrap();
        let labels: Vec<_> = run(gpu, |commands| {
            // SAFETY: `run` is recording and submits at once. `Spy` checks that all are closed.
            let record =
                |pass: ashfx::PlanPass<'_>| unsafe { pass.record(commands, Barriers::Library) };
            plan.passes().map(|pass| Spy::labels(|| record(pass).unwrap()).join("|")).collect()
        });
        assert_eq!(
            labels,
            ["", "ashfx|  wave 0|    copy", "ashfx|  wave 0|    shockwave", "ashfx"]
        );
    });
}

#[test]
fn steady_plans_allocate_and_create_nothing_and_supplied_ones_take_no_image() {
    on_gpu(|gpu| {
        let (mut rig, busy) = busy_rig(gpu, watched_renderer(gpu));
        // A graph that takes turns with two sets of images, and gives one set to both its plans.
        let first = busy_plan(&mut rig, &busy, 0.0);
        let sets = [(); 2].map(|()| graph::supply(gpu, &mut rig.fx, &first));
        assert!(sets[0].1.len() >= 3, "{first:?}");
        drop(first);
        let mut supplied = Vec::with_capacity(8);
        let mut frame = |rig: &mut Rig, index: usize, supplies: bool| {
            let world = busy_plan(rig, &busy, index as f64 / 30.0);
            let screen = plan_of(&mut rig.fx, rig.view, None, &[&wave()]);
            let mut plans = [world, screen];
            for plan in &mut plans {
                let (images, ids) = &sets[index % 2];
                supplied.clear();
                for (place, wanted) in plan.images().iter().enumerate() {
                    let fits = |image: &Image| image.info.format == wanted.format();
                    if supplies && wanted.role() == ImageRole::Transient {
                        supplied.push((place, ids[images.iter().position(fits).unwrap()].1));
                    }
                }
                rig.fx.bind_plan(plan, &supplied).unwrap();
            }
            run(gpu, |commands| {
                for pass in plans.iter().flat_map(Plan::passes) {
                    // SAFETY: `run` is recording and submits at once, and the passes go in order.
                    unsafe { pass.record(commands, Barriers::Library) }.unwrap();
                }
            });
        };
        let counts = || (Spy::calls(&["vkCreate", "vkAllocate"]), heap_allocations());
        for (start, supplies) in [(0, true), (20, false)] {
            (start..start + 12).for_each(|index| frame(&mut rig, index, supplies));
            let warm = counts();
            (start + 12..start + 20).for_each(|index| frame(&mut rig, index, supplies));
            assert_eq!(counts(), warm);
            let memory = rig.fx.memory();
            assert_eq!((memory.screen_copies == 0, memory.depth == 0), (supplies, supplies));
        }
    });
}

#[test]
fn plans_that_are_held_at_once_can_be_interleaved_in_any_order() {
    on_gpu(|gpu| {
        let (mut rig, _) = busy_rig(gpu, support::renderer(gpu, 1));
        let other = image(gpu, image_info(RGBA8, SIZE));
        let plain = Picture::plain(SIZE, [20, 90, 200, 255]);
        upload(gpu, &other, plain.pixels.as_flattened(), REST);
        // SAFETY: the image outlives its recordings.
        let other_view = unsafe { rig.fx.add_target(&other.target_desc()) }.unwrap().into();
        let art = texture(&mut rig.fx, &Picture::busy(UVec2::splat(16)));
        let unused = texture(&mut rig.fx, &plain);
        let sprite = Sprite::new(vec2(70.0, 50.0), Vec2::splat(50.0)).sprite(art);
        let effects: [&dyn Effect; 3] = [&sprite, &wave(), &Blur::new(2.0)];

        let first = plan_of(&mut rig.fx, rig.view, Some(0.0), &effects);
        let second = plan_of(&mut rig.fx, other_view, None, &effects);
        let has_unused = |plan: &Plan| plan.images().iter().any(|it| it.texture() == Some(unused));
        assert!(has_unused(&first) && !has_unused(&second), "it repeats only what it samples");
        // The first plan was to upload it, and still can.
        rig.fx.remove_texture(unused).unwrap();
        let mut plans = [second, first];
        plans.iter_mut().for_each(|plan| rig.fx.bind_plan(plan, &[]).unwrap());
        run(gpu, |commands| {
            for index in 0..plans[1].passes().len() {
                for pass in plans.iter().filter_map(|plan| plan.pass(index).ok()) {
                    // SAFETY: `run` is recording, and both were bound before either was recorded.
                    unsafe { pass.record(commands, Barriers::Library) }.unwrap();
                }
            }
        });
        drop(plans);
        let pictures = [rig.read(), read(&other, 0)];
        let expected = [Picture::busy(SIZE), plain].map(|it| rig.picture(&it, 0.0, &effects));
        assert_eq!(pictures, expected);
    });
}

#[test]
fn a_plan_that_is_dropped_or_kept_unrecorded_leaves_no_trace() {
    on_gpu(|gpu| {
        let [(mut whole, whole_busy), (mut rig, busy)] = [(); 2].map(|()| {
            let (mut rig, busy) = busy_rig(gpu, support::renderer(gpu, 1));
            rig.fx.enable_timing(gpu.queue_family).unwrap();
            (rig, busy)
        });
        let (brush, stray) = ([Brush::at(vec2(12.0, 12.0))], [Brush::at(vec2(40.0, 25.0))]);
        let mut kept = Vec::new();
        for index in 0..8 {
            let time = 0.1 * f64::from(index);
            whole.draw(time, &[&trail(whole_busy.canvas, &brush)]);

            let mut unrecorded =
                plan_of(&mut rig.fx, rig.view, Some(time), &[&trail(busy.canvas, &stray)]);
            if index & 1 == 1 {
                rig.fx.bind_plan(&mut unrecorded, &[]).unwrap();
            }
            // Either the frame goes on without it, or another begins while it is still there.
            let is_kept = index & 2 != 0;
            kept.extend(is_kept.then_some(unrecorded));
            let effect = trail(busy.canvas, &brush);
            let plan = plan_of(&mut rig.fx, rig.view, is_kept.then_some(time), &[&effect]);
            graph::submit(gpu, &mut rig.fx, plan, Way::PLAIN);
            assert_eq!(rig.read(), whole.read(), "frame {index}");
            assert_eq!(timings(&rig.fx), timings(&whole.fx));
        }
        assert!(rig.read().differences(&Picture::busy(SIZE), 8) > 50);
    });
}

#[test]
fn a_dropped_plan_takes_with_it_only_those_that_share_its_canvases() {
    on_gpu(|gpu| {
        let [(mut whole, whole_busy), (mut rig, busy)] =
            [(); 2].map(|()| busy_rig(gpu, support::renderer(gpu, 1)));
        let lost_canvas = Busy::new(&mut rig.fx).unwrap().canvas;
        let brush = [Brush::at(vec2(12.0, 12.0))];
        let (lost, kept) = (trail(lost_canvas, &brush), trail(busy.canvas, &brush));
        for time in [0.0, 0.1, 0.2] {
            let stepping = plan_of(&mut rig.fx, rig.view, Some(time), &[&lost]);
            let mut showing = plan_of(&mut rig.fx, rig.view, None, &[&lost]);
            let apart = plan_of(&mut rig.fx, rig.view, None, &[&kept]);
            rig.fx.bind_plan(&mut showing, &[]).unwrap();
            drop(stepping);
            assert_eq!(record(&rig, &showing), Err(Error::EarlierPlanDropped));
            graph::submit(gpu, &mut rig.fx, apart, Way::PLAIN);
            whole.draw(time, &[&trail(whole_busy.canvas, &brush)]);
            assert_eq!(rig.read(), whole.read());
        }
        // It is still blank, so nothing samples an image that was never drawn.
        whole.fx.reset_canvas(whole_busy.canvas).unwrap();
        rig.draw(0.3, &[&lost]);
        whole.draw(0.3, &[&trail(whole_busy.canvas, &brush)]);
        assert_eq!(rig.read(), whole.read());
    });
}

#[test]
fn each_misuse_of_a_plan_has_its_error() {
    on_gpu(|gpu| {
        let (mut rig, _) = busy_rig(gpu, support::renderer(gpu, 1));
        let new_plan = |rig: &mut Rig| plan_of(&mut rig.fx, rig.view, Some(0.0), &[&wave()]);
        let mut plan = new_plan(&mut rig);
        let render = plan.passes().position(|pass| pass.kind() == PassKind::Render).unwrap();
        assert_eq!(record(&rig, &plan), Err(Error::PlanNotBound));
        assert_eq!(plan.pass(render).unwrap().inheritance().err(), Some(Error::PlanNotBound));
        assert!(matches!(plan.pass(99), Err(Error::NoSuchPass { index: 99, .. })));
        assert_eq!(support::renderer(gpu, 1).bind_plan(&mut plan, &[]), Err(Error::ForeignPlan));
        rig.fx.bind_plan(&mut plan, &[]).unwrap();
        assert_eq!(rig.fx.bind_plan(&mut plan, &[]), Err(Error::PlanAlreadyBound));
        // SAFETY: `run` is recording and submits at once, and each pass is recorded once, in order.
        run(gpu, |commands| unsafe {
            let (upload, inline) = (plan.pass(0).unwrap(), vk::SubpassContents::INLINE);
            for refused in [
                upload.begin(commands, Barriers::Host, inline),
                upload.inheritance().map(drop),
                upload.record_contents(commands),
                upload.end(commands),
            ] {
                assert!(matches!(refused, Err(Error::WrongPassKind { .. })), "{refused:?}");
            }
            let mut states = States::of(&plan);
            for pass in plan.passes() {
                states.prepare(gpu, commands, pass);
                pass.record(commands, Barriers::Host).unwrap();
                assert_eq!(pass.record(commands, Barriers::Library), Err(Error::MixedBarriers));
            }
        });

        let ends: [fn(&mut Rig); 4] = [
            |rig| drop(rig.fx.begin_frame(rig.view, 0.0)),
            |rig| rig.fx.abandon_frame(),
            // SAFETY: every frame was waited for.
            |rig| unsafe { rig.fx.reclaim_memory() },
            |rig| *rig = Rig::new(&rig.gpu),
        ];
        for end in ends {
            let mut bound = new_plan(&mut rig);
            let mut unbound = plan_of(&mut rig.fx, rig.view, None, &[&wave()]);
            rig.fx.bind_plan(&mut bound, &[]).unwrap();
            end(&mut rig);
            assert_eq!(
                [&bound, &unbound].map(|it| record(&rig, it)),
                [const { Err(Error::PlanExpired) }; 2]
            );
            let refused = rig.fx.bind_plan(&mut unbound, &[]);
            assert!(matches!(refused, Err(Error::PlanExpired | Error::ForeignPlan)), "{refused:?}");
        }
    });
}

#[test]
fn a_plan_may_outlive_its_device() {
    let mut kept = None;
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let plan = kept.insert(plan_of(&mut rig.fx, rig.view, Some(0.0), &[&wave()]));
        rig.fx.bind_plan(plan, &[]).unwrap();
    });
    assert_eq!(kept.unwrap().images()[0].role(), ImageRole::Target);
}

#[test]
fn what_is_removed_before_binding_is_named_and_what_is_removed_after_it_is_kept() {
    type Removal = fn(&mut Rig, &Busy) -> ashfx::Result<()>;
    let removals: [(&str, Removal); 5] = [
        ("texture", |rig, busy| rig.fx.remove_texture(busy.texture)),
        ("mesh", |rig, busy| rig.fx.remove_mesh(busy.mesh)),
        ("canvas", |rig, busy| rig.fx.remove_canvas(busy.canvas)),
        ("canvas", |rig, busy| {
            rig.fx.resize_canvas(busy.canvas, UVec2::ONE)?;
            rig.fx.resize_canvas(busy.canvas, UVec2::new(48, 40))
        }),
        ("target", |rig, _| {
            rig.retarget(|target| target);
            rig.view = rig.view.camera(camera());
            Ok(())
        }),
    ];
    on_gpu(|gpu| {
        let (mut rig, _) = busy_rig(gpu, support::renderer(gpu, 1));
        // A trail takes its first steps in its second frame.
        let with_steps = |rig: &mut Rig| {
            let busy = Busy::new(&mut rig.fx).unwrap();
            rig.frame(0.0, |frame| busy.draw(frame).unwrap());
            rig.fill(&Picture::busy(SIZE));
            (busy, busy_plan(rig, &busy, 0.1))
        };
        let (_, plan) = with_steps(&mut rig);
        graph::submit(gpu, &mut rig.fx, plan, Way::PLAIN);
        let expected = rig.read();
        for (name, remove) in removals {
            let (busy, mut plan) = with_steps(&mut rig);
            remove(&mut rig, &busy).unwrap();
            let error = rig.fx.bind_plan(&mut plan, &[]).unwrap_err();
            assert!(
                matches!(error, Error::PlanResourceRemoved { resource, .. } if resource == name)
            );

            let (busy, mut plan) = with_steps(&mut rig);
            rig.fx.bind_plan(&mut plan, &[]).unwrap();
            remove(&mut rig, &busy).unwrap();
            record(&rig, &plan).unwrap();
            assert_eq!(rig.read(), expected, "{name}");
        }
        let own = Filtered::new(&mut rig.fx);
        let mut plan =
            plan_of(&mut rig.fx, rig.view, Some(0.0), &[&own.levels(Shape::Full, 0.0, 1.0)]);
        rig.fx.remove_shader(own.level).unwrap();
        let refused = rig.fx.bind_plan(&mut plan, &[]);
        assert!(matches!(refused, Err(Error::PlanResourceRemoved { resource: "shader", .. })));
    });
}

#[test]
fn an_image_that_does_not_fit_is_refused_by_name_and_another_can_be_given() {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, support::renderer(gpu, 1), versatile(image_info(RGBA8, SIZE)));
        let effects: [&dyn Effect; 2] = [&wave(), &Blur::new(6.0)];
        let expected = rig.picture(&Picture::busy(SIZE), 0.0, &effects);
        let mut plan = plan_of(&mut rig.fx, rig.view, Some(0.0), &effects);
        let places = |name| -> Vec<_> {
            (0..plan.images().len()).filter(|&it| plan.images()[it].name() == name).collect()
        };
        let (copy, scratch) = (places("screen copy")[0], places("scratch image"));
        let info = graph::info_for(&plan.images()[copy]);
        let large = vk::Extent3D { width: 200, height: 200, depth: 1 };
        let images = [
            info.extent(vk::Extent3D { width: SIZE.x - 1, ..large }),
            info.format(vk::Format::B8G8R8A8_UNORM),
            info.samples(vk::SampleCountFlags::TYPE_4),
            info.usage(Usage::SAMPLED),
            info.extent(large),
            graph::info_for(&plan.images()[scratch[0]]).extent(large),
        ]
        .map(|info| Image::new(gpu, info).unwrap());
        let [narrow, bgra, multisampled, only_sampled, fitting, half_floats] =
            images.each_ref().map(|image| graph::register(&mut rig.fx, image));
        let target = graph::register(&mut rig.fx, &rig.image);
        let mut refusal = |supplied: &[_]| rig.fx.bind_plan(&mut plan, supplied).unwrap_err();

        let too_small = refusal(&[(copy, narrow)]);
        assert!(matches!(too_small, Error::ImageTooSmall { .. }));
        assert_eq!(too_small.to_string(), "the screen copy must be at least 160x96, not 159x200");
        assert!(matches!(refusal(&[(copy, bgra)]), Error::WrongImageFormat { .. }));
        assert!(matches!(refusal(&[(copy, multisampled)]), Error::WrongImageSamples { .. }));
        let unusable = refusal(&[(copy, only_sampled)]);
        assert!(matches!(unusable, Error::MissingUsage { usage: Usage::TRANSFER_DST, .. }));
        assert!(matches!(refusal(&[(0, fitting)]), Error::NotTransient { index: 0, .. }));
        assert!(matches!(refusal(&[(99, fitting)]), Error::NotTransient { index: 99, .. }));
        assert!(matches!(refusal(&[(copy, TransientId::default())]), Error::InvalidHandle { .. }));
        assert!(matches!(refusal(&[(copy, fitting); 2]), Error::SuppliedTwice { .. }));
        assert!(matches!(refusal(&[(copy, target)]), Error::ImageInUse { other: "target", .. }));
        let shared = refusal(&[(scratch[0], half_floats), (scratch[1], half_floats)]);
        assert!(matches!(shared, Error::ImageInUse { .. }));

        rig.fx.bind_plan(&mut plan, &[(copy, fitting), (scratch[0], half_floats)]).unwrap();
        assert_eq!(plan.images()[copy].handle(), Some(images[4].handle));
        rig.fill(&Picture::busy(SIZE));
        record(&rig, &plan).unwrap();
        assert_eq!(rig.read(), expected);
    });
}
