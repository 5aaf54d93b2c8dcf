//! A project that is saved again and again, each time at the cost of what has changed.
//!
//! The folder holds an ordinary project, and a numbered file for each later save. Such a file has
//! the nodes that differ from the save before, and the assets that no earlier file has.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use pluck_model::model::{Model, Node, Problem, ProblemKind};
use pluck_model::node_id::{IdSet, NodeId};
use pluck_model::progress::Progress;
use rustc_hash::FxHashMap;

use super::binary::Fault;
use super::description::IdRun;
use super::numbering::Numbering;
use super::open::{self, Assets, ProjectFile};
use super::save::{self, Contents, ListedNode};
use crate::output::Job;
use crate::{Error, ErrorKind};

/// The whole project is written afresh once there are this many files of changes, or once they are
/// larger than it by this many bytes. So reading stays quick, and the folder doesn't grow for ever.
const MAX_CHANGE_FILES: usize = 200;
const SPARE_BYTES: u64 = 1 << 20;

/// Saves versions of one scene to a folder, as an autosave does. After a crash at any moment, the
/// folder holds one whole version.
pub struct IncrementalProject {
    folder: PathBuf,
    on_disk: Option<OnDisk>,
}

struct OnDisk {
    /// The newest version, with an id on every node.
    model: Model,
    numbering: Numbering,
    series: u64,
    change_files: usize,
    /// How many more bytes of changes are worth keeping.
    room: u64,
}

impl IncrementalProject {
    /// The name of the ordinary project in the folder.
    pub const BASE_FILE: &str = "scene.pluck";

    /// The first write replaces whatever version `folder` holds.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), on_disk: None }
    }

    /// Saves the next version. Nodes are compared by id, so it should come from `Scene::to_model`.
    pub fn write(&mut self, mut model: Model, progress: &Progress) -> Result<(), Error> {
        model.assign_ids(model.usable_ids());
        // After a failure nothing is known about the disk, and the next write starts afresh.
        let mut on_disk = match self.on_disk.take() {
            Some(on_disk) if on_disk.change_files < MAX_CHANGE_FILES && on_disk.room > 0 => {
                self.write_changes(model, on_disk, progress)?
            }
            _ => self.write_base(model, progress)?,
        };
        on_disk.numbering.start_next_file();
        self.on_disk = Some(on_disk);
        Ok(())
    }

    /// The newest version in `folder`. If a file of changes is damaged, it is the version before
    /// that file, with a problem that says so.
    pub fn read(folder: &Path, progress: &Progress) -> Result<Model, Error> {
        let (base, mut assets) = (folder.join(Self::BASE_FILE), Assets::default());
        let mut version = Version::of(open::read_whole(&base, &mut assets, progress)?);
        let mut problems = Vec::new();
        for path in change_files(folder) {
            match open::read_file(&path, &mut assets, progress).and_then(|file| version.apply(file)) {
                Ok(true) => {}
                Ok(false) => break,
                Err(fault) if fault.kind == ErrorKind::Cancelled => {
                    return Err(Error::new(fault.kind, &path, fault.message));
                }
                Err(fault) => {
                    let message = format!("the latest changes are left out, because {}", fault.message);
                    problems.push(Problem::new(ProblemKind::Malformed, path, None, message));
                    break;
                }
            }
        }
        let model = version.into_model().map_err(|fault| Error::new(fault.kind, &base, fault.message))?;
        open::finish(Model { problems, ..model }, &base, progress)
    }

    fn write_base(&self, model: Model, progress: &Progress) -> Result<OnDisk, Error> {
        let (path, mut numbering) = (self.folder.join(Self::BASE_FILE), Numbering::default());
        let series = RandomState::new().hash_one(&path);
        let bytes = Job::new(&path, progress).run(|job| {
            let contents = Contents { series: Some(series), ..Contents::whole(&model, job)? };
            write_file(contents, &mut numbering, job)
        })?;
        // Until they are gone, their series tells a reader that they are stale.
        let stale: Vec<_> = change_files(&self.folder).collect();
        stale.iter().rev().for_each(|path| _ = std::fs::remove_file(path));
        Ok(OnDisk { model, numbering, series, change_files: 0, room: bytes + SPARE_BYTES })
    }

    fn write_changes(&self, model: Model, mut before: OnDisk, progress: &Progress) -> Result<OnDisk, Error> {
        let change_files = before.change_files + 1;
        let bytes = Job::new(&change_file(&self.folder, change_files), progress).run(|job| {
            save::check_model(&model, job)?;
            let (nodes, order) = (changed_nodes(&model, &before.model), Some(id_runs(&model)));
            let contents = Contents { model: &model, nodes, series: Some(before.series), order };
            write_file(contents, &mut before.numbering, job)
        })?;
        Ok(OnDisk { model, change_files, room: before.room.saturating_sub(bytes), ..before })
    }
}

