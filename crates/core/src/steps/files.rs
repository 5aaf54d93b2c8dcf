//! The steps that read files. Each starts one of the workspace's jobs.

use std::path::PathBuf;

use crate::step::prelude::*;

pub struct Import(pub Vec<PathBuf>);

/// With a file name, it reloads only what is read from a file of that name.
pub struct Reload(pub Option<String>);

pub struct LocateTextures(pub PathBuf);

pub(super) const FORMS: &[Form] = &[
    Form::new("import FILE...", parse_import)
        .summary("Add files to the scene, and select them")
        .example("import \"garden chair.obj\""),
    Form::new("reload [FILE-NAME]", |words| Ok(Reload(words.optional_text()).into()))
        .summary("Follow the imported files that have changed, keeping the edits")
        .example("reload"),
    Form::new("locate-textures FOLDER", |words| Ok(LocateTextures(words.text("a folder")?.into()).into()))
        .summary("Look for missing textures in a folder")
        .example("locate-textures ../maps"),
];

fn parse_import(words: &mut Arguments) -> Parsed<Step> {
    let paths: Vec<_> = std::iter::from_fn(|| words.optional(|word| Some(word.text().into()))).collect();
    if paths.is_empty() { Err(words.expected("a file")) } else { Ok(Import(paths).into()) }
}

impl Operation for Import {
    fn line(&self) -> String {
        let paths: Vec<_> = self.0.iter().map(|path| quote(&path.to_string_lossy()).into_owned()).collect();
        format!("import {}", paths.join(" "))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, _: &Target) -> Result<Effect> {
        let paths = self.0.clone();
        Ok(Effect::default().then(|workspace| workspace.import(paths)))
    }

    fn obstacle(&self, _: &Target) -> Option<&'static str> {
        self.0.iter().find_map(|path| odd_path(path))
    }
}

impl Operation for Reload {
    fn line(&self) -> String {
        format!("reload{}", optional("", self.0.as_deref().map(quote)))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, _: &Target) -> Result<Effect> {
        let name = self.0.clone();
        Ok(Effect::default().then(|workspace| workspace.reload_changed(name)))
    }
}

impl Operation for LocateTextures {
    fn line(&self) -> String {
        format!("locate-textures {}", quote(&self.0.to_string_lossy()))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, _: &Target) -> Result<Effect> {
        let folder = self.0.clone();
        Ok(Effect::default().then(|workspace| workspace.locate_textures(folder)))
    }

    fn obstacle(&self, _: &Target) -> Option<&'static str> {
        odd_path(&self.0)
    }
}
