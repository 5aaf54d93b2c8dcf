//! Texture statements: options, and a file name that may hold spaces.

use glam::Vec2;
use pluck_model::asset::{TextureMap, Wrap};

use super::without_comment;
use crate::read::number;

/// `None` if it names no file.
pub(super) fn parse(keyword: &str, rest: &str) -> Option<TextureMap> {
    let mut map = TextureMap::new(None, "", None);
    map.remainder.keyword = keyword.into();
    let rest = take_options(&mut map, without_comment(rest));
    // Some exporters put the options after the name.
    let mut dashes =
        rest.match_indices('-').map(|(at, _)| at).filter(|&at| rest[..at].ends_with([' ', '\t']));
    let name_end = dashes.find(|&at| rest[..at].contains('.') && option_at(&rest[at..]).is_some());
    let (name, after) = rest.split_at(name_end.unwrap_or(rest.len()));
    take_options(&mut map, after);
    map.path = name.trim().trim_matches('"').to_owned();
    let names_nothing = matches!(&*map.path, "" | "." | "(null)") || map.path.starts_with("# ");
    (!names_nothing).then_some(map)
}

/// Applies the options at the start of `text`, and returns what follows them.
fn take_options<'a>(map: &mut TextureMap, mut text: &'a str) -> &'a str {
    while let Some((option, values, rest)) = option_at(text) {
        let value = |index: usize| values.get(index).copied().and_then(number::parse_finite);
        let pair = |default| Vec2::new(value(0).unwrap_or(default), value(1).unwrap_or(default));
        match &*option {
            "-s" => map.layout.scale = pair(1.0),
            "-o" => map.layout.offset = pair(0.0),
            "-bm" => map.strength = value(0).unwrap_or(1.0),
            "-clamp" if values.iter().all(|value| value.eq_ignore_ascii_case("on")) => {
                map.layout.wraps = [Wrap::Clamp; 2]
            }
            "-clamp" => map.layout.wraps = [Wrap::Repeat; 2],
            _ => {
                for word in [&*option].into_iter().chain(values) {
                    map.remainder.options += if map.remainder.options.is_empty() { "" } else { " " };
                    map.remainder.options += word;
                }
            }
        }
        text = rest;
    }
    text
}

/// The option at the start of `text` in lower case, its values, and the rest.
fn option_at(text: &str) -> Option<(String, Vec<&str>, &str)> {
    let (option, mut rest) = first_word(text);
    let option = option.to_ascii_lowercase();
    let numeric =
        |word: &str| number::parse(word.as_bytes()).is_some() && !word.starts_with(char::is_alphabetic);
    let switch = |word: &str| word.eq_ignore_ascii_case("on") || word.eq_ignore_ascii_case("off");
    let (most, fits): (usize, &dyn Fn(&str) -> bool) = match &*option {
        "-s" | "-o" | "-t" => (3, &numeric),
        "-mm" => (2, &numeric),
        "-bm" | "-boost" | "-texres" => (1, &numeric),
        "-clamp" | "-blendu" | "-blendv" | "-cc" => (1, &switch),
        "-imfchan" | "-type" | "-colorspace" => (1, &|word| !word.is_empty()),
        _ => return None,
    };
    let mut values = Vec::new();
    while values.len() < most && fits(first_word(rest).0) {
        let (value, after) = first_word(rest);
        values.push(value);
        rest = after;
    }
    Some((option, values, rest))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
