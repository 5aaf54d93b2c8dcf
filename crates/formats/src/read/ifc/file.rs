//! The entities of a file, each parsed when it is asked for, with their attributes by name.

use std::cell::Cell;
use std::sync::Arc;

use ifc_lite_core::{
    EntityDecoder, EntityIndex, EntityScanner, IfcType, SchemaVersion, Token, declared_schema_bounded,
    decode_ifc_string, parse_entity,
};
use pluck_model::asset::MeshData;
use rustc_hash::FxHashMap;

use crate::read::charset::Charset;

/// How many references may be followed in a row. A circle of them ends here too.
const MAX_DEPTH: u32 = 200;

pub(super) struct File<'a> {
    bytes: &'a [u8],
    index: Arc<EntityIndex>,
    /// By the library's number for each.
    classes: FxHashMap<u32, Class>,
    charset: Charset,
    /// Where the records begin that are no entity.
    pub unreadable: Vec<usize>,
}

pub(super) struct Class {
    /// As the schema spells it, such as `IfcDoor`.
    name: String,
    /// In the file's own schema.
    attributes: &'static [&'static str],
    lineage: Vec<String>,
    members: Vec<u32>,
}

/// Why an entity can't be used.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub entity: u32,
    /// A whole clause, which names the entity.
    pub cause: String,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

impl<'a> File<'a> {
    pub(super) fn of(bytes: &'a [u8]) -> Self {
        let (mut index, mut members) = (EntityIndex::default(), FxHashMap::<&str, Vec<u32>>::default());
        index.reserve(bytes.len() / 80);
        let mut scanner = EntityScanner::new(bytes);
        while let Some((id, keyword, start, end)) = scanner.next_entity() {
            index.insert(id, (start, end));
            members.entry(keyword).or_default().push(id);
        }
        let schema = declared_schema_bounded(bytes).and_then(|name| SchemaVersion::from_file_schema(&name));
        let mut classes = FxHashMap::<u32, Class>::default();
        for (keyword, ids) in members {
            let kind = IfcType::from_str(keyword);
            classes.entry(kind.id()).or_insert_with(|| Class::new(kind, keyword, schema)).members.extend(ids);
        }
        let texts = if bytes.is_ascii() { &[] } else { bytes }.split(|&byte| byte == b'\'');
        let unreadable = [scanner.malformed_record_starts(), scanner.skipped_oversized_id_starts()].concat();
        Self { bytes, index: Arc::new(index), classes, charset: Charset::guess(texts), unreadable }
    }

    pub(super) fn entity_count(&self) -> usize {
        self.index.len()
    }

    /// The entities of a class and of its subclasses, in the order of their ids.
    pub(super) fn ids_of(&self, class: &str) -> Vec<u32> {
        let classes = self.classes.values().filter(|known| known.lineage.iter().any(|name| name == class));
        let mut ids: Vec<_> = classes.flat_map(|class| &class.members).copied().collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The entities of classes that no schema has.
    pub(super) fn ids_of_unknown_classes(&self) -> Vec<u32> {
        self.ids_of(Class::UNKNOWN)
    }

    /// Where in the file an entity begins.
    pub(super) fn start_of(&self, id: u32) -> Option<usize> {
        self.index.get(&id).map(|&(start, _)| start)
    }

    pub(super) fn line_breaks_in(&self, range: std::ops::Range<usize>) -> u64 {
        memchr::memchr_iter(b'\n', &self.bytes[range]).count() as u64
    }

    /// A decoder for the library's own look-ups.
    pub(super) fn decoder(&self) -> EntityDecoder<'a> {
        EntityDecoder::with_arc_index(self.bytes, self.index.clone())
    }

    /// A way into the file for one thread and one task, such as an element.
    pub(super) fn reader(&'a self) -> Reader<'a> {
        Reader { file: self, work: Cell::new(0) }
    }
}

impl Class {
    const UNKNOWN: &str = "unknown";

