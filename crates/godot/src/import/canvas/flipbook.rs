//! `AnimatedSprite2D`, with its `SpriteFrames`.

use toml::Value as Toml;

use super::{set_unless, sprite::middle};
use crate::import::{Importer, Layer, Node, Result, Value, numbers, table, textures::Texture};

/// The most frames of one animation, and the most changes of frame that a track makes.
const MAX_FRAMES: usize = 1024;

/// Which frame shows from each time on. The last entry marks the end.
pub(super) struct Reel {
    pub steps: Vec<(f64, usize)>,
    pub loops: bool,
}

impl Reel {
    /// Stepped keyframes, or a plain value. Where `of_frame` gives none, the one before holds.
    pub fn keys(&self, of_frame: impl Fn(usize) -> Option<Toml>) -> Option<Toml> {
        let mut keys: Vec<(f64, Toml)> = Vec::new();
        for &(time, frame) in &self.steps {
            let value = of_frame(frame).filter(|it| keys.last().is_none_or(|last| last.1 != *it));
            keys.extend(value.map(|it| (if keys.is_empty() { 0.0 } else { time }, it)));
        }
        let ((time, last), &(end, _)) = (keys.last()?.clone(), self.steps.last()?);
        if keys.len() == 1 {
            return Some(last);
        }
        keys.extend((end > time).then_some((end, last)));
        let keys: Vec<_> = keys.into_iter().map(|(time, it)| vec![time.into(), it]).collect();
        let loops = self.loops.then(|| ("loop", true.into()));
        Some(table([("keys", keys.into()), ("easing", "step".into())].into_iter().chain(loops)))
    }

    /// Plays frames of these `seconds` from `start`, whose fraction is how far that frame has got.
    fn playing(seconds: &[f64], start: f64, loops: bool) -> Self {
        let (first, count) = (start as usize, seconds.len());
        let last = if loops { first + count } else { count - 1 };
        let mut steps = Vec::new();
        let mut time = -start.fract() * seconds[first];
        for frame in (first..=last).map(|it| it % count) {
            steps.push((time.max(0.0), frame));
            time += seconds[frame];
        }
        steps.push((if loops { seconds.iter().sum() } else { time }, last % count));
        Self { steps, loops }
    }

    /// Follows `frame`, which is a number or its keyframes.
    fn following(frame: &Toml, count: usize) -> Self {
        let whole = |frame: f64| (frame as usize).min(count - 1);
        let Some(keys) = frame.get("keys").and_then(Toml::as_array) else {
            return Self {
                steps: vec![(0.0, whole(frame.as_float().unwrap_or(0.0)))],
                loops: false,
            };
        };
        let point =
            |key: &Toml| [0, 1].map(|it| key.get(it).and_then(Toml::as_float).unwrap_or(0.0));
        let mut steps = Vec::new();
        for (index, key) in keys.iter().enumerate() {
            let ([time, from], [next, to]) =
                (point(key), point(keys.get(index + 1).unwrap_or(key)));
            steps.push((time, whole(from)));
            if frame.get("easing").is_some() || key.get(2).is_some() || steps.len() > MAX_FRAMES {
                continue;
            }
            // A straight line changes the frame at each whole number that it crosses.
            let mut shown = whole(from);
            while shown != whole(to) {
                let crossed = if to > from { shown + 1 } else { shown };
                shown = if to > from { crossed } else { crossed - 1 };
                steps.push((time + (next - time) * (crossed as f64 - from) / (to - from), shown));
            }
        }
        Self { steps, loops: frame.get("loop").is_some() }
    }
}

impl Importer {
    /// A layer for each file that its frames come from. Each has no size while another shows.
    pub(super) fn animated_sprite(&mut self, node: &Node) -> Result<Vec<Layer>> {
        let (textures, reel) = self.frames(node)?;
        let mut files: Vec<&Texture> = Vec::new();
        for texture in reel.steps.iter().filter_map(|it| textures.get(it.1)?.as_ref()) {
            if files.iter().all(|it| it.value != texture.value) {
                files.push(texture);
            }
        }
        Ok(files.iter().map(|file| self.frames_in(file, node, &textures, &reel)).collect())
    }

