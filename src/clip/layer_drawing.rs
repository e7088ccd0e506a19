//! How one layer of a playback is drawn: in its view, under its parents, and with its past.

use glam::{Mat4, Vec2};

use super::{
    child::{Child, Following},
    group::Inherited,
    history::{LayerDraw, LayerHistory},
    place::{Place, PlacedView, Space},
    timeline::Timeline,
};
use crate::{
    draw::{Painter, mix_seed},
    effect::{Accepts, ParameterRole, Past},
    error::Result,
    geometry::Rect,
    resources::CanvasDesc,
};

impl Timeline {
    /// `view` is `None` where it is drawn in the host's own. `value` is only for its memory.
    #[inline]
    pub fn draw(
        &mut self,
        painter: &mut Painter<'_>,
        draw: &LayerDraw<'_>,
        view: Option<&mut PlacedView>,
        value: &mut Vec<f64>,
    ) -> Result<()> {
        self.animate(draw.moment, value)?;
        self.draw_as_it_is(painter, draw, view)
    }

    /// With the values that it was last given.
    #[inline]
    pub fn draw_as_it_is(
        &mut self,
        painter: &mut Painter<'_>,
        draw: &LayerDraw<'_>,
        view: Option<&mut PlacedView>,
    ) -> Result<()> {
        if self.parents.is_some() || draw.run.nesting.is_some() {
            return self.draw_as_child(painter, draw, view.as_deref());
        }
        let facing = self.values.stance.to_facing();
        let Some(view) = view else {
            let facing = facing.filter(|it| it.is_tilted()).unwrap_or(painter.facing());
            self.lend_to_effect(painter, draw)?;
            return painter.with_facing(facing, |painter| self.draw_effect(painter, draw));
        };
        let (facing, focus) = (facing.unwrap_or(view.facing()), view.focus);
        view.draw_in(painter, self.space, self.has_path, facing, draw.opacity, |painter| {
            self.draw_about(painter, draw, focus)
        })
    }

    #[inline(never)]
    fn draw_as_child(
        &mut self,
        painter: &mut Painter<'_>,
        draw: &LayerDraw<'_>,
        view: Option<&PlacedView>,
    ) -> Result<()> {
        let inherited = self.inherited(draw.moment, draw.run.nesting.map(|it| &it.now));
        let Some(inherited) = &inherited.filter(Inherited::shows) else { return Ok(()) };
        let instance = &mut self.values.instance;
        let is_quad = instance.roles().find(ParameterRole::Size).is_some();
        let following = match &self.values.mesh {
            _ if self.has_path => Following::ByItself,
            // So its shader sees the clip's own world, and its light does not turn with it.
            Some(mesh) => {
                instance.set_mesh(mesh.id, Mat4::from(inherited.solid.matrix) * mesh.model())?;
                Following::ByItself
            }
            None if self.space == Space::World && is_quad && !instance.needs().accepts_mesh => {
                Following::AsBillboard(self.present_bounds(painter).center)
            }
            None => Following::ByView,
        };
        let in_hosts_view = (Place::default(), painter.time(), None);
        let (place, age, seed) = view.map_or(in_hosts_view, PlacedView::playback);
        let facing = view.map_or(painter.facing(), PlacedView::facing);
        let child = Child {
            inherited,
            following,
            space: self.space,
            facing: self.values.stance.to_facing().unwrap_or(facing),
            opacity: draw.opacity,
            place,
            age,
            seed,
            pixels_per_unit: draw.head.pixels_per_unit as f32,
        };
        child.draw(painter, |painter, focus| self.draw_about(painter, draw, focus))
    }

    /// `focus` is its origin, as a share of the viewport.
    #[inline(always)]
    fn draw_about(
        &mut self,
        painter: &mut Painter<'_>,
        draw: &LayerDraw<'_>,
        focus: Vec2,
    ) -> Result<()> {
        if let Some(index) = self.free_focus {
            self.values.instance.store(index, &focus.as_dvec2().to_array());
        }
        self.lend_to_effect(painter, draw)?;
        self.draw_effect(painter, draw)
    }

    /// Gives the instance its playback's textures and canvas.
    #[inline]
    fn lend_to_effect(&mut self, painter: &mut Painter<'_>, draw: &LayerDraw<'_>) -> Result<()> {
        self.set_textures(draw.moment.arguments)?;
        let instance = &mut self.values.instance;
        if let Some(size) = self.borrowed_canvas
            && let Some(format) = instance.needs().canvas
        {
            let resources = &mut *painter.resources;
            let first = draw.run.nesting.map_or(0, |nesting| nesting.first_canvas);
            let tenant = (draw.playback, first + draw.number);
            let desc = CanvasDesc::new(size).format(format);
            instance.set_canvas(resources.leases.lend(&mut resources.canvases, tenant, desc)?)?;
        }
        Ok(())
    }

    #[inline]
    fn draw_effect(&self, painter: &mut Painter<'_>, draw: &LayerDraw<'_>) -> Result<()> {
        let period = draw.head.looped().filter(|it| it[0] == 0.0).map(|it| it[1]);
        let rect_at = self.rect_track.and_then(|track| self.keyframes(track)).map(|keyframes| {
            move |time: f64| {
                let time = period.map_or(time, |period| time.rem_euclid(period));
                let mut numbers = keyframes.at(time, &Accepts::RECT);
                let [x, y, width, height] = [(); 4].map(|()| numbers.next().unwrap_or(0.0) as f32);
                Rect::new(x, y, width, height)
            }
        });
        let rect_at = rect_at.as_ref().map(|rect_at| rect_at as &dyn Fn(f64) -> Rect);
        let history = LayerHistory::new(self, draw, painter);
        let seed = mix_seed(painter.view.seed.unwrap_or(0), draw.number as u32);
        let past =
            Past { brushes: &draw.layer.brushes, period, rect_at, seed, history: Some(&history) };
        let effect = self.values.instance.values();
        painter.with_soft(self.values.stance.soft_distance(), |painter| {
            effect.draw_with_past(painter, &past)
        })
    }
}