    fn new(kind: IfcType, keyword: &str, schema: Option<SchemaVersion>) -> Self {
        let mut lineage: Vec<_> = std::iter::successors(Some(kind.clone()), IfcType::parent)
            .map(|kind| kind.name().to_owned())
            .collect();
        let mut attributes =
            schema.and_then(|schema| schema.attribute_names(keyword)).unwrap_or(kind.attribute_names());
        if let IfcType::Unknown(_) = kind {
            // Drafts of the schema have kinds of product that were renamed later.
            lineage = vec![keyword.to_owned(), Self::UNKNOWN.to_owned()];
            attributes = IfcType::IfcProduct.attribute_names();
        }
        Self { name: lineage[0].clone(), attributes, lineage, members: Vec::new() }
    }
}

/// Counts its work, since references that name each other twice over multiply without end.
pub(super) struct Reader<'a> {
    pub file: &'a File<'a>,
    work: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub(super) fn entity(&'a self, id: u32) -> Result<Entity<'a>> {
        let fault = |cause: &str| Fault { entity: id, cause: format!("#{id} {cause}") };
        let &(start, end) = self.file.index.get(&id).ok_or_else(|| fault("is not in the file"))?;
        let (_, kind, values) =
            parse_entity(&self.file.bytes[start..end]).map_err(|_| fault("can't be parsed"))?;
        let class = self.file.classes.get(&kind.id()).ok_or_else(|| fault("can't be parsed"))?;
        let entity = Entity { id, class, values, reader: self, depth: 0 };
        entity.spend(1)?;
        Ok(entity)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.work.get() > self.allowance()
    }

    pub(super) fn allowance(&self) -> usize {
        1_000_000 + self.file.bytes.len() / 4
    }
}

#[derive(Clone)]
pub(super) struct Entity<'a> {
    pub id: u32,
    class: &'a Class,
    values: Vec<Token<'a>>,
    pub reader: &'a Reader<'a>,
    depth: u32,
}

