/// Counts of work done, for statistics and tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// How often the scene has been shaded.
    pub scene_passes: u64,
    /// How often the selection has been drawn over it.
    pub selection_passes: u64,
    /// How often the picture has been put together, with or without shading the scene.
    pub pictures: u64,
    /// The bytes of geometry and transforms sent to the GPU so far.
    pub uploaded_bytes: usize,
    /// The draws of scene geometry in the picture that was given last.
    pub draws: usize,
    /// The triangles in those draws.
    pub triangles: usize,
    /// Whether levels of detail stood in for some of the scene there.
    pub is_reduced: bool,
    /// How often the shadow map has been drawn.
    pub shadow_passes: u64,
    /// The memory that the materials' textures take now.
    pub texture_bytes: usize,
    /// The buffers that hold the materials' factors now.
    pub material_buffers: usize,
    /// The memory that the wireframe took when it was last made.
    pub wireframe_bytes: usize,
    /// The memory that the targets of the picture and the draft take now.
    pub target_bytes: usize,
    /// The pipelines that the device has now.
    pub pipelines: usize,
    /// The most primitives that the device has been given in one submission.
    pub largest_submission: usize,
}
