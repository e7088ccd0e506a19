//! A layer that is ready to draw, with the tracks that drive it. All playbacks of a clip draw
//! through the one instance.

use glam::{UVec2, Vec3};

use super::{
    arguments::{Arguments, Inputs, Usage},
    group::{Group, Inherited},
    keyframes::Keyframes,
    layer::{Layer, Setting},
    parents::Parents,
    place::Space,
    pose::{PosedInstance, Slot},
    rounding::allowance,
    script::{Head, Script},
    track::{Curve, Extreme, Hazard, Moment, Track},
};
use crate::{
    draw::Painter,
    effect::{EffectInstance, OWN_PREFIX, ParameterKind, ParameterRole},
    error::{Error, Result},
    sphere::Sphere,
};

#[derive(Clone, Debug)]
pub(super) struct Timeline {
    pub values: PosedInstance,
    tracks: Vec<Track>,
    textures: Vec<TextureInput>,
    /// The parameters of a playback's own effect that would override a track, and so are unset.
    unset: Vec<usize>,
    pub during: [f64; 2],
    pub space: Space,
    pub is_opaque: bool,
    /// Whether it places itself along its path.
    pub has_path: bool,
    /// Whether it may still show after its `during`.
    pub can_linger: bool,
    pub is_group: bool,
    /// Whether it plays a clip within a clip. Its clip sets this and `parents`.
    pub plays_clip: bool,
    pub parents: Option<Box<Parents>>,
    /// The parameter that follows the clip's origin.
    pub free_focus: Option<usize>,
    /// The track of its rectangle, where that is the same in every playback.
    pub rect_track: Option<usize>,
    /// The size of the canvas that each playback borrows.
    pub borrowed_canvas: Option<UVec2>,
}

/// A texture of the effect that the game gives.
#[derive(Clone, Debug)]
struct TextureInput {
    parameter: usize,
    /// Its place among a playback's textures.
    argument: usize,
}

impl Timeline {
    /// It tells `inputs` of the clip's parameters that it uses. `during` is what its parents leave of its own.
    pub fn new(
        layer: &Layer,
        during: Option<[f64; 2]>,
        script: &Script,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let roles = layer.instance().roles();
        let free_focus = roles.find(ParameterRole::Focus).filter(|it| layer.setting(it).is_none());
        let mut this = Self {
            values: layer.values.clone(),
            tracks: Vec::new(),
            textures: Vec::new(),
            unset: Vec::new(),
            during: during.unwrap_or([0.0, script.head.duration]),
            space: Space::Screen,
            is_opaque: false,
            has_path: false,
            can_linger: false,
            is_group: layer.instance().values_as::<Group>().is_some(),
            plays_clip: false,
            parents: None,
            free_focus: free_focus.map(|name| layer.instance().find(name)).transpose()?,
            rect_track: None,
            // A scene has given its layers canvases of their own.
            borrowed_canvas: layer.resolution.filter(|_| script.head.is_placed),
        };
        for (name, setting) in &layer.settings {
            this.add_track(name, setting, script, inputs)?;
        }
        for (name, role) in roles.iter() {
            if let ParameterRole::Overrides(other) = role
                && let Some(Setting::Ramp(_)) = layer.setting(other)
            {
                this.unset.push(layer.instance().find(name)?);
            }
        }
        this.mark_hazards(layer, &script.head)?;
        this.rect_track = roles.find(ParameterRole::Rect).and_then(|name| this.fixed_track(name));

        // What the game gives is set too, as far as placing it goes.
        let defaults = Arguments::Parameters(inputs.defaults);
        this.animate(&Moment::as_authored(0.0, &defaults), &mut Vec::new())?;
        let extents = [ParameterRole::Size, ParameterRole::Rect].map(|role| roles.find(role));
        this.is_opaque = this.values.instance.needs().opaque;
        this.has_path = this.values.instance.needs().path;
        let lingers = this.lingers(&defaults, &mut Vec::new()) > 0.0;
        this.can_linger = this.has_path || lingers;
        // A stop ends an emitter, unless it says that it belongs in the outro.
        if lingers && let (None, Some([_, loop_end])) = (during, script.head.loop_span) {
            this.during[1] = loop_end;
        }
        if this.values.instance.needs().camera {
            this.space = Space::World;
        } else if this.has_path
            || extents.into_iter().flatten().any(|name| this.value_of(name).is_some())
        {
            this.space = Space::Flat;
        }
        Ok(this)
    }

