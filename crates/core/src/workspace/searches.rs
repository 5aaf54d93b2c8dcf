//! The queries of panels that compare shapes, which take too long for a frame.

use std::sync::Arc;

use super::{Session, Workspace};
use crate::query::{Found, Query};
use crate::scene::Revision;

/// The hierarchy and the list each have one query.
const MOST_WANTED: usize = 2;

#[derive(Default)]
pub(super) struct Searches {
    /// The newest is last.
    wanted: Vec<Query>,
    done: Vec<Search>,
}

struct Search {
    query: Query,
    revision: Revision,
    found: Arc<Found>,
}

impl Session {
    /// What a job has found for `query` in the scene as it is now.
    pub fn found(&self, query: &Query) -> Option<&Arc<Found>> {
        let is_it =
            |search: &&Search| search.query == *query && search.revision == self.scene().settled_revision();
        self.searches.done.iter().find(is_it).map(|search| &search.found)
    }

    pub fn wants_search(&self, query: &Query) -> bool {
        self.searches.wanted.contains(query)
    }

    /// Has a job run the query once, as soon as no drag is going on.
    pub fn want_search(&mut self, query: Query) {
        let wanted = &mut self.searches.wanted;
        wanted.push(query);
        wanted.drain(..wanted.len().saturating_sub(MOST_WANTED));
    }
}

impl Workspace {
    pub(super) fn search(&mut self) {
        let Some(query) = self.session.searches.wanted.last().cloned() else { return };
        let document = self.session.document.assembled();
        let work = move || Search {
            found: Arc::new(query.find(&document)),
            revision: document.scene().settled_revision(),
            query,
        };
        self.analyse_later(work, |session, search| {
            let Searches { wanted, done } = &mut session.searches;
            wanted.retain(|query| *query != search.query);
            done.retain(|other| other.revision == search.revision);
            done.push(search);
        });
    }
}
