//! After a warm-up, no frame of what it was given builds a pipeline.

use std::{fs, rc::Rc, sync::mpsc, thread};

use ashfx::{
    Blur, Brush, Camera, CanvasDesc, Clip, Cloak, DepthDesc, Effect, EffectInstance, Error, Facing,
    ImageState, Manga, MeshDesc, ParameterKind, Parameters, Place, Player, Rect, Renderer, Shake,
    Shockwave, Sprite, Trail, View, ViewTransform, WarmUpDesc, Whirlpool,
    ash::vk::{self, ImageUsageFlags as Usage},
    glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3},
    scene::Scene,
};
use ashfx_host::{Gpu, Image};
use support::{
    ImageExt, Picture, RGBA8, Rig, SIZE,
    busy::{SQUARE_INDICES, SQUARE_UVS, camera},
    image_info, on_gpu, repository, run,
    spy::{Spy, watched_device},
    texture,
};

use crate::reactive_mask::Mask;

const DEPTH: ImageState = ImageState::DEPTH_ATTACHMENT;
const MIDDLE: Vec2 = vec2(80.0, 48.0);

struct Dice(u64);

impl Dice {
    fn within(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(2_862_933_555_777_941_757).wrapping_add(3_037_000_493);
        low + (high - low) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.within(0.0, choices.len() as f32) as usize]
    }

    fn point(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.within(-reach, reach)))
    }

    fn camera(&mut self) -> Camera {
        let eye = self.point(1.0).normalize() * self.pick(&[0.5, 2.0, 8.0, 30.0]);
        Camera::look_at(eye, self.point(0.3), 0.9, 160.0 / 96.0)
    }

    fn facing(&mut self) -> Facing {
        self.pick(&[
            Facing::Camera,
            Facing::Camera,
            Facing::Upright(Vec3::Y),
            Facing::Plane(Vec3::Y),
        ])
    }

    fn place(&mut self, has_camera: bool) -> Place {
        let place = match has_camera && self.pick(&[true, true, false]) {
            true => Place::in_world(self.point(1.0)).facing(self.facing()),
            false => Place::at(MIDDLE + self.point(40.0).truncate()),
        };
        place.scale(self.pick(&[0.1, 0.4, 1.0, 3.0])).rotation(self.pick(&[0.0, 0.7]))
    }

    /// For a parameter: 0, an end of its range or something between.
    fn value(&mut self, parameter: &ashfx::Parameter) -> Vec<f64> {
        let (low, high) = (*parameter.range().start() as f32, *parameter.range().end() as f32);
        let between = self.within(low, high);
        let number = self.pick(&[low, high, between, 0f32.clamp(low, high)]);
        let is_whole = parameter.kind() == ParameterKind::Whole;
        let number = f64::from(if is_whole { number.round().min(16.0) } else { number });
        vec![number; parameter.kind().components() * parameter.count()]
    }
}

fn watched_rig(gpu: &Rc<Gpu>, info: vk::ImageCreateInfo<'static>) -> Rig {
    let device = watched_device(gpu);
    let desc = ashfx::RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 1);
    // SAFETY: the device outlives the renderer, and each frame is waited for.
    Rig::of(gpu, unsafe { Renderer::new(desc) }.unwrap(), info)
}

/// Gives the rig's target a depth buffer that can be read, and its view a camera.
fn add_depth(rig: &mut Rig) -> Image {
    let (format, usage) =
        (vk::Format::D32_SFLOAT, Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED);
    let depth = Image::new(&rig.gpu, Image::info(format, SIZE).usage(usage)).unwrap();
    // SAFETY: `run` is recording, and any image can leave `UNDEFINED`.
    run(&rig.gpu, |commands| unsafe {
        depth.transition(commands, vk::ImageAspectFlags::DEPTH, ImageState::UNDEFINED, DEPTH);
    });
    rig.retarget(|desc| desc.depth(DepthDesc::new(depth.handle, format, usage)));
    rig.view = rig.view.camera(camera()).depth_states(DEPTH, DEPTH);
    depth
}