fn change_file(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("changes-{number}.pluck"))
}

fn change_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (1..).map(|number| change_file(folder, number)).take_while(|path| path.is_file())
}

/// Returns its size.
fn write_file(contents: Contents, numbering: &mut Numbering, job: &mut Job) -> io::Result<u64> {
    save::stage(contents, numbering, job)?.commit()?;
    Ok(job.path.metadata()?.len())
}

fn id_of(node: &Node) -> NodeId {
    node.id.expect("ids were assigned or read")
}

fn parent_id(model: &Model, node: &Node) -> Option<NodeId> {
    node.parent.map(|parent| id_of(&model.nodes[parent]))
}

fn changed_nodes<'a>(model: &'a Model, before: &Model) -> Vec<ListedNode<'a>> {
    let old_nodes: FxHashMap<_, _> = before.nodes.iter().map(|node| (id_of(node), node)).collect();
    let mut changed = Vec::new();
    for node in &model.nodes {
        let (id, parent) = (id_of(node), parent_id(model, node));
        let is_same = |old: &&Node| parent_id(before, old) == parent && old.has_same_content(node);
        if !old_nodes.get(&id).is_some_and(is_same) {
            changed.push(ListedNode { node, id, parent: parent.map(|parent| parent.0) });
        }
    }
    changed
}

fn id_runs(model: &Model) -> Vec<IdRun> {
    let runs = model.nodes.chunk_by(|node, next| id_of(node).0 + 1 == id_of(next).0);
    runs.map(|run| IdRun { first: id_of(&run[0]).0, count: run.len() as u32 }).collect()
}

/// A version that is being put together from its files.
struct Version {
    /// Each with its parent's id in place of an index. Some may have been deleted since.
    nodes: FxHashMap<NodeId, Node>,
    order: Vec<NodeId>,
    /// The view and the up axis of the newest file.
    header: Model,
    series: Option<u64>,
}

impl Version {
    fn of(ProjectFile { mut model, series, .. }: ProjectFile) -> Self {
        let order = model.usable_ids();
        let by_id = |(node, &id): (Node, &NodeId)| {
            (id, Node { parent: node.parent.map(|parent| order[parent].index()), ..node })
        };
        let nodes = std::mem::take(&mut model.nodes).into_iter().zip(&order).map(by_id).collect();
        Self { nodes, order, header: model, series }
    }

    /// Returns whether the file belongs to this series. After an error, nothing has changed.
    fn apply(&mut self, ProjectFile { mut model, series, order }: ProjectFile) -> Result<bool, Fault> {
        let Some(runs) = order.filter(|_| series == self.series) else { return Ok(false) };
        let changed: FxHashMap<_, _> = model.nodes.drain(..).map(|node| (id_of(&node), node)).collect();
        let (mut order, mut seen) = (Vec::with_capacity(self.order.len()), IdSet::default());
        for id in runs.iter().flat_map(|run| run.first..run.first.saturating_add(run.count)).map(NodeId) {
            if !(changed.contains_key(&id) || self.nodes.contains_key(&id)) || !seen.insert(id) {
                return Err(Fault::damaged(format_args!("node {} is missing, or is listed twice", id.0)));
            }
            order.push(id);
        }
        self.nodes.extend(changed);
        self.order = order;
        self.header = model;
        Ok(true)
    }

    fn into_model(mut self) -> Result<Model, Fault> {
        let places: FxHashMap<_, _> = self.order.iter().map(|id| id.index()).zip(0..).collect();
        let mut nodes: Vec<_> = self.order.iter().filter_map(|id| self.nodes.remove(id)).collect();
        for parent in nodes.iter_mut().filter_map(|node| node.parent.as_mut()) {
            *parent = *places.get(parent).ok_or_else(|| Fault::damaged("a node's parent is missing"))?;
        }
        open::check_hierarchy(nodes.iter().map(|node| node.parent))?;
        Ok(Model { nodes, ..self.header })
    }
}
