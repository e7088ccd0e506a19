//! From a script to a clip: the checks, and all that is worked out once.

use std::sync::{Arc, Mutex};

use super::{
    arguments::{Arguments, Inputs},
    clip_layer::ClipLayer,
    family::Family,
    layer::Layer,
    lingering::lingering_of,
    loaded::{Bulk, Clip, Owned, Shared, State},
    names::ClipNames,
    place::Space,
    script::{Ending, Head, Script, ScriptError},
    timeline::Timeline,
};
use crate::{
    error::{Error, Result, check_count},
    limits::{MAX_CLIP_DEPTH, MAX_CLIP_EFFECTS, MAX_NESTED_EFFECTS},
};

impl Clip {
    /// Checks a script that code has built. Its textures and shaders stay the host's, so the clip
    /// needs no unloading.
    pub fn new(script: Script) -> Result<Self> {
        Self::of_shared(Arc::new(script)).map_err(|error| error.cause)
    }

    pub(crate) fn of_shared(script: Arc<Script>) -> Result<Self, ScriptError> {
        let head = &script.head;
        if head.is_placed {
            check_count("effects", script.layers.len(), MAX_CLIP_EFFECTS)
                .and(Head::check_duration(head.duration))
                .and(Head::check_pixels_per_unit(head.pixels_per_unit))
                .and(Head::check_fade_range(head.range))
                .and(head.check_loop())
                .map_err(|cause| ScriptError { layer: None, cause })?;
        }
        let mut inputs = Inputs::default();
        let mut timelines = Vec::with_capacity(script.layers.len());
        let (family, mut bulk) = (Family::of(&script.layers)?, Bulk::default());
        for (number, layer) in script.layers.iter().enumerate() {
            let blame = |cause| ScriptError { layer: Some(number), cause };
            bulk.add(layer, head).map_err(blame)?;
            let during = family.during(&script.layers, number);
            let mut timeline = Timeline::new(layer, during, &script, &mut inputs).map_err(blame)?;
            timeline.plays_clip =
                head.is_placed && layer.instance().values_as::<ClipLayer>().is_some();
            timelines.push(timeline);
        }
        family.give_parents(&mut timelines, &script.layers, head.is_placed);
        inputs.sort_as(&script.inputs);
        let defaults = Arguments::Parameters(inputs.defaults);
        let lingering = lingering_of(&mut timelines, head, &defaults, &mut Vec::new());
        let shown = || timelines.iter().filter(|timeline| timeline.ever_shows());
        // Room for the longest value, so that even the first frame does not allocate.
        let numbers = timelines.iter().map(Timeline::most_numbers).max().unwrap_or(0);
        Ok(Self(Arc::new(Shared {
            inputs,
            first_on_top: match head.is_on_top {
                Some(is_on_top) => is_on_top.then_some(0),
                None => timelines.iter().position(|it| {
                    let plays_hit =
                        it.played().is_some_and(|it| it.clip().first_on_top().is_some());
                    it.ever_shows() && (it.has_hit() || plays_hit)
                }),
            },
            needs_camera: shown().any(|timeline| timeline.space == Space::World),
            has_flashes: shown().any(|timeline| {
                timeline.flashing_tracks().next().is_some()
                    || timeline.played().is_some_and(|it| it.clip().has_flashes())
            }),
            bulk,
            has_path: shown().any(|timeline| timeline.has_path),
            lingering,
            state: Mutex::new(Some(State {
                timelines,
                value: Vec::with_capacity(numbers),
                owned: Owned::default(),
                names: ClipNames::new(&script),
                latest_extent: None,
            })),
            script,
        })))
    }
}

impl Bulk {
    /// It also refuses what a layer that plays a clip cannot have in another.
    fn add(&mut self, layer: &Layer, head: &Head) -> Result<()> {
        let played = layer.instance().values_as::<ClipLayer>();
        if !head.is_placed {
            return match played.is_some_and(|it| it.firing.on_stop) {
                true => Err(Error::invalid("on_stop", "left out in a scene, which never stops")),
                false => Ok(()),
            };
        }
        self.layers += 1;
        if let Some(played) = played {
            let inner = played.clip().bulk();
            (self.depth, self.layers) =
                (self.depth.max(inner.depth + 1), self.layers + inner.layers);
            if let Some(name) = ["start", "stop", "speed", "seed", "on_stop"]
                .into_iter()
                .find(|name| layer.keyframes(name).is_some())
            {
                return Err(Error::invalid(name, "given no keyframes, where a clip plays another"));
            }
            if played.firing.on_stop && played.clip().head().ending != Ending::Stop {
                return Err(Error::invalid("on_stop", "false for a clip that loops or holds"));
            }
        }
        check_count("clips within clips", self.depth, MAX_CLIP_DEPTH)?;
        check_count(
            "effects, with those of the clips that it plays",
            self.layers,
            MAX_NESTED_EFFECTS,
        )
    }
}