fn stock_clip(fx: &mut Renderer, name: &str) -> Clip {
    Clip::load(fx, repository(&format!("clips/{name}.toml"))).unwrap()
}

fn stock_names() -> Vec<String> {
    let files = fs::read_dir(repository("clips")).unwrap().map(|entry| entry.unwrap().file_name());
    let name = |file: std::ffi::OsString| Some(file.to_str()?.strip_suffix(".toml")?.to_owned());
    let mut names: Vec<_> = files.filter_map(name).collect();
    names.sort();
    names
}

/// What a frame makes, but for its descriptor sets and the room for its data.
fn objects_made() -> usize {
    Spy::calls(&["CreateGraphics", "CreateImage", "CreateRenderPass", "CreateFramebuffer"]) as usize
}

/// Fires `clips` over each other in each of so many frames, none of which may make anything.
fn play_at_random(rig: &mut Rig, clips: &[&Clip], has_camera: bool, frames: u32) {
    let (mut dice, view, made) = (Dice(frames.into()), rig.view, objects_made());
    let mut draws = 0;
    for frame in 0..frames {
        let (now, mut player) = (10.0 * f64::from(frame + 1), Player::new());
        for _ in 0..dice.pick(&[1, 2, 4]) {
            let clip = dice.pick(clips);
            let age = f64::from(dice.within(0.0, 1.0).powi(2)) * clip.duration();
            let playback = player.fire_clip(now - age, clip, dice.place(has_camera)).unwrap();
            for parameter in clip.parameters().iter().filter(|it| it.default_value().is_some()) {
                if dice.pick(&[true, false, false]) {
                    player
                        .set_parameter(playback, parameter.name(), &dice.value(parameter))
                        .unwrap();
                }
            }
        }
        rig.view = if has_camera { view.camera(dice.camera()) } else { view };
        let stats = rig.draw(now, &[&player]);
        assert!(player.failures().is_empty());
        assert_eq!((stats.built_pipelines, objects_made()), (0, made), "frame {frame}");
        draws += stats.draws;
    }
    assert!(draws > frames / 2);
    rig.view = view;
}

#[test]
fn three_stock_clips_take_few_pipelines() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let flat = rig.view;
        let pair = ["explosion", "heavy-hit"].map(|name| stock_clip(&mut rig.fx, name));
        let names = stock_names();
        let clips: Vec<_> = names.iter().map(|name| stock_clip(&mut rig.fx, name)).collect();
        let count = |fx: &mut Renderer, view: View, third: &Clip| {
            let desc = WarmUpDesc::new(view).clip(&pair[0]).clip(&pair[1]).clip(third);
            fx.warm_up(&desc).unwrap().left()
        };
        let flat = |third: &Clip| (!third.needs_camera()).then(|| count(&mut rig.fx, flat, third));
        let flat: Vec<_> = clips.iter().map(flat).collect();
        let _depth = add_depth(&mut rig);
        let deep: Vec<_> = clips.iter().map(|third| count(&mut rig.fx, rig.view, third)).collect();
        let rows = || names.iter().zip(flat.iter().zip(&deep));
        rows().for_each(|(name, (flat, deep))| println!("{name}: {flat:?} flat, {deep} in 3D"));
        for (name, (flat, deep)) in rows() {
            let most = match name.as_str() {
                // On this target a blur converts colours, and has ten filters for its range of sigmas.
                "frosted-panel" => 31,
                // Each has several kinds of emitter beside its quads or ribbons.
                "projectile" => 34,
                "waterfall" => 35,
                "shield" => 37,
                "portal" => 38,
                _ => 30,
            };
            assert!(flat.is_none_or(|flat| flat > 5 && flat < *deep) && *deep <= most, "{name}");
        }
    });
}

