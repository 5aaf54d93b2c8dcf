//! Open edges, joined into the loops that go round holes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{EdgeKind, Sheets, Topology};
use crate::asset::MeshData;

/// A loop that visits no vertex twice, or a chain that ends at non-manifold edges.
pub struct Border {
    pub edges: Vec<BorderEdge>,
    pub is_loop: bool,
}

/// Two corners of a face, in the order in which they come once it faces the right way.
#[derive(Clone, Copy)]
pub struct BorderEdge {
    pub from: usize,
    pub to: usize,
    /// The one of them by which the topology names the edge.
    pub name: usize,
}

/// A walk along edges. Each loop is split off as soon as it closes, so it visits no vertex twice.
#[derive(Default)]
pub struct Walk {
    pub edges: Vec<BorderEdge>,
    /// For each vertex on the way, the index of the edge that leaves it.
    places: FxHashMap<u32, usize>,
}

impl Walk {
    /// Returns the loop that `edge` closes, if any.
    pub fn push(&mut self, edge: BorderEdge, data: &MeshData, topology: &Topology) -> Option<Border> {
        self.places.insert(topology.vertex(data, edge.from), self.edges.len());
        self.edges.push(edge);
        let start = *self.places.get(&topology.vertex(data, edge.to))?;
        let edges = self.edges.split_off(start);
        for edge in &edges {
            self.places.remove(&topology.vertex(data, edge.from));
        }
        Some(Border { edges, is_loop: true })
    }
}

struct Tracer<'a> {
    data: &'a MeshData,
    topology: &'a Topology,
    sheets: &'a Sheets,
    /// The edges that are in no border yet, by the vertex that they leave.
    leaving: FxHashMap<u32, SmallVec<[BorderEdge; 1]>>,
    borders: Vec<Border>,
}

impl Border {
    pub fn all(data: &MeshData, topology: &Topology, sheets: &Sheets) -> Vec<Self> {
        Self::along(topology.open_edges(), data, topology, sheets)
    }

    /// Loops only: where a chain would end, it goes on along edges whose faces don't pair up.
    pub fn closed(data: &MeshData, topology: &Topology, sheets: &Sheets) -> Vec<Self> {
        let borders = Self::all(data, topology, sheets);
        if borders.iter().all(|border| border.is_loop) {
            return borders;
        }
        let runs_upwards = |corner: usize| {
            let [from, to] = topology.edge(data, corner);
            (from < to) != sheets.is_flipped[topology.face_of(corner)]
        };
        let is_unpaired = |&corner: &usize| {
            let others = || topology.others_on_edge(corner);
            let is_alike = |&other: &usize| runs_upwards(other) == runs_upwards(corner);
            let earlier_alike = others().filter(is_alike).filter(|&other| other < corner).count();
            others().next().is_some() && earlier_alike >= others().filter(|other| !is_alike(other)).count()
        };
        let edges = topology.open_edges().chain((0..data.corners.len()).filter(is_unpaired));
        let mut borders = Self::along(edges, data, topology, sheets);
        borders
            .retain(|border| border.edges.iter().any(|edge| topology.edge_kind(edge.name) == EdgeKind::Open));
        borders
    }

    /// Where there is a choice, the edges that come first are taken.
    fn along(
        edges: impl Iterator<Item = usize>,
        data: &MeshData,
        topology: &Topology,
        sheets: &Sheets,
    ) -> Vec<Self> {
        let mut tracer =
            Tracer { data, topology, sheets, leaving: FxHashMap::default(), borders: Vec::new() };
        let (mut starts, mut surplus) = (Vec::new(), FxHashMap::<u32, i32>::default());
        for name in edges {
            let next = topology.next_corner(data, name);
            let (from, to) =
                if sheets.is_flipped[topology.face_of(name)] { (next, name) } else { (name, next) };
            let start = topology.vertex(data, from);
            tracer.leaving.entry(start).or_default().push(BorderEdge { from, to, name });
            starts.push(start);
            *surplus.entry(start).or_default() += 1;
            *surplus.entry(topology.vertex(data, to)).or_default() -= 1;
        }
        // A chain must be traced from its head, or it would come out in pieces.
        starts.sort_by_key(|start| surplus[start] <= 0);
        starts.into_iter().for_each(|start| tracer.trace_from(start));
        tracer.borders
    }
}

impl Tracer<'_> {
    fn trace_from(&mut self, start: u32) {
        let (mut walk, mut vertex) = (Walk::default(), start);
        while let Some(edge) = self.take_next(vertex, walk.edges.last()) {
            if let Some(border) = walk.push(edge, self.data, self.topology) {
                self.borders.push(border);
            }
            vertex = self.topology.vertex(self.data, edge.to);
        }
        if !walk.edges.is_empty() {
            self.borders.push(Border { edges: walk.edges, is_loop: false });
        }
    }

    /// Where holes touch, a loop stays with its hole, and so crosses to another fan of faces. It
    /// doesn't cross from one solid to another.
    fn take_next(&mut self, vertex: u32, arrival: Option<&BorderEdge>) -> Option<BorderEdge> {
        let choices = self.leaving.get(&vertex).filter(|choices| !choices.is_empty())?;
        let mut best = 0;
        if let (Some(arrival), 2..) = (arrival, choices.len()) {
            let sheet = |edge: &BorderEdge| self.sheets.number_of(self.topology.face_of(edge.name));
            let is_solid = |edge: &BorderEdge| self.sheets.list[sheet(edge)].is_solid();
            let of_the_same_fan = self.end_of_fan(arrival.name, vertex);
            let objections = |edge: &BorderEdge| {
                let is_of_another_solid =
                    sheet(edge) != sheet(arrival) && is_solid(edge) && is_solid(arrival);
                let is_shared = self.topology.edge_kind(edge.name) != EdgeKind::Open;
                [is_shared, is_of_another_solid, edge.name == of_the_same_fan]
            };
            best = (0..choices.len()).min_by_key(|&index| objections(&choices[index]))?;
        }
        Some(self.leaving.get_mut(&vertex)?.remove(best))
    }

    /// Goes round `vertex` from face to face, and returns the edge at which that ends.
    fn end_of_fan(&self, mut edge: usize, vertex: u32) -> usize {
        const MOST_FACES: usize = 1000;
        let (data, topology) = (self.data, self.topology);
        for _ in 0..MOST_FACES {
            let face = data.face(topology.face_of(edge));
            let previous = if edge == face.start { face.end - 1 } else { edge - 1 };
            edge = if topology.vertex(data, edge) == vertex {
                previous
            } else {
                topology.next_corner(data, edge)
            };
            let EdgeKind::Shared(other) = topology.edge_kind(edge) else { break };
            edge = other;
        }
        edge
    }
}