    /// A plain value or a texture needs none, as the instance has it already.
    fn add_track(
        &mut self,
        name: &str,
        setting: &Setting,
        script: &Script,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let (slot, parameter) = self.values.find(name)?;
        let mut connect = |input: &String, usage| {
            let known = || script.inputs.iter().map(|it| it.name.clone()).collect();
            let unknown = || Error::UnknownParameter { parameter: input.clone(), known: known() };
            let input = script.inputs.iter().find(|it| it.name == *input).ok_or_else(unknown)?;
            inputs.connect(input, &parameter, usage)
        };
        let curve = match (setting, slot) {
            (Setting::Input(input), Slot::Instance(index))
                if parameter.kind() == ParameterKind::Texture =>
            {
                let argument = connect(input, Usage::AsValue)?.start;
                self.textures.push(TextureInput { parameter: index, argument });
                return Ok(());
            }
            (Setting::Input(input), _) => Curve::Argument(connect(input, Usage::AsValue)?),
            (Setting::Keyframes(keyframes), _) => {
                let factor = keyframes.times.as_ref().map(|input| connect(input, Usage::AsFactor));
                Curve::Keyframes { keyframes: keyframes.clone(), factor: factor.transpose()? }
            }
            (Setting::Ramp(ramp), _) => Curve::Ramp(*ramp),
            (Setting::Value(_) | Setting::Texture(_), _) => return Ok(()),
        };
        self.tracks.push(Track { slot, accepts: parameter.accepts, curve, hazard: None });
        Ok(())
    }

    /// What its effect declares wins over what the layer says.
    fn mark_hazards(&mut self, layer: &Layer, head: &Head) -> Result<()> {
        for name in &layer.cues.flashes {
            self.mark(name, Hazard::Flash, head)?;
        }
        for name in &layer.cues.shakes {
            self.mark(name, Hazard::Shake, head)?;
        }
        for (name, role) in layer.instance().roles().iter() {
            let hazard = match role {
                ParameterRole::Flash => Hazard::Flash,
                ParameterRole::Hit => Hazard::Hit { during: self.span_of(name, head) },
                ParameterRole::HitBrightness => Hazard::HitBrightness,
                ParameterRole::Shake => Hazard::Shake,
                _ => continue,
            };
            // An option that is not set does no harm.
            if layer.setting(name).is_some() || self.value_of(name).is_some() {
                self.mark(name, hazard, head)?;
            }
        }
        Ok(())
    }

    /// The parameter gets a track if it has none, since it must come back after it was 0.
    fn mark(&mut self, name: &str, hazard: Hazard, head: &Head) -> Result<()> {
        let (slot, parameter) = self.values.find(name)?;
        let accepts = parameter.accepts;
        // A user's shader may make no use of a colour's opacity.
        let has_opacity =
            accepts.kind == ParameterKind::Rgba && !parameter.name().starts_with(OWN_PREFIX);
        let hazard =
            if hazard == Hazard::Flash && has_opacity { Hazard::ColorFlash } else { hazard };
        let cannot = || Error::invalid(name, "set, and able to be 0, to flash or to shake");
        accepts.check(name, &vec![0.0; accepts.numbers()]).map_err(|_| cannot())?;
        if let Some(track) = self.tracks.iter_mut().find(|track| track.slot == slot) {
            track.hazard = Some(hazard);
            return Ok(());
        }
        let curve = if head.is_placed {
            let keyframes = Keyframes::new([(0.0, self.values.load(slot).ok_or_else(cannot)?)]);
            Curve::Keyframes { keyframes, factor: None }
        } else {
            Curve::AsGiven
        };
        self.tracks.push(Track { slot, accepts, curve, hazard: Some(hazard) });
        Ok(())
    }