#[test]
fn stock_clips_make_nothing_after_their_warm_up() {
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, image_info(RGBA8, SIZE));
        let _depth = add_depth(&mut rig);
        let mut earlier = None;
        for name in stock_names() {
            println!("{name}");
            let clip = stock_clip(&mut rig.fx, &name);
            let earlier = earlier.replace(clip.clone()).unwrap_or(clip.clone());
            let desc = WarmUpDesc::new(rig.view).clip(&clip).clip(&earlier);
            rig.fx.warm_up(&desc).unwrap().build(usize::MAX).unwrap();
            play_at_random(&mut rig, &[&clip, &clip, &earlier], true, 24);
        }
    });
}

#[test]
fn it_covers_a_reactive_mask_and_the_blend_image() {
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, image_info(RGBA8, SIZE));
        let clips = ["explosion", "heavy-hit"].map(|name| stock_clip(&mut rig.fx, name));
        let mask = Mask::new(&mut rig);
        rig.view = mask.lend(rig.view);
        let desc = clips.iter().fold(WarmUpDesc::new(rig.view), WarmUpDesc::clip);
        rig.fx.warm_up(&desc).unwrap().build(usize::MAX).unwrap();
        play_at_random(&mut rig, &clips.each_ref(), false, 12);

        let hdr10 = image_info(vk::Format::A2B10G10R10_UNORM_PACK32, SIZE);
        let mut rig = watched_rig(gpu, hdr10);
        rig.retarget(|desc| desc.hdr10(true));
        rig.view = rig.view.camera(camera());
        let clip = stock_clip(&mut rig.fx, "explosion");
        rig.fx.warm_up(&WarmUpDesc::new(rig.view).clip(&clip)).unwrap().build(usize::MAX).unwrap();
        play_at_random(&mut rig, &[&clip], true, 12);
    });
}

#[test]
fn built_in_effects_make_nothing_after_their_warm_up() {
    on_gpu(|gpu| {
        // With the library's own depth buffer, which only some of the frames have.
        let mut rig = watched_rig(gpu, image_info(RGBA8, SIZE));
        let view = rig.view.camera(camera()).transform(ViewTransform::IDENTITY);
        let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::new(24, 20))).unwrap();
        let corners = SQUARE_UVS.map(|uv| (uv - 0.5).extend(0.0));
        let square = MeshDesc::new(&corners, &SQUARE_UVS, &SQUARE_INDICES).normals(&[Vec3::Z; 4]);
        let mesh = rig.fx.add_mesh(&square).unwrap();
        let picture = texture(&mut rig.fx, &Picture::busy(UVec2::new(16, 8)));
        let effects: [EffectInstance; 9] = [
            Shockwave::new(MIDDLE, 80.0).into(),
            Cloak::new(MIDDLE, vec2(40.0, 60.0)).into(),
            Cloak::on_mesh(mesh, Mat4::from_scale(vec3(-2.0, 2.0, 2.0))).into(),
            Manga::new(1.0).rect(Rect::new(0.0, 0.0, 90.0, 50.0)).into(),
            Whirlpool::new(Vec3::ZERO, Vec2::splat(8.0)).cells(4).into(),
            Trail::new(canvas, Rect::new(60.0, 30.0, 48.0, 40.0)).into(),
            Blur::new(3.0).into(),
            Shake::new(4.0).into(),
            Sprite::new(MIDDLE, vec2(30.0, 20.0)).sprite(picture).into(),
        ];
        let desc = effects.iter().cloned().fold(WarmUpDesc::new(view), WarmUpDesc::instance);
        let warm_up = rig.fx.warm_up(&desc).unwrap();
        println!("{} pipelines", warm_up.left());
        warm_up.build(usize::MAX).unwrap();

        let (mut dice, made) = (Dice(7), objects_made());
        for number in 0..80 {
            let turned = ViewTransform::IDENTITY.with_rotation(0.2).with_scale(0.7);
            let transform = dice.pick(&[ViewTransform::IDENTITY, turned]);
            rig.view = view.camera(dice.camera()).transform(transform);
            let stats = rig.frame(0.05 * f64::from(number), |frame| {
                for _ in 0..4 {
                    let mut effect = dice.pick(&effects.each_ref()).clone();
                    for parameter in effect.parameters() {
                        let is_number = parameter.kind() != ParameterKind::Toggle
                            && parameter.choices().len() == 0
                            && effect.get(parameter.name()).is_some()
                            // It is refused beyond the end of its grid.
                            && parameter.name() != "first_frame";
                        if parameter.name() == "position" && dice.pick(&[true, false]) {
                            effect.set("position", &dice.point(1.0).as_dvec3().to_array()).unwrap();
                        } else if is_number && dice.pick(&[true, false, false, false]) {
                            effect.set(parameter.name(), &dice.value(&parameter)).unwrap();
                        }
                    }
                    match effect.typed::<Trail>() {
                        Some(trail) => frame.draw(&trail.brushes(&[Brush::at(MIDDLE)])),
                        None => frame.draw(&dice.facing().of(effect)),
                    }
                    .unwrap();
                }
            });
            assert_eq!((stats.built_pipelines, objects_made()), (0, made), "frame {number}");
        }
    });
}

