//! One effect of a clip, with the tracks that drive it. All playbacks draw through the one instance.

use super::{
    arguments::{Inputs, Usage, texture_at},
    brushes::TrailPast,
    keyframes::Keyframes,
    layer::{Layer, Slot},
    loaded::Moment,
    place::Stage,
    script::{Cues, Ending, Head, Script, ScriptedEffect, Setting},
    track::{Role, Source, Track},
};
use crate::{
    builtin::Manga,
    draw::Painter,
    effect::{Parameter, ParameterKind, Parameters, StockTexture},
    error::{Error, Result},
    handle::TextureId,
    resources::CanvasDesc,
};

/// What an effect is placed by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Footing {
    /// It covers the viewport, wherever its clip is.
    Screen,
    Flat,
    World,
}

#[derive(Debug)]
pub(super) struct Timeline {
    layer: Layer,
    pub tracks: Vec<Track>,
    /// A parameter of the instance, and the texture of the arguments that it takes.
    textures: Vec<(usize, usize)>,
    during: [f64; 2],
    pub footing: Footing,
    pub is_manga: bool,
    /// A manga frame's `focus`, where the clip leaves it to follow its origin.
    free_focus: Option<usize>,
}

impl Timeline {
    /// `layer` has its mesh and brushes. It gets its values here.
    pub fn new(
        layer: Layer,
        effect: &ScriptedEffect,
        script: &Script,
        inputs: &mut Inputs,
        textures: &[TextureId],
    ) -> Result<Self> {
        let during = effect.cues.during.unwrap_or([0.0, script.head.duration]);
        Cues::check_during(during)?;
        layer.brushes.iter().try_for_each(|scripted| scripted.brush().check())?;
        let is_manga = layer.instance.typed::<Manga>().is_some();
        let has_focus = effect.settings.iter().any(|(name, _)| name == "focus");
        let mut this = Self {
            free_focus: layer.instance.find("focus").ok().filter(|_| is_manga && !has_focus),
            layer,
            tracks: Vec::new(),
            textures: Vec::new(),
            during,
            footing: Footing::Screen,
            is_manga,
        };
        for (name, setting) in &effect.settings {
            this.apply(name, setting, script, inputs, textures)?;
        }
        effect.cues.flashes.iter().try_for_each(|name| this.cast(name, Role::Flash))?;
        effect.cues.shakes.iter().try_for_each(|name| this.cast(name, Role::Shake))?;
        if is_manga {
            this.cast_manga(script.head.duration)?;
        }

        let mut value = Vec::new();
        for track in &this.tracks {
            track.evaluate(0.0, &inputs.defaults, &mut value);
            this.layer.store(track.slot, &value);
        }
        if this.layer.instance.needs().camera {
            this.footing = Footing::World;
        } else if ["size", "rect"].iter().any(|name| this.layer.get(name).is_some()) {
            this.footing = Footing::Flat;
        }
        Ok(this)
    }

    fn apply(
        &mut self,
        name: &str,
        setting: &Setting,
        script: &Script,
        inputs: &mut Inputs,
        textures: &[TextureId],
    ) -> Result<()> {
        let (slot, parameter) = self.layer.find(name)?;
        let mut connect = |input: &String, usage| {
            let known = || script.inputs.iter().map(|it| it.name.clone()).collect();
            let unknown = || Error::UnknownParameter { parameter: input.clone(), known: known() };
            let input = script.inputs.iter().find(|it| it.name == *input).ok_or_else(unknown)?;
            inputs.connect(input, &parameter, usage, textures)
        };
        let source = match (setting, slot) {
            (Setting::Value(value), _) => return self.layer.set(name, value),
            (Setting::Texture(number), _) => {
                return self.layer.set_texture(name, texture_at(textures, *number)?);
            }
            (Setting::Input(input), Slot::Instance(index))
                if parameter.kind() == ParameterKind::Texture =>
            {
                self.textures.push((index, connect(input, Usage::AsValue)?.start));
                return Ok(());
            }
            (Setting::Input(input), _) => Source::Argument(connect(input, Usage::AsValue)?),
            (Setting::Keyframes(keyframes), _) => {
                keyframes.check(&parameter)?;
                let factor = keyframes.times.as_ref().map(|input| connect(input, Usage::AsFactor));
                Source::Keyframes { keyframes: keyframes.clone(), factor: factor.transpose()? }
            }
        };
        self.tracks.push(Track { slot, accepts: parameter.accepts, source, role: Role::Plain });
        Ok(())
    }

