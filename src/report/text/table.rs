//! A table whose columns are as wide as their cells. It is written a page at a time, so it can be endless.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

const PAGE_LINES: usize = 500;

#[derive(Default)]
pub struct PagedTable {
    /// They only grow from page to page.
    widths: Vec<usize>,
    page: Vec<Vec<String>>,
}

impl PagedTable {
    pub fn write_line(
        &mut self,
        out: &mut dyn Write,
        cells: impl IntoIterator<Item = impl Into<String>>,
    ) -> io::Result<()> {
        let cells: Vec<String> = cells.into_iter().map(Into::into).collect();
        self.widths.resize(self.widths.len().max(cells.len()), 0);
        for (width, cell) in self.widths.iter_mut().zip(&cells) {
            *width = cell.width().max(*width);
        }
        self.page.push(cells);
        if self.page.len() == PAGE_LINES {
            self.flush(out)?;
        }
        Ok(())
    }

    pub fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut line = String::new();
        for cells in self.page.drain(..) {
            line.clear();
            for (cell, width) in cells.iter().zip(&self.widths) {
                line.extend(std::iter::repeat_n(' ', 2 + width - cell.width()));
                line += cell;
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
