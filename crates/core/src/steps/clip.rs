//! The steps for whole clips: adding, renaming, trimming, retiming and deleting them, and running them in place.

use std::path::PathBuf;
use std::sync::Arc;

use crate::asset::{Channel, Clip};
use crate::clips;
use crate::format::printable;
use crate::step::prelude::*;

/// No clip is made shorter than this, or longer than a day.
const SHORTEST: f64 = 1e-3;
const LONGEST: f64 = 86_400.0;

pub struct ImportClips(pub PathBuf);

pub struct EditClip {
    /// Its name, or its index from 0.
    pub clip: String,
    pub edit: ClipEdit,
}

pub enum ClipEdit {
    Rename(String),
    /// Keeps what lies between two times.
    Trim(f64, f64),
    /// Makes it last this long.
    Retime(f64),
    InPlace,
    Delete,
}

pub(super) const FORMS: &[Form] = &[
    Form::new("import-clips FILE", |words| Ok(ImportClips(words.text("a file")?.into()).into()))
        .summary(
            "Add a file's clips to the joints of the same names: those of the selected characters, or of all",
        )
        .example("import-clips \"Fast Run.fbx\""),
    Form::new("rename-clip CLIP NAME", |words| {
        parse(words, |words| Ok(ClipEdit::Rename(words.text("a name")?)))
    })
    .summary("Rename a clip")
    .example("rename-clip Walk Stroll"),
    Form::new("trim-clip CLIP FROM TO", |words| {
        parse(words, |words| Ok(ClipEdit::Trim(words.seconds()?, words.seconds()?)))
    })
    .summary("Keep the part of a clip between two times, in seconds")
    .example("trim-clip Walk 0.25 0.75"),
    Form::new("retime-clip CLIP SECONDS", |words| {
        parse(words, |words| Ok(ClipEdit::Retime(words.length()?)))
    })
    .summary("Speed a clip up or slow it down, until it lasts this long")
    .example("retime-clip Walk 2"),
    Form::new("clip-in-place CLIP", |words| parse(words, |_| Ok(ClipEdit::InPlace)))
        .summary("Take the travel over the ground out of a clip")
        .example("clip-in-place Walk"),
    Form::new("delete-clip CLIP", |words| parse(words, |_| Ok(ClipEdit::Delete)))
        .summary("Delete a clip")
        .example("delete-clip Walk"),
];

fn parse(words: &mut Arguments, edit: fn(&mut Arguments) -> Parsed<ClipEdit>) -> Parsed<Step> {
    Ok(EditClip { clip: words.word("the name or the index of a clip")?, edit: edit(words)? }.into())
}

impl Operation for ImportClips {
    fn line(&self) -> String {
        format!("import-clips {}", quote(&self.0.to_string_lossy()))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::AnySelection, Locks::Allowed)
    }

    fn plan(&self, _: &Target) -> Result<Effect> {
        let path = self.0.clone();
        Ok(Effect::default().then(|workspace| workspace.import_clips(vec![path])))
    }

    fn obstacle(&self, _: &Target) -> Option<&'static str> {
        odd_path(&self.0)
    }
}

impl Operation for EditClip {
    fn line(&self) -> String {
        let clip = quote(&self.clip);
        match &self.edit {
            ClipEdit::Rename(name) => format!("rename-clip {clip} {}", quote(name)),
            ClipEdit::Trim(from, to) => format!("trim-clip {clip} {from} {to}"),
            ClipEdit::Retime(seconds) => format!("retime-clip {clip} {seconds}"),
            ClipEdit::InPlace => format!("clip-in-place {clip}"),
            ClipEdit::Delete => format!("delete-clip {clip}"),
        }
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (document, all) = (target.document, target.scene().clips());
        let listed = clips::named(&all, &self.clip)?;
        let (id, seconds, name) = (listed.id(), listed.seconds, printable(&listed.name));
        Ok(Effect::edit(match &self.edit {
            ClipEdit::Rename(new) => {
                let new = new.trim();
                ensure!(!new.is_empty(), Refusal::EmptyName);
                ensure!(
                    all.iter().all(|other| other.name != new || other.id() == id),
                    "Another clip has that name."
                );
                let clip = Arc::new(Clip::clone(&listed.clip).named(new));
                document
                    .plan_clip("Rename clip", id, |own| Some(Channel { clip: clip.clone(), ..own.clone() }))
            }
            &ClipEdit::Trim(from, to) => {
                let to = to.min(seconds);
                ensure!(to - from >= SHORTEST, "That leaves nothing of {name}, which lasts {seconds:.3} s.");
                document.plan_clip("Trim clip", id, |own| Some(own.trimmed(from..=to)))
            }
            &ClipEdit::Retime(wanted) => {
                ensure!(seconds > 0.0, "{name} is one pose, and has no length to change.");
                ensure!(
                    (SHORTEST..=LONGEST).contains(&wanted),
                    "A clip must last between {SHORTEST} s and a day."
                );
                document.plan_clip("Retime clip", id, |own| Some(own.stretched(wanted / seconds)))
            }
            ClipEdit::InPlace => {
                let changed = clips::without_travel(target.scene(), listed, target.up(None));
                if changed.is_empty() {
                    return Ok(
                        Effect::default().report(Outcome::Summary(format!("{name} already runs in place")))
                    );
                }
                document.plan_animations("Run in place", changed, Vec::new())
            }
            ClipEdit::Delete => document.plan_clip("Delete clip", id, |_| None),
        }))
    }
}
