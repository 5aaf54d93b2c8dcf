//! BCF archives of issues, from version 1.0 to 3.0. The versions differ in where an element stands more
//! than in its name, so each is looked for at any depth and the stated version is not read.

mod viewpoint;

use std::path::Path;
use std::sync::Arc;

use pluck_model::component::Findings;
use pluck_model::finding::{Comment, Detail, Finding, FindingView, Picture, id_from};
use pluck_model::model::{Model, Node, ProblemKind};

use super::SourceFile;
use super::limits::{MAX_IMAGE_BYTES, MAX_LIBRARY_BYTES};
use super::problems::Problems;
use super::xml::{Element, Tree, XmlFile};
use super::zip_archive::ZipArchive;
use crate::Error;

/// What a topic states besides what a finding has fields for, in the order of version 2.1's schema.
pub(crate) const DETAILS: [&str; 11] = [
    "ReferenceLink",
    "Priority",
    "Index",
    "Labels",
    "CreationDate",
    "CreationAuthor",
    "ModifiedDate",
    "ModifiedAuthor",
    "DueDate",
    "AssignedTo",
    "Stage",
];

fn is_named(entry: &Path, name: &str) -> bool {
    entry.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

pub(super) fn is_archive(zip: &ZipArchive) -> bool {
    zip.files().into_iter().any(|entry| is_named(entry, "markup.bcf") || is_named(entry, "bcf.version"))
}

pub(super) fn read(zip: &ZipArchive, source: &SourceFile) -> Result<Model, Error> {
    let mut reader = Reader { zip, source, problems: Problems::default() };
    let mut markups: Vec<_> = zip.files().into_iter().filter(|entry| is_named(entry, "markup.bcf")).collect();
    markups.sort();
    let mut topics = Vec::new();
    for markup in &markups {
        let folder = markup.parent().unwrap_or(Path::new(""));
        topics.extend(reader.with_xml(markup, |reader, root| reader.topic(root, folder))?.flatten());
    }
    if topics.is_empty() && !markups.is_empty() {
        return Err(source.nothing_to_show(reader.problems, "none of its topics can be read"));
    }
    let index = |topic: &Finding| topic.detail("Index")?.parse::<i64>().ok();
    topics.sort_by_cached_key(|topic| (index(topic), topic.detail("CreationDate").map(String::from)));
    let mut root = Node::new(source.name(), None, None);
    root.components.insert(Findings {
        list: topics.into_iter().map(Arc::new).collect(),
        is_in_project_space: true,
        ..Findings::default()
    });
    Ok(Model { problems: reader.problems.into_list(source.path), ..Model::of(vec![root]) })
}

struct Reader<'a> {
    zip: &'a ZipArchive,
    source: &'a SourceFile<'a>,
    problems: Problems,
}

fn text_of(parent: Element, name: &str) -> String {
    parent.child(name).map(Element::text).unwrap_or_default().replace("\r\n", "\n")
}

fn guid_of(element: Element) -> Option<String> {
    element
        .attribute("Guid")
        .map(|guid| guid.trim().trim_matches(['{', '}']).to_owned())
        .filter(|guid| !guid.is_empty())
}

