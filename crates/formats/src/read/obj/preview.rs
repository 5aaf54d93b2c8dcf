//! Feeds the sample of vertices that a window shows while a huge file is being read.

use pluck_model::asset::{Material, MeshData};
use pluck_model::progress::sample::{SampledVertex, VertexSample};
use rustc_hash::FxHashMap;

use super::chunk::Chunk;
use super::libraries::MaterialLibraries;
use super::palette::Palette;
use crate::read::SourceFile;
use crate::read::charset::Charset;
use crate::read::lookup::Lookup;
use crate::read::problems::Problems;

/// Vertices of a chunk, with the material of the faces that follow them.
pub(super) struct VertexRun {
    pub end: u32,
    pub material: u32,
}

#[derive(Default)]
pub(super) struct Sampler {
    /// The libraries that the file had named when a colour was first wanted.
    libraries: Option<MaterialLibraries>,
    colors: FxHashMap<u32, [f32; 3]>,
}

impl Sampler {
    /// `runs` cover the chunk's vertices.
    pub(super) fn offer(
        &mut self,
        chunk: &Chunk,
        runs: &[VertexRun],
        palette: &Palette,
        source: &SourceFile,
        sample: &mut VertexSample,
    ) {
        sample.offer(chunk.positions.len(), |index| {
            let color = match chunk.colors.get(index) {
                Some(&own @ [red, green, blue, _]) if own != MeshData::NO_COLOR => [red, green, blue],
                _ => {
                    let run = &runs[runs.partition_point(|run| run.end as usize <= index)];
                    self.color_of(run.material, palette, source)
                }
            };
            SampledVertex { position: chunk.positions[index], color }
        });
    }

    fn color_of(&mut self, material: u32, palette: &Palette, source: &SourceFile) -> [f32; 3] {
        *self.colors.entry(material).or_insert_with(|| {
            let Some(name) = palette.material_name(material) else { return Material::plain().color.srgb() };
            let charset = Charset::guess([name]);
            let libraries = self.libraries.get_or_insert_with(|| {
                // Their problems are reported when they are read again for the model.
                let (lookup, problems) = (&mut Lookup::beside(source), &mut Problems::default());
                MaterialLibraries::load(palette, source, charset, lookup, problems)
            });
            let found = libraries.find(name, &charset.decode(name));
            found.map_or(Material::plain().color.srgb(), |index| libraries.color(index))
        })
    }
}
