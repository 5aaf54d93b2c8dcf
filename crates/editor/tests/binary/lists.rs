use crate::folder::Folder;

const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 6\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\n";

#[test]
fn a_list_is_csv_that_a_spreadsheet_reads_as_text() {
    let closed = format!("usemtl oak\no =SUM(A1), \"Tür\"\n{TETRAHEDRON}f -3 -2 -1\n");
    let folder = Folder::with(&[("a.obj", &format!("{closed}o @open\n{TETRAHEDRON}"))]);
    let steps = "unit cm\nselect *\nproperty class Pier\nselect open\nproperty area -2\nproperty +x \"-cmd\"";
    folder.run_steps("edit a.obj -o a.pluck", &[steps]).assert_success();
    let rows = |flags: &str| {
        let text = folder.output(&format!("info a.pluck --csv {flags}"));
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
        reader.records().map(|row| Vec::from_iter(&row.unwrap()).join("|")).collect::<Vec<_>>()
    };
    let all = rows("");
    assert!(all[0].ends_with("|area|volume|closed|unit|'+x|property.area|class"), "{all:?}");
    assert!(all[1].starts_with("'=SUM(A1), \"Tür\"|") && all[1].ends_with("|1|yes|cm|||Pier"), "{all:?}");
    assert!(all[2].starts_with("'@open|") && all[2].ends_with("|6.5||no|cm|'-cmd|-2|Pier"), "{all:?}");
    assert_eq!(rows("--where open").len(), 2);
    assert!(rows("--where path:/")[1].starts_with("a.obj|a.obj|oak|2|7|1|1|6|"));
    assert_eq!(rows("--totals material")[1], "oak|2|7|17.272|1|1|cm");
    assert_eq!(rows("--totals class")[1], "Pier|2|7|17.272|1|1|cm");
}