    /// Gives a parameter a role, and with that a track, since it must come back after it was 0.
    fn cast(&mut self, name: &str, role: Role) -> Result<()> {
        let (slot, Parameter { accepts, .. }) = self.layer.find(name)?;
        let cannot = || Error::invalid(name, "set, and able to be 0, to flash or to shake");
        accepts.check(name, &vec![0.0; accepts.numbers()]).map_err(|_| cannot())?;
        match self.tracks.iter_mut().find(|track| track.slot == slot) {
            Some(track) => track.role = role,
            None => {
                let keyframes = Keyframes::constant(self.layer.get(name).ok_or_else(cannot)?);
                let source = Source::Keyframes { keyframes, factor: None };
                self.tracks.push(Track { slot, accepts, source, role });
            }
        }
        Ok(())
    }

    fn cast_manga(&mut self, duration: f64) -> Result<()> {
        let [mut start, mut end] = [self.during[0].max(0.0), self.during[1].min(duration)];
        if let Some(Keyframes { keys, loops: false, .. }) = self.keyframes("impact")
            && let [(first, _), .., (last, _)] = keys[..]
        {
            [start, end] = [start.max(first), end.min(last)];
        }
        self.cast("impact", Role::Impact([start, end]))?;
        self.cast("flash_strength", Role::Glare)?;
        self.cast("shake_strength", Role::Shake)?;
        self.cast("zoom_strength", Role::Shake)
    }

    /// Those of a parameter that nothing multiplies.
    fn keyframes(&self, name: &str) -> Option<&Keyframes> {
        let slot = Slot::Instance(self.layer.instance.find(name).ok()?);
        match &self.tracks.iter().find(|track| track.slot == slot)?.source {
            Source::Keyframes { keyframes, factor: None } => Some(keyframes),
            _ => None,
        }
    }

    /// Whether it is drawn at `time` in a clip of `duration`. A clip that holds keeps its last look.
    pub fn shows_at(&self, time: f64, duration: f64) -> bool {
        let [start, end] = self.during;
        start <= time && (time < end || (end >= duration && start < end))
    }

    pub fn ever_shows(&self) -> bool {
        self.during[0] < self.during[1]
    }

    /// It is the clip's effect of this `number`. `value` is only for its memory.
    pub fn draw(
        &mut self,
        painter: &mut Painter<'_>,
        (head, number): (&Head, usize),
        moment: &Moment<'_>,
        stage: &Stage,
        value: &mut Vec<f64>,
    ) -> Result<()> {
        let Some(nest) = stage.nest(self.footing) else { return Ok(()) };
        for track in &self.tracks {
            let gentleness = (moment.comfort, moment.is_dark);
            track.evaluate_gently(stage.time, moment.arguments, gentleness, value);
            self.layer.store(track.slot, value);
        }
        self.layer.apply_pose()?;
        self.set_textures(painter, moment)?;
        let instance = &mut self.layer.instance;
        if let Some(index) = self.free_focus {
            instance.store(index, &stage.focus.as_dvec2().to_array());
        }
        let mut past = TrailPast::default();
        if let Some(size) = self.layer.resolution
            && let Some(format) = instance.needs().canvas
        {
            let resources = &mut *painter.resources;
            let (tenant, desc) = ((moment.playback, number), CanvasDesc::new(size).format(format));
            instance.set_canvas(resources.leases.lend(&mut resources.canvases, tenant, desc)?)?;
            let period = (head.ending == Ending::Loop).then_some(head.duration);
            past = TrailPast { rect: self.keyframes("rect"), period };
        }
        painter.nested(&nest, |painter| self.layer.draw(painter, past))
    }

    fn set_textures(&mut self, painter: &Painter<'_>, moment: &Moment<'_>) -> Result<()> {
        let Layer { instance, has_stand_ins, .. } = &mut self.layer;
        for &(index, argument) in &self.textures {
            let stand_in = || {
                let stock = StockTexture::standing_in_for(instance.described()[index].name());
                has_stand_ins.then(|| painter.stock_texture(stock))
            };
            match moment.arguments.textures[argument].or_else(stand_in) {
                Some(texture) => instance.set_texture_at(index, texture)?,
                None => instance.reset_at(index)?,
            }
        }
        Ok(())
    }
}
