//! Works out the draws for a pass: culls pieces, and merges those that lie end to end.

use std::ops::Range;

use pluck_model::asset::{Part, Primitive};
use pluck_model::camera::View;
use pluck_model::geometry::{Aabb, Frustum};
use pluck_scene::scene::NodeId;

use super::pack::elements_per;
use super::{Mirror, Object, Piece};

/// Drawing this many unwanted indices costs less than starting another draw.
const BRIDGE: u32 = 1536;
/// In a picture, large meshes are culled in blocks of this many primitives.
pub(super) const PICTURE_GRAIN: u32 = 16_384;
/// Each dot is an instance, which costs about as much as this many triangles.
pub(crate) const DOT_COST: usize = 8;

/// What pieces must have in common to share a draw.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Style {
    pub page: u32,
    /// Whether the page is one of the levels of detail, and not of the pool.
    pub is_simplified: bool,
    pub material: u32,
    pub primitive: Primitive,
    pub deformation: Deformation,
    pub has_colors: bool,
    pub has_vertex_alpha: bool,
    /// Points that are wider than a pixel.
    pub as_dots: bool,
    /// Points that are shaded by their depths.
    pub is_dense: bool,
    /// The side that is not drawn.
    pub culled: Option<wgpu::Face>,
}

/// What the vertex shader does before the object's transform.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Deformation {
    None,
    /// Morph targets, and a mixture of the joints' matrices.
    Linear,
    DualQuaternions,
}

