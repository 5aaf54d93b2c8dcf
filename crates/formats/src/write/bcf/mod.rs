//! BCF 2.1, which more programs read than 3.0: a folder for each finding, with its markup, viewpoints and pictures.

mod viewpoint;

use std::io::{self, Cursor, Write};

use pluck_model::component::{Findings, Properties};
use pluck_model::finding::{Finding, FindingView, id_from, now};
use pluck_model::geometry::inverse_of;
use pluck_model::model::Model;
use rustc_hash::FxHashSet;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use self::viewpoint::within;
use super::xml::{DECLARATION, element, escaped};
use super::{Sizes, plain_meshes};
use crate::output::Job;
use crate::read::bcf::DETAILS;

/// The schema wants an author, and the user's login is not ours to give away.
const NOBODY: &str = "Pluck";

pub(crate) fn write(model: &Model, job: &mut Job) -> io::Result<Sizes> {
    let project_from_world = inverse_of(&model.world_from_project()).unwrap_or_default();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let packed = stored.compression_method(CompressionMethod::Deflated);
    zip.start_file("bcf.version", packed)?;
    write!(
        zip,
        "{DECLARATION}<Version VersionId=\"2.1\">\n<DetailedVersion>2.1</DetailedVersion>\n</Version>\n"
    )?;

    // An archive that has come back with answers has the ids of what was sent. The newest counts.
    let (lists, mut seen, mut topics) = (model.findings(), FxHashSet::default(), Vec::new());
    for &(findings, world) in lists.iter().rev() {
        let unseen = findings.list.iter().rev().filter(|finding| seen.insert(guid(&finding.id)));
        topics.extend(unseen.map(|finding| (findings, world, finding)));
    }
    if topics.is_empty() {
        job.remark("there are no findings, so the archive has no topics");
    }
    let files = files_of(model);
    for (number, &(findings, world, finding)) in topics.iter().rev().enumerate() {
        job.report_progress(number as f32 / topics.len() as f32)?;
        let (folder, mut listed) = (guid(&finding.id), String::new());
        for (index, view) in finding.views_in(&world, model.up_axis()).iter().enumerate() {
            // Programs of the first version look for these two names alone.
            let suffix = if index == 0 { String::new() } else { format!("-{index}") };
            let name = format!("viewpoint{suffix}.bcfv");
            zip.start_file(format!("{folder}/{name}"), packed)?;
            write!(zip, "{DECLARATION}{}", viewpoint::text(&view.transformed(&project_from_world), job))?;
            listed += &format!("<Viewpoints Guid=\"{}\">\n{}", guid(&view.id), element("Viewpoint", &name));
            if let Some((name, bytes)) = snapshot(view, &suffix) {
                zip.start_file(format!("{folder}/{name}"), stored)?;
                zip.write_all(bytes)?;
                listed += &element("Snapshot", &name);
            }
            listed += "</Viewpoints>\n";
        }
        zip.start_file(format!("{folder}/markup.bcf"), packed)?;
        write!(
            zip,
            "{DECLARATION}<Markup>\n{}{}{}{listed}</Markup>\n",
            header(finding, &files),
            topic(finding, findings),
            comments(finding)
        )?;
    }
    let bytes = zip.finish()?.into_inner();
    plain_meshes::write_file(job, |output| output.write_all(&bytes))?;
    Ok(Sizes { other: bytes.len() as u64, ..Sizes::default() })
}

/// The id itself, if the schema allows it.
fn guid(id: &str) -> String {
    let fits = |(place, letter): (usize, u8)| {
        if [8, 13, 18, 23].contains(&place) { letter == b'-' } else { letter.is_ascii_hexdigit() }
    };
    if id.len() == 36 && id.bytes().enumerate().all(fits) { id.into() } else { id_from(id) }
}

fn is_ifc_id(id: &str) -> bool {
    id.len() == 22 && id.bytes().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, b'_' | b'$'))
}