#[test]
fn a_scene_makes_nothing_after_its_warm_up() {
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, image_info(RGBA8, SIZE));
        let text = "version = 1\nsize = [160, 96]
            [[effect]]
            kind = 'trail'
            rect = [10, 10, 30, 50]
            brush_path = [[2, 16, 24], [3, 34, 24]]
            [[effect]]
            kind = 'cloak'
            center = [100, 50]
            size = [30, 45]
            progress = { keys = [[1, 0], [3, 1]] }
            [[effect]]
            kind = 'clip'
            clip = 'low-health.toml'
            start = 2";
        let mut scene = Scene::parse(&mut rig.fx, text, repository("clips/scene.toml")).unwrap();
        let desc = WarmUpDesc::new(rig.view).effect(scene.background()).scene(&scene).unwrap();
        rig.fx.warm_up(&desc).unwrap().build(usize::MAX).unwrap();
        drop(desc);
        let made = objects_made();
        for step in 0..16 {
            scene.set_time(0.25 * f64::from(step)).unwrap();
            rig.scene(&scene);
        }
        assert_eq!(objects_made(), made);
    });
}

#[test]
fn a_warm_up_leaves_no_trace_in_the_picture() {
    on_gpu(|gpu| {
        let [plain, warmed] = [false, true].map(|warms_up| {
            let mut rig = Rig::new(gpu);
            let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::new(24, 20))).unwrap();
            let trail = Trail::new(canvas, Rect::new(60.0, 30.0, 48.0, 40.0));
            rig.draw(0.1, &[&trail.brushes(&[Brush::at(MIDDLE)])]);
            if warms_up {
                drop(rig.fx.warm_up(&WarmUpDesc::new(rig.view).instance(trail)).unwrap());
            }
            rig.picture(&Picture::busy(SIZE), 0.12, &[&trail])
        });
        assert_ne!(plain, Picture::busy(SIZE));
        assert_eq!(plain, warmed);
    });
}

#[test]
fn it_builds_a_few_at_a_time_and_frames_count_what_is_missing() {
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, image_info(RGBA8, SIZE));
        let wave = Shockwave::new(MIDDLE, 80.0);
        let desc = WarmUpDesc::new(rig.view).effect(&wave);
        let warm_up = rig.fx.warm_up(&desc).unwrap();
        let (all, built) = (warm_up.left(), || Spy::calls(&["CreateGraphics"]) as usize);
        assert!(all > 3 && built() == 0);
        assert_eq!((warm_up.build(0).unwrap(), built()), (all, 0));
        assert_eq!((warm_up.build(3).unwrap(), built()), (all - 3, 3));
        // A second one finds only what the first has yet to build.
        assert_eq!(rig.fx.warm_up(&desc).unwrap().left(), all - 3);

        let counts = [(); 2].map(|()| rig.draw(0.0, &[&wave, &Manga::new(1.0)]).built_pipelines);
        assert_eq!(counts, [1, 0]);
        assert_eq!(warm_up.build(all).unwrap(), 0);
        assert_eq!(rig.draw(0.0, &[&wave.rim(1.0)]).built_pipelines, 0);
    });
}

