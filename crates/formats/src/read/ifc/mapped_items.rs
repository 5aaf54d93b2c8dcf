//! Counts how far mapped items multiply, before the library makes a copy for each.

use ifc_lite_core::{EntityIndex, EntityScanner};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::read::Source;
use crate::read::limits::{MAX_NESTING, node_allowance};

/// The entities through which a shape reaches its items, and those their own.
const CONTAINERS: [&str; 4] =
    ["IFCPRODUCTDEFINITIONSHAPE", "IFCSHAPEREPRESENTATION", "IFCMAPPEDITEM", "IFCREPRESENTATIONMAP"];

pub(super) fn check_count(bytes: &[u8], index: &EntityIndex, source: &Source) -> Result<(), Error> {
    let (mut scanner, mut shapes) = (EntityScanner::new(bytes), Vec::new());
    let mut counter = Counter { bytes, index, counts: FxHashMap::default() };
    while let Some((id, kind, _, _)) = scanner.next_entity() {
        if let Some(place) = CONTAINERS.iter().position(|known| known.eq_ignore_ascii_case(kind)) {
            counter.counts.insert(id, None);
            if place == 0 {
                shapes.push(id);
            }
        }
    }
    // Each costs the library several times what a node costs.
    let allowance = node_allowance(source.size) - 1_500_000;
    let total = shapes.into_iter().fold(0, |total: usize, id| total.saturating_add(counter.items_in(id, 0)));
    if total > allowance {
        Err(source.past_limit(allowance, "items, with all mapped copies"))
    } else {
        Ok(())
    }
}

struct Counter<'a> {
    bytes: &'a [u8],
    index: &'a EntityIndex,
    /// Has each container, with its count once that is known.
    counts: FxHashMap<u32, Option<usize>>,
}

impl Counter<'_> {
    fn items_in(&mut self, id: u32, depth: usize) -> usize {
        match self.counts.get(&id) {
            Some(&Some(count)) => return count,
            Some(None) if depth < MAX_NESTING => {}
            _ => return 0,
        }
        // A cycle then adds nothing. The library cuts it too.
        self.counts.insert(id, Some(0));
        let record =
            self.index.get(&id).and_then(|&(start, end)| self.bytes.get(start..end)).unwrap_or_default();
        let (mut count, mut plain_items) = (0_usize, 0_usize);
        for named in references(record).skip(1) {
            plain_items += usize::from(!self.counts.contains_key(&named));
            count = count.saturating_add(self.items_in(named, depth + 1));
        }
        // Each container also names one thing that is no item: a context, an origin or a target.
        let count = count.saturating_add(plain_items.saturating_sub(1));
        self.counts.insert(id, Some(count));
        count
    }
}

/// The ids in a record, its own first.
fn references(record: &[u8]) -> impl Iterator<Item = u32> {
    record.split(|&byte| byte == b'#').skip(1).filter_map(|rest| {
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        str::from_utf8(&rest[..digits]).ok()?.parse().ok()
    })
}
