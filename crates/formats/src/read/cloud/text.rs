//! Clouds with a point on each line.
//!
//! XYZ is nothing else, but for headings. In PTS a line with a count starts each scan. In PTX ten lines
//! do: the columns and rows of its grid, the scanner's place and axes, and the matrix of its pose.

use glam::{DAffine3, DMat4, DVec3};
use pluck_model::camera::UpAxis;
use pluck_model::model::{Convention, Model, Problem, ProblemKind};
use rayon::prelude::*;

use super::rows::{Columns, Row, Separator};
use super::{Scan, add_scans};
use crate::Error;
use crate::read::blocks::{BLOCK_SIZE, Blocks};
use crate::read::builder::ModelBuilder;
use crate::read::files::{Input, ending};
use crate::read::last_line::LastLine;
use crate::read::limits::MAX_VERTICES;
use crate::read::problems::excerpt;
use crate::read::{SourceFile, charset, io_error, number, text, zeros};

/// The lines of a PTX header after its first.
const PTX_HEADER: usize = 9;
/// The columns are guessed from this many rows.
const FIRST_ROWS: usize = 500;
/// Lines are shared out among the cores in runs of this many.
const RUN: usize = 4096;

pub(crate) fn read(mut input: Input, source: &SourceFile) -> Result<Model, Error> {
    let is_cut_short =
        LastLine::read(&mut input, source.size, source)?.is_some_and(|last| last.lacks_decimals());
    let mut reader = Reader {
        builder: ModelBuilder::new(source),
        is_ptx: ending(source.path) == "ptx",
        separator: None,
        heading: Vec::new(),
        scans: Vec::new(),
        open: OpenScan::default(),
    };
    let (mut blocks, mut buffer) =
        (Blocks::new(charset::narrowed(input, source.head), 16 * BLOCK_SIZE), Vec::new());
    let (mut line, mut bytes) = (1, 0);
    loop {
        let block = blocks
            .next(&mut buffer)
            .map_err(|error| Error { line: Some(line), ..io_error(source.path, &error) })?;
        if block.is_empty() {
            break;
        }
        let lines: Vec<_> = text::lines(block).collect();
        reader.add_lines(&lines, line)?;
        line += lines.len() as u64;
        bytes += block.len() as u64;
        source.report_bytes_read(bytes)?;
    }
    if is_cut_short {
        reader
            .malformed(line - 1, "its last number has fewer digits than the others; the file may be cut off");
    }
    reader.close_scan(line - 1);
    add_scans(reader.scans, &mut reader.builder)?;
    let model = reader.builder.finish(Convention::new(1.0, UpAxis::Z), "it has no points")?;
    // Only PTX is always in metres.
    Ok(Model { metres_per_unit: model.metres_per_unit.filter(|_| reader.is_ptx), ..model })
}

struct Reader<'a> {
    builder: ModelBuilder<'a>,
    is_ptx: bool,
    separator: Option<Separator>,
    /// The last line of words before the first point.
    heading: Vec<u8>,
    scans: Vec<Scan>,
    open: OpenScan,
}

#[derive(Default)]
struct OpenScan {
    scan: Scan,
    /// `None` before the first point.
    columns: Option<Columns>,
    /// The lines of its header so far.
    header: Vec<Row>,
    /// How many lines of points it has had, invalid ones included.
    rows: u64,
}

/// The points at the start of some lines.
struct Run {
    scan: Scan,
    lines: usize,
}

