//! Flat shapes that do not face the camera.
//!
//! Effects and vertex stages lay such a shape out in pixels, as if it did face the camera. Its tilt
//! then takes those pixels to their place in the world, and through the camera.

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{
    Billboard, Draw, Facing, Geometry, Painter, Reads, Shape,
    flat::{self, Placed},
    instance::QuadInstance,
    meshes::project,
    tilt_matrix::{Tilt, TiltAt},
};
use crate::{
    camera::{self, project_box},
    error::{Result, check_count, check_finite},
    geometry::{Area, Quad, Rect},
    handle::Key,
    limits::MAX_DRAWS,
};

impl Painter<'_> {
    /// The tilt of the flat shapes that stand at `position` or, with none, at their clip's origin.
    /// `None` if they face the camera or are not in the world, unless a parent stretches them.
    #[inline]
    pub(crate) fn tilt(&self, position: Option<Vec3>) -> Result<Option<Tilt>> {
        if !self.is_tilted(position) {
            return Ok(None);
        }
        let Some(position) = position.or(self.view.is_in_world.then_some(Vec3::ZERO)) else {
            return Ok(Some(self.flat_tilt()));
        };
        let layout = self.billboard(position)?;
        layout.map(|layout| self.tilt_of(self.view.facing, position, &layout)).transpose()
    }

    /// Whether the flat shapes at `position`, or else at their clip's origin, are tilted.
    #[inline]
    pub(crate) fn is_tilted(&self, position: Option<Vec3>) -> bool {
        self.view.stretch.is_some()
            || (self.view.facing.is_tilted() && (position.is_some() || self.view.is_in_world))
    }

    /// The tilt of shapes that are not in the world, and so are tested at no depth.
    pub(super) fn flat_tilt(&self) -> Tilt {
        self.stretched(Tilt::none(self.size(), Vec4::new(0.0, 0.0, 0.5, 1.0)))
    }

    fn stretched(&self, tilt: Tilt) -> Tilt {
        self.view.stretch.map_or(tilt, |stretch| tilt.after(&stretch))
    }

    /// The pixels that a tilted quad may cover, if any.
    pub(crate) fn tilted_bounds(&self, tilt: &Tilt, quad: &Quad) -> Option<Rect> {
        let unit = [Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0)];
        project_box(&tilt.of_quad(quad), unit, self.view.target.reversed_z, self.size())
    }

    fn tilt_of(&self, facing: Facing, position: Vec3, layout: &Billboard) -> Result<Tilt> {
        let camera = self.camera()?;
        if !facing.is_tilted() {
            return Ok(self.stretched(Tilt::none(self.size(), camera * position.extend(1.0))));
        }
        let eye = camera::eye(&camera, self.view.target.reversed_z);
        let [right, top] = facing.axes(&camera, eye, position);
        let [x, y] = [Vec2::X, Vec2::Y].map(|pixel| {
            let offset = layout.to_units(pixel);
            camera * (right * offset.x - top * offset.y).extend(0.0)
        });
        let center = layout.center();
        let top_left = camera * position.extend(1.0) - x * center.x - y * center.y;
        Ok(self.stretched(Tilt(Mat4::from_cols(x, y, Vec4::ZERO, top_left))))
    }

    /// Adds the instances of a tilted draw that show, and gives their bounds.
    #[cold]
    pub(super) fn place_tilted(
        &mut self,
        draw: &mut Draw<'_>,
        shader: Key,
        facing: Facing,
        position: Vec3,
    ) -> Result<Option<Placed>> {
        facing.check()?;
        let layout = match draw.shape {
            Shape::Billboard(_, quad) => {
                check_finite("quad", quad.is_finite())?;
                let layout = self.billboard_facing(facing, position)?;
                let Some((layout, in_pixels)) = layout.and_then(|it| Some((it, it.quad(quad)?)))
                else {
                    return Ok(None);
                };
                draw.is_in_pixels = true;
                draw.near_radius.get_or_insert(0.5 * quad.size.max_element().max(0.0));
                draw.shape = Shape::Quad(in_pixels);
                Some(layout)
            }
            // This is the layout that the effect was told of.
            _ => self.billboard(position)?,
        };
        let Some(layout) = layout else { return Ok(None) };
        let tilt = self.tilt_of(facing, position, &layout)?;
        let is_movable = self.resources.shaders[shader].has_own_quad_stage;
        self.add_tilted_instances(draw, tilt, is_movable)
    }

    /// `is_movable` says that the shader's own vertex stage may move the shape anywhere.
    pub(super) fn add_tilted_instances(
        &mut self,
        draw: &Draw<'_>,
        tilt: Tilt,
        is_movable: bool,
    ) -> Result<Option<Placed>> {
        let whole = [Rect::UNIT].as_slice();
        let (quad, parts, ring) = match draw.shape {
            Shape::Ring(quad, [inner, outer]) => {
                flat::check_radii(inner, outer)?;
                (quad, whole, (outer <= 1.0 && !is_movable).then_some([inner, outer]))
            }
            Shape::Parts(quad, parts) if !is_movable => (quad, parts, None),
            Shape::Quad(quad) | Shape::Parts(quad, _) => (quad, whole, None),
            _ => return Ok(None),
        };
        let quad = self.view.transform_of(draw).map_or(quad, |transform| transform.quad(quad));
        flat::check_quad(&quad)?;
        let (to_clip, size) = (tilt.of_quad(&quad), self.view.size);
        if quad.size.min_element() == 0.0 || size.min_element() == 0 || !to_clip.is_finite() {
            return Ok(None);
        }
        let view = self.view;
        let area_of = |part: &Rect| match is_movable {
            true => Some(Area::of_size(size)),
            false => project(view, &to_clip, [part.min(), part.max()].map(|it| it.extend(0.0))),
        };

        let instances = &mut self.list.instances;
        check_count("parts", instances.len() + parts.len(), 4 * MAX_DRAWS)?;
        let first = instances.len() as u32;
        let instance = flat::instance(&quad, &flat::mirrored_uv(draw), size, 0.0);
        let mut area = Area::NONE;
        let geometry = match ring {
            Some([inner, outer]) => {
                let square = Rect::around(Vec2::splat(0.5), Vec2::splat(0.5 * outer));
                if let Some(covered) = area_of(&square).filter(|_| inner < outer) {
                    area = covered;
                    instances.push(flat::ring(instance, [inner, outer]).into());
                }
                Geometry::Ring { instance: first }
            }
            None => {
                for part in parts {
                    check_finite("parts", part.is_finite())?;
                    let part = part.intersection(&Rect::UNIT);
                    if let Some(covered) = area_of(&part).filter(|_| !part.is_empty()) {
                        area = area.union(&covered);
                        let extent = [part.min(), part.max()];
                        instances.push(QuadInstance { extent, ..instance }.into());
                    }
                }
                Geometry::Rectangles { first, count: instances.len() as u32 - first }
            }
        };
        if area.is_empty() {
            return Ok(None);
        }
        let tilt = Some(TiltAt::add(self.list, tilt, size.as_vec2()));
        Ok(Some(Placed { geometry, area, quad_size: quad.size, tilt }))
    }
}

impl Draw<'_> {
    /// An effect works a rectangle out for its layout, and cannot know where the tilt takes it.
    #[cold]
    pub(super) fn distrust_read_rect(&mut self) {
        if matches!(self.reads, Reads::Rect(_)) && !self.has_tilted_reads {
            *self = self.reads(Reads::Inferred);
        }
    }
}