    /// The time in which a parameter both shows and changes.
    fn span_of(&self, name: &str, head: &Head) -> [f64; 2] {
        let [start, end] = [self.during[0].max(0.0), self.during[1].min(head.duration)];
        if let Some(Keyframes { keys, loops: false, .. }) =
            self.fixed_track(name).and_then(|track| self.keyframes(track))
            && let [(first, _), .., (last, _)] = keys[..]
        {
            return [start.max(first), end.min(last)];
        }
        [start, end]
    }

    fn value_of(&self, name: &str) -> Option<Vec<f64>> {
        self.values.load(self.values.find(name).ok()?.0)
    }

    /// The number of a parameter's track, if that has keyframes which nothing multiplies.
    fn fixed_track(&self, name: &str) -> Option<usize> {
        let slot = Slot::Instance(self.values.instance.find(name).ok()?);
        let number = self.tracks.iter().position(|track| track.slot == slot)?;
        matches!(self.tracks[number].curve, Curve::Keyframes { factor: None, .. }).then_some(number)
    }

    pub fn keyframes(&self, track: usize) -> Option<&Keyframes> {
        match &self.tracks[track].curve {
            Curve::Keyframes { keyframes, .. } => Some(keyframes),
            _ => None,
        }
    }

    /// Whether it is drawn at `time` in a clip of `duration`. A clip that holds keeps its last look.
    pub fn shows_at(&self, time: f64, duration: f64) -> bool {
        let [start, end] = self.during;
        let time = time + allowance(end - start);
        start <= time && (time < end || (end >= duration && start < end))
    }

    pub fn ever_shows(&self) -> bool {
        self.during[0] < self.during[1]
    }

    /// In the longest value of its tracks.
    pub fn most_numbers(&self) -> usize {
        self.tracks.iter().map(|track| track.accepts.numbers()).max().unwrap_or(0)
    }

    pub fn has_hit(&self) -> bool {
        self.tracks.iter().any(|track| matches!(track.hazard, Some(Hazard::Hit { .. })))
    }

    /// Whether some parameter of it flashes or shakes, and so fades with distance.
    pub fn has_hazard(&self) -> bool {
        self.tracks.iter().any(|track| track.hazard.is_some())
    }

    /// With the values that it was last given.
    pub fn instance(&self) -> &EffectInstance {
        &self.values.instance
    }

    /// A sphere that holds all that it draws at any time. `value` is only for its memory.
    pub fn bounds(
        &mut self,
        painter: &Painter<'_>,
        arguments: &Arguments,
        value: &mut Vec<f64>,
    ) -> Sphere {
        if let Arguments::Effect(effect) = arguments {
            effect.copy_into(&mut self.values.instance);
            let Sphere { center, radius, .. } = self.present_bounds(painter);
            let may_leave = self.tracks.iter().any(Track::is_overshooting_tween);
            return Sphere::new(center, if may_leave { f32::INFINITY } else { radius });
        }
        let extremes = [Extreme::Least, Extreme::Greatest, Extreme::FurthestFromZero];
        let [least, greatest, largest] = extremes.map(|extreme| {
            self.take_extreme(extreme, arguments, value);
            self.present_bounds(painter)
        });
        let drift = 0.5 * least.center.distance(greatest.center);
        Sphere::new(least.center.midpoint(greatest.center), largest.radius + drift)
    }