impl<'a> Entity<'a> {
    pub(super) fn class(&self) -> &'a str {
        &self.class.name
    }

    pub(super) fn is_a(&self, class: &str) -> bool {
        self.class.lineage.iter().any(|name| name == class)
    }

    /// `cause` follows the entity's name, as in "has no area".
    pub(super) fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault { entity: self.id, cause: format!("the {} #{} {cause}", self.class(), self.id) }
    }

    pub(super) fn unsupported(&self) -> Fault {
        self.fault("is of a kind that Pluck can't build")
    }

    /// Counts as much work as reading this many entities.
    pub(super) fn spend(&self, work: usize) -> Result<()> {
        self.reader.work.update(|done| done.saturating_add(work));
        if self.reader.is_spent() { Err(self.fault("is used too often")) } else { Ok(()) }
    }

    pub(super) fn attributes(&self) -> impl Iterator<Item = (&'static str, &Token<'a>)> {
        self.class.attributes.iter().copied().zip(&self.values)
    }

    /// Null if the class has no such attribute.
    pub(super) fn value(&self, name: &str) -> &Token<'a> {
        self.attributes().find(|&(known, _)| known == name).map_or(&Token::Null, |(_, value)| value)
    }

    pub(super) fn lacks(&self, name: &str) -> Fault {
        self.fault(format_args!("has no usable {name}"))
    }

    /// An entity that this one names.
    pub(super) fn follow(&self, id: u32) -> Result<Self> {
        if self.depth >= MAX_DEPTH {
            return Err(self.fault("is part of itself, or nested too deeply"));
        }
        let named = self.reader.entity(id).map_err(|fault| match self.reader.file.start_of(id) {
            None => self.fault(format_args!("names #{id}, which is not in the file")),
            Some(_) => fault,
        })?;
        Ok(Self { depth: self.depth + 1, ..named })
    }

    pub(super) fn id_at(&self, name: &str) -> Option<u32> {
        reference(self.value(name))
    }

    pub(super) fn get(&self, name: &str) -> Result<Self> {
        self.follow(self.id_at(name).ok_or_else(|| self.lacks(name))?)
    }

    pub(super) fn optional(&self, name: &str) -> Result<Option<Self>> {
        self.id_at(name).map(|id| self.follow(id)).transpose()
    }

    /// The ids in a list, or the single id that stands in its place.
    pub(super) fn ids(&self, name: &str) -> Vec<u32> {
        members(self.value(name)).iter().filter_map(reference).collect()
    }

    pub(super) fn list(&self, name: &str) -> Result<Vec<Self>> {
        self.ids(name).into_iter().map(|id| self.follow(id)).collect()
    }

    /// The members of a list that can be read.
    pub(super) fn each(&self, name: &str) -> impl Iterator<Item = Self> + use<'a, '_> {
        self.ids(name).into_iter().filter_map(|id| self.follow(id).ok())
    }

    pub(super) fn number(&self, name: &str) -> Result<f64> {
        self.optional_number(name).ok_or_else(|| self.lacks(name))
    }

    pub(super) fn positive(&self, name: &str) -> Result<f64> {
        self.optional_number(name).filter(|&number| number > 0.0).ok_or_else(|| self.lacks(name))
    }

    pub(super) fn optional_number(&self, name: &str) -> Option<f64> {
        number(self.value(name))
    }

    pub(super) fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        members(self.value(name)).iter().map(number).collect::<Option<_>>().ok_or_else(|| self.lacks(name))
    }

    /// A list of lists, each made into one value by `row`.
    pub(super) fn rows<T>(&self, name: &str, row: impl Fn(&[Token]) -> Option<T>) -> Result<Vec<T>> {
        let rows = members(self.value(name));
        self.spend(rows.len() / 64)?;
        rows.iter().map(|value| row(members(value))).collect::<Option<_>>().ok_or_else(|| self.lacks(name))
    }

    /// An enumeration's value without its dots, or nothing.
    pub(super) fn word(&self, name: &str) -> &'a [u8] {
        if let &Token::Enum(word) = self.value(name) { word } else { b"" }
    }

    /// A flag that is not stated counts as true.
    pub(super) fn flag(&self, name: &str) -> bool {
        self.word(name) != b"F"
    }

    /// `None` if it is blank.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        let &Token::String(raw) = self.value(name) else { return None };
        Some(self.decoded(raw)).filter(|text| !text.trim().is_empty())
    }

    pub(super) fn decoded(&self, raw: &[u8]) -> String {
        decode_ifc_string(&self.reader.file.charset.decode(raw).replace("''", "'")).into_owned()
    }
}

pub(super) fn reference(value: &Token) -> Option<u32> {
    if let &Token::EntityRef(id) = value { Some(id) } else { None }
}

/// A number that can be a coordinate, be it bare or in a measure.
pub(super) fn number(value: &Token) -> Option<f64> {
    match value {
        &Token::Float(number) => Some(number),
        &Token::Integer(number) => Some(number as f64),
        Token::TypedValue(_, within) => number(within.first()?),
        _ => None,
    }
    .filter(|number| number.abs() <= MeshData::MAX_COORDINATE)
}

/// The members of a list, also of one with a type round it. Any other value is its own only member.
pub(super) fn members<'t, 'a>(value: &'t Token<'a>) -> &'t [Token<'a>] {
    match value {
        Token::List(members) => members,
        Token::TypedValue(_, within) if let [Token::List(members)] = &within[..] => members,
        Token::Null | Token::Derived => &[],
        other => std::slice::from_ref(other),
    }
}

/// Indices from 1, as indices from 0 into a list of `count`.
pub(super) fn indices(values: &[Token], count: usize) -> Option<Vec<u32>> {
    let index = |value| number(value).filter(|index| (1.0..=count as f64).contains(index));
    values.iter().map(|value| Some(index(value)? as u32 - 1)).collect()
}
