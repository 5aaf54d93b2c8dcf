//! Tells who can't read what the file uses.

use super::document::GltfDocument;
use crate::output::Job;
use crate::write::Engine;

pub(super) fn note_unread(document: &mut GltfDocument, job: &mut Job) {
    let options = job.options;
    document.required_if_used.retain(|name| options.allows(name));
    let Some(engine) = options.engine else {
        let compression = options.meshopt.then_some("EXT_meshopt_compression");
        for name in compression.into_iter().chain(document.required.iter().map(String::as_str)) {
            let lacking = Engine::ALL.into_iter().filter(|engine| !engine.reads(name)).map(Engine::name);
            let lacking = lacking.collect::<Vec<_>>().join(", ");
            job.remark(format!(
                "the file requires {name}, so it is refused by {lacking}, and by other programs without that"
            ));
        }
        return;
    };
    for name in document.extensions_in_lists().iter().filter(|name| !engine.reads(name)) {
        job.remark(format!("{} ignores {name}, so what that states won't show there", engine.name()));
    }
}
