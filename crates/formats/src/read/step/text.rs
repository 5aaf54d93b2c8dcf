//! The escapes in an exchange file's texts.

use super::entity::Value;

pub(super) fn unescaped(text: &str) -> String {
    let text = text.replace(char::from(Value::QUOTE), "'");
    let (mut plain, mut rest) = (String::new(), &*text);
    // The upper half of ISO 8859 that `\S\` means.
    let mut page = encoding_rs::WINDOWS_1252;
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        let (meant, length) = match after.as_bytes() {
            [b'\\', ..] => Some(("\\".into(), 1)),
            [b'X', b'\\', ..] => {
                after.get(2..4).and_then(|digits| characters(digits, 2)).map(|meant| (meant, 4))
            }
            [b'X', width @ (b'2' | b'4'), b'\\', ..] => {
                let digits_each = if *width == b'2' { 4 } else { 8 };
                let digits = after[3..].split_once(r"\X0\").map(|(digits, _)| digits);
                digits.and_then(|digits| Some((characters(digits, digits_each)?, digits.len() + 7)))
            }
            [b'S', b'\\', low @ 0..0x80, ..] => Some((page.decode(&[low | 0x80]).0.into_owned(), 3)),
            [b'P', part @ b'A'..=b'I', b'\\', ..] => {
                let label = format!("iso-8859-{}", part - b'A' + 1);
                page = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap_or(page);
                Some((String::new(), 3))
            }
            _ => None,
        }
        // Paths are often written with single backslashes.
        .unwrap_or(("\\".into(), 0));
        plain += &meant;
        rest = &after[length..];
    }
    plain + rest
}

/// Each has `width` hexadecimal digits. Four of them may be half of a pair, as in UTF-16.
fn characters(digits: &str, width: usize) -> Option<String> {
    let code_of = |digits: &[u8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    let codes: Vec<_> = digits.as_bytes().chunks(width).map(code_of).collect::<Option<_>>()?;
    match width {
        4 => Some(String::from_utf16_lossy(&Vec::from_iter(codes.iter().map(|&code| code as u16)))),
        _ => codes.into_iter().map(char::from_u32).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_escape_is_read_and_a_path_stays() {
        let cases = [
            (r"Geh\X\E4use", "Gehäuse"),
            (r"\X2\96F64EF6\X0\1", "零件1"),
            (r"\X2\D83DDD29\X0\ \X4\0001F529\X0\", "🔩 🔩"),
            (r"Gr\S\v\S\_e", "Größe"),
            (r"\PE\\S\P", "а"),
            (r"C:\\parts\X\b\Sé\X2\.stp", r"C:\parts\X\b\Sé\X2\.stp"),
        ];
        for (written, meant) in cases {
            assert_eq!(unescaped(written), meant);
        }
    }
}