    /// Gives each number one of its extremes. Drawing it reports any mistake in those.
    pub fn take_extreme(&mut self, extreme: Extreme, arguments: &Arguments, value: &mut Vec<f64>) {
        self.set_textures(arguments).ok();
        for track in &self.tracks {
            track.evaluate_extreme(extreme, arguments, value);
            track.apply(value, &mut self.values);
        }
        self.values.apply_pose().ok();
    }

    /// The longest that it lingers at any time. `value` is only for its memory.
    pub fn lingers(&mut self, arguments: &Arguments, value: &mut Vec<f64>) -> f64 {
        let [least, greatest] = [Extreme::Least, Extreme::Greatest].map(|extreme| {
            for track in
                self.tracks.iter().filter(|it| !matches!(it.curve, Curve::Ramp(_) | Curve::AsGiven))
            {
                track.evaluate_extreme(extreme, arguments, value);
                track.apply(value, &mut self.values);
            }
            self.values.instance.values().lingers()
        });
        least.max(greatest)
    }

    pub fn present_bounds(&self, painter: &Painter<'_>) -> Sphere {
        let instance = self.instance();
        let told = instance.values().bounds(painter);
        told.filter(|it| it.center.is_finite() && it.radius >= 0.0).unwrap_or_else(|| {
            let position = instance.roles().find(ParameterRole::Position);
            let field =
                position.and_then(|name| instance.values().field(instance.find(name).ok()?));
            let along = |axis| field.and_then(|it| it.load(axis)).unwrap_or(0.0) as f32;
            Sphere::new(Vec3::from([0, 1, 2].map(along)), f32::INFINITY)
        })
    }

    /// Whether a parent puts it in the 3D world.
    #[inline]
    pub fn has_parent_in_world(&self) -> bool {
        self.parents.as_ref().is_some_and(|parents| parents.variety.is_in_world)
    }

    /// What it has from its parents, where its clip has `outer`. `None` if there is neither.
    #[inline]
    pub fn inherited(&self, moment: &Moment<'_>, outer: Option<&Inherited>) -> Option<Inherited> {
        match &self.parents {
            Some(parents) => Some(parents.at(moment, outer.unwrap_or(&Inherited::NOTHING))),
            None => outer.copied(),
        }
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The places among a playback's textures of those that it takes.
    pub fn texture_arguments(&self) -> impl Iterator<Item = usize> {
        self.textures.iter().map(|input| input.argument)
    }

    /// Its values, to set in place of its tracks. Its rectangle then has no past.
    pub fn values_for_trial(&mut self) -> &mut PosedInstance {
        self.rect_track = None;
        &mut self.values
    }

    pub fn flashing_tracks(&self) -> impl Iterator<Item = &Track> {
        self.tracks.iter().filter(|track| track.counts_as_flash())
    }

    /// Puts the numbers of one of its tracks in `value`.
    pub fn evaluate(&self, track: &Track, moment: &Moment<'_>, value: &mut Vec<f64>) {
        track.evaluate(moment, &self.values.instance, value);
    }

    #[inline]
    pub fn set_textures(&mut self, arguments: &Arguments) -> Result<()> {
        let instance = &mut self.values.instance;
        self.textures.iter().try_for_each(|input| {
            match arguments.parameters().textures[input.argument] {
                Some(texture) => instance.set_texture_at(input.parameter, texture),
                None => instance.reset_at(input.parameter),
            }
        })
    }

    /// Gives the instance its values at `moment`.
    #[inline]
    pub fn animate(&mut self, moment: &Moment<'_>, value: &mut Vec<f64>) -> Result<()> {
        if let Arguments::Effect(effect) = moment.arguments {
            effect.copy_into(&mut self.values.instance);
            self.unset.iter().try_for_each(|&index| self.values.instance.reset_at(index))?;
        }
        for track in &self.tracks {
            track.evaluate(moment, &self.values.instance, value);
            track.apply(value, &mut self.values);
        }
        self.values.apply_pose()
    }
}
