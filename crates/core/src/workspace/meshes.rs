//! The steps that fix meshes and edit faces. All are worked out on another thread.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{bail, ensure};

use super::faces::spreading;
use super::jobs::Task;
use super::{Lane, Outcome, Session, Workspace, materials};
use crate::asset::Material;
use crate::copies;
use crate::document::{Combine, Command, FaceEdit, MeshFix, Refusal, TriangleBudget};
use crate::face_set::{FaceSet, Spread};
use crate::format::{Progress, printable};
use crate::objects::Objects;
use crate::ops::Tally;
use crate::pick::ObjectFaces;
use crate::scene::NodeId;
use crate::step::{FaceNumbers, FaceStep, MeshStep, Step};
use crate::text::{byte_size, counted, grouped, sentence};

pub(super) struct MeshWork {
    label: &'static str,
    work: Task<anyhow::Result<Done>>,
}

enum Done {
    Edit {
        command: Box<Command>,
        summary: Option<String>,
        /// Those that are selected afterwards.
        faces: Option<Vec<ObjectFaces>>,
    },
    Objects(Vec<NodeId>),
    Faces(Vec<ObjectFaces>),
}

impl MeshWork {
    fn new(
        label: &'static str,
        work: impl FnOnce(&Progress) -> anyhow::Result<Done> + Send + 'static,
    ) -> Self {
        Self { label, work: Box::new(work) }
    }
}

pub(super) fn plan(step: &MeshStep, session: &Session) -> anyhow::Result<MeshWork> {
    let (document, scene, objects) = (session.document(), session.scene(), &session.selected().objects);
    ensure!(!objects.is_empty(), "The selection holds no object.");
    Ok(match step {
        &MeshStep::Fix(fix) => {
            let work = document.fix_meshes(fix);
            MeshWork::new("Working on the meshes", move |progress| {
                let done = work(progress)?;
                Ok(Done::Edit {
                    summary: Some(summary(fix, &done.tally)),
                    command: done.command.into(),
                    faces: None,
                })
            })
        }
        MeshStep::Instance => {
            let work = document.instance();
            MeshWork::new("Looking for copies", |progress| {
                let done = work(progress)?;
                Ok(Done::Edit {
                    summary: Some(savings(&done.tally)),
                    command: done.command.into(),
                    faces: None,
                })
            })
        }
        MeshStep::SelectSameShape => {
            let models = Objects::of(scene, objects.iter().copied());
            let all = Objects::filtered(scene, scene.nodes(), |placement| {
                placement.visible && !placement.flags.locked
            });
            MeshWork::new("Looking for copies", move |progress| {
                let answers = copies::same_shape(&models.meshes, &all.meshes, progress);
                Ok(Done::Objects(all.those(&answers).chain(models.ids).collect()))
            })
        }
        MeshStep::SelectFaces(lists) => {
            let faces = numbered_faces(session, lists)?;
            MeshWork::new("Selecting faces", |_| Ok(Done::Faces(faces)))
        }
        &MeshStep::SpreadFaces(spread) => {
            ensure!(spread == Spread::Invert || !session.faces().is_empty(), NO_FACES);
            let sets = objects.iter().zip(session.faces().sets_of(objects));
            let work =
                spreading(scene, sets.map(|(&object, set)| ObjectFaces { object, set }).collect(), spread);
            MeshWork::new("Selecting faces", |_| Ok(Done::Faces(work())))
        }
        MeshStep::Faces(step) => {
            ensure!(!session.faces().is_empty(), NO_FACES);
            let edit = match step {
                FaceStep::Delete => FaceEdit::Delete,
                FaceStep::Separate => FaceEdit::Separate,
                FaceStep::Flip => FaceEdit::Flip,
                FaceStep::Material(name) => FaceEdit::AssignMaterial(materials::only_one(scene, name)?),
                FaceStep::NewMaterial(name) => FaceEdit::AssignMaterial(Arc::new(Material::named(name))),
            };
            let faces = matches!(edit, FaceEdit::Flip | FaceEdit::AssignMaterial(_))
                .then(|| session.faces().list.to_vec());
            let work = document.edit_faces(&session.faces().list, edit)?;
            MeshWork::new("Working on the faces", |_| {
                Ok(Done::Edit { command: work()?.command.into(), summary: None, faces })
            })
        }
    })
}

const NO_FACES: &str = "Select some faces first.";

fn numbered_faces(session: &Session, lists: &[FaceNumbers]) -> anyhow::Result<Vec<ObjectFaces>> {
    let (scene, objects) =
        (session.scene(), Objects::of(session.scene(), session.selected().objects.iter().copied()));
    ensure!(
        lists.len() == 1 || lists.len() == objects.ids.len(),
        "There are {} for {}.",
        counted(lists.len(), "list"),
        counted(objects.ids.len(), "selected object")
    );
    let mut found = Vec::with_capacity(objects.ids.len());
    for ((&object, placed), numbers) in objects.ids.iter().zip(&objects.meshes).zip(lists.iter().cycle()) {
        let expand = |ranges: &[RangeInclusive<u32>], count: usize, noun: &str| -> anyhow::Result<Vec<u32>> {
            let highest = ranges.iter().map(|range| *range.end()).max();
            if let Some(last) = highest.filter(|&last| last as usize >= count) {
                let name = scene.name(object);
                bail!(
                    "{} has no {noun} {last}: it has {}, counted from 0.",
                    printable(&name),
                    grouped(count)
                );
            }
            Ok(ranges.iter().cloned().flatten().collect())
        };
        let data = placed.mesh.data();
        let point_count = if data.points.is_empty() { 0 } else { data.positions.len() };
        let faces = expand(&numbers.faces, data.face_count(), "face")?;
        let points = expand(&numbers.points, point_count, "point")?;
        found.push(ObjectFaces { object, set: Arc::new(FaceSet::new(faces, points)) });
    }
    Ok(found)
}

