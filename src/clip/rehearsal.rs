//! Draws a layer for a warm-up's survey, with each value and at each kind of place that it can have.

use glam::{Vec2, Vec3};

use super::{
    arguments::{Arguments, Inputs, ParameterValues},
    clip_layer::ClipLayer,
    dials::{Dial, combinations},
    group::Inherited,
    history::{LayerDraw, Run, Trial},
    layer::Layer,
    loaded::{Clip, UNLOADED},
    nesting::Nesting,
    parents::Variety,
    place::{Place, PlacedView, Space},
    pose::Slot,
    script::{Head, Script},
    timeline::Timeline,
    track::Moment,
};
use crate::{
    draw::{Facing, Painter, TRIAL_SCALES, TRIAL_TIMES},
    effect::{BrushPath, BrushPoint, EffectInstance, ParameterRole, Parameters},
    error::Result,
    handle::TextureId,
    renderer::WarmUpDesc,
};

/// What borrows canvases in a rehearsal. A real playback's id is random, or a handle.
const PLAYBACK: u64 = u64::MAX;

/// Clips and instances.
impl WarmUpDesc<'_> {
    /// Adds a clip, which is warmed up for any age, place and parameters. That covers texture
    /// parameters only for kinds of texture that the renderer already has.
    pub fn clip(self, clip: &Clip) -> Self {
        let clip = clip.clone();
        self.with(move |painter| clip.rehearse(painter, &clip.inputs().defaults, None))
    }

    /// Adds a typed effect or an instance, which is warmed up for any numbers, place and tween. Its
    /// toggles, choices, textures, mesh and which options are set stay as given, so add one for
    /// each look.
    pub fn instance(self, effect: impl Into<EffectInstance>) -> Self {
        let layer = Layer::new(effect);
        self.with(move |painter| Rehearsal::of_instance(&layer, painter)?.run(painter))
    }
}

impl Clip {
    /// `arguments` are the ordinary ones, and others are tried too. `outer` is what the clip may inherit.
    pub(crate) fn rehearse(
        &self,
        painter: &mut Painter<'_>,
        arguments: &ParameterValues,
        outer: Option<Variety>,
    ) -> Result<()> {
        self.check_loaded()?;
        (0..self.script().layers.len())
            .try_for_each(|it| self.rehearse_layer(painter, it, arguments, outer))
    }

    pub(crate) fn rehearse_layer(
        &self,
        painter: &mut Painter<'_>,
        number: usize,
        arguments: &ParameterValues,
        outer: Option<Variety>,
    ) -> Result<()> {
        let Script { head, layers, .. } = self.script();
        let mut timeline = self.state().as_ref().ok_or(UNLOADED)?.timelines[number].clone();
        if timeline.is_group || (head.is_placed && !timeline.ever_shows()) {
            return Ok(());
        }
        let own = timeline.parents.take().map(|parents| parents.variety);
        let variety = own.into_iter().chain(outer).reduce(Variety::with);
        if timeline.instance().values_as::<ClipLayer>().is_some() {
            timeline.set_textures(&Arguments::Parameters(*arguments))?;
        }
        if let Some(played) = timeline.instance().values_as::<ClipLayer>() {
            let (clip, arguments) = (played.clip(), played.arguments());
            return painter.with_soft(timeline.values.stance.soft_distance(), |painter| {
                clip.rehearse(painter, arguments.parameters(), variety)
            });
        }
        let dials =
            timeline.tracks().iter().filter_map(|it| Dial::of_track(it, arguments)).collect();
        let (layer, arguments) = (layers[number].clone(), *arguments);
        let venues = match head.is_placed {
            true => Venue::of_clip(painter, timeline.space),
            false => vec![Venue::InView(Facing::Camera)],
        };
        let venues = match variety {
            Some(variety) => {
                let trials = variety.trials(head.is_placed);
                let under_each = |&venue| trials.iter().map(move |&trial| (venue, Some(trial)));
                venues.iter().flat_map(under_each).collect()
            }
            None => venues.into_iter().map(|venue| (venue, None)).collect(),
        };
        Rehearsal { timeline, layer, head: *head, number, arguments, dials, venues }.run(painter)
    }
}

/// Where a layer is tried.
#[derive(Clone, Copy)]
enum Venue {
    /// In the host's own view.
    InView(Facing),
    Fired {
        place: Place,
        opacity: f32,
    },
}

impl Venue {
    fn of_clip(painter: &Painter<'_>, space: Space) -> Vec<Self> {
        let [least, most] = TRIAL_SCALES;
        let scaled = |place: Place| [place, place.scale(least).rotation(1.0), place.scale(most)];
        let mut places = scaled(Place::at(Vec2::ZERO)).to_vec();
        let in_world = painter.view.camera.map(|_| Place::in_world(Vec3::ZERO));
        if let Some(place) = in_world {
            places.extend(scaled(place));
            places.push(place.facing(Facing::Plane(Vec3::Z)));
        }
        // Distance fades what covers the screen.
        let far = in_world.filter(|_| space == Space::Screen);
        let near = places.into_iter().map(|place| Self::Fired { place, opacity: 1.0 });
        near.chain(far.map(|place| Self::Fired { place, opacity: 0.5 })).collect()
    }
}

