//! Colours by what a comparison or a scan has found.

use std::sync::Arc;

use super::{Colouring, Entry};
use crate::camera::{ObjectColors, Painted, UpAxis};
use crate::component::FindingKind;
use crate::document::Document;
use crate::finding::{Age, Finding};
use crate::findings::{Deviations, List, Scale};
use crate::format::Progress;
use crate::objects::Objects;
use crate::scene::{IdSet, NodeId, Scene};
use crate::text::sentence;
use crate::units::Lengths;

/// While the scene has such findings, these stand for them in place of the name of a column.
pub const BY_CHANGES: &str = "changes";
pub const BY_DEVIATIONS: &str = "deviations";

pub(super) struct PaintedFrom {
    model: Objects,
    scan: Objects,
    scale: Scale,
}

impl Colouring {
    /// The list that a name stands for, if it does for one.
    pub fn list_named<'a>(name: &str, lists: &'a [List]) -> Option<&'a List> {
        let kind = [(BY_CHANGES, FindingKind::Change), (BY_DEVIATIONS, FindingKind::Deviation)]
            .into_iter()
            .find(|&(word, _)| word == name)?
            .1;
        lists.iter().find(|list| list.findings.kind == kind)
    }

    /// By findings or by a column. If nothing has that any longer, nothing has a colour. What `before`
    /// has worked out for a scan is used again.
    pub fn of_view(
        name: &str,
        document: &Document,
        lists: &[List],
        up: UpAxis,
        lengths: Lengths,
        before: Option<&Self>,
    ) -> Self {
        match Self::list_named(name, lists) {
            Some(list) if list.findings.kind == FindingKind::Change => {
                Self::of_changes(list, document.scene())
            }
            Some(list) => Self::of_deviations(list, document, lengths, before),
            None => Self::by(name, document, up, lengths).unwrap_or_else(|_| Self::empty(name.into())),
        }
    }

    fn of_changes(list: &List, scene: &Scene) -> Self {
        let mut entries = Vec::new();
        for (kind, colour) in Finding::COLOURS {
            let findings =
                unresolved(list).filter(|finding| finding.colour().is_some_and(|(own, _)| own == kind));
            let (count, objects) = (findings.clone().count(), objects_of(findings, scene));
            let label = if kind == "properties" {
                "Other properties".into()
            } else {
                sentence(kind).replace('.', "")
            };
            if count > 0 {
                let count = objects.is_empty().then_some(count);
                entries.push(Entry { label, colour: Some(colour), count, objects });
            }
        }
        let changed: IdSet = entries.iter().flat_map(|entry| entry.objects.iter().copied()).collect();
        let objects =
            Objects::unhidden(scene, scene.nodes().into_iter().filter(|&id| !changed.contains(id))).ids;
        entries.push(Entry::of("Unchanged", None, objects));
        Self {
            colours: colours_of(&entries),
            entries,
            changes: Some(list.clone()),
            ..Self::empty("Changes".into())
        }
    }

    fn of_deviations(list: &List, document: &Document, lengths: Lengths, before: Option<&Self>) -> Self {
        let (scene, findings) = (document.scene(), &list.findings);
        let scan = Objects::of(scene, findings.scan.iter().copied().filter(|&id| scene.contains(id)));
        let model = Deviations::model_of(scene, &scan.ids);
        let tolerance = findings.tolerance * list.scale();
        let points = |(label, colour, bins): (String, [u8; 3], std::ops::Range<usize>)| Entry {
            label,
            colour: Some(colour),
            objects: Vec::new(),
            count: Some(findings.histogram.get(bins).unwrap_or_default().iter().sum()),
        };
        let mut entries: Vec<_> = Scale::bands(tolerance, lengths).into_iter().map(points).collect();
        let off = objects_of(unresolved(list), scene);
        let as_built: Vec<_> = findings.as_built.iter().copied().filter(|&id| scene.contains(id)).collect();
        let seen: IdSet = off.iter().chain(&as_built).copied().collect();
        let unseen: Vec<_> = model.ids.iter().copied().filter(|&id| !seen.contains(id)).collect();
        // Hiding a wall to look behind it must not change what the points say of it.
        let seen = scene.nodes().into_iter().filter(|&id| seen.contains(id));
        let model = Objects::of(scene, unseen.iter().copied().chain(seen));
        for (kind, label, objects) in
            [("off", "Objects off", off), ("as-built", "As built", as_built), ("unseen", "Unseen", unseen)]
        {
            let colour = Finding::COLOURS.into_iter().find(|&(own, _)| own == kind).map(|(_, colour)| colour);
            if !objects.is_empty() {
                entries.push(Entry::of(label, colour, objects));
            }
        }

        let scale = Scale::new(Some(tolerance), scene.bounds_of(&model.ids), document.metres_per_unit());
        let from = PaintedFrom { model, scan, scale };
        let known = before
            .filter(|before| before.painted_from.as_ref().is_some_and(|then| then.is_the_same_as(&from)));
        let painted = known.map_or_else(|| from.painted(), |before| before.colours.painted().to_vec());
        Self {
            colours: colours_of(&entries).with_painted(painted),
            entries,
            painted_from: Some(from),
            ..Self::empty("Scan against the model".into())
        }
    }
}

impl PaintedFrom {
    fn painted(&self) -> Vec<Painted> {
        let meshes = self.scale.painted(&self.model.meshes, &self.scan.meshes, &Progress::default());
        let scan = self.scan.ids.iter().zip(&self.scan.meshes).zip(meshes.unwrap_or_default());
        scan.map(|((&object, placed), mesh)| Painted { object, original: placed.mesh.clone(), mesh })
            .collect()
    }

    /// The model counts by the objects that both have, since hiding some changes which are listed.
    fn is_the_same_as(&self, now: &Self) -> bool {
        let is_within = |now: &Objects, then: &Objects| {
            let known: rustc_hash::FxHashMap<_, _> = then.ids.iter().zip(&then.meshes).collect();
            now.ids.iter().zip(&now.meshes).all(|(id, now)| {
                known
                    .get(id)
                    .is_some_and(|then| Arc::ptr_eq(&then.mesh, &now.mesh) && then.world == now.world)
            })
        };
        self.scale.tolerance == now.scale.tolerance
            && is_within(&now.scan, &self.scan)
            && is_within(&now.model, &self.model)
    }
}

fn unresolved(list: &List) -> impl Iterator<Item = &Arc<Finding>> + Clone {
    list.findings.list.iter().filter(|finding| finding.age != Some(Age::Resolved))
}

fn objects_of<'a>(findings: impl Iterator<Item = &'a Arc<Finding>>, scene: &Scene) -> Vec<NodeId> {
    let nodes = findings.flat_map(|finding| &finding.subjects).filter_map(|subject| subject.node);
    nodes.filter(|&node| scene.contains(node) && scene.shape(node).is_some()).collect()
}

pub(super) fn colours_of(entries: &[Entry]) -> ObjectColors {
    entries
        .iter()
        .flat_map(|entry| entry.objects.iter().filter_map(|&id| Some((id, entry.colour?))))
        .collect()
}