#[test]
fn other_threads_build_while_the_renderer_draws() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let clip = stock_clip(&mut rig.fx, "heavy-hit");
        let warm_up = rig.fx.warm_up(&WarmUpDesc::new(rig.view).clip(&clip)).unwrap();
        let mut player = Player::new();
        player.fire_clip(0.0, &clip, Place::at(MIDDLE)).unwrap();
        thread::scope(|scope| {
            let threads = [(); 2].map(|()| scope.spawn(|| warm_up.build(usize::MAX).unwrap()));
            // These frames race the threads for one of the pipelines.
            while rig.draw(0.5, &[&player]).draws > 0 && !threads.iter().all(|it| it.is_finished())
            {
            }
        });
        assert_eq!(warm_up.left(), 0);
        assert_eq!(rig.draw(0.05, &[&player]).built_pipelines, 0);
        assert_eq!(rig.fx.warm_up(&WarmUpDesc::new(rig.view).clip(&clip)).unwrap().left(), 0);
    });
}

#[test]
fn it_outlives_its_shaders_its_renderer_and_the_device() {
    let (sender, receiver) = mpsc::channel();
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, image_info(RGBA8, SIZE));
        let clip = stock_clip(&mut rig.fx, "glitch");
        let warm_up = rig.fx.warm_up(&WarmUpDesc::new(rig.view).clip(&clip)).unwrap();
        assert!(warm_up.build(1).unwrap() > 0);
        clip.unload(&mut rig.fx);
        assert_eq!((warm_up.build(99).unwrap(), Spy::calls(&["CreateGraphics"])), (0, 1));

        let mut rig = Rig::new(gpu);
        let wave = Shockwave::new(MIDDLE, 80.0);
        let [racing, late] =
            [(); 2].map(|()| rig.fx.warm_up(&WarmUpDesc::new(rig.view).effect(&wave)).unwrap());
        late.build(1).unwrap();
        let builder = thread::spawn(move || racing.build(usize::MAX));
        drop(rig);
        assert!(matches!(builder.join().unwrap(), Ok(0) | Err(Error::RendererDropped)));
        sender.send(late).unwrap();
    });
    let late = receiver.recv().unwrap();
    let left = late.left();
    assert!(matches!(late.build(1), Err(Error::RendererDropped)));
    assert!(left > 0 && late.left() == left);
}

#[test]
fn what_cannot_be_drawn_in_the_view_is_refused_by_name() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let clip = stock_clip(&mut rig.fx, "glitch");
        let gone = texture(&mut rig.fx, &Picture::busy(UVec2::ONE));
        rig.fx.remove_texture(gone).unwrap();
        let desc = WarmUpDesc::new;
        let water = Whirlpool::new(Vec3::ZERO, Vec2::ONE);
        let error = rig.fx.warm_up(&desc(rig.view).instance(water)).unwrap_err();
        assert!(matches!(error, Error::MissingCamera), "{error}");
        let sprite: &dyn Effect = &Sprite::new(MIDDLE, MIDDLE).sprite(gone);
        let error = rig.fx.warm_up(&desc(rig.view).effect(sprite)).unwrap_err();
        assert!(matches!(error, Error::InvalidHandle { parameter: "sprite", .. }), "{error}");

        let old_view = rig.view;
        let (handle, extent) = (rig.image.handle, rig.image.extent());
        rig.retarget(|_| ashfx::TargetDesc::new(handle, RGBA8, extent, Usage::COLOR_ATTACHMENT));
        let error = rig.fx.warm_up(&desc(old_view)).unwrap_err();
        assert!(matches!(error, Error::InvalidHandle { parameter: "target", .. }), "{error}");
        let error = rig.fx.warm_up(&desc(rig.view).clip(&clip)).unwrap_err();
        assert!(matches!(error, Error::MissingUsage { .. }), "{error}");
        clip.clone().unload(&mut rig.fx);
        let error = rig.fx.warm_up(&desc(rig.view).clip(&clip)).unwrap_err();
        assert!(matches!(error, Error::InvalidHandle { parameter: "clip", .. }), "{error}");
    });
}