    fn frames_in(
        &self,
        file: &Texture,
        node: &Node,
        all: &[Option<Texture>],
        reel: &Reel,
    ) -> Layer {
        let own = |frame: usize| all[frame].as_ref().filter(|it| it.value == file.value);
        let is_centered = node.object.flag("centered", true);
        let center = |it: &Texture, offset| numbers(&middle(it, it.size, is_centered, offset));
        let offset = node.object.vector("offset", [0.0; 2]);
        let center = match reel.keys(|frame| Some(center(own(frame)?, offset))) {
            Some(keys @ Toml::Table(_)) => keys,
            _ => self.animated(node, "offset", Value::Numbers(vec![0.0; 2]), |offset| {
                center(file, offset.vector([0.0; 2]))
            }),
        };
        let size = reel.keys(|frame| Some(numbers(&own(frame).map_or([0.0; 2], |it| it.size))));
        let cell = |it: &Texture| numbers(&it.part([0.0, 0.0, it.size[0], it.size[1]]));
        let whole = numbers(&[0.0, 0.0, file.sheet[0], file.sheet[1]]);
        let cell = reel.keys(|frame| own(frame).map(cell)).unwrap_or(whole.clone());

        let mut layer = self.flat_layer(node, None);
        layer.set("sprite", file.value.clone()).set("size", size.unwrap_or(numbers(&file.size)));
        set_unless(&mut layer, "center", center, numbers(&[0.0; 2]));
        set_unless(&mut layer, "cell", cell, whole);
        layer
    }

    /// The frames of the animation that it shows, and when each does.
    fn frames(&mut self, node: &Node) -> Result<(Vec<Option<Texture>>, Reel)> {
        let object = &node.object;
        let library = object.resource("sprite_frames");
        if let Some(library) = library.filter(|it| it.problem.is_some()) {
            self.read(library)?;
            self.leave_out(node, "frames in a binary file");
        }
        let animations = library.map_or(&[][..], |it| it.list("animations"));
        let named = |name: Option<&str>| {
            animations
                .iter()
                .find(|it| name.is_some() && it.get("name").and_then(Value::text) == name)
        };
        let saved = named(object.text("animation").or(Some("default"))).or(animations.first());
        let played = named(self.animation.as_deref()).or(named(object.text("autoplay")));
        let animation = played.or(saved).unwrap_or(&Value::Null);
        let frames = animation.get("frames").map_or(&[][..], Value::list);
        if frames.len() > MAX_FRAMES {
            return Err(object.error(format!("an animation may have at most {MAX_FRAMES} frames")));
        }
        let mut textures = Vec::new();
        for frame in frames {
            textures.push(match frame.get("texture").unwrap_or(frame).resource() {
                Some(texture) => self.canvas_texture(node, texture)?,
                None => None,
            });
        }
        if frames.is_empty() {
            return Ok((textures, Reel { steps: Vec::new(), loops: false }));
        }

        let number =
            |of: &Value, key, default| of.get(key).and_then(Value::number).unwrap_or(default);
        let rate = number(animation, "speed", 5.0) * object.number("speed_scale", 1.0);
        if played.is_none() || rate <= 0.0 || self.is_animated(object, "frame") {
            if played.is_some() && rate < 0.0 {
                self.leave_out(node, "playing backwards");
            }
            return Ok((textures, Reel::following(&self.frame(node), frames.len())));
        }
        // Godot goes on from where the editor stopped, unless that was another animation or the end.
        let start = object.number("frame", 0.0) + object.number("frame_progress", 0.0);
        let resumes = played.map(std::ptr::from_ref) == saved.map(std::ptr::from_ref)
            && (0.0..frames.len() as f64).contains(&start);
        let seconds: Vec<_> =
            frames.iter().map(|it| number(it, "duration", 1.0).max(0.01) / rate).collect();
        let loops = number(animation, "loop", 1.0) != 0.0;
        Ok((textures, Reel::playing(&seconds, if resumes { start } else { 0.0 }, loops)))
    }
}
