/// What an edit of meshes has done. A mesh that objects share counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Vertices that were joined to others, or let into an edge that passed through them.
    pub welded_vertices: usize,
    /// Faces that were dropped since they lay on others.
    pub duplicate_faces: usize,
    /// Faces that were dropped since they had no area.
    pub degenerate_faces: usize,
    /// Faces that were dropped since they hung from the rim of a hole by a vertex, or stood on an edge as fins.
    pub dangling_faces: usize,
    /// Faces that were turned over.
    pub flipped_faces: usize,
    /// Holes that were filled, and cuts that were closed.
    pub filled_holes: usize,
    /// Holes that stay open: they are too large, the rim of a flat sheet, or no loop.
    pub open_holes: usize,
    /// Edges that still have more than two faces after a repair.
    pub non_manifold_edges: usize,
    /// Faces that still cross another after a repair.
    pub crossing_faces: usize,
    /// Loose parts that were made solids, since they touched themselves or a new face crossed them.
    pub untangled_parts: usize,
    /// Open sheets that were given a thickness.
    pub thickened_sheets: usize,
    /// Terrains that were given a base.
    pub bases: usize,
    /// The pieces of a new solid, less its cavities.
    pub pieces: usize,
    /// Whether a solid's surface had to be made anew.
    pub is_wrapped: bool,
    /// How far a solid's surface had to be moved at most.
    pub moved: f64,
    /// The volume before and after hollowing.
    pub volumes: [f64; 2],
    /// Specks that were dropped.
    pub specks: usize,
    /// Objects that have another mesh now.
    pub changed_objects: usize,
    /// Objects of which nothing is left.
    pub removed_objects: usize,
    /// The triangles of all objects that were edited, before and after. Here a shared mesh counts for each.
    pub triangles: [usize; 2],
    /// The distinct meshes of the edited objects, before and after.
    pub meshes: [usize; 2],
    /// The memory that the distinct meshes hold, before and after.
    pub bytes: [usize; 2],
}

impl Tally {
    /// Adds what was done to another mesh.
    pub fn add_fixes(&mut self, other: &Self) {
        self.welded_vertices += other.welded_vertices;
        self.duplicate_faces += other.duplicate_faces;
        self.degenerate_faces += other.degenerate_faces;
        self.dangling_faces += other.dangling_faces;
        self.flipped_faces += other.flipped_faces;
        self.filled_holes += other.filled_holes;
        self.open_holes += other.open_holes;
        self.non_manifold_edges += other.non_manifold_edges;
        self.specks += other.specks;
        self.crossing_faces += other.crossing_faces;
        self.untangled_parts += other.untangled_parts;
        self.volumes = [0, 1].map(|when| self.volumes[when] + other.volumes[when]);
    }
}