impl Reader<'_> {
    /// `first` is the number of the first line.
    fn add_lines(&mut self, lines: &[&[u8]], first: u64) -> Result<(), Error> {
        let mut runs: Vec<Option<Run>> = Vec::new();
        let mut index = 0;
        while index < lines.len() {
            if let (Some(columns), Some(separator)) = (self.open.columns, self.separator) {
                let is_ptx = self.is_ptx;
                let run_of = |lines: &[&[u8]]| Run::of(lines, columns, separator, is_ptx);
                if runs.is_empty() {
                    runs = lines.par_chunks(RUN).map(|lines| Some(run_of(lines))).collect();
                }
                let end = (index + 1).next_multiple_of(RUN).min(lines.len());
                let ready = runs[index / RUN].take().filter(|_| index % RUN == 0);
                let mut run = ready.unwrap_or_else(|| run_of(&lines[index..end]));
                self.open.scan.append(&mut run.scan);
                self.open.rows += run.lines as u64;
                index += run.lines;
                if index == end {
                    continue;
                }
            }
            let had_columns = self.open.columns.is_some();
            index += usize::from(self.take_other_line(&lines[index..], first + index as u64));
            if had_columns && self.open.columns.is_none() {
                // The next scan may have other columns.
                runs.iter_mut().for_each(|run| *run = None);
            }
        }
        if self.open.scan.positions.len() > MAX_VERTICES {
            return Err(self.builder.source.past_limit(MAX_VERTICES, "points"));
        }
        Ok(())
    }

    /// Looks at the first of `lines`, which no run has taken. Returns false if it is a scan's first point.
    fn take_other_line(&mut self, lines: &[&[u8]], number: u64) -> bool {
        let line = text::trim(lines[0]);
        if zeros::has_run(lines[0]) {
            self.malformed(number, zeros::ZERO_RUN);
            return true;
        }
        let separator = self.separator.or_else(|| Separator::of(line));
        let Some(row) = separator.unwrap_or(Separator::Blanks).row(line) else {
            if self.open.columns.is_none() {
                self.heading = line.to_vec();
            } else if !line.starts_with(b"#") && !line.starts_with(b"//") && line != self.heading {
                self.malformed(number, format!("a line is no point, and is left out: {}", excerpt(line)));
            }
            return true;
        };
        let (header, is_count) =
            (self.open.header.len(), matches!(row[..], [count] if count >= 0.0 && count.fract() == 0.0));
        match (self.open.columns, separator) {
            _ if row.is_empty() => {}
            _ if self.is_ptx && (1..=PTX_HEADER).contains(&header) => self.open.header.push(row),
            _ if is_count && (self.is_ptx || self.open.is_whole() || lines.len() > 1) => {
                self.close_scan(number - 1);
                self.open.header.push(row);
            }
            (None, Some(separator)) if row.len() >= 3 => {
                self.separator = Some(separator);
                self.open.columns = Some(self.columns_of(lines, row.len(), separator));
                return false;
            }
            (Some(columns), _) if row.len() == columns.count => {
                self.open.rows += 1;
                self.malformed(number, "a point has an unusable position; it is left out");
            }
            (columns, _) => {
                let expected = columns.map_or(3, |columns| columns.count);
                self.malformed(
                    number,
                    format!("a line does not have {expected} numbers, as the others do; it is left out"),
                );
            }
        }
        true
    }

    fn columns_of(&mut self, lines: &[&[u8]], count: usize, separator: Separator) -> Columns {
        let rows = lines
            .iter()
            .take(FIRST_ROWS)
            .map_while(|line| separator.row(line))
            .filter(|row| row.len() == count);
        let named = Columns::named(&self.heading, separator).filter(|named| named.count == count);
        let columns = named.unwrap_or_else(|| Columns::guessed(&rows.collect::<Vec<_>>()));
        if !columns.are_all_used() {
            let message = "of its columns, only the position, intensity, colour and normal are kept";
            self.builder.unsupported(None, message);
        }
        columns
    }

    fn close_scan(&mut self, last_line: u64) {
        let mut open = std::mem::take(&mut self.open);
        if let Some(stated) = open.stated_rows(self.is_ptx).filter(|&stated| open.rows < stated) {
            let message = format!("a scan has {} of its {stated} points; the file may be cut off", open.rows);
            self.malformed(last_line, message);
        }
        match pose_in(&open.header) {
            Some(pose) => open.scan.pose = pose,
            None if self.is_ptx && open.rows > 0 => {
                self.malformed(last_line, "a scan's header has no usable matrix, so it may be out of place")
            }
            None => {}
        }
        self.scans.push(open.scan);
    }

    fn malformed(&mut self, line: u64, message: impl Into<String>) {
        let message = message.into();
        let problem = Problem::new(ProblemKind::Malformed, self.builder.source.path, Some(line), &message);
        self.builder.problems.add_under(message.split(':').next().unwrap_or_default(), problem);
    }
}

impl OpenScan {
    fn stated_rows(&self, is_ptx: bool) -> Option<u64> {
        let count = |line: usize| Some(*self.header.get(line)?.first()?);
        Some((count(0)? * if is_ptx { count(1)? } else { 1.0 }) as u64)
    }

    fn is_whole(&self) -> bool {
        self.rows == 0 || self.stated_rows(false) == Some(self.rows)
    }
}

impl Run {
    /// Stops before the first line that is no usable point.
    fn of(lines: &[&[u8]], columns: Columns, separator: Separator, is_ptx: bool) -> Self {
        let mut run = Self { scan: Scan::default(), lines: 0 };
        for line in lines.iter().take_while(|line| !zeros::has_run(line)) {
            let Some(row) = separator.row(line) else { break };
            // PTX has a line for each cell of its grid, and zeros where nothing came back.
            if !(is_ptx && row.len() >= 3 && row[..3] == [0.0; 3]) {
                if row.len() != columns.count || !number::is_usable(columns.position(&row)) {
                    break;
                }
                columns.add(&row, &mut run.scan);
            }
            run.lines += 1;
        }
        run
    }
}

/// The matrix of a PTX header multiplies a point from the right, so its lines are our columns.
fn pose_in(header: &[Row]) -> Option<DAffine3> {
    let numbers: Vec<_> = header.get(6..)?.iter().flatten().copied().collect();
    let pose = DAffine3::from_mat4(DMat4::from_cols_array(numbers.as_array()?));
    (pose.matrix3.determinant().is_normal() && pose.translation.cmplt(DVec3::INFINITY).all()).then_some(pose)
}