impl Style {
    pub(super) fn new(object: &Object, part: &Part, page: u32, material: u32, widens_points: bool) -> Self {
        let (mesh, primitive) = (object.mesh.at_rest(), part.primitive);
        let is_one_sided = primitive == Primitive::Triangle
            && (!object.materials[part.material as usize].is_double_sided || mesh.has_backs(part.material));
        Self {
            page,
            is_simplified: false,
            material,
            primitive,
            deformation: match &object.deformer {
                None => Deformation::None,
                Some(deformer) if deformer.has_dual_quaternions => Deformation::DualQuaternions,
                Some(_) => Deformation::Linear,
            },
            has_colors: !mesh.data().colors.is_empty(),
            has_vertex_alpha: mesh.has_vertex_alpha(),
            as_dots: primitive == Primitive::Point && (widens_points || mesh.point_size() > 1.0),
            is_dense: primitive == Primitive::Point && mesh.point_size() == 1.0,
            culled: is_one_sided
                .then(|| if object.is_mirrored() { wgpu::Face::Front } else { wgpu::Face::Back }),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Draw {
    pub style: Style,
    /// Indices; for points, vertices.
    pub elements: Range<u32>,
    /// The slots to draw the elements in. `0..1` means each vertex's own.
    pub instances: Range<u32>,
}

impl Draw {
    /// In triangles.
    pub fn cost(&self) -> usize {
        let primitives = self.elements.len() / elements_per(self.style.primitive) as usize;
        primitives * self.instances.len() * if self.style.as_dots { DOT_COST } else { 1 }
    }

    /// The same primitives in the same order, in draws that each cost about `cost` or less.
    pub fn split(&self, cost: usize) -> impl Iterator<Item = Self> {
        let one = Self { instances: 0..1, ..self.clone() }.cost().max(1);
        let instances_at_once = (cost / one).max(1);
        let per_primitive = elements_per(self.style.primitive) as usize;
        let elements_at_once =
            (self.elements.len() / per_primitive).div_ceil(one.div_ceil(cost.max(1))).max(1) * per_primitive;
        runs(self.instances.clone(), instances_at_once).flat_map(move |instances| {
            let with = move |elements| Self { style: self.style, elements, instances: instances.clone() };
            runs(self.elements.clone(), elements_at_once).map(with)
        })
    }

    pub fn triangles(&self) -> usize {
        let is_face = self.style.primitive == Primitive::Triangle;
        if is_face { self.elements.len() / 3 * self.instances.len() } else { 0 }
    }
}

/// How many draws these pieces take, if all are in view.
pub(super) fn count_for(pieces: &[Piece]) -> usize {
    let mut list = DrawList::default();
    pieces.iter().for_each(|piece| list.push(piece.draw()));
    list.draws.len()
}

fn runs(whole: Range<u32>, length: usize) -> impl Iterator<Item = Range<u32>> {
    let end = whole.end as usize;
    whole.step_by(length).map(move |start| start..(start as usize).saturating_add(length).min(end) as u32)
}

impl Mirror {
    /// The draws for everything in `frustum`, solid things first.
    pub fn draws(&self, frustum: Option<&Frustum>) -> Vec<Draw> {
        let mut list = DrawList::default();
        let is_in_view = |object: &Object| {
            frustum.map_or(object.in_scene, |frustum| object.visible && frustum.touches(&object.bounds))
        };
        let in_view: Vec<_> = self.objects.iter().map(is_in_view).collect();
        for piece in &self.pieces {
            if in_view[piece.slot as usize - 1] {
                self.cull(piece, frustum, PICTURE_GRAIN, |draw| list.push(draw));
            } else {
                list.pass_over(piece);
            }
        }
        self.with_glass_last(list)
    }

    /// How many pixels are drawn for each primitive, judging by the boxes of some of the objects. It is large
    /// where many stand behind each other.
    pub fn pixels_per_primitive(&self, view: &View) -> f64 {
        let screen = view.size().as_dvec2().element_product();
        let (mut pixels, mut primitives) = (0.0, 1.0);
        for object in
            self.objects.iter().step_by(self.objects.len() / 512 + 1).filter(|object| object.visible)
        {
            let (side, depth) = (object.bounds.diagonal(), view.depth_of(object.bounds.center()));
            if depth > -side || view.camera().is_orthographic() {
                pixels += (side / view.pixel_size_at(depth.max(side / 2.0))).powi(2).min(screen);
                primitives += f64::from(object.mesh.primitive_count());
            }
        }
        pixels / primitives
    }

    pub(super) fn with_glass_last(&self, mut list: DrawList) -> Vec<Draw> {
        list.draws.sort_by_key(|draw| self.is_glass(draw.style));
        list.draws
    }

    /// Splits what [`Self::draws`] gave into the solid draws and the glass.
    pub fn split_at_glass<'a>(&self, draws: &'a [Draw]) -> (&'a [Draw], &'a [Draw]) {
        draws.split_at(draws.partition_point(|draw| !self.is_glass(draw.style)))
    }

    /// Of all glass that is not hidden, in view or not: its box, and the number of its primitives.
    pub fn glass_extent(&self) -> (Aabb, usize) {
        let panes =
            self.pieces.iter().filter(|piece| self.is_glass(piece.style) && self.object(piece.slot).visible);
        panes.fold((Aabb::EMPTY, 0), |(bounds, count), piece| {
            (bounds.union(self.object(piece.slot).bounds), count + piece.part.range.len())
        })
    }

    /// The draws for some objects and no others.
    pub fn draws_of(&self, nodes: &[NodeId], frustum: &Frustum) -> Vec<Draw> {
        let mut list = DrawList::default();
        for piece in self.pieces_of(nodes, frustum) {
            self.cull(piece, Some(frustum), PICTURE_GRAIN, |draw| list.push(draw));
        }
        list.draws
    }

    /// Each piece of `nodes` that reaches a narrow frustum, trimmed closely, in the picture's order.
    pub fn candidates(&self, nodes: &[NodeId], frustum: &Frustum) -> Vec<(NodeId, Vec<Draw>)> {
        let mut pieces = self.pieces_of(nodes, frustum);
        pieces.sort_by_key(|piece| self.is_glass(piece.style));
        let trimmed = pieces.into_iter().map(|piece| {
            let mut list = DrawList::default();
            self.cull(piece, Some(frustum), 1, |draw| list.push(draw));
            (self.object(piece.slot).node, list.draws)
        });
        trimmed.filter(|(_, draws)| !draws.is_empty()).collect()
    }

    fn pieces_of(&self, nodes: &[NodeId], frustum: &Frustum) -> Vec<&Piece> {
        let objects = nodes.iter().flat_map(|&node| self.slot_of(node)).map(|slot| self.object(slot));
        let in_view = objects.filter(|object| object.visible && frustum.touches(&object.bounds));
        let mut pieces: Vec<_> = in_view.flat_map(|object| object.pieces.iter().copied()).collect();
        pieces.sort_unstable();
        pieces.into_iter().map(|piece| &self.pieces[piece as usize]).collect()
    }

    pub fn is_glass(&self, style: Style) -> bool {
        self.materials.get(style.material).is_glass
    }

    pub(super) fn cull(
        &self,
        piece: &Piece,
        frustum: Option<&Frustum>,
        grain: u32,
        mut emit: impl FnMut(Draw),
    ) {
        let own = &piece.part.range;
        // Trimming a pose would have its vertices worked out here too.
        let is_worth_it = own.len() > grain as usize && piece.style.deformation == Deformation::None;
        let Some(frustum) = frustum.filter(|_| is_worth_it) else { return emit(piece.draw()) };
        let object = self.object(piece.slot);
        object.mesh.for_ranges_in(own.clone(), &frustum.in_local(&object.world), grain, |range| {
            emit(piece.draw_of(range));
        });
    }
}

impl Piece {
    /// For some of its primitives.
    pub(super) fn draw_of(&self, primitives: Range<u32>) -> Draw {
        let element = |primitive: u32| {
            self.elements.start + (primitive - self.part.range.start) * elements_per(self.part.primitive)
        };
        Draw { elements: element(primitives.start)..element(primitives.end), ..self.draw() }
    }

    pub(super) fn draw(&self) -> Draw {
        let instance = if self.is_instance { self.slot } else { 0 };
        Draw { style: self.style, elements: self.elements.clone(), instances: instance..instance + 1 }
    }
}

#[derive(Default)]
pub(super) struct DrawList {
    draws: Vec<Draw>,
    /// How far the last draw could be extended over pieces that are harmless to draw.
    element_reach: u32,
    instance_reach: u32,
}

impl DrawList {
    pub fn push(&mut self, draw: Draw) {
        let (element_end, instance_end) = (draw.elements.end, draw.instances.end);
        if let Some(last) = self.continued_by(&draw) {
            last.elements.end = element_end;
            last.instances.end = instance_end;
        } else {
            self.draws.push(draw);
        }
        self.element_reach = element_end;
        self.instance_reach = instance_end;
    }

    /// Notes a piece that is collapsed or out of view, and so may be drawn along with its neighbours.
    fn pass_over(&mut self, piece: &Piece) {
        let draw = piece.draw();
        let wasted = |last: &mut Draw| {
            u64::from(draw.elements.end - last.elements.end)
                + u64::from(draw.instances.end - last.instances.end) * last.elements.len() as u64
        };
        if self.continued_by(&draw).is_some_and(|last| wasted(last) <= u64::from(BRIDGE)) {
            self.element_reach = draw.elements.end;
            self.instance_reach = draw.instances.end;
        }
    }

    fn continued_by(&mut self, draw: &Draw) -> Option<&mut Draw> {
        self.draws.last_mut().filter(|last| {
            let follows_in_pool =
                draw.instances == last.instances && draw.elements.start == self.element_reach;
            let follows_in_table = last.instances.start != 0
                && draw.elements == last.elements
                && draw.instances.start == self.instance_reach;
            last.style == draw.style && (follows_in_pool || follows_in_table)
        })
    }
}