fn is_date(text: &str) -> bool {
    text.contains('T')
        && (chrono::DateTime::parse_from_rfc3339(text).is_ok()
            || text.parse::<chrono::NaiveDateTime>().is_ok())
}

fn date_or_now(text: Option<&str>) -> String {
    text.filter(|text| is_date(text)).map_or_else(now, String::from)
}

fn snapshot<'a>(view: &'a FindingView, suffix: &str) -> Option<(String, &'a [u8])> {
    let bytes = &view.picture.as_ref()?.0;
    Some((format!("snapshot{suffix}.{}", if bytes.starts_with(b"\xff\xd8") { "jpg" } else { "png" }), bytes))
}

/// The header's entries for the files that the model's roots stand for.
fn files_of(model: &Model) -> String {
    let roots = model
        .nodes
        .iter()
        .filter(|node| node.parent.is_none() && node.name.contains('.') && !node.components.is_annotation());
    let entry = |root: &pluck_model::model::Node| {
        let id = root.components.get::<Properties>().and_then(|properties| properties.text("GlobalId"));
        let project =
            id.filter(|id| is_ifc_id(id)).map(|id| format!(" IfcProject=\"{id}\"")).unwrap_or_default();
        format!("<File{project}>\n{}</File>\n", element("Filename", &root.name))
    };
    roots.take(100).map(entry).collect()
}

fn values_of<'a>(finding: &'a Finding, name: &'a str) -> impl Iterator<Item = &'a str> {
    finding.details.iter().filter(move |detail| detail.name == name).map(|detail| &*detail.value)
}

fn header(finding: &Finding, own_files: &str) -> String {
    let stated: String =
        values_of(finding, "File").map(|name| within("File", element("Filename", name))).collect();
    within("Header", if stated.is_empty() { own_files.into() } else { stated })
}

fn topic(finding: &Finding, findings: &Findings) -> String {
    let kind = finding.detail("TopicType").unwrap_or(findings.kind.name());
    let mut text = format!(
        "<Topic Guid=\"{}\" TopicType=\"{}\" TopicStatus=\"{}\">\n",
        guid(&finding.id),
        escaped(kind),
        escaped(&finding.status)
    );
    for name in DETAILS {
        let stated = finding.detail(name);
        let is_valid = |value: &&str| match name {
            "Index" => value.parse::<i32>().is_ok(),
            _ => !name.ends_with("Date") || is_date(value),
        };
        let values: Vec<String> = match name {
            "ReferenceLink" => values_of(finding, name).map(String::from).collect(),
            "Labels" => values_of(finding, name)
                .chain(finding.kinds.iter().map(String::as_str))
                .chain(finding.age.map(|age| age.word()))
                .map(String::from)
                .collect(),
            "CreationDate" => vec![date_or_now(stated)],
            "CreationAuthor" => vec![stated.unwrap_or(NOBODY).into()],
            _ => stated.into_iter().filter(is_valid).map(String::from).collect(),
        };
        text.extend(values.iter().map(|value| element(name, value)));
        if name == "ReferenceLink" {
            text += &element("Title", &finding.title);
        }
    }
    if !finding.description.is_empty() {
        text += &element("Description", &finding.description);
    }
    text.extend(
        values_of(finding, "RelatedTopic").map(|id| format!("<RelatedTopic Guid=\"{}\"/>\n", guid(id))),
    );
    text + "</Topic>\n"
}

fn comments(finding: &Finding) -> String {
    let mut text = String::new();
    for comment in &finding.comments {
        text += &format!("<Comment Guid=\"{}\">\n", guid(&comment.id));
        text += &element("Date", &date_or_now(Some(&comment.date)));
        text += &element("Author", if comment.author.is_empty() { NOBODY } else { &comment.author });
        text += &element("Comment", &comment.text);
        if finding.views.iter().any(|view| view.id == comment.view) {
            text += &format!("<Viewpoint Guid=\"{}\"/>\n", guid(&comment.view));
        }
        text += "</Comment>\n";
    }
    text
}