impl Reader<'_> {
    fn bytes(&mut self, entry: &Path, limit: u64) -> Option<Vec<u8>> {
        let path = self.source.path.join(entry);
        let bytes = self.source.storage.read_whole(&path, limit);
        bytes
            .inspect_err(|error| {
                self.problems.note(ProblemKind::Malformed, &path, None, format!("it can't be read: {error}"))
            })
            .ok()
    }

    fn with_xml<T>(
        &mut self,
        entry: &Path,
        read: impl FnOnce(&mut Self, Element) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let Some(bytes) = self.bytes(entry, MAX_LIBRARY_BYTES) else { return Ok(None) };
        let path = self.source.path.join(entry);
        let document = XmlFile::new(&bytes, &path);
        let tree = Tree::parse(&document, self.source)?;
        if let Some(fault) = tree.fault.clone() {
            self.problems.add(fault);
        }
        tree.root().map(|root| read(self, root)).transpose()
    }

    fn topic(&mut self, markup: Element, folder: &Path) -> Result<Option<Finding>, Error> {
        let Some(topic) = markup.child("Topic") else {
            self.problems.add(markup.problem(ProblemKind::Malformed, "it has no topic"));
            return Ok(None);
        };
        let id = guid_of(topic).unwrap_or_else(|| id_from(&folder.to_string_lossy()));
        // The text of a comment is an element of the same name.
        let comments: Vec<_> = markup
            .descendants()
            .filter(|one| one.name() == "Comment" && one.children().next().is_some())
            .collect();
        // In version 1.0 it is each comment that has a status.
        let last_status = comments
            .iter()
            .rev()
            .flat_map(|&comment| ["VerbalStatus", "Status"].map(|name| text_of(comment, name)))
            .find(|status| !status.is_empty());
        let status = topic
            .attribute("TopicStatus")
            .map(|status| status.trim().to_owned())
            .filter(|status| !status.is_empty());
        let comment = |(number, &comment): (usize, &Element)| Comment {
            id: guid_of(comment).unwrap_or_else(|| id_from(&format!("{id} {number}"))),
            author: text_of(comment, "Author"),
            date: text_of(comment, "Date"),
            text: text_of(comment, "Comment"),
            view: comment.child("Viewpoint").and_then(guid_of).unwrap_or_default(),
        };
        for (name, what) in [("BimSnippet", "snippets"), ("DocumentReference", "documents")] {
            if topic.descendants().any(|one| one.name().starts_with(name) && one.children().next().is_some())
            {
                let message = format!("the {what} of its topics are not kept");
                self.problems.note(ProblemKind::Unsupported, self.source.path, None, message);
            }
        }
        let comments = comments.iter().enumerate().map(comment);
        let views = self.views(markup, folder, &id)?;
        Ok(Some(Finding {
            title: text_of(topic, "Title"),
            description: text_of(topic, "Description"),
            status: status.or(last_status).unwrap_or(Finding::STATUSES[0].into()),
            comments: comments.filter(|comment| !comment.text.is_empty()).collect(),
            subjects: views.first().map(|view| view.selected.clone()).unwrap_or_default(),
            details: details_of(markup, topic),
            views,
            id,
            ..Finding::default()
        }))
    }

    fn views(&mut self, markup: Element, folder: &Path, topic: &str) -> Result<Vec<FindingView>, Error> {
        let is_listed = |one: &Element| {
            ["Viewpoints", "ViewPoint"].contains(&one.name())
                && ["Viewpoint", "Snapshot"].iter().any(|name| one.child(name).is_some())
        };
        let mut listed: Vec<_> = markup
            .descendants()
            .filter(is_listed)
            .map(|one| (guid_of(one), [text_of(one, "Viewpoint"), text_of(one, "Snapshot")]))
            .collect();
        let is_implied = listed.is_empty();
        if is_implied {
            listed.push((None, ["viewpoint.bcfv".into(), "snapshot.png".into()]));
        }
        let files = self.zip.names_in(folder).unwrap_or_default();
        let mut views = Vec::new();
        for (id, names) in listed {
            let [camera, picture] = names.map(|name| {
                let known = files.iter().find(|own| own.eq_ignore_ascii_case(&name));
                if known.is_none() && !name.is_empty() && !is_implied {
                    let message = format!("a topic's file is missing: {name:.80}");
                    self.problems.note(ProblemKind::Malformed, self.source.path, None, message);
                }
                known.map(|name| folder.join(name))
            });
            let mut view = FindingView::default();
            if let Some(entry) = &camera {
                let read =
                    self.with_xml(entry, |reader, root| Ok(viewpoint::read(root, &mut reader.problems)))?;
                view = read.unwrap_or_default();
            }
            let picture = picture.and_then(|entry| self.bytes(&entry, MAX_IMAGE_BYTES));
            view.picture = picture.map(|bytes| Picture(bytes.into()));
            if view != FindingView::default() {
                view.id = id.unwrap_or_else(|| id_from(&format!("{topic} view {}", views.len())));
                views.push(view);
            }
        }
        Ok(views)
    }
}

fn details_of(markup: Element, topic: Element) -> Vec<Detail> {
    let mut details = Vec::new();
    let mut add = |name: &str, value: &str| {
        if !value.is_empty() {
            details.push(Detail { name: name.into(), value: value.into() });
        }
    };
    add("TopicType", &topic.attribute("TopicType").unwrap_or_default());
    // Version 3.0 puts what repeats into lists.
    let lists =
        topic.children().filter(|one| ["ReferenceLinks", "Labels", "RelatedTopics"].contains(&one.name()));
    for element in topic.children().chain(lists.flat_map(Element::children)) {
        match element.name() {
            "Label" => add("Labels", element.text()),
            "RelatedTopic" | "RelatedTopics" => add("RelatedTopic", &guid_of(element).unwrap_or_default()),
            name if DETAILS.contains(&name) => add(name, element.text()),
            _ => {}
        }
    }
    let in_header = markup.child("Header").into_iter().flat_map(Element::descendants);
    for name in in_header.filter(|one| one.name() == "Filename") {
        add("File", name.text());
    }
    details
}
