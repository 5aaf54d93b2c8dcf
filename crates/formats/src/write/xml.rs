//! Text within XML, which has no way to hold most control characters.

pub(super) const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// Escapes text for an attribute's value.
pub(super) fn escaped(text: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(is_forbidden, " ")).into_owned()
}

/// An element with text, which keeps its lines.
pub(super) fn element(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>\n", text.lines().map(escaped).collect::<Vec<_>>().join("\n"))
}