/// It has copies of its own of the layer, so the clip is left as it was.
struct Rehearsal {
    timeline: Timeline,
    layer: Layer,
    head: Head,
    number: usize,
    arguments: ParameterValues,
    dials: Vec<Dial>,
    /// Each with what the layer inherits there.
    venues: Vec<(Venue, Option<Inherited>)>,
}

impl Rehearsal {
    fn of_instance(layer: &Layer, painter: &Painter<'_>) -> Result<Self> {
        let mut script = Script::new(1.0);
        script.head.is_placed = false;
        let timeline = Timeline::new(layer, None, &script, &mut Inputs::default())?;
        let instance = layer.instance();
        let position = instance.roles().find(ParameterRole::Position);
        let mut dials = Vec::new();
        for (index, parameter) in instance.described().iter().enumerate() {
            let given = instance.values().load(index);
            let is_optional = parameter.default.is_none();
            if position == Some(parameter.name()) && is_optional && painter.view.camera.is_some() {
                let values = vec![given.unwrap_or(vec![0.0; 3]), Vec::new()];
                dials.push(Dial { slot: Slot::Instance(index), values });
            } else if let Some(given) = given {
                dials.extend(Dial::of_number(index, parameter, given));
            }
        }
        let mut layer = layer.clone();
        // The host may give it brushes.
        layer.brushes.extend(instance.needs().brushes.then(BrushPath::default));
        Ok(Self {
            timeline,
            layer,
            head: script.head,
            number: 0,
            arguments: ParameterValues::default(),
            dials,
            venues: painter.trial_facings().map(|it| (Venue::InView(it), None)).collect(),
        })
    }

    fn run(mut self, painter: &mut Painter<'_>) -> Result<()> {
        let given = self.arguments;
        let alternatives = painter.resources.one_texture_of_each_kind();
        let textures: Vec<(usize, Vec<Option<TextureId>>)> = (self.timeline.texture_arguments())
            .map(|argument| {
                let others = alternatives.iter().copied().map(Some);
                (argument, [given.textures[argument], None].into_iter().chain(others).collect())
            })
            .collect();
        let counts = self.dials.iter().map(|dial| dial.values.len());
        let counts = counts.chain(textures.iter().map(|(_, textures)| textures.len()));
        let combinations = combinations(&counts.chain([TRIAL_TIMES.len()]).collect::<Vec<_>>());

        let result = painter.rehearse(|painter| {
            for positions in &combinations {
                let (of_dials, rest) = positions.split_at(self.dials.len());
                for ((argument, textures), &position) in textures.iter().zip(rest) {
                    self.arguments.textures[*argument] = textures[position];
                }
                let time = TRIAL_TIMES[rest[textures.len()]];
                let turned = self.turn_dials(of_dials);
                for index in 0..self.venues.len() {
                    let venue = self.venues[index];
                    let moving = self.timeline.has_path.then_some(Trial::Moving);
                    for trial in [Trial::Still].into_iter().chain(moving) {
                        painter.trial(time, |it| {
                            turned.clone().and_then(|()| self.draw(it, venue, trial))
                        });
                    }
                }
            }
        });
        painter.resources.leases.end(PLAYBACK);
        result
    }

    fn turn_dials(&mut self, positions: &[usize]) -> Result<()> {
        let values = self.timeline.values_for_trial();
        for (dial, &position) in self.dials.iter().zip(positions) {
            match (&dial.values[position][..], dial.slot) {
                ([], Slot::Instance(index)) => values.instance.reset_at(index)?,
                (value, slot) => values.store(slot, value),
            }
        }
        // Its own brushes may paint at times that no trial has. This one always does.
        if !self.layer.brushes.is_empty() {
            let rect = values.instance.roles().find(ParameterRole::Rect);
            let middle = match rect.and_then(|name| values.instance.get(name)).as_deref() {
                Some(&[x, y, width, height]) => [x + 0.5 * width, y + 0.5 * height],
                _ => [0.0; 2],
            };
            let point = BrushPoint::new(0.0, middle.map(|it| it as f32).into());
            self.layer.brushes = vec![BrushPath { radius: Some(2.0), ..BrushPath::new([point]) }];
        }
        values.apply_pose()
    }

    fn draw(
        &mut self,
        painter: &mut Painter<'_>,
        (venue, inherited): (Venue, Option<Inherited>),
        trial: Trial,
    ) -> Result<()> {
        let nesting = inherited.map(Nesting::still);
        let place = match &venue {
            Venue::InView(_) => None,
            Venue::Fired { place, .. } => Some(place),
        };
        let arguments = Arguments::Parameters(self.arguments);
        let draw = LayerDraw {
            layer: &self.layer,
            head: &self.head,
            moment: &Moment::as_authored(painter.time(), &arguments),
            playback: PLAYBACK,
            number: self.number,
            opacity: 1.0,
            run: &Run { place, nesting: nesting.as_ref(), trial: Some(trial), ..Run::UNPLACED },
        };
        match venue {
            Venue::InView(facing) => painter
                .with_facing(facing, |painter| self.timeline.draw_as_it_is(painter, &draw, None)),
            Venue::Fired { place, opacity } => {
                let pixels_per_unit = self.head.pixels_per_unit as f32;
                let mut view = PlacedView::new(painter);
                view.move_to(painter, &place, painter.time(), pixels_per_unit)?;
                self.timeline.draw_as_it_is(
                    painter,
                    &LayerDraw { opacity, ..draw },
                    Some(&mut view),
                )
            }
        }
    }
}