impl Workspace {
    pub(super) fn start_mesh_work(&mut self, MeshWork { label, work }: MeshWork, step: Step) {
        let recording = self.recording(&step, None);
        let (document, history) = (&self.session.document, &self.session.history);
        let (revision, before) = (document.scene().revision(), document.state());
        let model_count = self.session.selected().objects.len();
        let is_repeatable = !document.scene().is_isolating();
        let lead_in = matches!(step, Step::Mesh(MeshStep::SelectSameShape))
            .then(|| history.lead_in_selecting(document, None));
        let finish = move |workspace: &mut Self, done: anyhow::Result<Done>| match done {
            Err(error) => workspace.refuse(error),
            Ok(_) if workspace.session.scene().revision() != revision => workspace.refuse(Refusal::Outdated),
            Ok(Done::Edit { command, summary, faces }) => {
                if workspace.execute(*command, recording) {
                    faces.into_iter().for_each(|faces| workspace.session.set_faces(faces));
                    workspace.session.note_step(step, before);
                    workspace.outcomes.extend(summary.map(Outcome::Summary));
                }
            }
            Ok(Done::Objects(objects)) => {
                workspace.select(objects, Combine::Replace);
                let Session { document, history, .. } = &mut workspace.session;
                if let Some(lead_in) = lead_in.filter(|_| is_repeatable) {
                    history.note_selection(lead_in, &step, document);
                }
                let notice = match document.selection().ids().len() {
                    count if count <= model_count => "No other object has that shape.".into(),
                    count => format!("Selected {} of the same shape", counted(count, "object")),
                };
                workspace.outcomes.extend([Outcome::Selected, Outcome::Notice(notice)]);
            }
            Ok(Done::Faces(faces)) => workspace.session.set_faces(faces),
        };
        self.jobs.add(Lane::Foreground, label, work, finish);
    }
}

fn summary(fix: MeshFix, tally: &Tally) -> String {
    let [before, after] = tally.triangles;
    let said = |verb: &str, count: usize, noun: &str| {
        (count > 0).then(|| format!("{verb} {}", counted(count, noun)))
    };
    let done = match fix {
        MeshFix::Simplify(_) if before != after => {
            vec![Some(format!("simplified {} to {}", counted(before, "triangle"), grouped(after)))]
        }
        MeshFix::Crop(_) => vec![
            said("cut", tally.changed_objects, "object"),
            said("closed", tally.filled_holes, "opening"),
            said("removed", tally.removed_objects, "object"),
        ],
        _ => vec![
            said("welded seams at", tally.welded_vertices, "point"),
            said("dropped", tally.duplicate_faces, "duplicate face"),
            said("dropped", tally.degenerate_faces, "degenerate face"),
            said("dropped", tally.dangling_faces, "dangling face"),
            said("dropped", tally.specks, "speck"),
            said("turned", tally.flipped_faces, "face"),
            said("filled", tally.filled_holes, "hole"),
            said("removed", tally.removed_objects, "empty object"),
        ],
    };
    let done = Vec::from_iter(done.into_iter().flatten()).join(", ");
    let mut text = sentence(if done.is_empty() { "nothing was changed" } else { &done });
    let wanted = match fix {
        MeshFix::Simplify(TriangleBudget::Share(share)) => before as f64 * share,
        MeshFix::Simplify(TriangleBudget::Count(count)) => count as f64,
        _ => f64::INFINITY,
    };
    if after as f64 > wanted * 1.15 {
        text += " Fewer triangles would spoil the shape.";
    }
    if tally.open_holes > 0 {
        let cause = if matches!(fix, MeshFix::FillHoles(Some(_))) {
            "too large, or round a flat sheet"
        } else {
            "round a flat sheet, or no closed loop"
        };
        text += &format!(" Left open: {} ({cause}).", counted(tally.open_holes, "border"));
    }
    if tally.non_manifold_edges > 0 {
        text += &format!(" Left: {}.", counted(tally.non_manifold_edges, "non-manifold edge"));
    }
    text
}

fn savings(&Tally { meshes: [before, after], bytes: [old_bytes, new_bytes], .. }: &Tally) -> String {
    if before == after {
        return "No two of these meshes are copies of each other.".into();
    }
    let (saved, whole) = (byte_size((old_bytes - new_bytes) as u64), byte_size(old_bytes as u64));
    format!("{} meshes are now {}, which saves {saved} of {whole}.", grouped(before), grouped(after))
}
