//! Making objects of one shape share one mesh.

use crate::document::Reshaped;
use crate::ops::Tally;
use crate::step::prelude::*;
use crate::text::{byte_size, grouped};

pub struct Instance;

pub(super) const FORMS: &[Form] = &[Form::new("instance", |_| Ok(Instance.into()))
    .summary("Make objects of one shape share one mesh; nothing moves")
    .menu(&[MenuItem::new(Menu::Reduce, "Share meshes of copies", "instance")
        .hint("Selected objects of one shape get one mesh. Nothing moves")])];

impl Operation for Instance {
    fn line(&self) -> String {
        "instance".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Objects, Locks::Objects).pace(Pace::Slow("Looking for copies"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let Reshaped { plan, tally } = target.document.plan_instances(target.progress)?;
        Ok(Effect::edit(plan).report(Outcome::Summary(savings(&tally))))
    }
}

fn savings(&Tally { meshes: [before, after], bytes: [old_bytes, new_bytes], .. }: &Tally) -> String {
    if before == after {
        return "No two of these meshes are copies of each other.".into();
    }
    let (saved, whole) = (byte_size((old_bytes - new_bytes) as u64), byte_size(old_bytes as u64));
    format!("{} meshes are now {}, which saves {saved} of {whole}.", grouped(before), grouped(after))
}
